#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_set(bp_error *error, bp_error_code code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error->code = code;
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void error_append(bp_error *error, const char *format, ...) {
    size_t used = strlen(error->message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message + used, sizeof error->message - used, format, arguments);
    va_end(arguments);
}

void error_prepend(bp_error *error, const char *format, ...) {
    if (error->code == BP_ERROR_MEMORY)
        return; /* where memory ran out is of no help to anyone */
    bp_error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error_append(error, "%s", cause.message);
}

void error_under_key(bp_error *error, const char *format, ...) {
    char key[sizeof(quoted) + 32];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(key, sizeof key, format, arguments);
    va_end(arguments);
    const char *cause = error->message;
    bool has_path = cause[strcspn(cause, ": ")] == ':';
    error_prepend(error, "%s%s", key, cause[0] == '[' ? "" : has_path ? "." : ": ");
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
