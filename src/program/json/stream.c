#include "json/stream.h"

#include "base/error.h"
#include "json/check.h"

#include <inttypes.h>

enum {
    LARGEST_VALUE = 1 << 30,
    /* A value this long in a file past the limit is taken to be all of that file. */
    TELLING_LENGTH = 32 << 20
};

static bool is_line_end(char letter) {
    return letter == '\n' || letter == '\r';
}

/* Between values there may also be commas, byte-order marks and record or file separators. */
static bool is_filler(char letter) {
    return letter && strchr(",\xef\xbb\xbf\x1a\x1e", letter);
}

/* Comments become spaces, so that places in the text stay true. */
static void step_in_comment(framer *frame, char *letter) {
    if (frame->mode == IN_LINE_COMMENT ? is_line_end(*letter)
                                       : frame->mode == AFTER_STAR && *letter == '/')
        frame->mode = IN_CODE;
    else if (frame->mode != IN_LINE_COMMENT)
        frame->mode = *letter == '*' ? AFTER_STAR : IN_BLOCK_COMMENT;
    if (!is_line_end(*letter))
        *letter = ' ';
}

static bool begin_comment(framer *frame, char *letter, char next) {
    bool slash = *letter == '/' && (next == '/' || next == '*');
    if (!slash && (*letter != '#' || frame->line_has_code))
        return false;
    frame->mode = slash && next == '*' ? IN_BLOCK_COMMENT : IN_LINE_COMMENT;
    letter[0] = letter[slash] = ' ';
    return true;
}

/* Returns whether this closes the outermost bracket, or opens one too many. */
static bool step_in_code(framer *frame, char *letter, char next) {
    if (json_is_space(*letter) || begin_comment(frame, letter, next) ||
        (!frame->started && is_filler(*letter)))
        return false;
    if (!frame->started)
        frame->start = frame->at;
    frame->started = frame->line_has_code = true;
    if (*letter == '"')
        frame->mode = IN_STRING;
    if (*letter == '{' || *letter == '[')
        return ++frame->depth > JSON_MAX_DEPTH;
    return (*letter == '}' || *letter == ']') && --frame->depth <= 0;
}

/* Goes on through the text. Returns whether a value, sound or not, ends at frame->at. */
static bool find_end(json_stream *stream) {
    framer frame = stream->frame;
    char *text = stream->input.text.items;
    size_t length = stream->input.text.count;
    bool found = false;
    for (; !found && frame.at < length; frame.at++) {
        char letter = text[frame.at], next = (char)(frame.at + 1 < length ? text[frame.at + 1] : 0);
        if (letter == '/' && frame.mode == IN_CODE && frame.at + 1 == length &&
            !stream->input.ended)
            break;
        if (is_line_end(letter)) {
            bool in_string = frame.mode == IN_STRING || frame.mode == IN_ESCAPE;
            found = frame.started && (stream->by_lines || frame.depth <= 0 || in_string);
            frame.mode = in_string ? IN_CODE : frame.mode;
            frame.line_has_code = false;
        }
        if (frame.mode == IN_CODE)
            found |= step_in_code(&frame, &text[frame.at], next) && !stream->by_lines;
        else if (frame.mode == IN_STRING)
            frame.mode = letter == '"' ? IN_CODE : letter == '\\' ? IN_ESCAPE : IN_STRING;
        else if (frame.mode == IN_ESCAPE)
            frame.mode = IN_STRING;
        else
            step_in_comment(&frame, &text[frame.at]);
        frame.depth = CLAMP(frame.depth, -1, JSON_MAX_DEPTH + 1);
    }
    stream->frame = frame;
    return found;
}

static bool read_more(json_stream *stream, bp_error *error) {
    framer *frame = &stream->frame;
    size_t done = frame->started ? frame->start : frame->at, length = frame->at - done;
    if (length > LARGEST_VALUE || (length > TELLING_LENGTH && stream->input.size > LARGEST_VALUE))
        return FAIL(error, "past the limit of 1 GiB for one JSON value; write JSON Lines, a job to "
                           "a line, which have no limit");
    input_drop(&stream->input, done);
    frame->start = 0;
    frame->at -= done;
    if (input_read(&stream->input, error))
        return true;
    if (error->code == BP_ERROR_MEMORY && length > TELLING_LENGTH)
        error_append(
            error, " for one JSON value, whose limit is 1 GiB; write JSON Lines, a job to a line");
    return false;
}

static bool fail_at(text_place place, const char *fault, bp_error *error) {
    return FAIL(error, "line %" PRIu64 ", column %" PRIu64 ": %s", place.line, place.column, fault);
}

static bool take_frame(json_stream *stream, json_item *item, bp_error *error) {
    framer *frame = &stream->frame;
    char *text = stream->input.text.items + frame->start;
    size_t length = frame->at - frame->start;
    while (length > 1 && stream->by_lines &&
           (json_is_space(text[length - 1]) || text[length - 1] == ','))
        length--;
    json_fault fault = json_check(text, length);
    *item =
        (json_item){fault.message ? ITEM_BROKEN : ITEM_READY,
                    {text, length},
                    input_place(&stream->input, frame->start + (fault.message ? fault.offset : 0)),
                    fault.message};
    frame->started = false;
    frame->depth = 0;
    return !fault.message || (stream->by_lines && item->place.line > stream->head_line) ||
           fail_at(item->place, fault.message, error);
}

static bool next_value(json_stream *stream, bool may_wait, json_item *item, bp_error *error) {
    while (!find_end(stream)) {
        if (stream->input.ended && stream->frame.mode >= IN_BLOCK_COMMENT)
            return fail_at(input_place(&stream->input, stream->frame.at),
                           "a /* comment is never closed", error);
        if (stream->input.ended && stream->frame.started)
            break;
        item->state = stream->input.ended ? ITEM_NONE_LEFT : ITEM_NOT_YET;
        if (stream->input.ended || (!may_wait && !input_is_ready(&stream->input)))
            return true;
        if (!read_more(stream, error))
            return false;
    }
    return take_frame(stream, item, error);
}

/* Rubbish after the first value is reported before any work, as far as it has been read. */
static bool check_after_head(json_stream *stream, bp_error *error) {
    const buffer *text = &stream->input.text;
    for (size_t at = stream->frame.at; at < text->count; at++) {
        char letter = text->items[at];
        if ((stream->by_lines && is_line_end(letter)) || letter == '{' || letter == '/' ||
            letter == '#')
            break;
        if (!json_is_space(letter) && !is_filler(letter))
            return fail_at(input_place(&stream->input, at), "unexpected text after the value",
                           error);
    }
    return true;
}

bool stream_open(json_stream *stream, int fd, span start, bool whole, bp_error *error) {
    *stream = (json_stream){0};
    input_init(&stream->input, fd, start);
    json_item first;
    if (!next_value(stream, true, &first, error))
        return false;
    if (first.state == ITEM_NONE_LEFT)
        return true;
    while (whole && !stream->input.ended)
        if (!input_read(&stream->input, error))
            return false;
    first.text.text = stream->input.text.items + stream->frame.start; /* it may have moved */
    stream->head = first.text;
    stream->head_line = first.place.line;
    stream->by_lines = json_is_object(first.text) &&
                       !memchr(first.text.text, '\n', first.text.length) &&
                       !memchr(first.text.text, '\r', first.text.length);
    return check_after_head(stream, error);
}

void stream_close(json_stream *stream) {
    free(stream->input.text.items);
    stream->input.text = (buffer){0};
}

bool stream_next(json_stream *stream, bool may_wait, json_item *item, bp_error *error) {
    span text = stream->head_as_item;
    stream->head_as_item = (span){0};
    if (!text.text && !json_next_item(&stream->list, &text))
        return next_value(stream, may_wait, item, error);
    *item = (json_item){ITEM_READY, text,
                        input_place(&stream->input, (size_t)(text.text - stream->input.text.items)),
                        NULL};
    return true;
}

double stream_progress(const json_stream *stream) {
    const text_input *input = &stream->input;
    double waiting =
        (double)(input->text.count - input->counted) * (input->encoding == ENCODING_UTF8 ? 1 : 2);
    double size = (double)(input->ended ? input->bytes_read : input->size);
    return size > 0 ? CLAMP(((double)input->bytes_read - waiting) / size, 0, 1) : 0;
}
