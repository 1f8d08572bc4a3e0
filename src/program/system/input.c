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
