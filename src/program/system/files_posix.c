#include "system/files.h"

#include "system/temporaries.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

/* ---- Names ---- */

size_t folder_length(const char *name) {
    const char *slash = strrchr(name, '/');
    return slash ? (size_t)(slash + 1 - name) : 0;
}

bool is_absolute(const char *name) {
    return name[0] == '/';
}

bool file_exists(const char *name) {
    return access(name, F_OK) == 0;
}

bool is_folder(const char *name) {
    struct stat status;
    return stat(name, &status) == 0 && S_ISDIR(status.st_mode);
}

bool is_regular_file(const char *name) {
    struct stat status;
    return lstat(name, &status) == 0 && S_ISREG(status.st_mode);
}

static bool same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool stat_name(const char *name, int standard_fd, struct stat *status) {
    return (is_standard_stream(name) ? fstat(standard_fd, status) : stat(name, status)) == 0;
}

static bool stat_folder(const char *name, struct stat *status) {
    char folder[LONGEST_NAME + 1];
    snprintf(folder, sizeof folder, "%.*s.", (int)folder_length(name), name);
    return stat(folder, status) == 0;
}

static bool same_folder(const char *a, const char *b) {
    struct stat first, second;
    return stat_folder(a, &first) && stat_folder(b, &second) && same_file(&first, &second);
}

bool would_overwrite(const char *output, const char *input) {
    struct stat written, read;
    return stat_name(output, STDOUT_FILENO, &written) && S_ISREG(written.st_mode) &&
           stat_name(input, STDIN_FILENO, &read) && same_file(&written, &read);
}

bool is_same_target(const char *first, const char *second) {
    return strcmp(first + folder_length(first), second + folder_length(second)) == 0 &&
           same_folder(first, second);
}

bool file_rename(const char *name, const char *new_name) {
    return rename(name, new_name) == 0;
}

bool file_link(const char *name, const char *second_name) {
    return link(name, second_name) == 0;
}

void file_remove(const char *name) {
    unlink(name);
}

/* ---- Reading ---- */

int file_open(const char *name) {
    return open(name, O_RDONLY);
}

bool file_close(int fd) {
    return close(fd) == 0;
}

bool file_is_terminal(int fd) {
    return isatty(fd);
}

uint64_t file_size(int fd) {
    struct stat status;
    return fstat(fd, &status) == 0 && S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;
}

uint64_t file_position(int fd) {
    return file_size(fd) > 0 ? (uint64_t)lseek(fd, 0, SEEK_CUR) : 0;
}

static bool wait_for(int fd, short events, int milliseconds) {
    return poll(&(struct pollfd){.fd = fd, .events = events}, 1, milliseconds) != 0;
}

bool file_is_ready(int fd, int milliseconds) {
    return wait_for(fd, POLLIN, milliseconds);
}

/* A descriptor may have been left non-blocking by whoever opened it. */
static bool is_worth_waiting(void) {
    return errno == EINTR || errno == EAGAIN;
}

ptrdiff_t file_read(int fd, void *bytes, size_t count) {
    ssize_t fresh = read(fd, bytes, count);
    for (; fresh < 0 && is_worth_waiting(); fresh = read(fd, bytes, count))
        wait_for(fd, POLLIN, -1);
    return fresh;
}

ptrdiff_t file_read_at(int fd, void *bytes, size_t count, uint64_t offset) {
    return pread(fd, bytes, count, (off_t)offset);
}

bool standard_input_has_bytes(void) {
    struct stat status;
    int waiting = 0;
    if (fstat(STDIN_FILENO, &status) != 0 || S_ISCHR(status.st_mode))
        return false;
    if (S_ISREG(status.st_mode))
        return lseek(STDIN_FILENO, 0, SEEK_CUR) < status.st_size;
    return ioctl(STDIN_FILENO, FIONREAD, &waiting) == 0 && waiting > 0;
}

/* ---- Writing ---- */

/* Renaming onto a link would replace the link, so the target is what it leads to. A name in /dev/fd
 * stands for a descriptor, whose file may be open for appending, and the way ends there. */
static bool follow_links(write_target *target, const char *name) {
    char link[LONGEST_NAME], *end;
    for (size_t i = 0, kept = 0; i < MOST_LINKS; i++) {
        errno = ENAMETOOLONG;
        if ((size_t)snprintf(target->name + kept, LONGEST_NAME - kept, "%s", name) >=
            LONGEST_NAME - kept)
            return false;
        const char *last = target->name + folder_length(target->name);
        long number = strtol(last, &end, 10);
        if (end > last && !*end && same_folder(target->name, "/dev/fd/")) {
            target->fd = (int)CLAMP(number, 0, INT_MAX);
            return true;
        }
        ssize_t length = readlink(target->name, link, sizeof link - 1);
        if (length < 0)
            return errno == EINVAL || errno == ENOENT;
        link[length] = '\0';
        name = link;
        kept = link[0] == '/' ? 0 : folder_length(target->name);
    }
    errno = ELOOP;
    return false;
}

/* The new file takes the old one's owner, group and mode, as far as this user may give them. */
static bool open_beside(write_target *target, const struct stat *old) {
    mode_t mask = umask(0);
    umask(mask);
    if (old && access(target->name, W_OK) != 0)
        return false;
    target->fd = temporary_create(target->name);
    if (target->fd < 0)
        return false;
    if (old && fchown(target->fd, old->st_uid, old->st_gid) != 0)
        (void)!fchown(target->fd, (uid_t)-1, old->st_gid);
    fchmod(target->fd, old ? old->st_mode & 0777 : 0666 & ~mask);
    return true;
}

bool open_target(write_target *target, const char *name) {
    struct stat old, standard;
    bool exists = stat(name, &old) == 0;
    target->fd = NO_DESCRIPTOR;
    if (!follow_links(target, name))
        return false;
    if (exists)
        for (int fd = STDOUT_FILENO; target->fd == NO_DESCRIPTOR && fd <= STDERR_FILENO; fd++)
            if (!S_ISCHR(old.st_mode) && fstat(fd, &standard) == 0 && same_file(&old, &standard))
                target->fd = fd;
    target->owns_fd = target->fd == NO_DESCRIPTOR;
    if (target->owns_fd && (!exists || S_ISREG(old.st_mode)))
        return open_beside(target, exists ? &old : NULL);
    target->name[0] = '\0';
    if (target->owns_fd) {
        target->fd = open(name, O_WRONLY | O_CLOEXEC);
        return target->fd >= 0;
    }
    errno = EBADF; /* also for one that this program has opened for another output */
    return fcntl(target->fd, F_GETFD) == 0 && (fcntl(target->fd, F_GETFL) & O_ACCMODE) != O_RDONLY;
}

/* Close-on-exec is what tells it from a descriptor that the user passed. */
int file_create_unique(char *name) {
    int fd = mkstemp(name);
    if (fd >= 0)
        fcntl(fd, F_SETFD, FD_CLOEXEC);
    return fd;
}

ptrdiff_t file_write(int fd, span bytes) {
    size_t length = MIN(bytes.length, INT_MAX);
    ssize_t count = write(fd, bytes.text, length);
    for (; count < 0 && is_worth_waiting(); count = write(fd, bytes.text, length))
        wait_for(fd, POLLOUT, -1);
    return count;
}

void file_begin_sync(int fd) {
#ifdef SYNC_FILE_RANGE_WRITE
    sync_file_range(fd, 0, 0, SYNC_FILE_RANGE_WRITE);
#endif
    (void)fd;
}

bool file_sync(int fd) {
    return fsync(fd) == 0 || errno == EINVAL;
}
