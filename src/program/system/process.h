/* The process: its standard streams, clock and signals, and temporary files that no signal leaves
 * behind. A handler can reach only static storage, so their names are the program's one global. */
#ifndef SYSTEM_PROCESS_H
#define SYSTEM_PROCESS_H

#include "base/buffer.h"

/* Must come first. */
void process_init(void);

double seconds_now(void);

/* Ends the run silently by SIGPIPE, from any thread. */
void die_of_closed_pipe(void);

/* For the last moment of a run, so that all outputs are replaced or none. */
void ignore_fatal_signals(void);

/* Creates a file in a folder, which is empty or ends in a slash. Returns its descriptor, or -1.
 * Failures here and below set errno. */
int temporary_create(span folder, int *slot);

/* Renames the file to its target. What was there is kept until temporaries_remove, so that it can
 * be put back. */
bool temporary_install(int slot, const char *target);
void temporary_uninstall(int slot, const char *target);
void temporaries_remove(void);

#endif
