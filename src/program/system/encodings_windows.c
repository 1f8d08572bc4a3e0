#include "system/encodings.h"

#include <windows.h>

/* Windows converts only through UTF-16 in its own byte order. */
bool put_as_utf8(buffer *out, span text, text_encoding encoding) {
    int bytes = (int)text.length;
    int units = bytes / 2;
    wchar_t *wide = allocate_zeroed(text.length + 1, sizeof *wide);
    char *to = buffer_reserve(out, 3 * text.length + 1);
    int written = 0;
    out->failed |= !wide;
    if (!out->failed) {
        if (encoding == ENCODING_WINDOWS_1252)
            units = MultiByteToWideChar(1252, 0, text.text, bytes, wide, bytes);
        else if (encoding == ENCODING_UTF16_BE)
            _swab((char *)text.text, (char *)wide, bytes);
        else
            memcpy(wide, text.text, text.length);
        written = WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, wide, units, to, 3 * bytes,
                                      NULL, NULL);
        out->count += (size_t)written;
    }
    free(wide);
    return written > 0 || bytes == 0;
}
