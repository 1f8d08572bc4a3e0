/* The process: its arguments, standard streams, clock and signals, as process_posix.c or
 * process_windows.c provides them. */
#ifndef SYSTEM_PROCESS_H
#define SYSTEM_PROCESS_H

#include "base/common.h"

/* Must come first. Afterwards the arguments are UTF-8, and a fatal signal removes the temporary
 * files. */
void process_init(int *argc, char ***argv);

double seconds_now(void);

/* Ends the run silently, as SIGPIPE does, from any thread. */
void die_of_closed_pipe(void);

/* Puts off fatal signals until it is called again with false. */
void hold_fatal_signals(bool held);

#endif
