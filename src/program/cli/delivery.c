#include "cli/delivery.h"

#include "system/process.h"

#include <inttypes.h>
#include <stdio.h>

enum { JOBS_WARNED_OF = 20, LONGEST_ID = 100 };

bool fail_in_job(const result_delivery *delivery, const job_entry *entry, bp_error *error) {
    int length = whole_characters(entry->id.text, entry->id.length, LONGEST_ID);
    error_prepend(error, "job %.*s%s: ", length, entry->id.text,
                  (size_t)length < entry->id.length ? "..." : "");
    return entry->line > 0 &&
           FAIL_WITHIN(error, "%s: line %" PRIu64 ": ", delivery->jobs_label, entry->line);
}

bool delivery_admit(const result_delivery *delivery, const job_batch *batch, bp_error *error) {
    for (size_t i = 0;
         delivery->out->label && !delivery->format->holds_tables && i < batch->items.count; i++) {
        const job_entry *entry = &batch->items.items[i].entry;
        if (!batch->items.items[i].skipped && !entry->fault && !kind_of(entry)->has_path)
            return FAIL(error, "%s holds only routes, and this is a %s; use -f json or -f jsonl",
                        delivery->format->name, kind_of(entry)->name) ||
                   fail_in_job(delivery, entry, error);
    }
    return true;
}

static void warn(const result_delivery *delivery, const job_entry *entry, span messages) {
    for (size_t at = 0; at < messages.length; at += strlen(messages.text + at) + 1) {
        bp_error warning;
        error_set(&warning, BP_ERROR_INVALID, "%s", messages.text + at);
        fail_in_job(delivery, entry, &warning);
        say_warning(delivery->console, "%s", warning.message);
    }
}

/* The result's bytes cannot say which point it was. */
static void warn_of_via_point(result_delivery *delivery, const batch_item *item) {
    char text[160];
    if ((item->status != BP_VIA_OUTSIDE && item->status != BP_VIA_BLOCKED) ||
        delivery->remarks++ >= JOBS_WARNED_OF)
        return;
    bp_point point = item->entry.job.via.items[item->via_index];
    snprintf(text, sizeof text, "via[%zu], at %.15g,%.15g, is %s", item->via_index, point.x,
             point.y, item->status == BP_VIA_OUTSIDE ? "outside the map" : "blocked");
    warn(delivery, &item->entry, span_of(text));
}

static bool deliver_item(result_delivery *delivery, const job_batch *batch,
                         const batch_item *item) {
    const job_entry *entry = &item->entry;
    if (item->skipped)
        return goldens_check_result(delivery->goldens, entry, (span){0});
    span complaints = batch_part(batch, item, PART_COMPLAINTS),
         points = batch_part(batch, item, PART_POINTS);
    delivery->statuses[item->status]++;
    warn(delivery, entry, entry->warnings);
    warn_of_via_point(delivery, item);
    if (complaints.length > 0 && delivery->complaints++ < JOBS_WARNED_OF)
        warn(delivery, entry, complaints);
    if (!goldens_check_result(delivery->goldens, entry, batch_part(batch, item, PART_JSON)))
        return false;
    output_write(delivery->out, span_of(delivery->written++ ? delivery->format->before_next
                                                            : delivery->format->before_first));
    output_write(delivery->out, batch_part(batch, item, PART_TEXT));
    output_write(delivery->out, span_of(delivery->format->after_each));
    return !delivery->picture || !kind_of(entry)->has_path ||
           overlay_add(delivery->picture, entry, item->status, item->cost,
                       (bp_points){points.length ? (const void *)points.text : NULL,
                                   points.length / sizeof(bp_point)});
}

/* The header waits for the first results, so that a run that fails early writes nothing. */
static bool begin(result_delivery *delivery, bp_error *error) {
    buffer header = {0};
    if (delivery->out->is_terminal || delivery->goldens->out->is_terminal)
        clear_progress(delivery->console);
    if (delivery->begun || !delivery->format->put_header)
        return true;
    delivery->begun = true;
    delivery->format->put_header(&header, delivery->config, delivery->grid);
    return output_take(delivery->out, &header, error);
}

bool deliver(result_delivery *delivery, const job_batch *batch, bp_error *error) {
    if (batch->first == batch->end)
        return true;
    if (!begin(delivery, error))
        return false;
    for (size_t i = batch->first; i < batch->end; i++)
        if (!deliver_item(delivery, batch, &batch->items.items[i]))
            return FAIL_MEMORY(error);
    return output_flush(delivery->out, error) && output_flush(delivery->goldens->out, error);
}

bool delivery_finish(result_delivery *delivery, bp_error *error) {
    if (!begin(delivery, error))
        return false;
    output_write(delivery->out, span_of(delivery->format->footer));
    if (!goldens_finish(delivery->goldens))
        return FAIL_MEMORY(error);
    if (!output_flush(delivery->out, error) || !output_flush(delivery->goldens->out, error))
        return false;
    if (delivery->complaints > JOBS_WARNED_OF)
        say_warning(delivery->console, "and %" PRIu64 " more such jobs; their results say why",
                    delivery->complaints - JOBS_WARNED_OF);
    return true;
}

void delivery_summarize(const result_delivery *delivery) {
    run_console *console = delivery->console;
    char counts[MOST_STATUSES * 48] = "";
    if (delivery->written == 0 || !console->out.is_terminal)
        return;
    for (size_t i = 0, used = 0; i < MOST_STATUSES; i++) {
        bp_status status = (bp_status)((BP_OK + i) % MOST_STATUSES);
        if (delivery->statuses[status] > 0)
            used += (size_t)snprintf(counts + used, sizeof counts - used, "%s %" PRIu64 " %s",
                                     used ? "," : "", delivery->statuses[status],
                                     bp_status_name(status));
    }
    say_warning(console, "%" PRIu64 " job%s in %.2f s:%s", delivery->written,
                plural(delivery->written), seconds_now() - console->began, counts);
}
