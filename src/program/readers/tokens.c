#include "readers/tokens.h"

#include "base/error.h"
#include "readers/readers.h"
#include "json/value.h"

#include <inttypes.h>
#include <strings.h>

enum { END = -1, FAILED = -2 };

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
    int byte = peek(tokens, error);
    for (bool in_comment = false; byte >= 0; tokens->at++, byte = peek(tokens, error)) {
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

bool token_as_number(token_reader *tokens, double *number) {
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
        PUT_WARNING(warnings,
                    "its last number has no line end after it, and may be cut short; copy the file "
                    "again, or if it is whole, add a line end");
}

static bool looks_like_number(const char *text) {
    const char *word = text + (*text == '-');
    if (strcasecmp(word, "nan") == 0 || strcasecmp(word, "inf") == 0 || strcmp(text, "null") == 0)
        return true;
    const char *mark = strpbrk(text, ".,");
    return strpbrk(text, "0123456789") && !text[strspn(text, "0123456789+-.,eE")] &&
           !(mark && strpbrk(mark + 1, ".,"));
}

bool check_grid_of_numbers(input_file *file, size_t count, buffer *warnings, bp_error *error) {
    token_reader tokens = {.file = file};
    bool ok = next_token(&tokens, error);
    while (ok && strlen(tokens.text) > 1 && strchr("nxycdNXYCD", tokens.text[0]) &&
           strcasecmp(tokens.text, "na") != 0 && !looks_like_number(tokens.text)) {
        ok = next_token(&tokens, error); /* the key's value */
        ok = ok && next_token(&tokens, error);
    }
    tokens.longest = strlen(tokens.text);
    for (size_t i = 0; ok && i < count; i++)
        ok = looks_like_number(tokens.text) ? next_token(&tokens, error)
                                            : fail_at_token(&tokens, "a number", error);
    warn_of_last_token(&tokens, warnings);
    return ok && (!tokens.text[0] ||
                  fail_at_token(&tokens, "the end, after ncols x nrows numbers", error));
}

bool check_space_for(const input_file *file, double least_bytes, bp_error *error) {
    if (file->size != 0 && least_bytes > (double)file->size)
        return FAIL(error, CUT_SHORT);
    return true;
}
