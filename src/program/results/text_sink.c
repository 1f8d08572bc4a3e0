/* The results, in any format of text. */
#include "results/sink.h"

typedef struct {
    bp_job_kind kind; /* of the first valid job */
    bool kind_chosen, begun, any_written;
    buffer held; /* the text of each job that came before the kind was known, and a zero byte */
} text_state;

static bool admit(output_sink *sink, const job_entry *entry, bp_error *error) {
    text_state *state = sink->state;
    state->kind = state->kind_chosen || entry->fault ? state->kind : entry->job.kind;
    state->kind_chosen |= !entry->fault;
    return check_format_holds(sink->format, entry, entry->job.kind != state->kind, error);
}

static void pack(buffer *out, const output_sink *sink, const answer *done) {
    sink->format->put_answer(out, done);
}

static void write_punctuation(const output_sink *sink, const char *text) {
    if (text)
        output_write(sink->file, span_of(text));
}

static void write_text(const output_sink *sink, span text, bool is_fault) {
    const result_format *format = sink->format;
    text_state *state = sink->state;
    write_punctuation(sink, state->any_written ? format->before_next : format->before_first);
    output_write(sink->file, text);
    if (is_fault && format->end_of_fault)
        write_punctuation(sink, format->end_of_fault(sink->run, state->kind));
    write_punctuation(sink, format->after_each);
    state->any_written = true;
}

/* The header waits for the first results, so that a run that fails early writes nothing. */
static bool write_header(const output_sink *sink) {
    text_state *state = sink->state;
    buffer header = {0};
    if (state->begun || !sink->format->put_header)
        return true;
    sink->format->put_header(&header, sink->run, state->kind);
    state->begun = !header.failed;
    if (state->begun)
        output_write(sink->file, buffer_span(&header));
    if (state->begun)
        for (size_t at = 0; at < state->held.count; at += strlen(state->held.items + at) + 1)
            write_text(sink, span_of(state->held.items + at), true);
    free(header.items);
    return state->begun;
}

static bool take(output_sink *sink, const packed_result *packed) {
    text_state *state = sink->state;
    if (sink->format->end_of_fault && !state->kind_chosen) {
        put_span(&state->held, packed->bytes);
        put_char(&state->held, '\0');
        return !state->held.failed;
    }
    if (!write_header(sink))
        return false;
    write_text(sink, packed->bytes, packed->entry->fault);
    return true;
}

static bool finish(output_sink *sink, bp_error *error) {
    if (!write_header(sink))
        return FAIL_MEMORY(error);
    write_punctuation(sink, sink->format->footer);
    return true;
}

static void release(output_sink *sink) {
    free(((text_state *)sink->state)->held.items);
}

const sink_type TEXT_SINK = {.state_size = sizeof(text_state),
                             .needs_jobs = true,
                             .is_text = true,
                             .admit = admit,
                             .needs = NEEDS_MOVES,
                             .pack = pack,
                             .take = take,
                             .finish = finish,
                             .release = release};
