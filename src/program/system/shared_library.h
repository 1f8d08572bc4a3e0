/* The functions of an optional library, as a struct of pointers. The library is loaded only when a
 * file needs it, so that other runs start at once. */
#ifndef SYSTEM_SHARED_LIBRARY_H
#define SYSTEM_SHARED_LIBRARY_H

#include "base/error.h"
#include "system/files.h"

/* A library has a macro that lists its functions. Given one of these, it makes the struct, the
 * names to load, or the struct's contents where the library is linked in. */
#define FUNCTION_POINTER(name) __typeof__(name) *(name);
#define FUNCTION_NAME(name) #name,
#define FUNCTION_ADDRESS(name) name,

typedef struct {
    const char *name;   /* That of its file, such as "gdal", with no "lib" and no version. */
    int oldest, newest; /* The versions that may follow ".so.". */
    /* The environment variable that may name its file or folder. A library that has one is also
     * sought in a conda environment, and where GIS programs install theirs. */
    const char *variable;
    const char *remedy; /* What to install. */
} shared_library;

typedef struct {
    char text[LONGEST_NAME];
} library_path;

#define NOT_A_FULL_PATH "%s must be the full path of the library, or of its folder"

/* Fills the struct with the functions of some names, which end with NULL, and says which file they
 * came from. The library is never sought in the current folder. */
bool load_shared_library(shared_library library, const char *const *names, void *functions,
                         library_path *path, bp_error *error);

#endif
