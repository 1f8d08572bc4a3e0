/* Text in other encodings as UTF-8, as encodings_posix.c or encodings_windows.c provides it. */
#ifndef SYSTEM_ENCODINGS_H
#define SYSTEM_ENCODINGS_H

#include "base/buffer.h"

typedef enum {
    ENCODING_UNKNOWN,
    ENCODING_UTF8,
    ENCODING_UTF16_LE,
    ENCODING_UTF16_BE,
    ENCODING_WINDOWS_1252
} text_encoding;

/* Appends text in one of the last three. Returns whether all of it was valid. */
bool put_as_utf8(buffer *out, span text, text_encoding encoding);

#endif
