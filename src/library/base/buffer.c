#include "base/buffer.h"

#include <math.h>
#include <stdio.h>
#include <strings.h>

void put_format_list(buffer *out, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments);
    char *space = buffer_reserve(out, size);
    if (space)
        out->count += (size_t)vsnprintf(space, size + 1, format, again);
    va_end(again);
}

void put_format(buffer *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    put_format_list(out, format, arguments);
    va_end(arguments);
}

span span_after(span text, const char *word) {
    size_t length = strlen(word);
    for (size_t at = 0; at + length <= text.length; at++)
        if (strncasecmp(text.text + at, word, length) == 0)
            return (span){text.text + at + length, text.length - at - length};
    return (span){0};
}

double span_number(span text) {
    char start[512], *end;
    snprintf(start, sizeof start, "%.*s", (int)MIN(text.length, sizeof start),
             text.length > 0 ? text.text : "");
    double number = strtod(start, &end);
    return end > start ? number : NAN;
}
