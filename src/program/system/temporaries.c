#include "system/temporaries.h"

#include "cli/options.h"

#include <limits.h>
#include <signal.h>
#include <unistd.h>

static const int FATAL_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXCPU};

static struct {
    volatile sig_atomic_t exists;
    char name[PATH_MAX + 32];
} files[OUTPUT_COUNT];

void temporaries_remove(void) {
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        if (files[i].exists)
            unlink(files[i].name);
        files[i].exists = false;
    }
}

/* Dying of the same signal is what a shell expects, and for a closed pipe it is silent. */
static void on_fatal_signal(int number) {
    temporaries_remove();
    signal(number, SIG_DFL);
    raise(number);
}

static sigset_t fatal_signals(void) {
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < COUNT_OF(FATAL_SIGNALS); i++)
        sigaddset(&set, FATAL_SIGNALS[i]);
    return set;
}

void temporaries_guard(void) {
    struct sigaction action = {.sa_handler = on_fatal_signal, .sa_mask = fatal_signals()}, before;
    for (size_t i = 0; i < COUNT_OF(FATAL_SIGNALS); i++) {
        sigaction(FATAL_SIGNALS[i], NULL, &before);
        if (before.sa_handler != SIG_IGN || FATAL_SIGNALS[i] == SIGPIPE) /* as under nohup */
            sigaction(FATAL_SIGNALS[i], &action, NULL);
    }
    signal(SIGXFSZ, SIG_IGN); /* a write past the size limit then fails like any other */
}

int temporary_create(int slot, span folder) {
    sigset_t fatal = fatal_signals(), before;
    snprintf(files[slot].name, sizeof files[slot].name, "%.*s.blurpath-XXXXXX", (int)folder.length,
             folder.text);
    sigprocmask(SIG_BLOCK, &fatal, &before);
    int fd = mkstemp(files[slot].name);
    files[slot].exists = fd >= 0;
    sigprocmask(SIG_SETMASK, &before, NULL);
    return fd;
}

bool temporary_rename(int slot, const char *target) {
    files[slot].exists = rename(files[slot].name, target) != 0;
    return !files[slot].exists;
}

void temporaries_ignore_signals(void) {
    sigset_t fatal = fatal_signals();
    sigprocmask(SIG_BLOCK, &fatal, NULL);
}
