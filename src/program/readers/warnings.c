#include "readers/warnings.h"

#include <stdarg.h>

void put_warning(buffer *list, const char *key, const char *remedy, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    put_format(list, "%s%c%s%c", key, '\0', remedy, '\0');
    put_format_list(list, format, arguments);
    put_char(list, '\0');
    va_end(arguments);
}

static const char *take_text(span *list) {
    const char *text = list->text;
    *list = (span){text + strlen(text) + 1, list->length - strlen(text) - 1};
    return text;
}

bool next_warning(span *list, input_warning *found) {
    if (list->length == 0)
        return false;
    found->key = take_text(list);
    found->remedy = take_text(list);
    found->message = take_text(list);
    return true;
}
