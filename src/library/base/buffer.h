/* Text or bytes being built up. Running out of memory is remembered, and checked once at the end.
 */
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

#include "base/memory.h"

#include <stdarg.h>
#include <string.h>

/* Zero it to start. */
typedef struct {
    char *items;
    size_t count, capacity;
    bool failed;
} buffer;

/* Text that something else owns, with no terminator. */
typedef struct {
    const char *text;
    size_t length;
} span;

static inline span span_of(const char *text) {
    return (span){text, strlen(text)};
}

static inline span span_from(span text, size_t first) {
    return (span){text.text + first, text.length - first};
}

static inline bool span_equals(span a, span b) {
    if (a.length != b.length)
        return false;
    return a.length == 0 || memcmp(a.text, b.text, a.length) == 0;
}

/* What follows the first place of a word, in any letter case; its text is NULL if there is none. */
span span_after(span text, const char *word);

/* The number that it starts with, or NAN. */
double span_number(span text);

/* An order of texts for sorting and searching. It is not alphabetical. */
static inline int span_compare(span a, span b) {
    if (a.length != b.length)
        return COMPARE(a.length, b.length);
    return a.length == 0 ? 0 : memcmp(a.text, b.text, a.length);
}

/* Never 0. Its high bits are the best mixed. */
static inline uint64_t span_hash(span text) {
    uint64_t hash = 1;
    for (size_t i = 0; i < text.length; i++)
        hash = (hash ^ hash >> 32 ^ (unsigned char)text.text[i]) * 0x9e3779b97f4a7c15U;
    return hash | 1;
}

/* Room for `size` more bytes, or NULL. The caller adds to `count` what it uses. */
static inline char *buffer_reserve(buffer *out, size_t size) {
    if (out->count + size >= out->capacity)
        out->failed = out->failed || !LIST_RESERVE(*out, out->count + size + 1);
    return out->failed ? NULL : out->items + out->count;
}

INLINE void put_bytes(buffer *out, const void *bytes, size_t size) {
    char *space = buffer_reserve(out, size);
    if (space && bytes) {
        memcpy(space, bytes, size);
        out->count += size;
    }
}

static inline void put_span(buffer *out, span text) {
    put_bytes(out, text.text, text.length);
}

INLINE void put_text(buffer *out, const char *text) {
    put_span(out, span_of(text));
}

INLINE void put_char(buffer *out, char letter) {
    put_bytes(out, &letter, 1);
}

void put_format(buffer *out, const char *format, ...) PRINTF_LIKE(2);
void put_format_list(buffer *out, const char *format, va_list arguments);

static inline span buffer_span(const buffer *from) {
    return (span){from->items, from->count};
}

#endif
