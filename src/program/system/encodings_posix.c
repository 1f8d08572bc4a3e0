#include "system/encodings.h"

#include <iconv.h>

bool put_as_utf8(buffer *out, span text, text_encoding encoding) {
    static const char *const NAMES[] = {[ENCODING_UTF16_LE] = "UTF-16LE",
                                        [ENCODING_UTF16_BE] = "UTF-16BE",
                                        [ENCODING_WINDOWS_1252] = "WINDOWS-1252"};
    size_t capacity = 3 * text.length + 1;
    char *from = (char *)text.text;
    char *to = buffer_reserve(out, capacity);
    if (!to)
        return false;
    iconv_t converter = iconv_open("UTF-8", NAMES[encoding]);
    if ((intptr_t)converter == -1)
        return false;
    iconv(converter, &from, &text.length, &to, &capacity);
    iconv_close(converter);
    out->count = (size_t)(to - out->items);
    return text.length == 0;
}
