/* Libraries that are loaded only when a file needs them, so that other runs start at once. */
#ifndef SYSTEM_SHARED_LIBRARY_H
#define SYSTEM_SHARED_LIBRARY_H

#include "base/common.h"

/* One list of a library's functions, given to these in turn, makes a struct and its names. */
#define FUNCTION_POINTER(name) __typeof__(name) *(name);
#define FUNCTION_NAME(name) #name,

/* Fills that struct from the first of the files that can be loaded. Both lists end with NULL. */
bool load_shared_library(const char *const *files, const char *const *names, void *functions);

#endif
