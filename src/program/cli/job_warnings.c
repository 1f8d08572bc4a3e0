/* Warnings about jobs and their results: what a user would not learn from the output. */
#include "cli/job_warnings.h"

#include "results/columns.h"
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
    uint64_t *id_hashes; /* a set, with 0 in its free slots */
    size_t id_count, id_slots;
} job_adviser;

/* Messages follow it, each ending in a zero byte: one on the first misplaced point if there is any,
 * and then why the job is invalid or which expectations it misses. */
typedef struct {
    bp_status status;
    size_t misplaced,
        outside; /* via points or a table's that are outside or blocked; and outside */
} job_summary;

bool fail_in_job(const run_facts *run, const job_entry *entry, bp_error *error) {
    int length = whole_characters(entry->id.text, entry->id.length, LONGEST_ID);
    error_prepend(error, "job %.*s%s: ", length, entry->id.text,
                  (size_t)length < entry->id.length ? "..." : "");
    return entry->line > 0 &&
           FAIL_WITHIN(error, "%s: line %" PRIu64 ": ", run->jobs_label, entry->line);
}

/* One set of jobs is often held against many maps, so a failed expectation says which. */
static void warn_of_job(const job_adviser *adviser, const job_entry *entry, span messages,
                        bool names_map) {
    for (size_t at = 0; at < messages.length; at += strlen(messages.text + at) + 1) {
        bp_error warning;
        error_set(&warning, BP_ERROR_INVALID, "%s", messages.text + at);
        if (names_map)
            error_append(&warning, ", on %s", adviser->run->map_label);
        fail_in_job(adviser->run, entry, &warning);
        say_warning(adviser->run->console, "%s", warning.message);
    }
}

void append_extent(bp_error *text, const bp_map *map) {
    bp_point low, high;
    bp_map_extent(map, &low, &high);
    error_append(text, "x from %.10g to %.10g, y from %.10g to %.10g", low.x, high.x, low.y,
                 high.y);
}

static bool is_first(job_adviser *adviser, unsigned warning) {
    bool first = !(adviser->given & warning);
    adviser->given |= warning;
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

/* A result's bytes cannot say which point it was. */
static void pack(buffer *out, const output_sink *sink, const answer *done) {
    (void)sink;
    const bp_result *result = done->result;
    bool via = result->status == BP_VIA_OUTSIDE || result->status == BP_VIA_BLOCKED ||
               (result->via_is_cut_off && result->job->extension->via_order != BP_VIA_PLAIN);
    job_summary summary = {.status = result->status, .misplaced = via};
    size_t first = result->via_index;
    for (size_t i = result->point_count; i-- > 0;) {
        first = result->point_statuses[i] == BP_OK ? first : i;
        summary.misplaced += result->point_statuses[i] != BP_OK;
        summary.outside += result->point_statuses[i] == BP_START_OUTSIDE;
    }
    put_bytes(out, &summary, sizeof summary);
    if (via) {
        put_place_and_point(out, done, KEY_VIA, first);
        put_text(out, result->via_is_cut_off       ? " cannot be reached"
                      : is_outside(result->status) ? " is outside the map"
                                                   : " is blocked");
    } else if (summary.misplaced > 0) {
        put_misplaced_point(out, done, first);
    }
    put_bytes(out, "", summary.misplaced > 0);
    put_span(out, result->status == BP_INVALID ? (span){result->error, strlen(result->error) + 1}
                                               : done->failed);
}

static void advise_on_points(job_adviser *adviser, const job_entry *entry, const job_summary *item,
                             span first_misplaced) {
    bool has_path = kind_of(entry)->has_path,
         is_meant = entry->expect && entry->expect->status == item->status;
    if (item->misplaced > 0 && has_path && !is_meant && adviser->via_warnings++ < JOBS_WARNED_OF)
        warn_of_job(adviser, entry, first_misplaced, false);
    if (!has_path && !entry->expect && count_points(&adviser->misplaced, item->misplaced)) {
        error_append(&adviser->misplaced.first, "%s", first_misplaced.text);
        fail_in_job(adviser->run, entry, &adviser->misplaced.first);
    }
    if (count_points(&adviser->outside,
                     has_path ? is_outside(item->status) && !is_meant : item->outside)) {
        error_append(&adviser->outside.first, "a point is outside the map, which has ");
        append_extent(&adviser->outside.first, adviser->run->map);
        fail_in_job(adviser->run, entry, &adviser->outside.first);
    }
}

static void warn_of_tally(const job_adviser *adviser, const point_tally *tally, const char *noun,
                          const char *advice) {
    if (tally->count > 0)
        say_warning(adviser->run->console, "%s (%" PRIu64 " such %s%s in all)%s",
                    tally->first.message, tally->count, noun, plural(tally->count), advice);
}

static bool finish(output_sink *sink, bp_error *error) {
    (void)error;
    const job_adviser *adviser = sink->state;
    if (adviser->via_warnings > JOBS_WARNED_OF)
        say_warning(adviser->run->console, "%" PRIu64 " jobs in all have such a via point",
                    adviser->via_warnings);
    warn_of_tally(adviser, &adviser->misplaced, "point",
                  ". Give the job \"snap\" to move them, or \"expect\": {} to fail on them");
    warn_of_tally(adviser, &adviser->outside, "point", "");
    if (sink->faults > JOBS_WARNED_OF)
        say_warning(adviser->run->console, "and %" PRIu64 " more such jobs; their results say why",
                    sink->faults - JOBS_WARNED_OF);
    return true;
}

static uint64_t *slot_of(uint64_t *hashes, size_t slots, uint64_t hash) {
    size_t at = (size_t)(hash >> 24) & (slots - 1);
    while (hashes[at] && hashes[at] != hash)
        at = (at + 1) & (slots - 1);
    return &hashes[at];
}

static bool grow_id_set(job_adviser *adviser) {
    size_t slots = MAX(2 * adviser->id_slots, 64);
    uint64_t *hashes = allocate_zeroed(slots, sizeof *hashes);
    if (!hashes)
        return false;
    for (size_t i = 0; i < adviser->id_slots; i++)
        if (adviser->id_hashes[i])
            *slot_of(hashes, slots, adviser->id_hashes[i]) = adviser->id_hashes[i];
    free(adviser->id_hashes);
    adviser->id_hashes = hashes;
    adviser->id_slots = slots;
    return true;
}

/* Only so many are remembered, so that memory does not grow with the jobs. */
static void put_advice_on_id(buffer *out, job_adviser *adviser, const job_entry *entry) {
    bool has_room = adviser->id_count < MOST_IDS_KEPT;
    if (has_room && 2 * adviser->id_count >= adviser->id_slots && !grow_id_set(adviser)) {
        out->failed = true;
        return;
    }
    uint64_t hash = span_hash(entry->id_text),
             *slot = slot_of(adviser->id_hashes, adviser->id_slots, hash);
    if (*slot && is_first(adviser, OF_REPEATED_ID))
        put_format(out,
                   "an earlier job has this id too, which GDAL and QGIS may refuse or join "
                   "wrongly; give each job its own%c",
                   '\0');
    *slot = has_room ? hash : *slot;
    adviser->id_count += has_room;
}

static void put_advice_on_format(buffer *out, job_adviser *adviser, const job_entry *entry) {
    const result_format *format = adviser->run->format;
    static const char DROPS[] = "%s has no place for \"%s\"; json, jsonl and geojson keep it%s%c";
    const char *or_columns = format->put_raster ? "" : ", or name its keys in \"columns\"";
    bool is_chosen = !format->put_raster && has_columns(adviser->run);
    if (format->drops_meta && !is_chosen && entry->meta.length > 0 && is_first(adviser, OF_META))
        put_format(out, DROPS, format->name, "meta", or_columns, '\0');
    if (format->drops_report && !is_chosen && entry->report && kind_of(entry)->has_path &&
        is_first(adviser, OF_REPORT))
        put_format(out, DROPS, format->name, "report", or_columns, '\0');
    if (format->kinds && !format->put_raster && !(adviser->given & OF_REPEATED_ID))
        put_advice_on_id(out, adviser, entry);
}

static bool begin(output_sink *sink, bp_error *error) {
    (void)error;
    ((job_adviser *)sink->state)->run = sink->run;
    return true;
}

static bool take(output_sink *sink, const packed_result *packed) {
    job_adviser *adviser = sink->state;
    const job_summary *item = (const void *)packed->bytes.text;
    const char *text = (const char *)(item + 1);
    span misplaced = {text, item->misplaced > 0 ? strlen(text) + 1 : 0},
         complaints = {text + misplaced.length,
                       packed->bytes.length - sizeof *item - misplaced.length};
    buffer messages = {0};
    adviser->jobs++;
    adviser->statuses[item->status]++;
    warn_of_job(adviser, packed->entry, packed->entry->warnings, false);
    advise_on_points(adviser, packed->entry, item, misplaced);
    if (adviser->run->format)
        put_advice_on_format(&messages, adviser, packed->entry);
    if (!messages.failed)
        warn_of_job(adviser, packed->entry, buffer_span(&messages), false);
    if (complaints.length > 0 && sink->faults++ < JOBS_WARNED_OF)
        warn_of_job(adviser, packed->entry, complaints, item->status != BP_INVALID);
    free(messages.items);
    return !messages.failed;
}

static void release(output_sink *sink) {
    free(((job_adviser *)sink->state)->id_hashes);
}

const sink_type ADVICE_SINK = {.state_size = sizeof(job_adviser),
                               .begin = begin,
                               .pack = pack,
                               .take = take,
                               .finish = finish,
                               .release = release};

bool summarize_run(const output_sink *advice) {
    const job_adviser *adviser = advice->state;
    run_console *console = advice->run->console;
    bp_error counts = {0};
    if (adviser->jobs == 0 || !console->out.is_terminal || console->quiet)
        return false;
    for (size_t i = 0; i < MOST_STATUSES; i++) {
        bp_status status = (bp_status)((BP_OK + i) % MOST_STATUSES);
        if (adviser->statuses[status] > 0)
            error_append(&counts, "%s %" PRIu64 " %s", *counts.message ? "," : "",
                         adviser->statuses[status], bp_status_name(status));
    }
    say_note(console, "%" PRIu64 " job%s in %.2f s:%s", adviser->jobs, plural(adviser->jobs),
             seconds_now() - console->began, counts.message);
    return true;
}
