/* Warnings: ways in which an input is likely to be misread, though someone may mean it so. Each
 * becomes a warning, unless the settings state the key that settles it. A list of them is text. */
#ifndef READERS_WARNINGS_H
#define READERS_WARNINGS_H

#include "base/buffer.h"

typedef struct {
    const char *key;    /* with dots, as for -D; empty if no setting settles it */
    const char *remedy; /* the value that is likely right for it; or empty */
    const char *message;
} input_warning;

void put_warning(buffer *list, const char *key, const char *remedy, const char *format, ...)
    PRINTF_LIKE(4);

/* Takes the first off a list. Returns whether there was one. */
bool next_warning(span *list, input_warning *found);

#endif
