#include "system/process.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

enum { MOST_TEMPORARIES = 8 };

typedef struct {
    volatile sig_atomic_t exists;
    char name[PATH_MAX + 32];
} temporary;

static struct { temporary fresh, old; } slots[MOST_TEMPORARIES];

static void remove_one(temporary *file) {
    if (file->exists)
        unlink(file->name);
    file->exists = false;
}

void temporaries_remove(void) {
    for (size_t i = 0; i < MOST_TEMPORARIES; i++) {
        remove_one(&slots[i].fresh);
        remove_one(&slots[i].old);
    }
}

/* Dying of the same signal is what a shell expects. */
static void on_fatal_signal(int number) {
    temporaries_remove();
    signal(number, SIG_DFL);
    raise(number);
}

static sigset_t fatal_signals(void) {
    static const int HARMLESS[] = {SIGCHLD, SIGCONT, SIGTSTP, SIGTTIN, SIGTTOU, SIGURG, SIGWINCH};
    sigset_t set;
    sigfillset(&set);
    for (size_t i = 0; i < COUNT_OF(HARMLESS); i++)
        sigdelset(&set, HARMLESS[i]);
#ifdef SIGINFO
    sigdelset(&set, SIGINFO);
#endif
    return set;
}

void process_init(void) {
    /* A file opened later would otherwise take the place of a standard stream that was closed.
     * Opened the wrong way round, the stand-in fails as that stream would have. */
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
    signal(SIGXFSZ, SIG_IGN); /* these two then show as a write that fails */
    signal(SIGPIPE, SIG_IGN);
    struct sigaction action = {.sa_handler = on_fatal_signal, .sa_mask = fatal_signals()}, before;
    for (int number = 1; number < NSIG; number++) /* one that is ignored, as by nohup, stays so */
        if (sigismember(&action.sa_mask, number) == 1 && sigaction(number, NULL, &before) == 0 &&
            before.sa_handler == SIG_DFL)
            sigaction(number, &action, NULL);
#ifdef M_ARENA_MAX
    mallopt(M_ARENA_MAX, 1); /* else each thread reserves 64 MiB, though it seldom allocates */
#endif
}

double seconds_now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

void die_of_closed_pipe(void) {
    temporaries_remove();
    signal(SIGPIPE, SIG_DFL);
    kill(getpid(), SIGPIPE);
}

void ignore_fatal_signals(void) {
    sigset_t fatal = fatal_signals();
    sigprocmask(SIG_BLOCK, &fatal, NULL);
}

int temporary_create(span folder, int *slot) {
    sigset_t fatal = fatal_signals(), before;
    for (*slot = 0; slots[*slot].fresh.exists;)
        ++*slot;
    temporary *file = &slots[*slot].fresh;
    snprintf(file->name, sizeof file->name, "%.*s.blurpath-XXXXXX", (int)folder.length,
             folder.text);
    sigprocmask(SIG_BLOCK, &fatal, &before);
    int fd = mkstemp(file->name);
    file->exists = fd >= 0;
    sigprocmask(SIG_SETMASK, &before, NULL);
    return fd;
}

/* A second name keeps the old file. Where there are no hard links, it is moved aside instead. */
bool temporary_install(int slot, const char *target) {
    temporary *fresh = &slots[slot].fresh, *old = &slots[slot].old;
    struct stat status;
    *old = *fresh;
    old->exists = false;
    strrchr(old->name, '-')[0] = '~';
    if (lstat(target, &status) == 0 && S_ISREG(status.st_mode) &&
        !(old->exists = link(target, old->name) == 0 || rename(target, old->name) == 0))
        return false;
    fresh->exists = rename(fresh->name, target) != 0;
    int failure = errno;
    if (fresh->exists && old->exists)
        rename(old->name, target);
    errno = failure;
    return !fresh->exists;
}

void temporary_uninstall(int slot, const char *target) {
    if (slots[slot].old.exists)
        rename(slots[slot].old.name, target);
    else
        unlink(target);
    slots[slot].old.exists = false; /* if it could not go back, it is better left than lost */
}
