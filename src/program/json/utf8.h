/* UTF-8, a character at a time. */
#ifndef JSON_UTF8_H
#define JSON_UTF8_H

#include "base/buffer.h"

#define NOT_UTF8 "this is not valid UTF-8; set the terminal, or save the script, to use that"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* The bytes of the first character of some text that is not empty, or 0 if it is not valid. */
static inline size_t decode_utf8(span text, uint32_t *character) {
    static const uint32_t LEAST[] = {UINT32_MAX, 0x80, 0x800, 0x10000, UINT32_MAX};
    const unsigned char *bytes = (const unsigned char *)text.text;
    *character = *bytes;
    if (*bytes < 0x80)
        return 1;
    size_t more = (*bytes >= 0xc0) + (*bytes >= 0xe0) + (*bytes >= 0xf0) + (*bytes >= 0xf8);
    size_t taken = 0;
    uint32_t code = *bytes & (0x3f >> more);
    while (taken < more && taken + 1 < text.length && (bytes[taken + 1] & 0xc0) == 0x80)
        code = code << 6 | (bytes[++taken] & 0x3f);
    bool valid =
        taken == more && code >= LEAST[more] && code <= 0x10ffff && code >> 11 != 0xd800 >> 11;
    *character = code;
    return valid ? more + 1 : 0;
}

static inline size_t utf8_length(span text) {
    return decode_utf8(text, &(uint32_t){0});
}

/* Takes that character off the text. Returns whether it is valid. */
static inline bool take_utf8(span *text, uint32_t *character) {
    size_t length = decode_utf8(*text, character);
    *text = (span){text->text + length, text->length - length};
    return length > 0;
}

static inline bool is_utf8(span text) {
    uint32_t character;
    while (text.length > 0)
        if (!take_utf8(&text, &character))
            return false;
    return true;
}

static inline size_t byte_order_mark_length(span text) {
    return text.length >= 3 && memcmp(text.text, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;
}

/* Returns how many bytes it wrote, at most four. */
static inline size_t encode_utf8(unsigned char *out, uint32_t code) {
    static const unsigned char LEADS[] = {0, 0xc0, 0xe0, 0xf0};
    size_t more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    out[0] = (unsigned char)(LEADS[more] | code >> 6 * more);
    for (size_t i = 1; i <= more; i++)
        out[i] = 0x80 | (code >> 6 * (more - i) & 0x3f);
    return more + 1;
}

#endif
