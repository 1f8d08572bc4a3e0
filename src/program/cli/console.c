#include "cli/console.h"

#include <inttypes.h>
#include <stdarg.h>
#include <time.h>
#include <unistd.h>

#define PROGRESS_DELAY 1.0
#define PROGRESS_INTERVAL 0.2

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

console console_open(bool quiet, bool verbose) {
    double began = now();
    return (console){quiet, verbose, isatty(STDERR_FILENO), false,
                     began, began,   began + PROGRESS_DELAY};
}

double console_elapsed(const console *out) {
    return now() - out->began;
}

void write_safely(FILE *file, span text) {
    const unsigned char *bytes = (const unsigned char *)text.text;
    for (size_t i = 0; i < text.length; i++) {
        bool wide_control = bytes[i] == 0xc2 && i + 1 < text.length && bytes[i + 1] >> 5 == 4;
        i += wide_control;
        if (wide_control || bytes[i] == 0x7f || (bytes[i] < ' ' && bytes[i] != '\n'))
            fprintf(file, "\\u%04x", bytes[i]);
        else
            putc(bytes[i], file);
    }
}

static void say(console *out, const char *format, va_list arguments) {
    char text[8192];
    vsnprintf(text, sizeof text, format, arguments);
    clear_progress(out);
    fputs("blurpath: ", stderr);
    write_safely(stderr, span_of(text));
    putc('\n', stderr);
}

#define SAY_IF(condition)                                                                          \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    if (condition)                                                                                 \
        say(out, format, arguments);                                                               \
    va_end(arguments)

void say_error(console *out, const char *format, ...) {
    SAY_IF(true);
}

void say_warning(console *out, const char *format, ...) {
    SAY_IF(!out->quiet);
}

void say_detail(console *out, const char *format, ...) {
    SAY_IF(out->verbose);
}

void say_phase(console *out, const char *phase) {
    double time = now();
    say_detail(out, "%9.3f ms  %s", 1000 * (time - out->phase_began), phase);
    out->phase_began = time;
    show_progress(out);
}

void show_progress(void *context) {
    console *out = context;
    uint64_t done = out->jobs_done, total = out->jobs_expected;
    if (out->quiet || !out->on_terminal || now() < out->progress_due)
        return;
    out->progress_due = now() + PROGRESS_INTERVAL;
    out->progress_shown = true;
    fprintf(stderr, "\rblurpath: %" PRIu64 " job%s in %.0f s", done, plural(done),
            console_elapsed(out));
    if (total > done && done > 0)
        fprintf(stderr, ", %.0f%%, about %.0f s left", 100.0 * (double)done / (double)total,
                console_elapsed(out) * (double)(total - done) / (double)done);
    fputs("\033[K", stderr);
    fflush(stderr);
}

void clear_progress(console *out) {
    if (!out->progress_shown)
        return;
    fputs("\r\033[K", stderr);
    fflush(stderr);
    out->progress_shown = false;
}
