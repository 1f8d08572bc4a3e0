#include "system/output.h"

#include "base/error.h"
#include "system/process.h"
#include "system/temporaries.h"

#include <errno.h>
#include <stdio.h>

static bool fail_system(const output_file *out, const char *action, bp_error *error) {
    return FAIL(error, "%s: cannot %s: %s", out->label, action, strerror(errno));
}

bool is_standard_output(const output_file *out) {
    return out->label && out->target.fd == STANDARD_OUTPUT;
}

bool outputs_collide(const output_file *a, const output_file *b) {
    if (!a->target.name[0] || !b->target.name[0])
        return is_standard_output(a) && is_standard_output(b) && !a->is_terminal;
    return is_same_target(a->target.name, b->target.name);
}

bool output_open(output_file *out, const char *name, bp_error *error) {
    out->label = is_standard_stream(name) ? "standard output" : name;
    out->target.fd = STANDARD_OUTPUT;
    if (!is_standard_stream(name) && !open_target(&out->target, name))
        return fail_system(out, "create", error);
    out->is_terminal = file_is_terminal(out->target.fd);
    return true;
}

void output_open_standard_error(output_file *out) {
    out->label = "standard error";
    out->target.fd = STANDARD_ERROR;
    out->is_terminal = file_is_terminal(STANDARD_ERROR);
}

static void write_all(output_file *out, span bytes) {
    while (bytes.length > 0 && !out->failure) {
        ptrdiff_t count = file_write(out->target.fd, bytes);
        if (count >= 0)
            bytes = (span){bytes.text + count, bytes.length - (size_t)count};
        else
            out->failure = errno;
        if (out->failure == EPIPE)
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
    if (out->is_terminal)
        output_write_safely(out, bytes);
    else
        output_write_raw(out, bytes);
}

bool output_flush(output_file *out, bp_error *error) {
    write_pending(out);
    if (out->target.name[0])
        file_begin_sync(out->target.fd);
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
    if (out->target.name[0] && !file_sync(out->target.fd))
        return fail_system(out, "write", error);
    bool closed = !out->target.owns_fd || file_close(out->target.fd);
    out->target.owns_fd = false;
    return closed || fail_system(out, "write", error);
}

static void close_file(output_file *out) {
    if (out->target.owns_fd && out->target.fd >= 0)
        file_close(out->target.fd);
}

bool output_write_whole(const char *name, span bytes, bp_error *error) {
    output_file out = {0};
    bool ok = output_open(&out, name, error);
    if (ok)
        output_write(&out, bytes);
    ok = ok && finish(&out, error);
    close_file(&out);
    return ok;
}

bool output_remove(const char *name, bp_error *error) {
    if (!file_exists(name) || is_folder(name) || temporaries_plan_removal(name))
        return true;
    return FAIL(error, "%s: cannot remove: %s", name, strerror(errno));
}

bool outputs_commit(output_file *outs, size_t count, bp_error *error) {
    for (size_t i = 0; i < count; i++)
        if (!finish(&outs[i], error))
            return false;
    const char *failed;
    if (!temporaries_commit(&failed))
        return FAIL(error, "%s: cannot replace: %s", failed, strerror(errno));
    return true;
}

void outputs_close(output_file *outs, size_t count) {
    for (size_t i = 0; i < count; i++)
        close_file(&outs[i]);
    temporaries_remove();
}
