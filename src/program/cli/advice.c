#include "cli/advice.h"

#include <inttypes.h>

enum { LONGEST_ID = 100, MOST_IDS_KEPT = 1 << 19 };
enum { OF_EXTENT = 1, OF_TABLE_POINT = 2, OF_META = 4, OF_REPORT = 8, OF_REPEATED_ID = 16 };

bool fail_in_job(const job_adviser *adviser, const job_entry *entry, bp_error *error) {
    int length = whole_characters(entry->id.text, entry->id.length, LONGEST_ID);
    error_prepend(error, "job %.*s%s: ", length, entry->id.text,
                  (size_t)length < entry->id.length ? "..." : "");
    return entry->line > 0 &&
           FAIL_WITHIN(error, "%s: line %" PRIu64 ": ", adviser->jobs_label, entry->line);
}

void warn_of_job(const job_adviser *adviser, const job_entry *entry, span messages) {
    for (size_t at = 0; at < messages.length; at += strlen(messages.text + at) + 1) {
        bp_error warning;
        error_set(&warning, BP_ERROR_INVALID, "%s", messages.text + at);
        fail_in_job(adviser, entry, &warning);
        say_warning(adviser->console, "%s", warning.message);
    }
}

void put_extent(buffer *out, const bp_map *map) {
    bp_point low, high;
    bp_map_extent(map, &low, &high);
    put_format(out, "x from %.10g to %.10g, y from %.10g to %.10g", low.x, high.x, low.y, high.y);
}

static bool is_first(job_adviser *adviser, unsigned warning) {
    bool first = !(adviser->given & warning);
    adviser->given |= warning;
    return first;
}

static bool is_outside(bp_status status) {
    return status == BP_START_OUTSIDE || status == BP_VIA_OUTSIDE || status == BP_GOAL_OUTSIDE;
}

/* A result's bytes cannot say which point it was. */
static void put_advice_on_points(buffer *out, job_adviser *adviser, const batch_item *item) {
    const job_entry *entry = &item->entry;
    bool misplaced = item->point_status != BP_OK;
    if (misplaced && kind_of(entry)->has_path && adviser->via_warnings++ < JOBS_WARNED_OF) {
        bp_point point = entry->job.via.items[item->point_index];
        put_format(out, "via[%zu], at %.15g,%.15g, is %s%c", item->point_index, point.x, point.y,
                   is_outside(item->status) ? "outside the map" : "blocked", '\0');
    }
    if (misplaced && !kind_of(entry)->has_path && !entry->expect &&
        is_first(adviser, OF_TABLE_POINT)) {
        put_misplaced_point(out, entry, item->point_index, item->point_status);
        put_format(out,
                   "; no more such points are told of. Give the job \"snap\" to move them, or "
                   "\"expect\": {} to fail on them%c",
                   '\0');
    }
    if ((is_outside(item->status) || is_outside(item->point_status)) &&
        is_first(adviser, OF_EXTENT)) {
        put_text(out, "a point is outside the map, which has ");
        put_extent(out, adviser->map);
        put_char(out, '\0');
    }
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
    const result_format *format = adviser->format;
    static const char DROPS[] = "%s has no place for \"%s\"; json, jsonl and geojson keep it%c";
    if (format->drops_meta && entry->meta.length > 0 && is_first(adviser, OF_META))
        put_format(out, DROPS, format->name, "meta", '\0');
    if (format->drops_report && entry->report && is_first(adviser, OF_REPORT))
        put_format(out, DROPS, format->name, "report", '\0');
    if (format->kinds && !format->put_raster && !(adviser->given & OF_REPEATED_ID))
        put_advice_on_id(out, adviser, entry);
}

bool advise_on_job(job_adviser *adviser, const batch_item *item) {
    buffer messages = {0};
    put_advice_on_points(&messages, adviser, item);
    if (adviser->format)
        put_advice_on_format(&messages, adviser, &item->entry);
    warn_of_job(adviser, &item->entry, item->entry.warnings);
    if (!messages.failed)
        warn_of_job(adviser, &item->entry, buffer_span(&messages));
    free(messages.items);
    return !messages.failed;
}

void adviser_free(job_adviser *adviser) {
    free(adviser->id_hashes);
}
