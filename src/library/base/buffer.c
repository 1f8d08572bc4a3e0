#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>

void put_format(buffer *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *room = buffer_room(out, size);
    if (!room)
        return;
    va_start(arguments, format);
    out->count += (size_t)vsnprintf(room, size + 1, format, arguments);
    va_end(arguments);
}
