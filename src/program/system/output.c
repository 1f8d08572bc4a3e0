#include "system/output.h"

#include "base/error.h"
#include "system/temporaries.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

static const char STANDARD_OUTPUT[] = "standard output";

static bool fail_system(const char *label, const char *action, bp_error *error) {
    return FAIL(error, "%s: cannot %s: %s", label, action, strerror(errno));
}

static size_t folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

static bool same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool is_file(const char *name, int standard_fd, const struct stat *file) {
    struct stat other;
    return name &&
           (is_standard_stream(name) ? fstat(standard_fd, &other) : stat(name, &other)) == 0 &&
           same_file(file, &other);
}

static bool is_an_input(const options *given, const struct stat *file) {
    bool found = is_file(given->map, STDIN_FILENO, file) ||
                 is_file(given->jobs, STDIN_FILENO, file) ||
                 is_file(given->settings, STDIN_FILENO, file);
    for (size_t i = 0; i < given->goldens.count; i++)
        found |= is_file(given->goldens.items[i], STDIN_FILENO, file);
    return found && S_ISREG(file->st_mode);
}

/* Renaming onto a link would replace the link, so the target is what it leads to. */
static bool follow_links(const char *name, char target[PATH_MAX]) {
    char link[PATH_MAX];
    size_t kept = 0;
    for (int i = 0; i < MOST_LINKS; i++) {
        if ((size_t)snprintf(target + kept, PATH_MAX - kept, "%s", name) >= PATH_MAX - kept) {
            errno = ENAMETOOLONG;
            return false;
        }
        ssize_t length = readlink(target, link, sizeof link - 1);
        if (length < 0)
            return errno == EINVAL || errno == ENOENT;
        link[length] = '\0';
        name = link;
        kept = link[0] == '/' ? 0 : folder_length(target);
    }
    errno = ELOOP;
    return false;
}

static bool stat_folder(const char *path, struct stat *folder) {
    char name[PATH_MAX + 1];
    snprintf(name, sizeof name, "%.*s.", (int)folder_length(path), path);
    return stat(name, folder) == 0;
}

static bool same_target(const char *a, const char *b) {
    struct stat folders[2];
    return *a && *b && strcmp(a + folder_length(a), b + folder_length(b)) == 0 &&
           stat_folder(a, &folders[0]) && stat_folder(b, &folders[1]) &&
           same_file(&folders[0], &folders[1]);
}

static mode_t mode_of_new_files(void) {
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static bool open_beside(output *out, output_role role, const struct stat *old, bp_error *error) {
    if (!follow_links(out->label, out->target) || (old && access(out->target, W_OK) != 0))
        return fail_system(out->label, "create", error);
    int fd = temporary_create(role, (span){out->target, folder_length(out->target)});
    if (fd < 0)
        return fail_system(out->label, "create", error);
    fchmod(fd, old ? old->st_mode & 0777 : mode_of_new_files());
    out->file = fdopen(fd, "wb");
    if (!out->file)
        close(fd);
    return out->file || FAIL_MEMORY(error);
}

static bool open_one(output *out, output_role role, const options *given, bp_error *error) {
    const char *name = given->outputs[role];
    bool standard = is_standard_stream(name);
    struct stat old;
    bool exists = (standard ? fstat(STDOUT_FILENO, &old) : stat(name, &old)) == 0;
    out->label = standard ? STANDARD_OUTPUT : name;
    if (standard && !exists)
        return fail_system(out->label, "write", error);
    if (exists && is_an_input(given, &old))
        return FAIL(error, "%s: is also an input, and would be lost; write to another file",
                    out->label);
    if (standard && role != OUT_RESULTS && isatty(STDOUT_FILENO))
        return FAIL(error, "will not write a PNG to a terminal; name a file");
    if (standard || (exists && is_file("-", STDOUT_FILENO, &old) && !S_ISCHR(old.st_mode)))
        out->file = stdout; /* also /dev/stdout, which may be a file that is appended to */
    else if (exists && !S_ISREG(old.st_mode))
        out->file = fopen(name, "wb");
    else
        return open_beside(out, role, exists ? &old : NULL, error);
    return out->file || fail_system(name, "create", error);
}

bool outputs_open(output_set *set, const options *given, bp_error *error) {
    temporaries_guard();
    for (int role = 0; role < OUTPUT_COUNT; role++) {
        output *out = &set->files[role];
        if (given->outputs[role] && !open_one(out, (output_role)role, given, error))
            return false;
        for (const output *other = set->files; other < out; other++)
            if (same_target(out->target, other->target) ||
                (out->file == stdout && other->file == stdout))
                return FAIL(error, "%s: is named for two outputs; give each a file of its own",
                            out->label);
    }
    return true;
}

bool output_write(const output *out, span bytes, bp_error *error) {
    return !out->file || bytes.length == 0 ||
           fwrite(bytes.text, 1, bytes.length, out->file) == bytes.length ||
           fail_system(out->label, "write", error);
}

bool output_flush(const output *out, bp_error *error) {
    return !out->file || (fflush(out->file) == 0 && !ferror(out->file)) ||
           fail_system(out->label, "write", error);
}

bool output_take(const output *out, buffer *bytes, bp_error *error) {
    bool ok = bytes->failed ? FAIL_MEMORY(error) : output_write(out, buffer_span(bytes), error);
    free(bytes->items);
    *bytes = (buffer){0};
    return ok;
}

bool flush_standard_output(bp_error *error) {
    return output_flush(&(output){STANDARD_OUTPUT, stdout}, error);
}

static bool close_file(output *out) {
    FILE *file = out->file;
    out->file = NULL;
    return !file || file == stdout || fclose(file) == 0;
}

bool outputs_commit(output_set *set, bp_error *error) {
    for (output *out = set->files; out < set->files + OUTPUT_COUNT; out++)
        if (!close_file(out)) /* a full disk may show only here */
            return fail_system(out->label, "write", error);
    if (!flush_standard_output(error))
        return false;
    temporaries_ignore_signals();
    for (int role = 0; role < OUTPUT_COUNT; role++)
        if (set->files[role].target[0] && !temporary_rename(role, set->files[role].target))
            return fail_system(set->files[role].label, "replace", error);
    return true;
}

void outputs_close(output_set *set) {
    for (int role = 0; role < OUTPUT_COUNT; role++)
        close_file(&set->files[role]);
    temporaries_remove();
}
