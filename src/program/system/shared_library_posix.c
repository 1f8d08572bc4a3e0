#include "system/shared_library.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#ifdef __APPLE__
#define UNVERSIONED "/opt/homebrew/lib/lib%s.dylib"
#define VERSIONED "lib%s.%d.dylib"
#else
#define UNVERSIONED "lib%s.so"
#define VERSIONED "lib%s.so.%d"
#endif

/* The loader gives its reason only as text. */
static bool fail_as_loader_says(shared_library library, bp_error *error) {
    const char *reason = dlerror();
    if (!reason || strstr(reason, "failed to map") || strstr(reason, "memory") ||
        strstr(reason, "zero-fill"))
        return FAIL_MEMORY(error);
    return FAIL(error, "%s. The system says: %s", library.remedy, reason);
}

bool load_shared_library(shared_library library, const char *const *names, void *functions,
                         bp_error *error) {
    void *handle = NULL;
    for (int version = library.newest; !handle && version >= library.oldest - 1; version--) {
        char file[64];
        if (version >= library.oldest)
            snprintf(file, sizeof file, VERSIONED, library.name, version);
        else
            snprintf(file, sizeof file, UNVERSIONED, library.name);
        handle = dlopen(file, RTLD_LAZY | RTLD_LOCAL);
        if (handle)
            break;
        fail_as_loader_says(library, error);
        if (error->code == BP_ERROR_MEMORY)
            return false;
    }
    for (size_t i = 0; handle && names[i]; i++) {
        void *function = dlsym(handle, names[i]);
        if (!function)
            return fail_as_loader_says(library, error);
        memcpy((char *)functions + i * sizeof function, &function, sizeof function);
    }
    return handle != NULL;
}
