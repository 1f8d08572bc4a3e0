#include "system/files.h"

#include "base/error.h"
#include "system/temporaries.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <windows.h>

enum { LARGEST_TRANSFER = 1 << 24, CONSOLE_PIECE = 4096, UNIQUE_TRIES = 1000 };

#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

/* Passes on whether a call worked, and sets errno if it did not. */
static bool succeeded(BOOL result) {
    static const struct {
        DWORD code;
        int number;
    } ERRORS[] = {{ERROR_FILE_NOT_FOUND, ENOENT},
                  {ERROR_PATH_NOT_FOUND, ENOENT},
                  {ERROR_INVALID_NAME, ENOENT},
                  {ERROR_ACCESS_DENIED, EACCES},
                  {ERROR_SHARING_VIOLATION, EACCES},
                  {ERROR_DISK_FULL, ENOSPC},
                  {ERROR_HANDLE_DISK_FULL, ENOSPC},
                  {ERROR_BROKEN_PIPE, EPIPE},
                  {ERROR_NO_DATA, EPIPE},
                  {ERROR_PIPE_NOT_CONNECTED, EPIPE},
                  {ERROR_FILE_EXISTS, EEXIST},
                  {ERROR_INVALID_HANDLE, EBADF},
                  {ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG}};
    if (result)
        return true;
    errno = EIO;
    for (size_t i = 0; i < COUNT_OF(ERRORS); i++)
        if (ERRORS[i].code == GetLastError())
            errno = ERRORS[i].number;
    return false;
}

static HANDLE handle_of(int fd) {
    return (HANDLE)_get_osfhandle(fd);
}

/* ---- Names ---- */

typedef struct {
    wchar_t text[LONGEST_NAME];
} wide_name;

/* So that one script serves every system, /dev/null is NUL. A name that is too long comes out
 * empty. */
static wide_name widen(const char *name) {
    wide_name wide;
    if (!MultiByteToWideChar(CP_UTF8, 0, strcmp(name, "/dev/null") == 0 ? "NUL" : name, -1,
                             wide.text, LONGEST_NAME))
        wide.text[0] = 0;
    return wide;
}

/* The standard stream that a POSIX name stands for, if any. */
static int stream_named(const char *name) {
    static const char *const NAMES[] = {"/dev/stdin", "/dev/stdout", "/dev/stderr"};
    for (size_t fd = 0; fd < COUNT_OF(NAMES); fd++)
        if (strcmp(name, NAMES[fd]) == 0)
            return (int)fd;
    return NO_DESCRIPTOR;
}

static HANDLE open_handle(const char *name, DWORD access, DWORD creation) {
    HANDLE handle = CreateFileW(widen(name).text, access, SHARE_ALL, NULL, creation,
                                FILE_ATTRIBUTE_NORMAL, NULL);
    if (succeeded(handle != INVALID_HANDLE_VALUE))
        return handle;
    DWORD attributes = GetFileAttributesW(widen(name).text);
    if (attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_DIRECTORY)
        errno = EISDIR;
    return NULL;
}

static int descriptor_of(HANDLE handle) {
    return handle ? _open_osfhandle((intptr_t)handle, _O_BINARY) : NO_DESCRIPTOR;
}

size_t folder_length(const char *name) {
    size_t length = strlen(name);
    while (length > 0 && !strchr("/\\", name[length - 1]) && !(length == 2 && name[1] == ':'))
        length--;
    return length;
}

bool is_absolute(const char *name) {
    return name[0] == '/' || name[0] == '\\' || (name[0] && name[1] == ':');
}

bool file_exists(const char *name) {
    return GetFileAttributesW(widen(name).text) != INVALID_FILE_ATTRIBUTES;
}

bool is_folder(const char *name) {
    return file_exists(name) && !is_regular_file(name);
}

/* A failure sets every attribute. */
bool is_regular_file(const char *name) {
    return !(GetFileAttributesW(widen(name).text) & FILE_ATTRIBUTE_DIRECTORY);
}

static bool identify(const char *name, int standard_fd, BY_HANDLE_FILE_INFORMATION *identity) {
    if (!is_standard_stream(name) && !is_regular_file(name))
        return false; /* opening a pipe would use it up */
    HANDLE handle =
        is_standard_stream(name) ? handle_of(standard_fd) : open_handle(name, 0, OPEN_EXISTING);
    bool found = handle && GetFileType(handle) == FILE_TYPE_DISK &&
                 GetFileInformationByHandle(handle, identity);
    if (handle && !is_standard_stream(name))
        CloseHandle(handle);
    return found;
}

bool would_overwrite(const char *output, const char *input) {
    BY_HANDLE_FILE_INFORMATION written, read;
    return identify(output, STANDARD_OUTPUT, &written) && identify(input, STANDARD_INPUT, &read) &&
           written.dwVolumeSerialNumber == read.dwVolumeSerialNumber &&
           written.nFileIndexHigh == read.nFileIndexHigh &&
           written.nFileIndexLow == read.nFileIndexLow;
}

bool is_same_target(const char *first, const char *second) {
    return CompareStringOrdinal(widen(first).text, -1, widen(second).text, -1, TRUE) == CSTR_EQUAL;
}

bool file_rename(const char *name, const char *new_name) {
    return succeeded(
        MoveFileExW(widen(name).text, widen(new_name).text, MOVEFILE_REPLACE_EXISTING));
}

bool file_link(const char *name, const char *second_name) {
    return succeeded(CreateHardLinkW(widen(second_name).text, widen(name).text, NULL));
}

void file_remove(const char *name) {
    DeleteFileW(widen(name).text);
}

/* ---- Reading ---- */

int file_open(const char *name) {
    if (stream_named(name) >= 0)
        return _dup(stream_named(name));
    return descriptor_of(open_handle(name, GENERIC_READ, OPEN_EXISTING));
}

bool file_close(int fd) {
    return _close(fd) == 0;
}

/* The C library takes NUL for a terminal. */
bool file_is_terminal(int fd) {
    DWORD mode;
    return GetConsoleMode(handle_of(fd), &mode);
}

uint64_t file_size(int fd) {
    LARGE_INTEGER size;
    return GetFileType(handle_of(fd)) == FILE_TYPE_DISK && GetFileSizeEx(handle_of(fd), &size)
               ? (uint64_t)size.QuadPart
               : 0;
}

uint64_t file_position(int fd) {
    return file_size(fd) > 0 ? (uint64_t)_telli64(fd) : 0;
}

static ptrdiff_t read_from(int fd, void *bytes, size_t count, OVERLAPPED *offset) {
    DWORD fresh = 0;
    bool ok;
    do /* on a pipe that is still open, no bytes mean an empty write */
        ok = ReadFile(handle_of(fd), bytes, (DWORD)MIN(count, LARGEST_TRANSFER), &fresh, offset);
    while (ok && fresh == 0 && count > 0 &&
           PeekNamedPipe(handle_of(fd), NULL, 0, NULL, NULL, NULL));
    ok = ok || GetLastError() == ERROR_BROKEN_PIPE || GetLastError() == ERROR_HANDLE_EOF;
    return succeeded(ok) ? (ptrdiff_t)fresh : -1;
}

ptrdiff_t file_read(int fd, void *bytes, size_t count) {
    return read_from(fd, bytes, count, NULL);
}

ptrdiff_t file_read_at(int fd, void *bytes, size_t count, uint64_t offset) {
    return read_from(fd, bytes, count,
                     &(OVERLAPPED){.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)});
}

/* A pipe cannot be waited for, only asked. A console is never taken to be ready, as its events need
 * not be a line. */
bool file_is_ready(int fd, int milliseconds) {
    if (GetFileType(handle_of(fd)) == FILE_TYPE_DISK)
        return true;
    for (ULONGLONG end = GetTickCount64() + milliseconds;; Sleep(1)) {
        DWORD waiting = 0;
        if (!PeekNamedPipe(handle_of(fd), NULL, 0, NULL, &waiting, NULL))
            return GetLastError() == ERROR_BROKEN_PIPE;
        if (waiting > 0 || GetTickCount64() >= end)
            return waiting > 0;
    }
}

bool standard_input_has_bytes(void) {
    DWORD waiting = 0;
    if (PeekNamedPipe(handle_of(STANDARD_INPUT), NULL, 0, NULL, &waiting, NULL))
        return waiting > 0;
    return file_position(STANDARD_INPUT) < file_size(STANDARD_INPUT);
}

/* ---- Writing ---- */

/* The name in full. That of an open file has its links followed. */
static bool find_full_name(const char *name, HANDLE existing, char *full) {
    wide_name wide;
    DWORD length = existing ? GetFinalPathNameByHandleW(existing, wide.text, LONGEST_NAME, 0) : 0;
    if (length == 0)
        length = GetFullPathNameW(widen(name).text, LONGEST_NAME, wide.text, NULL);
    errno = ENAMETOOLONG;
    return length > 0 && length < LONGEST_NAME &&
           WideCharToMultiByte(CP_UTF8, 0, wide.text, -1, full, LONGEST_NAME, NULL, NULL) > 0;
}

bool open_target(write_target *target, const char *name) {
    *target = (write_target){NO_DESCRIPTOR, true};
    if (stream_named(name) >= 0) {
        target->fd = _dup(stream_named(name));
        return target->fd >= 0;
    }
    HANDLE old = open_handle(name, GENERIC_WRITE, OPEN_EXISTING);
    if (!old && errno != ENOENT)
        return false;
    if (old && GetFileType(old) != FILE_TYPE_DISK) {
        target->fd = descriptor_of(old);
        return target->fd >= 0;
    }
    bool named = find_full_name(name, old, target->name);
    if (old)
        CloseHandle(old);
    if (named)
        target->fd = temporary_create(target->name);
    return target->fd >= 0;
}

int file_create_unique(char *name) {
    char *letters = name + strlen(name) - strlen("XXXXXX");
    HANDLE handle = NULL;
    errno = EEXIST;
    for (unsigned i = 0; !handle && errno == EEXIST && i < UNIQUE_TRIES; i++) {
        snprintf(letters, sizeof "XXXXXX", "%06x",
                 (unsigned)(GetCurrentProcessId() * 251 + i) & 0xffffff);
        handle = open_handle(name, GENERIC_WRITE, CREATE_NEW);
    }
    return descriptor_of(handle);
}

/* A console takes UTF-16 whatever its code page is. */
static ptrdiff_t write_to_console(int fd, span text) {
    wchar_t wide[CONSOLE_PIECE];
    DWORD written;
    int length = MAX(whole_characters(text.text, text.length, CONSOLE_PIECE), 1);
    int count = MultiByteToWideChar(CP_UTF8, 0, text.text, length, wide, CONSOLE_PIECE);
    return succeeded(WriteConsoleW(handle_of(fd), wide, (DWORD)count, &written, NULL)) ? length
                                                                                       : -1;
}

ptrdiff_t file_write(int fd, span bytes) {
    DWORD written;
    if (file_is_terminal(fd))
        return write_to_console(fd, bytes);
    return succeeded(WriteFile(handle_of(fd), bytes.text,
                               (DWORD)MIN(bytes.length, LARGEST_TRANSFER), &written, NULL))
               ? (ptrdiff_t)written
               : -1;
}

void file_begin_sync(int fd) {
    (void)fd;
}

bool file_sync(int fd) {
    return succeeded(FlushFileBuffers(handle_of(fd)));
}
