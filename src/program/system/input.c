#include "system/input.h"

#include "base/error.h"
#include "base/progress.h"

#include <errno.h>
#include <stdio.h>
#include <strings.h>

enum { PIECE = 64 << 10 };

bool input_open(input_file *file, const char *name, bp_error *error) {
    *file = is_standard_stream(name) ? (input_file){"standard input", STANDARD_INPUT}
                                     : (input_file){name, file_open(name)};
    if (file->fd < 0 && (strncmp(name, "/vsi", 4) == 0 || strstr(name, "://")))
        return FAIL(error, "only local files are read; download or unpack it first");
    if (file->fd < 0)
        return FAIL(error, "cannot open: %s", strerror(errno));
    file->size = file_size(file->fd);
    return true;
}

void input_close(input_file *file) {
    if (file->fd > STANDARD_INPUT)
        file_close(file->fd);
    free(file->bytes.items);
    *file = (input_file){file->label};
}

bool input_fill(input_file *file, size_t count, bp_error *error) {
    while (file->bytes.count < count && !file->ended) {
        char *tail = buffer_reserve(&file->bytes, PIECE);
        if (!tail)
            return FAIL_MEMORY(error);
        ptrdiff_t fresh = file_read(file->fd, tail, PIECE);
        if (fresh < 0)
            return FAIL(error, "cannot read: %s", strerror(errno));
        file->ended = fresh == 0;
        file->bytes.count += (size_t)fresh;
        file->bytes_read += (uint64_t)fresh;
        progress_tell((double)file->bytes_read, (double)file->size);
    }
    return true;
}

bool open_named_input(input_file *input, const char *name, bp_error *error) {
    if (!input_open(input, name, error) || !input_fill(input, 2, error))
        return FAIL_WITHIN(error, "%s: ", input->label);
    return true;
}

bool input_fill_all(input_file *file, size_t most_mib, bp_error *error) {
    size_t most = most_mib << 20;
    if (file->size <= most && !input_fill(file, most + 1, error))
        return false;
    if (MAX(file->size, file->bytes.count) > most)
        return FAIL(error, "past the limit of %zu MiB for this kind of file", most_mib);
    return true;
}

bool input_allow_seeking(input_file *file, bp_error *error) {
    if (file->size > 0 && file_position(file->fd) == file->bytes_read)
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
    for (ptrdiff_t fresh = 1; done < count && fresh > 0; done += (size_t)MAX(fresh, 0))
        fresh = file_read_at(file->fd, (char *)bytes + done, count - done, offset + done);
    return done;
}

bool input_has_folder(const input_file *file) {
    static const char *const DESCRIPTORS[] = {"/dev/stdin", "/dev/fd/", "/proc/"};
    for (size_t i = 0; i < COUNT_OF(DESCRIPTORS); i++)
        if (strncmp(file->label, DESCRIPTORS[i], strlen(DESCRIPTORS[i])) == 0)
            return false;
    return file->fd != STANDARD_INPUT && file->size > 0;
}

void put_path_beside(buffer *out, const char *base, const char *name) {
    size_t folder = is_absolute(name) ? 0 : folder_length(base);
    put_bytes(out, base, folder);
    put_text(out, folder == 0 && is_standard_stream(name) ? "./" : "");
    put_bytes(out, name, strlen(name) + 1);
}

const char *extension_of(const char *name) {
    const char *dot = name ? strrchr(name + folder_length(name), '.') : NULL;
    return dot ? dot + 1 : "";
}

bool has_extension(const char *name, const char *extension) {
    return extension && strcasecmp(extension_of(name), extension) == 0;
}

void input_drop(input_file *file, size_t count) {
    file->bytes.count -= count;
    if (count > 0)
        memmove(file->bytes.items, file->bytes.items + count, file->bytes.count);
}

file_name with_extension(const char *name, const char *extension) {
    size_t old_length = strlen(extension_of(name));
    size_t stem = strlen(name) - (old_length > 0 ? old_length + 1 : 0);
    file_name changed;
    snprintf(changed.text, sizeof changed.text, "%.*s.%s", (int)stem, name, extension);
    return changed;
}
