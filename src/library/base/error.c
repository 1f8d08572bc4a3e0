#include "base/error.h"

#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void append(bp_error *error, const char *format, va_list arguments) {
    size_t used = strlen(error->message), space = sizeof error->message - used;
    if ((size_t)vsnprintf(error->message + used, space, format, arguments) >= space)
        error->message[whole_characters(error->message, used + space - 1, used + space - 2)] = '\0';
}

#define APPEND(error, format)                                                                      \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    append(error, format, arguments);                                                              \
    va_end(arguments)

void error_set(bp_error *error, bp_error_code code, const char *format, ...) {
    error->code = code;
    error->message[0] = error->key[0] = '\0';
    error->key_length = 0;
    error->job = BP_UNSET;
    APPEND(error, format);
}

void error_set_memory(bp_error *error) {
    size_t bytes = refused_bytes();
    error_set(error, BP_ERROR_MEMORY, "out of memory");
    if (bytes >= 1 << 20)
        error_append(error, " for %.0f MiB more", (double)bytes / (1 << 20));
    else if (bytes > 0)
        error_append(error, " for %zu byte%s more", bytes, plural(bytes));
}

void error_append(bp_error *error, const char *format, ...) {
    APPEND(error, format);
}

void error_prepend(bp_error *error, const char *format, ...) {
    bp_error cause = *error;
    error->message[0] = '\0';
    error->key_length = 0;
    APPEND(error, format);
    error_append(error, "%s", cause.message);
}

void error_under_key(bp_error *error, const char *format, ...) {
    bp_error cause = *error;
    error->message[0] = '\0';
    APPEND(error, format);
    snprintf(error->key, sizeof error->key, "%.*s", (int)sizeof error->key - 1, error->message);
    if (cause.key_length > 0 && cause.key[0] != '[')
        error_append(error, ".");
    error->key_length = (int)strlen(error->message) + cause.key_length;
    error_append(error, "%s%s", cause.key_length > 0 ? "" : ": ", cause.message);
}

int whole_characters(const char *text, size_t length, size_t most) {
    while (most < length && most > 0 && (text[most] & 0xc0) == 0x80)
        most--;
    return (int)MIN(length, most);
}

quoted quote(const char *text) {
    enum { LONGEST = 120 };
    quoted out = {"\""};
    size_t used = 1;
    for (; *text && used < LONGEST + 4; text++) {
        unsigned char byte = (unsigned char)*text;
        if (used >= LONGEST && (byte & 0xc0) != 0x80)
            break; /* cut between UTF-8 characters */
        const char *format = byte < ' ' ? "\\u%04x" : byte == '"' || byte == '\\' ? "\\%c" : "%c";
        used += (size_t)snprintf(out.text + used, sizeof out.text - used, format, byte);
    }
    snprintf(out.text + used, sizeof out.text - used, "%s\"", *text ? "..." : "");
    return out;
}
