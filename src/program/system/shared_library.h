/* The functions of an optional library, as a struct of pointers. On Linux the library is loaded
 * only when a file needs it, so that other runs start at once. With LINKED_IN it is part of the
 * program. */
#ifndef SYSTEM_SHARED_LIBRARY_H
#define SYSTEM_SHARED_LIBRARY_H

#include "base/error.h"

#include "base/common.h"

/* A library has a macro that lists its functions. Given the first of these, it makes the struct. */
#define FUNCTION_POINTER(name) __typeof__(name) *(name);
#define FUNCTION_NAME(name) #name,
#define FUNCTION_ADDRESS(name) name,

/* Fills the struct from the first of some files that can be loaded, and gives whether there was
 * one. */
#ifdef LINKED_IN
#define LOAD_LIBRARY(functions, LISTED, error, ...)                                                \
    (*(functions) = (__typeof__(*(functions))){LISTED(FUNCTION_ADDRESS)}, true)
#else
#define LOAD_LIBRARY(functions, LISTED, error, ...)                                                \
    load_shared_library((const char *const[]){__VA_ARGS__, NULL},                                  \
                        (const char *const[]){LISTED(FUNCTION_NAME) NULL}, functions, error)
#endif

bool load_shared_library(const char *const *files, const char *const *names, void *functions,
                         bp_error *error);

/* Says what to install, unless the cause was a lack of memory. Returns false. */
static inline bool fail_loading(bp_error *error, const char *remedy) {
    if (error->code == BP_ERROR_MEMORY)
        return false;
    return FAIL_WITHIN(error, "%s. The system says: ", remedy);
}

#endif
