#include "system/input.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PIECE = 64 << 10 };

bool input_open(input_file *file, const char *name, bp_error *error) {
    struct stat status;
    *file = is_standard_stream(name) ? (input_file){"standard input", STDIN_FILENO}
                                     : (input_file){name, open(name, O_RDONLY)};
    if (file->fd < 0)
        return FAIL(error, "cannot open: %s", strerror(errno));
    if (fstat(file->fd, &status) == 0 && S_ISREG(status.st_mode))
        file->size = (uint64_t)status.st_size;
    return true;
}

void input_close(input_file *file) {
    if (file->fd > STDIN_FILENO)
        close(file->fd);
    free(file->bytes.items);
    *file = (input_file){file->label};
}

bool input_is_ready(const input_file *file, int milliseconds) {
    struct pollfd request = {.fd = file->fd, .events = POLLIN};
    return poll(&request, 1, milliseconds) != 0;
}

bool input_fill(input_file *file, size_t count, bp_error *error) {
    while (file->bytes.count < count && !file->ended) {
        char *room = buffer_room(&file->bytes, PIECE);
        if (!room)
            return FAIL_MEMORY(error);
        ssize_t fresh;
        while ((fresh = read(file->fd, room, PIECE)) < 0 && (errno == EINTR || errno == EAGAIN))
            input_is_ready(file, -1);
        if (fresh < 0)
            return FAIL(error, "cannot read: %s", strerror(errno));
        file->ended = fresh == 0;
        file->bytes.count += (size_t)fresh;
        file->bytes_read += (uint64_t)fresh;
    }
    return true;
}

bool input_fill_all(input_file *file, size_t most_mib, bp_error *error) {
    size_t most = most_mib << 20;
    return (file->size > most || input_fill(file, most + 1, error)) &&
           (MAX(file->size, file->bytes.count) <= most ||
            FAIL(error, "past the limit of %zu MiB for this kind of file", most_mib));
}

bool input_allow_seeking(input_file *file, bp_error *error) {
    if (file->size > 0 && (uint64_t)lseek(file->fd, 0, SEEK_CUR) == file->bytes_read)
        return true;
    bool ok = input_fill(file, SIZE_MAX, error);
    file->size = file->bytes.count;
    return ok;
}

size_t input_read_at(const input_file *file, uint64_t offset, void *bytes, size_t count) {
    count = offset < file->size ? (size_t)MIN(count, file->size - offset) : 0;
    if (count > 0 && offset + count <= file->bytes.count) {
        memcpy(bytes, file->bytes.items + offset, count);
        return count;
    }
    size_t done = 0;
    for (ssize_t fresh = 1; done < count && fresh > 0; done += (size_t)MAX(fresh, 0))
        fresh = pread(file->fd, (char *)bytes + done, count - done, (off_t)(offset + done));
    return done;
}

bool input_has_folder(const input_file *file) {
    static const char *const DESCRIPTORS[] = {"/dev/stdin", "/dev/fd/", "/proc/"};
    for (size_t i = 0; i < COUNT_OF(DESCRIPTORS); i++)
        if (strncmp(file->label, DESCRIPTORS[i], strlen(DESCRIPTORS[i])) == 0)
            return false;
    return file->fd != STDIN_FILENO && file->size > 0;
}

void put_path_beside(buffer *out, const char *base, const char *name) {
    const char *slash = name[0] == '/' ? NULL : strrchr(base, '/');
    if (slash)
        put_bytes(out, base, (size_t)(slash + 1 - base));
    else if (is_standard_stream(name))
        put_text(out, "./");
    put_bytes(out, name, strlen(name) + 1);
}

bool file_exists(const char *name) {
    return access(name, F_OK) == 0;
}

void input_drop(input_file *file, size_t count) {
    file->bytes.count -= count;
    if (count > 0)
        memmove(file->bytes.items, file->bytes.items + count, file->bytes.count);
}

stdin_state standard_input_state(void) {
    struct stat status;
    int waiting = 0;
    if (fstat(STDIN_FILENO, &status) != 0 || S_ISCHR(status.st_mode))
        return STDIN_EMPTY;
    if (S_ISREG(status.st_mode))
        return lseek(STDIN_FILENO, 0, SEEK_CUR) < status.st_size ? STDIN_HAS_BYTES : STDIN_EMPTY;
    if (!input_is_ready(&(input_file){.fd = STDIN_FILENO}, 0))
        return STDIN_OPEN_PIPE;
    return ioctl(STDIN_FILENO, FIONREAD, &waiting) == 0 && waiting ? STDIN_HAS_BYTES : STDIN_EMPTY;
}

bool standard_input_is_terminal(void) {
    return isatty(STDIN_FILENO);
}
