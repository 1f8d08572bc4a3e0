#include "json/text_input.h"

#include "base/error.h"
#include "raster/sniff.h"

#include <errno.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PIECE = 64 << 10 };

void input_init(text_input *input, int fd, span start) {
    struct stat file;
    *input = (text_input){.fd = fd, .place = {1, 1}, .undecoded_count = start.length};
    if (start.length > 0)
        input->undecoded[0] = (unsigned char)start.text[0];
    if (fstat(fd, &file) == 0 && S_ISREG(file.st_mode))
        input->size = (uint64_t)file.st_size;
}

static bool wait_for(const text_input *input, int milliseconds) {
    struct pollfd request = {.fd = input->fd, .events = POLLIN};
    return poll(&request, 1, milliseconds) != 0;
}

bool input_is_ready(const text_input *input) {
    return wait_for(input, 0);
}

static size_t encode_utf8(unsigned char *out, uint32_t code) {
    static const unsigned char LEADS[] = {0, 0xc0, 0xe0, 0xf0};
    size_t more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    out[0] = (unsigned char)(LEADS[more] | code >> 6 * more);
    for (size_t i = 1; i <= more; i++)
        out[i] = 0x80 | (code >> 6 * (more - i) & 0x3f);
    return more + 1;
}

static uint32_t unit_at(const text_input *input, const unsigned char *at) {
    return input->encoding == ENCODING_UTF16_LE ? at[0] | at[1] << 8 : at[0] << 8 | at[1];
}

/* Returns how many bytes made whole characters. Half a surrogate pair becomes bytes that are not
 * UTF-8, which the JSON check reports with their place. */
static size_t decode_utf16(text_input *input, const unsigned char *bytes, size_t count) {
    unsigned char *out = (unsigned char *)buffer_room(&input->text, 2 * count);
    size_t at = 0;
    for (; out && at + 2 <= count; at += 2) {
        uint32_t code = unit_at(input, bytes + at);
        if (code >> 10 == 0xd800 >> 10) {
            if (at + 4 > count)
                break;
            if (unit_at(input, bytes + at + 2) >> 10 == 0xdc00 >> 10) {
                at += 2;
                code = 0x10000 + ((code & 0x3ff) << 10) + (unit_at(input, bytes + at) & 0x3ff);
            }
        }
        size_t size = encode_utf8(out, code);
        out += size;
        input->text.count += size;
    }
    return out ? at : count;
}

/* JSON starts with an ASCII character, so a zero byte shows UTF-16 even without a mark. */
static bool detect_encoding(text_input *input, const unsigned char *bytes, size_t count,
                            bp_error *error) {
    const char *problem = explain_not_json((span){(const char *)bytes, count});
    if (count >= 2 && (bytes[1] == 0 || (bytes[0] == 0xff && bytes[1] == 0xfe)))
        input->encoding = ENCODING_UTF16_LE;
    else if (count >= 2 && (bytes[0] == 0 || (bytes[0] == 0xfe && bytes[1] == 0xff)))
        input->encoding = ENCODING_UTF16_BE;
    else if (count >= 2 || input->ended)
        input->encoding = ENCODING_UTF8;
    return !problem || FAIL(error, "%s", problem);
}

static ssize_t read_some(const text_input *input, void *bytes, size_t size) {
    ssize_t count;
    while ((count = read(input->fd, bytes, size)) < 0 && (errno == EINTR || errno == EAGAIN))
        wait_for(input, -1);
    return count;
}

bool input_read(text_input *input, bp_error *error) {
    unsigned char bytes[PIECE + sizeof input->undecoded];
    memcpy(bytes, input->undecoded, input->undecoded_count);
    ssize_t fresh = read_some(input, bytes + input->undecoded_count, PIECE);
    if (fresh < 0)
        return FAIL(error, "cannot read: %s", strerror(errno));
    size_t count = input->undecoded_count + (size_t)fresh, used = 0;
    input->ended = fresh == 0;
    input->bytes_read += (uint64_t)fresh;
    if (input->encoding == ENCODING_UNKNOWN && !detect_encoding(input, bytes, count, error))
        return false;
    if (input->encoding == ENCODING_UTF8)
        put_bytes(&input->text, bytes, used = count);
    else if (input->encoding != ENCODING_UNKNOWN)
        used = decode_utf16(input, bytes, count);
    input->undecoded_count = count - used;
    memcpy(input->undecoded, bytes + used, input->undecoded_count);
    if (input->ended && used < count)
        return FAIL(error,
                    "the UTF-16 text ends in the middle of a character; save it again as UTF-8");
    return !input->text.failed || FAIL_MEMORY(error);
}

void input_drop(text_input *input, size_t offset) {
    if (offset == 0)
        return;
    input_place(input, offset);
    input->text.count -= offset;
    input->counted -= offset;
    memmove(input->text.items, input->text.items + offset, input->text.count);
}

text_place input_place(text_input *input, size_t offset) {
    text_place place = input->place;
    bool after_return = input->after_return;
    for (size_t at = input->counted; at < offset; at++) {
        unsigned char byte = (unsigned char)input->text.items[at];
        if (byte == '\r' || byte == '\n')
            place = (text_place){place.line + !(byte == '\n' && after_return), 1};
        else
            place.column += (byte & 0xc0) != 0x80;
        after_return = byte == '\r';
    }
    input->counted = MAX(input->counted, offset);
    input->after_return = after_return;
    return input->place = place;
}
