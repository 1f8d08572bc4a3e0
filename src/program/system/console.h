/* All that the program says on standard error. */
#ifndef SYSTEM_CONSOLE_H
#define SYSTEM_CONSOLE_H

#include "base/error.h"
#include "system/output.h"

typedef struct {
    output_file out;
    bool quiet, verbose, progress_shown;
    const char *phase;
    double began, phase_began, progress_due; /* seconds */
    _Atomic bool lent; /* to another thread than the one that shows progress */
    uint64_t warnings;
    _Atomic uint64_t jobs_done;
    uint64_t jobs_expected; /* 0 if unknown */
} run_console;

/* The console starts zeroed. */
void console_open(run_console *console, bool quiet, bool verbose);

void say_error(run_console *console, const char *format, ...) PRINTF_LIKE(2);
void say_note(run_console *console, const char *format, ...) PRINTF_LIKE(2);    /* unless quiet */
void say_warning(run_console *console, const char *format, ...) PRINTF_LIKE(2); /* and counts it */
void say_detail(run_console *console, const char *format, ...) PRINTF_LIKE(2);  /* if verbose */

/* Whole lines, with no name in front. */
void say_text(run_console *console, span text);

/* Begins a line with a patch of a colour, if standard error is a terminal that shows colours. */
void say_swatch(run_console *console, bp_color color);

/* The progress line names it. If verbose, this says how long the last one took. It may be NULL. */
void begin_phase(run_console *console, const char *phase);

/* On a terminal, after the first second. It takes a console, and can serve as a heartbeat. */
void show_progress(void *context);
void watch_progress(run_console *console); /* of the long loops that this thread runs */
void clear_progress(run_console *console);

#endif
