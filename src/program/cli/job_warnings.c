/* Warnings about jobs and their results: what a user would not learn from the output. */
#include "cli/job_warnings.h"

#include "base/hash_table.h"
#include "results/columns.h"
#include "results/places.h"
#include "system/process.h"

#include <inttypes.h>

enum { JOBS_WARNED_OF = 20, LONGEST_ID = 100, MOST_IDS_KEPT = 1 << 19 };
enum { OF_META = 1, OF_REPORT = 2, OF_REPEATED_ID = 4 };

/* A warning that waits for the end of the run, to say how often it applies. */
typedef struct {
    uint64_t count;
    bp_error first;
} point_tally;

typedef struct {
    const run_facts *run;
    unsigned given; /* a bit for each warning that comes once in a run */
    uint64_t via_warnings, jobs, statuses[MOST_STATUSES];
    point_tally outside, misplaced;
    hash_table ids; /* Their hashes are its keys. */
} job_warnings;

/* Messages follow it, each ending in a zero byte: one on the first misplaced point if there is any,
 * and then why the job is invalid or which expectations it misses. */
typedef struct {
    bp_status status;
    size_t misplaced;
    size_t outside; /* via points or a table's that are outside or blocked; and outside */
} job_summary;

bool fail_in_job(const run_facts *run, const job_entry *entry, bp_error *error) {
    int length = whole_characters(entry->id.text, entry->id.length, LONGEST_ID);
    error_prepend(error, "job %.*s%s: ", length, entry->id.text,
                  (size_t)length < entry->id.length ? "..." : "");
    if (entry->line > 0)
        return FAIL_WITHIN(error, "%s: line %" PRIu64 ": ", run->jobs_label, entry->line);
    return false;
}

/* One set of jobs is often held against many maps, so a failed expectation says which. */
static void warn_of_job(const job_warnings *state, const job_entry *entry, span messages,
                        bool names_map) {
    for (size_t at = 0; at < messages.length; at += strlen(messages.text + at) + 1) {
        bp_error warning;
        error_set(&warning, BP_ERROR_INVALID, "%s", messages.text + at);
        if (names_map)
            error_append(&warning, ", on %s", state->run->map_label);
        fail_in_job(state->run, entry, &warning);
        say_warning(state->run->console, "%s", warning.message);
    }
}

void append_extent(bp_error *text, const bp_map *map) {
    bp_point low, high;
    bp_map_extent(map, &low, &high);
    error_append(text, "x from %.10g to %.10g, y from %.10g to %.10g", low.x, high.x, low.y,
                 high.y);
}

static bool is_first(job_warnings *state, unsigned warning) {
    bool first = !(state->given & warning);
    state->given |= warning;
    return first;
}

static bool is_outside(bp_status status) {
    return status == BP_START_OUTSIDE || status == BP_VIA_OUTSIDE || status == BP_GOAL_OUTSIDE;
}

/* Returns whether these are the first, whose message the caller must then write. */
static bool count_points(point_tally *tally, size_t count) {
    tally->count += count;
    return count > 0 && tally->count == count;
}

/* A result's bytes cannot say which point it was. Of routes with no path, only a tour's is a
 * surprise. */
static void pack(buffer *out, const output_sink *sink, const answer *done) {
    (void)sink;
    const bp_result *result = done->result;
    job_summary summary = {.status = result->status, .misplaced = result->misplaced_count};
    if (result->status == BP_NO_PATH && done->entry->job.via_order == BP_VIA_PLAIN)
        summary.misplaced = 0;
    for (size_t i = 0; i < summary.misplaced; i++)
        summary.outside += result->misplaced[i].status == BP_START_OUTSIDE;
    put_bytes(out, &summary, sizeof summary);
    if (summary.misplaced > 0) {
        put_misplaced(out, done);
        put_char(out, '\0');
    }
    if (result->status == BP_INVALID)
        put_bytes(out, result->error, strlen(result->error) + 1);
    else
        put_span(out, done->failed);
}

static void warn_of_points(job_warnings *state, const job_entry *entry, const job_summary *item,
                           span first_misplaced) {
    bool has_path = kind_of(entry)->has_path;
    bool is_meant = entry->expect && entry->expect->status == item->status;
    bool passes_over = item->misplaced > 0 && has_path && !is_meant;
    state->via_warnings += passes_over;
    if (passes_over && state->via_warnings <= JOBS_WARNED_OF)
        warn_of_job(state, entry, first_misplaced, false);
    if (!has_path && !entry->expect && count_points(&state->misplaced, item->misplaced)) {
        error_append(&state->misplaced.first, "%s", first_misplaced.text);
        fail_in_job(state->run, entry, &state->misplaced.first);
    }
    if (count_points(&state->outside,
                     has_path ? is_outside(item->status) && !is_meant : item->outside)) {
        error_append(&state->outside.first, "a point is outside the map, which has ");
        append_extent(&state->outside.first, state->run->map);
        fail_in_job(state->run, entry, &state->outside.first);
    }
}

static void warn_of_tally(const job_warnings *state, const point_tally *tally, const char *noun,
                          const char *remedy) {
    if (tally->count > 0)
        say_warning(state->run->console, "%s (%" PRIu64 " such %s%s in all)%s",
                    tally->first.message, tally->count, noun, plural(tally->count), remedy);
}

static bool finish(output_sink *sink, bp_error *error) {
    (void)error;
    const job_warnings *state = sink->state;
    if (state->via_warnings > JOBS_WARNED_OF)
        say_warning(state->run->console, "%" PRIu64 " jobs in all have such a via point",
                    state->via_warnings);
    warn_of_tally(state, &state->misplaced, "point",
                  ". Give the job \"snap\" to move them, or \"expect\": {} to fail on them");
    warn_of_tally(state, &state->outside, "point", "");
    if (sink->faults > JOBS_WARNED_OF)
        say_warning(state->run->console, "and %" PRIu64 " more such jobs; their results say why",
                    sink->faults - JOBS_WARNED_OF);
    return true;
}

/* Only so many are remembered, so that memory does not grow with the jobs. */
static void warn_of_id(buffer *out, job_warnings *state, const job_entry *entry) {
    uint64_t hash = span_hash(entry->id_text);
    if (hash_table_find(&state->ids, hash) == NOT_FOUND)
        out->failed |= state->ids.count < MOST_IDS_KEPT && !hash_table_add(&state->ids, hash, 0);
    else if (is_first(state, OF_REPEATED_ID))
        put_format(out,
                   "an earlier job has this id too, which GDAL and QGIS may refuse or join "
                   "wrongly; give each job its own%c",
                   '\0');
}

static void warn_of_format(buffer *out, job_warnings *state, const job_entry *entry) {
    const result_format *format = state->run->format;
    static const char DROPS[] = "%s has no place for \"%s\"; json, jsonl and geojson keep it%s%c";
    const char *or_columns = format->write_raster ? "" : ", or name its keys in \"columns\"";
    bool is_chosen = !format->write_raster && has_columns(state->run);
    if (format->drops_meta && !is_chosen && entry->meta.length > 0 && is_first(state, OF_META))
        put_format(out, DROPS, format->name, "meta", or_columns, '\0');
    if (format->drops_report && !is_chosen && entry->report && kind_of(entry)->has_path &&
        is_first(state, OF_REPORT))
        put_format(out, DROPS, format->name, "report", or_columns, '\0');
    if (format->kinds && !format->write_raster && !(state->given & OF_REPEATED_ID))
        warn_of_id(out, state, entry);
}

static bool begin(output_sink *sink, bp_error *error) {
    (void)error;
    ((job_warnings *)sink->state)->run = sink->run;
    return true;
}

static bool take(output_sink *sink, const packed_result *packed) {
    job_warnings *state = sink->state;
    const job_summary *item = (const void *)packed->bytes.text;
    const char *text = (const char *)(item + 1);
    span misplaced = {text, item->misplaced > 0 ? strlen(text) + 1 : 0};
    span complaints = {text + misplaced.length,
                       packed->bytes.length - sizeof *item - misplaced.length};
    buffer messages = {0};
    state->jobs++;
    state->statuses[item->status]++;
    warn_of_job(state, packed->entry, packed->entry->warnings, false);
    warn_of_points(state, packed->entry, item, misplaced);
    if (state->run->format)
        warn_of_format(&messages, state, packed->entry);
    if (!messages.failed)
        warn_of_job(state, packed->entry, buffer_span(&messages), false);
    sink->faults += complaints.length > 0;
    if (complaints.length > 0 && sink->faults <= JOBS_WARNED_OF)
        warn_of_job(state, packed->entry, complaints, item->status != BP_INVALID);
    free(messages.items);
    return !messages.failed;
}

static void release(output_sink *sink) {
    hash_table_free(&((job_warnings *)sink->state)->ids);
}

const sink_type WARNINGS_SINK = {.state_size = sizeof(job_warnings),
                                 .begin = begin,
                                 .pack = pack,
                                 .take = take,
                                 .finish = finish,
                                 .release = release};

bool summarize_run(const output_sink *sink) {
    const job_warnings *state = sink->state;
    run_console *console = sink->run->console;
    bp_error counts = {0};
    if (state->jobs == 0 || !console->out.is_terminal || console->quiet)
        return false;
    for (size_t i = 0; i < MOST_STATUSES; i++) {
        bp_status status = (bp_status)((BP_OK + i) % MOST_STATUSES);
        if (state->statuses[status] > 0)
            error_append(&counts, "%s %" PRIu64 " %s", *counts.message ? "," : "",
                         state->statuses[status], bp_status_name(status));
    }
    say_note(console, "%" PRIu64 " job%s in %.2f s:%s", state->jobs, plural(state->jobs),
             seconds_now() - console->began, counts.message);
    return true;
}
