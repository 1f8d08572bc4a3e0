/* All that the program says on standard error. */
#ifndef CLI_CONSOLE_H
#define CLI_CONSOLE_H

#include "base/buffer.h"

#include <stdio.h>

typedef struct {
    bool quiet, verbose;
    bool on_terminal, progress_shown;
    double began, phase_began, progress_due; /* seconds */
    _Atomic uint64_t jobs_done;
    uint64_t jobs_expected; /* 0 if unknown */
} console;

console console_open(bool quiet, bool verbose);

/* Writes text with its control characters escaped, but for line feeds, so that a user's text cannot
 * drive the terminal. */
void write_safely(FILE *file, span text);

void say_error(console *out, const char *format, ...) PRINTF_LIKE(2);
void say_warning(console *out, const char *format, ...) PRINTF_LIKE(2); /* unless quiet */
void say_detail(console *out, const char *format, ...) PRINTF_LIKE(2);  /* if verbose */

/* If verbose, says how long it is since the last such call. */
void say_phase(console *out, const char *phase);

/* On a terminal, after the first second. It takes a console, and can serve as a heartbeat. */
void show_progress(void *context);
void clear_progress(console *out);

double console_elapsed(const console *out);

#endif
