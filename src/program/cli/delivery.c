#include "cli/delivery.h"

#include "base/error.h"

#include <inttypes.h>
#include <unistd.h>

enum { COMPLAINTS_SHOWN = 20, LONGEST_ID = 100 };

sink sink_open(scene *stage, const output_set *outputs, golden_set *goldens) {
    return (sink){stage, outputs, goldens, {&stage->image, stage->map, &stage->config}};
}

void sink_close(sink *results) {
    overlay_free(&results->picture);
}

/* Puts the job's file, line and id in front of a message. */
static void locate_job(const sink *results, const job_entry *entry, bp_error *message) {
    error_prepend(message, "job %.*s: ", (int)MIN(entry->id.length, LONGEST_ID), entry->id.text);
    if (entry->line > 0)
        error_prepend(message, "%s: line %" PRIu64 ": ", results->stage->jobs.label, entry->line);
}

bool sink_admit(const sink *results, const batch *work, bp_error *error) {
    const options *given = results->stage->given;
    if (!given->outputs[OUT_RESULTS] || given->format->holds_tables)
        return true;
    for (size_t i = 0; i < work->items.count; i++) {
        const job_entry *entry = &work->items.items[i].entry;
        if (work->items.items[i].skipped || entry->fault || entry->job.kind == BP_JOB_ROUTE)
            continue;
        error_set(error, BP_ERROR_INVALID,
                  "%s holds only routes, and this is a %s; use -f json or -f jsonl",
                  given->format->name, entry->job.kind == BP_JOB_MATRIX ? "matrix" : "field");
        locate_job(results, entry, error);
        return false;
    }
    return true;
}

static void complain(sink *results, const job_entry *entry, span messages) {
    if (messages.length == 0 || results->complaints++ >= COMPLAINTS_SHOWN)
        return;
    for (size_t at = 0; at < messages.length; at += strlen(messages.text + at) + 1) {
        bp_error complaint;
        error_set(&complaint, BP_ERROR_INVALID, "%s", messages.text + at);
        locate_job(results, entry, &complaint);
        say_warning(results->stage->messages, "%s", complaint.message);
    }
}

static bool write_result(sink *results, span text, bp_error *error) {
    const result_format *format = results->stage->given->format;
    const output *out = &results->outputs->files[OUT_RESULTS];
    const char *lead = results->written++ ? format->before_next : format->before_first;
    return output_write(out, span_of(lead), error) && output_write(out, text, error) &&
           output_write(out, span_of(format->after_each), error);
}

static bool draw_route(sink *results, const batch_item *item, span points) {
    return !results->stage->given->outputs[OUT_OVERLAY] || item->entry.job.kind != BP_JOB_ROUTE ||
           overlay_add(&results->picture, &item->entry, item->status, item->cost,
                       (bp_points){points.length ? (const void *)points.text : NULL,
                                   points.length / sizeof(bp_point)});
}

static bool take_item(sink *results, const batch *work, const batch_item *item, bp_error *error) {
    if (item->skipped)
        return goldens_pass_over(results->goldens, &item->entry) || FAIL_MEMORY(error);
    results->statuses[item->status]++;
    complain(results, &item->entry, batch_part(work, item, PART_COMPLAINTS));
    if (!goldens_check_result(results->goldens, &item->entry, batch_part(work, item, PART_JSON)) ||
        !draw_route(results, item, batch_part(work, item, PART_POINTS)))
        return FAIL_MEMORY(error);
    return write_result(results, batch_part(work, item, PART_TEXT), error);
}

/* The header waits for the first batch, so that a run that fails early writes nothing. */
static bool begin(sink *results, bp_error *error) {
    const scene *stage = results->stage;
    buffer header = {0};
    if (!results->begun && stage->given->format->put_header)
        stage->given->format->put_header(&header, &stage->config, bp_grid_describe(stage->grid));
    results->begun = true;
    return output_take(&results->outputs->files[OUT_RESULTS], &header, error);
}

bool sink_take(sink *results, const batch *work, bp_error *error) {
    const output *out = &results->outputs->files[OUT_RESULTS];
    if (isatty(STDOUT_FILENO) && (out->file == stdout || results->goldens->count > 0))
        clear_progress(results->stage->messages);
    bool ok = begin(results, error);
    for (size_t i = 0; ok && i < work->items.count; i++)
        ok = take_item(results, work, &work->items.items[i], error);
    return ok && output_flush(out, error);
}

bool sink_finish(sink *results, bp_error *error) {
    const options *given = results->stage->given;
    const output *out = &results->outputs->files[OUT_RESULTS];
    clear_progress(results->stage->messages);
    if (!output_write(out, span_of(given->format->footer), error) || !output_flush(out, error))
        return false;
    if (results->complaints > COMPLAINTS_SHOWN)
        say_warning(results->stage->messages,
                    "and %" PRIu64 " more such jobs; their results say why",
                    results->complaints - COMPLAINTS_SHOWN);
    buffer drawing = {0};
    if (given->outputs[OUT_OVERLAY])
        (given->overlay_is_svg ? put_overlay_svg : put_overlay_png)(&drawing, &results->picture);
    return output_take(&results->outputs->files[OUT_OVERLAY], &drawing, error);
}

void sink_summarize(const sink *results) {
    console *messages = results->stage->messages;
    char counts[512] = "";
    if (!messages->on_terminal || results->written == 0)
        return;
    for (size_t i = 0, used = 0; i <= BP_PARTIAL; i++) {
        bp_status status = (bp_status)((BP_OK + i) % (BP_PARTIAL + 1));
        if (results->statuses[status] > 0)
            used += (size_t)snprintf(counts + used, sizeof counts - used, "%s %" PRIu64 " %s",
                                     used ? "," : "", results->statuses[status],
                                     bp_status_name(status));
    }
    say_warning(messages, "%" PRIu64 " job%s in %.2f s:%s", results->written,
                plural(results->written), console_elapsed(messages), counts);
}
