/* The files that a run replaces or removes, as one transaction. New contents wait in temporary
 * files that no signal leaves behind. A signal handler can reach only static storage, so the
 * transaction is global. Failures set errno. */
#ifndef SYSTEM_TEMPORARIES_H
#define SYSTEM_TEMPORARIES_H

#include "base/buffer.h"

/* Creates the file that will replace a target, beside it. Returns its descriptor, or -1. */
int temporary_create(const char *target);

/* Adds the removal of a file to the transaction. */
bool temporaries_plan_removal(const char *target);

/* Replaces or removes every target, or else puts them all back and names the one that failed. */
bool temporaries_commit(const char **failed);

/* Ends the transaction, whether or not it was committed. */
void temporaries_remove(void);

#endif
