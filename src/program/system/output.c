#include "system/output.h"

#include "base/error.h"
#include "system/input.h"
#include "system/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40, NO_DESCRIPTOR = -1 };

static bool fail_system(const output_file *out, const char *action, bp_error *error) {
    return FAIL(error, "%s: cannot %s: %s", out->label, action, strerror(errno));
}

static size_t folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

static bool same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool stat_name(const char *name, int standard_fd, struct stat *status) {
    return (is_standard_stream(name) ? fstat(standard_fd, status) : stat(name, status)) == 0;
}

static bool same_folder(const char *a, const char *b) {
    struct stat folders[2];
    char name[PATH_MAX + 1];
    for (int i = 0; i < 2; i++) {
        snprintf(name, sizeof name, "%.*s.", (int)folder_length(i ? b : a), i ? b : a);
        if (stat(name, &folders[i]) != 0)
            return false;
    }
    return same_file(&folders[0], &folders[1]);
}

bool would_overwrite(const char *output, const char *input) {
    struct stat written, read;
    return stat_name(output, STDOUT_FILENO, &written) && S_ISREG(written.st_mode) &&
           stat_name(input, STDIN_FILENO, &read) && same_file(&written, &read);
}

bool is_standard_output(const output_file *out) {
    return out->label && out->fd == STDOUT_FILENO;
}

bool outputs_collide(const output_file *a, const output_file *b) {
    const char *first = a->target, *second = b->target;
    if (!*first || !*second)
        return is_standard_output(a) && is_standard_output(b) && !a->is_terminal;
    return strcmp(first + folder_length(first), second + folder_length(second)) == 0 &&
           same_folder(first, second);
}

/* Renaming onto a link would replace the link, so the target is what it leads to. A name in /dev/fd
 * stands for a descriptor, whose file may be open for appending, and the way ends there. */
static bool follow_links(output_file *out) {
    char link[PATH_MAX], *end;
    const char *name = out->label;
    for (size_t i = 0, kept = 0; i < MOST_LINKS; i++) {
        errno = ENAMETOOLONG;
        if ((size_t)snprintf(out->target + kept, PATH_MAX - kept, "%s", name) >= PATH_MAX - kept)
            return false;
        const char *last = out->target + folder_length(out->target);
        long number = strtol(last, &end, 10);
        if (end > last && !*end && same_folder(out->target, "/dev/fd/"))
            return (out->fd = (int)CLAMP(number, 0, INT_MAX)), true;
        ssize_t length = readlink(out->target, link, sizeof link - 1);
        if (length < 0)
            return errno == EINVAL || errno == ENOENT;
        link[length] = '\0';
        name = link;
        kept = link[0] == '/' ? 0 : folder_length(out->target);
    }
    errno = ELOOP;
    return false;
}

/* The new file takes the old one's owner, group and mode, as far as this user may give them. */
static bool open_beside(output_file *out, const struct stat *old) {
    mode_t mask = umask(0);
    umask(mask);
    if (old && access(out->target, W_OK) != 0)
        return false;
    out->fd = temporary_create((span){out->target, folder_length(out->target)}, &out->temporary);
    if (out->fd < 0)
        return false;
    if (old && fchown(out->fd, old->st_uid, old->st_gid) != 0)
        (void)!fchown(out->fd, (uid_t)-1, old->st_gid);
    fchmod(out->fd, old ? old->st_mode & 0777 : 0666 & ~mask);
    return true;
}

static bool open_by_name(output_file *out) {
    struct stat old, standard;
    bool exists = stat(out->label, &old) == 0;
    if (!follow_links(out))
        return false;
    for (int fd = STDOUT_FILENO; exists && out->fd == NO_DESCRIPTOR && fd <= STDERR_FILENO; fd++)
        if (!S_ISCHR(old.st_mode) && fstat(fd, &standard) == 0 && same_file(&old, &standard))
            out->fd = fd;
    out->owns_fd = out->fd == NO_DESCRIPTOR;
    if (out->owns_fd && (!exists || S_ISREG(old.st_mode)))
        return open_beside(out, exists ? &old : NULL);
    out->target[0] = '\0';
    if (out->owns_fd)
        return (out->fd = open(out->label, O_WRONLY)) >= 0;
    errno = EBADF; /* also for one that this program has opened for another output */
    return fcntl(out->fd, F_GETFD) == 0 && (fcntl(out->fd, F_GETFL) & O_ACCMODE) != O_RDONLY;
}

bool output_open(output_file *out, const char *name, bp_error *error) {
    out->label = is_standard_stream(name) ? "standard output" : name;
    out->fd = is_standard_stream(name) ? STDOUT_FILENO : NO_DESCRIPTOR;
    if (!is_standard_stream(name) && !open_by_name(out))
        return fail_system(out, "create", error);
    if (out->owns_fd)
        fcntl(out->fd, F_SETFD, FD_CLOEXEC);
    out->is_terminal = isatty(out->fd);
    return true;
}

void output_open_standard_error(output_file *out) {
    out->label = "standard error";
    out->fd = STDERR_FILENO;
    out->is_terminal = isatty(out->fd);
}

static void write_all(output_file *out, span bytes) {
    while (bytes.length > 0 && !out->failure) {
        ssize_t count = write(out->fd, bytes.text, bytes.length);
        if (count >= 0)
            bytes = (span){bytes.text + count, bytes.length - (size_t)count};
        else if (errno == EAGAIN || errno == EINTR)
            poll(&(struct pollfd){.fd = out->fd, .events = POLLOUT}, 1, -1);
        else if ((out->failure = errno) == EPIPE)
            die_of_closed_pipe();
    }
}

static void write_pending(output_file *out) {
    write_all(out, (span){out->bytes, out->pending});
    out->pending = 0;
}

void output_write_raw(output_file *out, span bytes) {
    if (!out->label || bytes.length == 0)
        return;
    if (bytes.length > sizeof out->bytes - out->pending)
        write_pending(out);
    if (bytes.length > sizeof out->bytes) {
        write_all(out, bytes);
        return;
    }
    memcpy(out->bytes + out->pending, bytes.text, bytes.length);
    out->pending += bytes.length;
}

void output_write_safely(output_file *out, span text) {
    const unsigned char *bytes = (const unsigned char *)text.text;
    for (size_t i = 0; i < text.length; i++) {
        char escape[8];
        bool wide_control = bytes[i] == 0xc2 && i + 1 < text.length && bytes[i + 1] >> 5 == 4;
        i += wide_control;
        if (wide_control || bytes[i] == 0x7f || (bytes[i] < ' ' && bytes[i] != '\n'))
            output_write_raw(out,
                             (span){escape, snprintf(escape, sizeof escape, "\\u%04x", bytes[i])});
        else
            output_write_raw(out, (span){text.text + i, 1});
    }
}

void output_write(output_file *out, span bytes) {
    (out->is_terminal ? output_write_safely : output_write_raw)(out, bytes);
}

bool output_flush(output_file *out, bp_error *error) {
    write_pending(out);
#ifdef SYNC_FILE_RANGE_WRITE
    if (out->target[0]) /* the disk works meanwhile, so that the sync at the end is short */
        sync_file_range(out->fd, 0, 0, SYNC_FILE_RANGE_WRITE);
#endif
    errno = out->failure;
    return !out->failure || fail_system(out, "write", error);
}

bool output_take(output_file *out, buffer *bytes, bp_error *error) {
    if (!bytes->failed)
        output_write(out, buffer_span(bytes));
    bool ok = bytes->failed ? FAIL_MEMORY(error) : output_flush(out, error);
    free(bytes->items);
    *bytes = (buffer){0};
    return ok;
}

/* A full disk may show only here. */
static bool finish(output_file *out, bp_error *error) {
    if (!output_flush(out, error))
        return false;
    if (out->target[0] && fsync(out->fd) != 0 && errno != EINVAL)
        return fail_system(out, "write", error);
    bool closed = !out->owns_fd || close(out->fd) == 0;
    out->owns_fd = false;
    return closed || fail_system(out, "write", error);
}

bool outputs_commit(output_file *outs, size_t count, bp_error *error) {
    for (size_t i = 0; i < count; i++)
        if (!finish(&outs[i], error))
            return false;
    ignore_fatal_signals();
    for (size_t i = 0; i < count; i++) {
        if (!outs[i].target[0] || temporary_install(outs[i].temporary, outs[i].target))
            continue;
        fail_system(&outs[i], "replace", error);
        while (i-- > 0)
            if (outs[i].target[0])
                temporary_uninstall(outs[i].temporary, outs[i].target);
        return false;
    }
    return true;
}

void outputs_close(output_file *outs, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (outs[i].owns_fd && outs[i].fd >= 0)
            close(outs[i].fd);
    temporaries_remove();
}
