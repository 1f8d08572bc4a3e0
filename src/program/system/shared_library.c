#include "system/shared_library.h"

#include <dlfcn.h>
#include <string.h>

/* The loader gives its reason only as text. */
static bool fail_as_loader_says(bp_error *error) {
    const char *reason = dlerror();
    if (!reason || strstr(reason, "failed to map") || strstr(reason, "memory") ||
        strstr(reason, "zero-fill"))
        return FAIL_MEMORY(error);
    return FAIL(error, "%s", reason);
}

bool load_shared_library(const char *const *files, const char *const *names, void *functions,
                         bp_error *error) {
    void *library = NULL;
    for (; *files && !library; files++) {
        library = dlopen(*files, RTLD_LAZY | RTLD_LOCAL);
        if (!library && !fail_as_loader_says(error) && error->code == BP_ERROR_MEMORY)
            return false;
    }
    for (size_t i = 0; library && names[i]; i++) {
        void *function = dlsym(library, names[i]);
        if (!function)
            return fail_as_loader_says(error);
        memcpy((char *)functions + i * sizeof function, &function, sizeof function);
    }
    return library != NULL;
}
