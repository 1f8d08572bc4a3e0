/* Warnings that wait to be said. A list of them is text, in which each ends with a zero byte. */
#ifndef READERS_WARNINGS_H
#define READERS_WARNINGS_H

#include "base/buffer.h"

#define PUT_WARNING(list, ...) (put_format(list, __VA_ARGS__), put_char(list, '\0'))

/* Appends the warnings of a file, each with its name in front. */
static inline void pass_on_warnings(buffer *list, const buffer *of_file, const char *label) {
    for (size_t at = 0; at < of_file->count; at += strlen(of_file->items + at) + 1)
        PUT_WARNING(list, "%s: %s", label, of_file->items + at);
}

#endif
