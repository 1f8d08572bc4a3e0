#include "system/shared_library.h"

#include <dlfcn.h>
#include <string.h>

bool load_shared_library(const char *const *files, const char *const *names, void *functions) {
    void *library = NULL;
    while (*files && !library)
        library = dlopen(*files++, RTLD_LAZY | RTLD_LOCAL);
    for (size_t i = 0; library && names[i]; i++) {
        void *function = dlsym(library, names[i]);
        if (!function)
            return false;
        memcpy((char *)functions + i * sizeof function, &function, sizeof function);
    }
    return library != NULL;
}
