#include "system/process.h"

#include "system/temporaries.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

static pthread_t main_thread;

/* Dying of the same signal is what a shell expects. A library's own threads pass it on, since only
 * the main one can hold it back. */
static void on_fatal_signal(int number) {
    if (!pthread_equal(pthread_self(), main_thread)) {
        pthread_kill(main_thread, number);
        return;
    }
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

void process_init(int *argc, char ***argv) {
    (void)argc, (void)argv;
    main_thread = pthread_self();
#ifdef __GLIBC__
    /* Else it rises once a large block is freed, and huge pages then leave gaps in the heap. */
    mallopt(M_MMAP_THRESHOLD, 2 << 20);
    mallopt(M_TRIM_THRESHOLD, 8 << 20); /* so that the next job's edits find their memory mapped */
#endif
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
    struct rlimit space;
    if (getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY) {
        mallopt(M_MMAP_THRESHOLD, 256 << 10); /* so that what is freed leaves no holes */
        mallopt(M_TRIM_THRESHOLD, 128 << 10);
    }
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

void hold_fatal_signals(bool held) {
    static sigset_t before;
    sigset_t fatal = fatal_signals();
    sigprocmask(held ? SIG_BLOCK : SIG_SETMASK, held ? &fatal : &before, held ? &before : NULL);
}
