/* The functions of an optional library, as a struct of pointers. The library is loaded only when a
 * file needs it, so that other runs start at once. */
#ifndef SYSTEM_SHARED_LIBRARY_H
#define SYSTEM_SHARED_LIBRARY_H

#include "base/error.h"

/* A library has a macro that lists its functions. Given one of these, it makes the struct, the
 * names to load, or the struct's contents where the library is linked in. */
#define FUNCTION_POINTER(name) __typeof__(name) *(name);
#define FUNCTION_NAME(name) #name,
#define FUNCTION_ADDRESS(name) name,

/* Its name is that of its file, such as "gdal", with no "lib" and no version. */
typedef struct {
    const char *name;
    int oldest, newest; /* of the versions that follow ".so." */
    const char *remedy; /* what to install */
} shared_library;

/* Fills the struct with the functions of some names, which end with NULL. */
bool load_shared_library(shared_library library, const char *const *names, void *functions,
                         bp_error *error);

#endif
