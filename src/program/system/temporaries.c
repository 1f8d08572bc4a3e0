#include "system/temporaries.h"

#include "system/files.h"
#include "system/process.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>

enum { MOST_TEMPORARIES = 8 };

typedef struct {
    volatile sig_atomic_t exists;
    char name[LONGEST_NAME + 32];
} temporary;

static struct { temporary fresh, old; } slots[MOST_TEMPORARIES];

static void remove_one(temporary *file) {
    if (file->exists)
        file_remove(file->name);
    file->exists = false;
}

void temporaries_remove(void) {
    for (size_t i = 0; i < MOST_TEMPORARIES; i++) {
        remove_one(&slots[i].fresh);
        remove_one(&slots[i].old);
    }
}

int temporary_create(span folder, int *slot) {
    for (*slot = 0; slots[*slot].fresh.exists;)
        ++*slot;
    temporary *file = &slots[*slot].fresh;
    snprintf(file->name, sizeof file->name, "%.*s.blurpath-XXXXXX", (int)folder.length,
             folder.text);
    hold_fatal_signals(true);
    int fd = file_create_unique(file->name);
    file->exists = fd >= 0;
    hold_fatal_signals(false);
    return fd;
}

/* A second name keeps the old file. Where there are no hard links, it is moved aside instead. */
bool temporary_install(int slot, const char *target) {
    temporary *fresh = &slots[slot].fresh, *old = &slots[slot].old;
    *old = *fresh;
    old->exists = false;
    strrchr(old->name, '-')[0] = '~';
    if (is_regular_file(target)) {
        old->exists = file_link(target, old->name) || file_rename(target, old->name);
        if (!old->exists)
            return false;
    }
    fresh->exists = !file_rename(fresh->name, target);
    int failure = errno;
    if (fresh->exists && old->exists)
        file_rename(old->name, target);
    errno = failure;
    return !fresh->exists;
}

void temporary_uninstall(int slot, const char *target) {
    if (slots[slot].old.exists)
        file_rename(slots[slot].old.name, target);
    else
        file_remove(target);
    slots[slot].old.exists = false; /* if it could not go back, it is better left than lost */
}
