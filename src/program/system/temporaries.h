/* Temporary files that no fatal signal leaves behind. A handler can reach only static storage, so
 * their names are the program's one global. Failures set errno. */
#ifndef SYSTEM_TEMPORARIES_H
#define SYSTEM_TEMPORARIES_H

#include "base/buffer.h"

void temporaries_guard(void);

/* Creates a file in a folder, which is empty or ends in a slash. Returns its descriptor, or -1. */
int temporary_create(int slot, span folder);

bool temporary_rename(int slot, const char *target);
void temporaries_remove(void);

/* For the last moment of a run, so that all outputs are replaced or none. */
void temporaries_ignore_signals(void);

#endif
