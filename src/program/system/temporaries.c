#include "system/temporaries.h"

#include "system/files.h"
#include "system/process.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>

enum { MOST_CHANGES = 128 };

typedef struct {
    volatile sig_atomic_t exists;
    char name[LONGEST_NAME + 32];
} temporary;

typedef struct {
    char target[LONGEST_NAME];
    bool removes;
    temporary fresh; /* The target's next contents. A removal uses it only to reserve a name. */
    temporary old;   /* The target's last contents, kept until the transaction ends. */
} file_change;

static file_change changes[MOST_CHANGES];
static volatile sig_atomic_t change_count;

static void remove_one(temporary *file) {
    if (file->exists)
        file_remove(file->name);
    file->exists = false;
}

void temporaries_remove(void) {
    for (int i = 0; i < change_count; i++) {
        remove_one(&changes[i].fresh);
        remove_one(&changes[i].old);
    }
    change_count = 0;
}

int temporary_create(const char *target) {
    if (change_count == MOST_CHANGES) {
        errno = EMFILE;
        return NO_DESCRIPTOR;
    }
    file_change *change = &changes[change_count];
    change->removes = false;
    snprintf(change->target, sizeof change->target, "%s", target);
    snprintf(change->fresh.name, sizeof change->fresh.name, "%.*s.blurpath-XXXXXX",
             (int)folder_length(target), target);
    hold_fatal_signals(true);
    int fd = file_create_unique(change->fresh.name);
    change->fresh.exists = fd >= 0;
    change_count += fd >= 0;
    hold_fatal_signals(false);
    return fd;
}

bool temporaries_plan_removal(const char *target) {
    int fd = temporary_create(target);
    if (fd < 0)
        return false;
    changes[change_count - 1].removes = true;
    return file_close(fd);
}

/* A hard link keeps the old file, so that the target never goes missing. Where there are no hard
 * links, the old file is moved aside instead. */
static bool apply(file_change *change) {
    temporary *fresh = &change->fresh, *old = &change->old;
    memcpy(old->name, fresh->name, sizeof old->name);
    strrchr(old->name, '-')[0] = '~';
    if (change->removes) {
        old->exists = file_rename(change->target, old->name);
        return old->exists || errno == ENOENT;
    }
    if (is_regular_file(change->target)) {
        old->exists =
            file_link(change->target, old->name) || file_rename(change->target, old->name);
        if (!old->exists)
            return false;
    }
    fresh->exists = !file_rename(fresh->name, change->target);
    int failure = errno;
    if (fresh->exists && old->exists)
        file_rename(old->name, change->target);
    errno = failure;
    return !fresh->exists;
}

static void undo(file_change *change) {
    if (change->old.exists)
        file_rename(change->old.name, change->target);
    else if (!change->removes)
        file_remove(change->target);
    change->old.exists = false; /* If it could not go back, it is better left than lost. */
}

bool temporaries_commit(const char **failed) {
    hold_fatal_signals(true); /* They stay held, so that none can end the run half way. */
    int done = 0;
    while (done < change_count && apply(&changes[done]))
        done++;
    if (done == change_count)
        return true;
    int failure = errno;
    *failed = changes[done].target;
    while (done-- > 0)
        undo(&changes[done]);
    errno = failure;
    return false;
}
