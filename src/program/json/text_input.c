#include "json/text_input.h"

#include "base/error.h"
#include "json/utf8.h"

static uint32_t unit_at(const text_input *input, const unsigned char *at) {
    return input->encoding == ENCODING_UTF16_LE ? at[0] | at[1] << 8 : at[0] << 8 | at[1];
}

/* Half a surrogate pair becomes bytes that are not UTF-8, which the JSON check reports with their
 * place. The bytes of an unfinished character stay after the text. */
static bool decode_utf16(text_input *input, bp_error *error) {
    buffer *all = &input->file.bytes;
    size_t count = all->count - input->length, at = 0;
    if (!buffer_reserve(all, count))
        return FAIL_MEMORY(error);
    unsigned char *out = (unsigned char *)all->items + input->length;
    const unsigned char *bytes = memmove(out + count, out, count); /* out of the text's way */
    for (; at + 2 <= count; at += 2) {
        uint32_t code = unit_at(input, bytes + at);
        if (code >> 10 == 0xd800 >> 10 && at + 4 > count)
            break;
        if (code >> 10 == 0xd800 >> 10 && unit_at(input, bytes + at + 2) >> 10 == 0xdc00 >> 10) {
            at += 2;
            code = 0x10000 + ((code & 0x3ff) << 10) + (unit_at(input, bytes + at) & 0x3ff);
        }
        out += encode_utf8(out, code);
    }
    memmove(out, bytes + at, count - at);
    input->length = (size_t)((char *)out - all->items);
    all->count = input->length + count - at;
    if (at != count && input->file.ended)
        return FAIL(error,
                    "the UTF-16 text ends in the middle of a character; save it again as UTF-8");
    return true;
}

/* The text starts with an ASCII character, so a zero byte shows UTF-16 even without a mark. */
static void detect_encoding(text_input *input) {
    const unsigned char *bytes = (const unsigned char *)input->file.bytes.items;
    bool two = input->file.bytes.count >= 2;
    if (two && (bytes[1] == 0 || (bytes[0] == 0xff && bytes[1] == 0xfe)))
        input->encoding = ENCODING_UTF16_LE;
    else if (two && (bytes[0] == 0 || (bytes[0] == 0xfe && bytes[1] == 0xff)))
        input->encoding = ENCODING_UTF16_BE;
    else
        input->encoding = ENCODING_UTF8;
}

bool text_read(text_input *input, bp_error *error) {
    bool first = input->encoding == ENCODING_UNKNOWN;
    if (!input_fill(&input->file, first ? 2 : input->file.bytes.count + 1, error))
        return false;
    if (first)
        detect_encoding(input);
    if (input->encoding != ENCODING_UTF8)
        return decode_utf16(input, error);
    input->length = input->file.bytes.count;
    return true;
}

bool text_begin(text_input *input, bp_error *error) {
    return input->encoding != ENCODING_UNKNOWN || text_read(input, error);
}

bool text_read_all(text_input *input, bp_error *error) {
    bool ok = text_begin(input, error);
    while (ok && !input->file.ended)
        ok = text_read(input, error);
    return ok;
}

void text_drop(text_input *input, size_t offset) {
    text_locate(input, offset);
    input_drop(&input->file, offset);
    input->length -= offset;
    input->counted -= offset;
}

text_position text_locate(text_input *input, size_t offset) {
    uint64_t lines = input->lines, column = input->column;
    bool after_return = input->after_return;
    uint8_t odd = 0; /* whether there is more than printable ASCII, which vectors can tell */
    for (size_t at = input->counted; at < offset; at++)
        odd |= (signed char)input->file.bytes.items[at] < ' ';
    column += odd ? 0 : offset - MIN(offset, input->counted);
    after_return &= odd || offset <= input->counted;
    for (size_t at = input->counted; odd && at < offset; at++) {
        unsigned char byte = (unsigned char)input->file.bytes.items[at];
        lines += byte == '\r' || (byte == '\n' && !after_return);
        column = byte == '\r' || byte == '\n' ? 0 : column + ((byte & 0xc0) != 0x80);
        after_return = byte == '\r';
    }
    input->counted = MAX(input->counted, offset);
    input->after_return = after_return;
    return (text_position){(input->lines = lines) + 1, (input->column = column) + 1};
}

double text_progress(const text_input *input) {
    const input_file *file = &input->file;
    double waiting =
        (double)(input->length - input->counted) * (input->encoding == ENCODING_UTF8 ? 1 : 2);
    double size = (double)(file->ended ? file->bytes_read : file->size);
    return size > 0 ? CLAMP(((double)file->bytes_read - waiting) / size, 0, 1) : 0;
}
