#include "json/text_input.h"

#include "base/error.h"

/* The bytes of whole characters. A piece may end inside a unit, or between those of a pair. */
static size_t whole_utf16_length(span text, text_encoding encoding) {
    size_t length = text.length & ~(size_t)1;
    if (length == 0)
        return 0;
    unsigned char high_byte =
        (unsigned char)text.text[length - (encoding == ENCODING_UTF16_LE ? 1 : 2)];
    bool ends_in_high_surrogate = high_byte >= 0xd8 && high_byte <= 0xdb;
    return ends_in_high_surrogate ? length - 2 : length;
}

/* The bytes of an unfinished character stay after the text. */
static bool decode_utf16(text_input *input, bp_error *error) {
    buffer *all = &input->file.bytes;
    span fresh = span_from(buffer_span(all), input->length);
    size_t whole = whole_utf16_length(fresh, input->encoding);
    if (whole < fresh.length && input->file.ended)
        return FAIL(error,
                    "the UTF-16 text ends in the middle of a character; save it again as UTF-8");
    buffer text = {0};
    bool valid = put_as_utf8(&text, (span){fresh.text, whole}, input->encoding);
    size_t length = input->length + text.count;
    put_bytes(&text, fresh.text + whole, fresh.length - whole);
    all->count = input->length;
    put_bytes(all, text.items, text.count);
    free(text.items);
    if (text.failed || all->failed)
        return FAIL_MEMORY(error);
    if (!valid)
        return FAIL(error, "this cannot be read as UTF-16 text; save it again as UTF-8");
    input->length = length;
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
    enum { LINE_END_BYTES = 8 };
    /* A long value mostly has a line's end just before it and none inside, so they go apart. */
    if (offset > input->counted + LINE_END_BYTES)
        text_locate(input, input->counted + LINE_END_BYTES);
    uint64_t lines = input->lines, column = input->column;
    bool after_return = input->after_return;
    uint8_t odd = 0; /* whether there is more than printable ASCII, which vectors can tell */
    for (size_t at = input->counted; at < offset; at++)
        odd |= (signed char)input->file.bytes.items[at] < ' ';
    column += odd ? 0 : offset - MIN(offset, input->counted);
    after_return &= odd || offset <= input->counted;
    if (odd)
        for (size_t at = input->counted; at < offset; at++) {
            unsigned char byte = (unsigned char)input->file.bytes.items[at];
            lines += byte == '\r' || (byte == '\n' && !after_return);
            column = byte == '\r' || byte == '\n' ? 0 : column + ((byte & 0xc0) != 0x80);
            after_return = byte == '\r';
        }
    input->counted = MAX(input->counted, offset);
    input->after_return = after_return;
    input->lines = lines;
    input->column = column;
    return (text_position){lines + 1, column + 1};
}

double text_progress(const text_input *input) {
    const input_file *file = &input->file;
    double waiting =
        (double)(input->length - input->counted) * (input->encoding == ENCODING_UTF8 ? 1 : 2);
    double size = (double)(file->ended ? file->bytes_read : file->size);
    return size > 0 ? CLAMP(((double)file->bytes_read - waiting) / size, 0, 1) : 0;
}
