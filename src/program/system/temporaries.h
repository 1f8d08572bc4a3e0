/* Temporary files that no signal leaves behind. A handler can reach only static storage, so their
 * names are global. Failures set errno. */
#ifndef SYSTEM_TEMPORARIES_H
#define SYSTEM_TEMPORARIES_H

#include "base/buffer.h"

/* Creates a file in a folder, which is empty or ends in a separator. Returns its descriptor, or -1.
 */
int temporary_create(span folder, int *slot);

/* Renames the file to its target. What was there is kept until temporaries_remove, so that it can
 * be put back. */
bool temporary_install(int slot, const char *target);
void temporary_uninstall(int slot, const char *target);
void temporaries_remove(void);

#endif
