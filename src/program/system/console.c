#include "system/console.h"

#include "base/progress.h"
#include "system/process.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#define PROGRESS_DELAY 1.0
#define PROGRESS_INTERVAL 0.2

void console_open(run_console *console, bool quiet, bool verbose) {
    output_open_standard_error(&console->out);
    console->quiet = quiet;
    console->verbose = verbose;
    console->began = console->phase_began = seconds_now();
    console->progress_due = console->began + PROGRESS_DELAY;
}

/* There is nowhere left to tell of a failure. */
static void flush(run_console *console) {
    bp_error ignored;
    output_flush(&console->out, &ignored);
}

void say_text(run_console *console, span text) {
    clear_progress(console);
    output_write_safely(&console->out, text);
    flush(console);
}

void say_swatch(run_console *console, bp_color color) {
    const char *terminal = getenv("TERM"), *no_color = getenv("NO_COLOR");
    if (!console->out.is_terminal || (no_color && *no_color) ||
        (terminal && strcmp(terminal, "dumb") == 0))
        return;
    char swatch[64] = "    ";
    if (color != BP_TRANSPARENT)
        snprintf(swatch, sizeof swatch, "  \033[48;2;%u;%u;%um  \033[0m", color >> 16,
                 color >> 8 & 255, color & 255);
    clear_progress(console);
    output_write_raw(&console->out, span_of(swatch));
}

static void say(run_console *console, const char *format, va_list arguments) {
    char text[8192] = "blurpath: ";
    vsnprintf(text + strlen(text), sizeof text - strlen(text) - 1, format, arguments);
    size_t length = strlen(text);
    text[length++] = '\n';
    say_text(console, (span){text, length});
}

#define SAY_IF(condition)                                                                          \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    if (condition)                                                                                 \
        say(console, format, arguments);                                                           \
    va_end(arguments)

void say_error(run_console *console, const char *format, ...) {
    SAY_IF(true);
}

void say_note(run_console *console, const char *format, ...) {
    SAY_IF(!console->quiet);
}

void say_warning(run_console *console, const char *format, ...) {
    console->warnings++;
    SAY_IF(!console->quiet);
}

void say_detail(run_console *console, const char *format, ...) {
    SAY_IF(console->verbose);
}

void begin_phase(run_console *console, const char *phase) {
    double time = seconds_now();
    if (console->phase)
        say_detail(console, "%9.3f ms  %s", 1000 * (time - console->phase_began), console->phase);
    console->phase = phase;
    console->jobs_done = 0;
    console->phase_began = time;
    watch_progress(console);
    show_progress(console);
}

static void replace_line(run_console *console, const char *text) {
    output_write_raw(&console->out, span_of("\r"));
    output_write_raw(&console->out, span_of(text));
    output_write_raw(&console->out, span_of("\033[K"));
    flush(console);
    console->progress_shown = *text;
}

/* Until a job is done, it shows the share of the present loop. */
static void show_share(void *context, double part) {
    run_console *console = context;
    if (console->quiet || !console->out.is_terminal || console->lent ||
        seconds_now() < console->progress_due)
        return;
    uint64_t done = console->jobs_done, total = console->jobs_expected;
    double elapsed = seconds_now() - console->began, share = (double)done / (double)MAX(total, 1);
    char text[160];
    int length = done > 0 ? snprintf(text, sizeof text, "blurpath: %" PRIu64 " job%s in %.0f s",
                                     done, plural(done), elapsed)
                          : snprintf(text, sizeof text, "blurpath: %.0f s, %s", elapsed,
                                     console->phase ? console->phase : "done");
    if (done == 0 && part > 0)
        snprintf(text + length, sizeof text - length, ", %.0f%%", 100 * MIN(part, 1));
    if (total > done && done > 0)
        snprintf(text + length, sizeof text - length, ", %.0f%%, about %.0f s left", 100 * share,
                 elapsed / share - elapsed);
    replace_line(console, text);
    console->progress_due = seconds_now() + PROGRESS_INTERVAL;
}

void show_progress(void *context) {
    show_share(context, 0);
}

void watch_progress(run_console *console) {
    bp_watch_progress(show_share, console);
}

void clear_progress(run_console *console) {
    if (console->progress_shown)
        replace_line(console, "");
}
