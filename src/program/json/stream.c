#include "json/stream.h"

#include "base/error.h"
#include "json/value.h"

#include <inttypes.h>

enum {
    LARGEST_VALUE = 1 << 30,
    /* A value this long in a file past the limit is taken to be all of that file. */
    TELLING_LENGTH = 32 << 20,
    LONGEST_TITLE = 1 << 20,  /* of comments, before the first bracket is taken for granted */
    LONGEST_TOKEN = 16,       /* that looks like a fault while it is cut short */
    CHECKED_IN_1_MS = 1 << 19 /* bytes, about */
};

static const char LIMIT[] =
    "the limit of 1 GiB for one JSON value; write JSON Lines, a job to a line, which have no limit";

static json_checker checker_at(json_stream *stream, size_t at, size_t end) {
    char *text = stream->input.file.bytes.items;
    bool more = end == stream->input.length && !stream->input.file.ended;
    return (json_checker){text + at, text + end, more, stream->spare_depth, &stream->members};
}

static size_t offset_of(const json_stream *stream, const char *at) {
    return (size_t)(at - stream->input.file.bytes.items);
}

/* Between values there may also be commas, byte-order marks and record or file separators. */
static void skip_filler(json_checker *text) {
    for (json_skip_space(text, true);
         text->at < text->end && *text->at && strchr(",\xef\xbb\xbf\x1a\x1e", *text->at);) {
        text->at++;
        json_skip_space(text, true);
    }
}

static char *end_of_line(const json_checker *text) {
    char *at = text->at;
    while (at < text->end && !is_line_end(*at))
        at++;
    return at;
}

static void describe(json_stream *stream, const char *start, const json_checker *text,
                     json_item *item) {
    *item = (json_item){text->fault ? ITEM_BROKEN : ITEM_READY,
                        {start, (size_t)(text->at - start)},
                        stream->members,
                        .fault = text->fault};
    item->position = text_locate(&stream->input, offset_of(stream, text->fault ? text->at : start));
}

/* The checker sees the line alone, so nothing in it can reach the next. */
static void scan_line(json_stream *stream, json_checker text, json_item *item) {
    char *start = text.at, *line_end = end_of_line(&text);
    if (line_end == text.end && text.more_to_come)
        return;
    for (text.end = line_end;
         text.end - 1 > start && (json_is_space(text.end[-1]) || text.end[-1] == ',');)
        text.end--;
    text.more_to_come = false;
    json_checker rest = json_check(&text) ? text : (json_checker){line_end, line_end};
    skip_filler(&rest);
    if (!json_is_cut_short(&rest))
        text = (json_checker){rest.at, .fault = "unexpected text after the value"};
    describe(stream, start, &text, item);
    stream->at = offset_of(stream, text.fault ? line_end : rest.at);
}

static void scan_value(json_stream *stream, json_checker text, json_item *item) {
    char *start = text.at;
    bool valid = json_check(&text);
    bool may_go_on = valid ? text.at == text.end && json_is_number((span){start, 1})
                           : json_is_cut_short(&text) || (text.end - text.at < LONGEST_TOKEN &&
                                                          end_of_line(&text) == text.end);
    if (may_go_on && text.more_to_come)
        return;
    describe(stream, start, &text, item);
    stream->at = offset_of(stream, valid ? text.at : end_of_line(&text));
}

/* Looks for the next item in the text that has been read. */
static void scan(json_stream *stream, json_item *item) {
    json_checker inner = checker_at(stream, stream->inner, stream->inner_end);
    json_checker text = checker_at(stream, stream->at, stream->input.length);
    skip_filler(&inner);
    if (inner.at < inner.end) {
        char *start = inner.at;
        json_check(&inner);
        describe(stream, start, &inner, item);
        stream->inner = offset_of(stream, inner.at);
        return;
    }
    stream->inner = stream->inner_end = 0;
    skip_filler(&text);
    stream->at = offset_of(stream, text.at);
    item->state = text.more_to_come ? ITEM_NOT_YET : ITEM_NONE_LEFT;
    bool has_item = text.more_to_come ? !json_is_cut_short(&text) : text.at < text.end;
    if (has_item && stream->by_lines)
        scan_line(stream, text, item);
    else if (has_item)
        scan_value(stream, text, item);
}

/* An unfinished value is checked again from its start. To keep that linear, this goes on until the
 * text has grown fourfold, or until a pipe has been quiet for as long as the check will take. */
static bool read_more(json_stream *stream, bp_error *error) {
    text_input *input = &stream->input;
    text_drop(input, stream->at);
    stream->at = 0;
    size_t held = input->length;
    size_t most = input->file.size > LARGEST_VALUE ? TELLING_LENGTH : LARGEST_VALUE;
    if (held > most)
        return FAIL(error, "past %s", LIMIT);
    bool ok;
    do
        ok = text_read(input, error);
    while (ok && !input->file.ended && input->length < 4 * held && input->length <= most &&
           file_is_ready(input->file.fd, (int)(held / CHECKED_IN_1_MS)));
    if (!ok && error->code == BP_ERROR_MEMORY && held > TELLING_LENGTH)
        error_append(error, ", within %s", LIMIT);
    return ok;
}

static bool find_item(json_stream *stream, bool may_wait, json_item *item, bp_error *error) {
    for (scan(stream, item); item->state == ITEM_NOT_YET; scan(stream, item)) {
        if (!may_wait && !file_is_ready(stream->input.file.fd, 0))
            break;
        if (!read_more(stream, error))
            return false;
    }
    return !stream->members.failed || FAIL_MEMORY(error);
}

static bool fail_at(const json_stream *stream, const json_item *item, bp_error *error) {
    error_set(error, BP_ERROR_INVALID, "line %" PRIu64 ", column %" PRIu64 ": %s",
              item->position.line, item->position.column, item->fault);
    if (stream->input.file.size > LARGEST_VALUE)
        error_append(error, "\nThe file is also larger than %s", LIMIT);
    return false;
}

bool stream_next(json_stream *stream, bool may_wait, json_item *item, bp_error *error) {
    if (!find_item(stream, may_wait, item, error))
        return false;
    if (item->state == ITEM_BROKEN &&
        !(stream->by_lines && (item->position.line > stream->head_line || stream->head_may_break)))
        return fail_at(stream, item, error);
    return true;
}

/* Rubbish after the head is found before any work, as far as it has been read. */
static void check_after_head(json_stream *stream, json_item *head) {
    json_checker rest = checker_at(stream, stream->at, stream->input.length);
    if (stream->by_lines && end_of_line(&rest) < rest.end)
        rest.end = end_of_line(&rest);
    skip_filler(&rest);
    if (json_is_cut_short(&rest) || *rest.at == '{')
        return;
    rest.fault = "unexpected text after the value";
    describe(stream, head->text.text, &rest, head);
    stream->at = offset_of(stream, end_of_line(&rest));
}

static bool is_on_one_line(span text) {
    return !memchr(text.text, '\n', text.length) && !memchr(text.text, '\r', text.length);
}

bool stream_starts_with_bracket(json_stream *stream, bool *bracket, bp_error *error) {
    for (bool ok = text_begin(&stream->input, error); ok; ok = text_read(&stream->input, error)) {
        json_checker text = checker_at(stream, 0, stream->input.length);
        text.keeps_comments = true;
        skip_filler(&text);
        *bracket = text.at == text.end || *text.at == '{' || *text.at == '[';
        if (!text.more_to_come || !json_is_cut_short(&text) || stream->input.length > LONGEST_TITLE)
            return true;
    }
    return false;
}

bool stream_open(json_stream *stream, json_item *head, bp_error *error) {
    if (!text_begin(&stream->input, error) || !find_item(stream, true, head, error))
        return false;
    if (head->state == ITEM_NONE_LEFT)
        return true;
    stream->head_line = head->position.line;
    stream->by_lines = json_is_object(head->text) && is_on_one_line(head->text);
    if (head->state == ITEM_READY)
        check_after_head(stream, head);
    if (head->state == ITEM_READY)
        return true;
    stream->at = offset_of(stream, head->text.text); /* it will be found again, as a broken line */
    stream->input.counted = MIN(stream->input.counted, stream->at);
    stream->input.column = 0;
    if (!stream->by_lines || !stream->head_may_break)
        return fail_at(stream, head, error);
    return true;
}

void stream_enter(json_stream *stream, span value) {
    stream->inner = offset_of(stream, value.text) + json_is_array(value);
    stream->inner_end = offset_of(stream, value.text + value.length) - json_is_array(value);
}

bool stream_take(json_stream *stream, char mark, bool *found, bp_error *error) {
    for (;;) {
        json_checker text = checker_at(stream, stream->at, stream->input.length);
        skip_filler(&text);
        stream->at = offset_of(stream, text.at);
        *found = text.at < text.end && *text.at == mark;
        stream->at += *found;
        if (*found || !text.more_to_come || !json_is_cut_short(&text))
            return true;
        if (!read_more(stream, error))
            return false;
    }
}

void stream_rewind(json_stream *stream, span head) {
    stream->at = offset_of(stream, head.text);
    stream->by_lines = false;
}

bool stream_count(json_stream *stream, uint64_t *count, bp_error *error) {
    if (!text_read_all(&stream->input, error))
        return false;
    json_stream ahead = *stream; /* with nothing left to read, it leaves the text where it is */
    json_item item;
    bool ok = stream_next(&ahead, true, &item, error);
    for (*count = 0; ok && item.state != ITEM_NONE_LEFT; ++*count)
        ok = stream_next(&ahead, true, &item, error);
    stream->members = ahead.members;
    return ok;
}

void stream_close(json_stream *stream) {
    input_close(&stream->input.file);
    free(stream->members.items);
    stream->members = (json_members){0};
}
