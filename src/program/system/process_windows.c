#include "system/process.h"

#include "base/memory.h"
#include "system/temporaries.h"

#include <windows.h>

#include <shellapi.h>

enum {
    EXIT_NO_MEMORY = 2,
    EXIT_INTERRUPTED = 128 + 2,  /* as a shell shows SIGINT */
    EXIT_CLOSED_PIPE = 128 + 13, /* and SIGPIPE */
};

/* Ctrl+C is handled on a thread of its own, which waits here while it is held. */
static SRWLOCK interruption = SRWLOCK_INIT;

static BOOL WINAPI on_interruption(DWORD event) {
    (void)event;
    hold_fatal_signals(true);
    temporaries_remove();
    ExitProcess(EXIT_INTERRUPTED);
}

static void *allocate_or_exit(size_t count, size_t size) {
    void *memory = allocate_zeroed(count, size);
    if (!memory)
        ExitProcess(EXIT_NO_MEMORY);
    return memory;
}

/* The arguments that main gets have lost whatever the code page lacks. */
static void read_arguments(int *argc, char ***argv) {
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), argc);
    if (!wide)
        ExitProcess(EXIT_NO_MEMORY);
    *argv = allocate_or_exit((size_t)*argc + 1, sizeof **argv);
    for (int i = 0; i < *argc; i++) {
        int size = WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, NULL, 0, NULL, NULL);
        (*argv)[i] = allocate_or_exit((size_t)size, 1);
        WideCharToMultiByte(CP_UTF8, 0, wide[i], -1, (*argv)[i], size, NULL, NULL);
    }
    LocalFree(wide);
}

void process_init(int *argc, char ***argv) {
    DWORD mode;
    HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
    read_arguments(argc, argv);
    if (GetConsoleMode(errors, &mode)) /* for the progress line */
        SetConsoleMode(errors, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    SetConsoleCtrlHandler(on_interruption, TRUE);
}

double seconds_now(void) {
    LARGE_INTEGER ticks, frequency;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&frequency);
    return (double)ticks.QuadPart / (double)frequency.QuadPart;
}

void die_of_closed_pipe(void) {
    temporaries_remove();
    ExitProcess(EXIT_CLOSED_PIPE);
}

void hold_fatal_signals(bool held) {
    if (held)
        AcquireSRWLockExclusive(&interruption);
    else
        ReleaseSRWLockExclusive(&interruption);
}
