#include "readers/tokens.h"

#include "base/error.h"
#include "readers/readers.h"
#include "json/value.h"

#include <inttypes.h>

enum { END = -1, FAILED = -2, EXACT_DIGITS = 15 };

static int peek(token_reader *tokens, bp_error *error) {
    input_file *file = tokens->file;
    if (tokens->at == file->bytes.count && !file->ended) {
        input_drop(file, tokens->at);
        tokens->at = 0;
        if (!input_fill(file, 1, error))
            return FAILED;
    }
    return tokens->at < file->bytes.count ? (unsigned char)file->bytes.items[tokens->at] : END;
}

/* Byte-order marks and the end-of-file mark of DOS count too. */
static bool is_blank(int byte) {
    return byte == ' ' || (byte >= '\t' && byte <= '\r') || byte == 0x1a || byte == 0xef ||
           byte == 0xbb || byte == 0xbf;
}

bool next_token(token_reader *tokens, bp_error *error) {
    int byte;
    for (bool in_comment = false; (byte = peek(tokens, error)) >= 0; tokens->at++) {
        in_comment =
            (in_comment || (byte == '#' && tokens->has_comments)) && !is_line_end((char)byte);
        if (!in_comment && !is_blank(byte))
            break;
        tokens->line_feeds += byte == '\n';
    }
    size_t length = 0, most = tokens->single_letters ? 1 : LONGEST_RASTER_TOKEN;
    for (; byte >= 0 && !is_blank(byte) && !(byte == '#' && tokens->has_comments) && length < most;
         byte = peek(tokens, error)) {
        tokens->text[length++] = (char)(byte > 0 && byte < 0x80 ? byte : '?');
        tokens->at++;
    }
    tokens->text[length] = '\0';
    tokens->may_be_cut |= byte == END && length > 0 && length < tokens->longest;
    tokens->longest = MAX(tokens->longest, length);
    if (byte == FAILED)
        return false;
    if (length >= LONGEST_RASTER_TOKEN)
        return fail_at_token(tokens, "a number", error);
    return true;
}

/* A few digits and a power of ten are both exact, so their quotient is what strtod would give. */
static bool parse_short_decimal(const char *text, double *number) {
    const char *first = text + (*text == '-'), *at = first;
    double digits = 0, divisor = 1;
    for (; is_digit(*at); at++)
        digits = digits * 10 + (*at - '0');
    bool valid = at > first;
    for (at += *at == '.'; is_digit(*at); at++) {
        digits = digits * 10 + (*at - '0');
        divisor *= 10;
    }
    *number = (*text == '-' ? -digits : digits) / divisor;
    return valid && !*at && at - first <= EXACT_DIGITS;
}

bool token_as_number(token_reader *tokens, double *number) {
    if (parse_short_decimal(tokens->text, number))
        return true;
    char *comma = strchr(tokens->text, ',');
    if (comma)
        *comma = '.';
    bool ok = parse_number(tokens->text, number);
    if (comma)
        *comma = ',';
    return ok;
}

bool fail_at_token(const token_reader *tokens, const char *wanted, bp_error *error) {
    if (!tokens->text[0])
        return FAIL(error, CUT_SHORT);
    return FAIL(error, "line %" PRIu64 ": expected %s, not %s", tokens->line_feeds + 1, wanted,
                quote(tokens->text).text);
}

void warn_of_last_token(const token_reader *tokens, buffer *warnings) {
    if (tokens->may_be_cut)
        put_warning(warnings, "", "",
                    "its last number has no line end after it, and may be cut short; copy the file "
                    "again, or if it is whole, add a line end");
}

bool check_space_for(const input_file *file, double least_bytes, bp_error *error) {
    if (file->size != 0 && least_bytes > (double)file->size)
        return FAIL(error, CUT_SHORT);
    return true;
}
