/* The sink of -O, which makes a figure of each job. */
#include "pictures/overlay.h"

#include "pictures/figures.h"
#include "pictures/named_places.h"
#include "results/places.h"

#include <math.h>

enum {
    VISIBLE_SIDE = 800,          /* smaller maps are enlarged towards this */
    ARROW_SPACING = 220,         /* in dots */
    MOST_HELD_FOR_PNG = 1 << 16, /* figures, points and marks */
    MOST_ON_A_PAGE = 10000       /* jobs; later ones are kept only if they stand out */
};

/* From Okabe and Ito's set, which stays distinct under each kind of colour blindness. Their
 * vermilion is kept for failures, and those differ in shape too. */
static const bp_color COLORS[] = {0xf0e442, 0x56b4e9, 0xcc79a7, 0xe69f00, 0x0072b2, 0x009e73};

overlay_scale overlay_scale_of(const bp_image *image) {
    int longest = MAX(image->width, image->height);
    return (overlay_scale){MAX(1, VISIBLE_SIDE / longest), MAX(1, longest / 1200.0)};
}

const char *time_unit_of(const run_facts *run) {
    double seconds = run->config->settings.time_unit;
    if (seconds == 1)
        return "s";
    return seconds == 60 ? "min" : "h";
}

/* ---- A job as bytes ---- */

enum {
    PART_PATH,
    PART_JUMPS,
    PART_STARTS,
    PART_GOALS,
    PART_VIAS,
    PART_FAULT,
    PART_REACH,
    PART_NOTES,
    PART_PLACES,
    PART_DETAILS,
    PARTS
};

/* Its parts follow, each aligned, and then any field. */
typedef struct {
    bp_status status;
    double cost, time, length;
    bool cost_is_time, hides_ends;
    size_t sizes[PARTS];
} packed_job;

typedef struct {
    const packed_job *head;
    const void *parts[PARTS];
    kept_field field;
} job_parts;

/* Shapes are outlined instead. */
static void put_points_of(buffer *out, const bp_listing *places, const size_t *order) {
    for (size_t i = 0; i < places->count; i++) {
        bp_place place = bp_listing_place(places, order ? order[i] : i);
        if (place.kind != BP_PLACE_SHAPE)
            put_bytes(out, &place.point, sizeof place.point);
    }
}

static void put_ends(buffer *out, const answer *done, const bp_listing *ends, bp_end end,
                     size_t on_line) {
    if (has_path(done) && ends->count > 0)
        put_bytes(out, &done->result->report.line.items[on_line], sizeof(bp_point));
    else if (ends->count == 1 && end.moved)
        put_bytes(out, &end.point, sizeof end.point);
    else if (ends->count <= MOST_ENDS_MARKED && !has_named_places(done))
        put_points_of(out, ends, NULL);
}

/* A route that may stop short has its goal marked where the job put it. */
static void put_goals(buffer *out, const answer *done) {
    const bp_result *result = done->result;
    bool stops_short = result->status == BP_PARTIAL || done->entry->job.within > 0;
    if (has_path(done) && stops_short && result->goals.count > 0) {
        bp_place goal = answer_place(done, OF_GOALS, result->goal.index);
        bp_point point = bp_place_point(&goal);
        put_bytes(out, &point, sizeof point);
    } else {
        put_ends(out, done, &result->goals, result->goal, result->report.line.count - 1);
    }
}

/* Appends the point between its ends at which a route fails, if any, and then words for it. */
static void put_fault(buffer *out, const answer *done) {
    const bp_result *result = done->result;
    if (result->status == BP_TOO_TIGHT) {
        put_bytes(out, &result->report.tightest, sizeof(bp_point));
        put_format(out, "too tight%c", '\0');
    } else if (kind_of(done->entry)->has_path && result->status != BP_INVALID &&
               result->misplaced_count > 0) {
        bp_place stop = answer_place(done, OF_VIA, result->misplaced[0].index);
        bp_point point = bp_place_point(&stop);
        put_bytes(out, &point, sizeof point);
        put_misplaced(out, done);
        put_char(out, '\0');
    }
}

/* The places make the details, and so come before them. */
static void put_part(buffer *out, buffer *details, const answer *done, int part) {
    const bp_result *result = done->result;
    const bp_report *report = &result->report;
    switch (part) {
    case PART_PATH:
        put_bytes(out, report->line.items, report->line.count * sizeof(bp_point));
        break;
    case PART_JUMPS:
        put_bytes(out, result->jumps, result->jump_count * sizeof(bp_jump));
        break;
    case PART_STARTS:
        put_ends(out, done, &result->starts, result->start, 0);
        break;
    case PART_GOALS:
        put_goals(out, done);
        break;
    case PART_FAULT:
        put_fault(out, done);
        break;
    case PART_VIAS:
        put_points_of(out, &result->via, result->order);
        break;
    case PART_REACH:
        put_bytes(out, report->reach, report->reach_count * sizeof(bp_run));
        break;
    case PART_PLACES:
        if (has_named_places(done))
            pack_named_places(out, details, done);
        break;
    case PART_DETAILS:
        put_span(out, buffer_span(details));
        out->failed |= details->failed;
        break;
    default:
        if (result->status == BP_INVALID)
            put_bytes(out, result->error, strlen(result->error) + 1);
        else
            put_span(out, done->failed);
    }
}

static packed_job head_of(const answer *done) {
    const bp_result *result = done->result;
    size_t most_ends = MAX(MAX(result->starts.count, result->goals.count),
                           MAX(result->from.count, result->to.count));
    return (packed_job){.status = result->status,
                        .cost = has_cost(done) ? result->cost : NAN,
                        .time = has_path(done) && result->time != BP_NO_COST ? result->time : NAN,
                        .length = has_path(done) ? result->length : NAN,
                        .cost_is_time =
                            costs_are_times(done) && !bp_grid_describe(result->grid)->has_times,
                        .hides_ends = !has_path(done) && most_ends > MOST_ENDS_MARKED};
}

static void pack(buffer *out, const output_sink *sink, const answer *done) {
    (void)sink;
    packed_job head = head_of(done);
    buffer details = {0};
    size_t head_at = out->count;
    put_bytes(out, &head, sizeof head);
    for (int i = 0; i < PARTS; i++) {
        size_t start = out->count;
        put_part(out, &details, done, i);
        head.sizes[i] = out->count - start;
        put_bytes(out, &(uint64_t){0}, -out->count % sizeof(uint64_t));
    }
    free(details.items);
    if (!out->failed)
        memcpy(out->items + head_at, &head, sizeof head);
    if (kind_of(done->entry)->has_window)
        pack_field(out, done, false);
}

static job_parts unpack(span bytes) {
    job_parts job = {(const void *)bytes.text};
    size_t at = sizeof *job.head;
    for (int i = 0; i < PARTS; i++) {
        job.parts[i] = bytes.text + at;
        at += job.head->sizes[i];
        at += -at % sizeof(uint64_t);
    }
    job.field = unpack_field((span){bytes.text + at, bytes.length - at});
    return job;
}

static bp_points points_in(const job_parts *job, int part) {
    return (bp_points){job->parts[part], job->head->sizes[part] / sizeof(bp_point)};
}

static span bytes_in(const job_parts *job, int part) {
    return (span){job->parts[part], job->head->sizes[part]};
}

/* ---- Figures ---- */

static const char *keep_text(overlay *picture, span text) {
    return arena_copy_text(&picture->sheet.pool, text.length > 0 ? text.text : "", text.length);
}

/* The notes are the job's own, each ending in a zero byte, and then how it differs from the golden
 * file. */
static bool add_figure(overlay *picture, figure job, span id, span meta, span own_notes,
                       const golden_change *changes, size_t count) {
    buffer notes = {0};
    for (size_t i = 0; i < own_notes.length; i++)
        put_char(&notes, (char)(own_notes.text[i] ? own_notes.text[i] : '\n'));
    for (size_t i = 0; i < count; i++)
        put_format(&notes, "%s\n", changes[i].said);
    job.has_changed = count > 0;
    job.reach = job.field = BP_UNSET;
    job.id = keep_text(picture, id);
    job.meta = keep_text(picture, meta);
    job.notes = notes.failed ? NULL : keep_text(picture, buffer_span(&notes));
    free(notes.items);
    return job.id && job.meta && job.notes && drawing_add_figure(&picture->sheet, job);
}

static bool add_golden_lines(overlay *picture, const golden_change *changes, size_t count) {
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = add_path(&picture->sheet, picture->run, changes[i].path, LOOK_GOLDEN, BLACK) &&
             add_marks(&picture->sheet, picture->run, changes[i].blocked, MARK_FAILED, BLACK);
    return ok;
}

static bool add_fault(overlay *picture, span fault) {
    if (fault.length == 0)
        return true;
    drawing *sheet = &picture->sheet;
    const char *words = keep_text(picture, span_of(fault.text + sizeof(bp_point)));
    if (!words || !add_marks(sheet, picture->run, (bp_points){(const void *)fault.text, 1},
                             MARK_FAILED, BLACK))
        return false;
    sheet->marks.items[sheet->marks.count - 1].label = words;
    return true;
}

static bool add_lines_and_marks(overlay *picture, const job_parts *job, bp_color color) {
    drawing *sheet = &picture->sheet;
    const run_facts *run = picture->run;
    overlay_scale scale = overlay_scale_of(run->image);
    cut_path path = {points_in(job, PART_PATH), job->parts[PART_JUMPS],
                     job->head->sizes[PART_JUMPS] / sizeof(bp_jump)};
    bp_status status = job->head->status;
    bool start_fails = status == BP_START_OUTSIDE || status == BP_START_BLOCKED;
    mark_shape start = start_fails ? MARK_FAILED : MARK_START;
    span fault = bytes_in(job, PART_FAULT);
    bool goal_fails =
        status == BP_PARTIAL || (!bp_status_has_path(status) && !start_fails && fault.length == 0);
    mark_shape goal = goal_fails ? MARK_FAILED : MARK_GOAL;
    return add_path(sheet, run, path, LOOK_ROUTE, color) &&
           add_arrows(sheet, ARROW_SPACING * scale.dot / scale.zoom, color) &&
           add_marks(sheet, run, points_in(job, PART_STARTS), start, color) &&
           add_marks(sheet, run, points_in(job, PART_GOALS), goal, color) &&
           add_marks(sheet, run, points_in(job, PART_VIAS), MARK_VIA, color) &&
           add_named_places(sheet, run, bytes_in(job, PART_PLACES)) && add_fault(picture, fault);
}

static bool add_job(overlay *picture, const job_entry *entry, const job_parts *job) {
    const golden_report *differences = picture->run->differences;
    const packed_job *head = job->head;
    bool is_meant =
        head->status == BP_SKIPPED || (entry->expect && entry->expect->status == head->status);
    bool is_sound = bp_status_has_path(head->status) && head->status != BP_TOO_TIGHT;
    int profile = entry->fault ? BP_UNSET : entry->job.profile;
    figure fresh = {
        .kind = kind_of(entry)->name,
        .status = bp_status_name(head->status),
        .has_failed = head->sizes[PART_NOTES] > 0 || (!is_sound && !is_meant),
        .profile = profile >= 0 ? picture->run->config->settings.profiles[profile].name : NULL,
        .line = entry->line,
        .limit = head->hides_ends ? "Lists of over 100 places are not marked on the map." : NULL,
        .cost_is_time = head->cost_is_time,
        .cost = head->cost,
        .time = head->time,
        .length = head->length,
        .color = kind_of(entry)->has_path ? COLORS[entry->index % COUNT_OF(COLORS)] : WHITE};
    if (picture->format == AS_PAGE && picture->sheet.figures.count >= MOST_ON_A_PAGE &&
        !fresh.has_failed && differences->changes.count == 0) {
        picture->left_out++;
        return true;
    }
    cell_area reach = {job->parts[PART_REACH], head->sizes[PART_REACH] / sizeof(bp_run)};
    fresh.details = keep_text(picture, bytes_in(job, PART_DETAILS));
    if (!fresh.details ||
        !add_figure(picture, fresh, entry->id_text, entry->meta, bytes_in(job, PART_NOTES),
                    differences->changes.items, differences->changes.count))
        return false;
    if (!add_golden_lines(picture, differences->changes.items, differences->changes.count))
        return false;
    if (!add_lines_and_marks(picture, job, fresh.color))
        return false;
    if (reach.count != 0 && !overlay_add_reach(picture, reach))
        return false;
    if (job->field.costs && !overlay_add_field(picture, job->field))
        return false;
    return head->status == BP_INVALID || head->status == BP_SKIPPED ||
           overlay_add_shapes(picture, entry);
}

static bool add_gone_job(overlay *picture, const golden_change *change) {
    figure gone = {
        .kind = "", .status = "gone", .details = "", .cost = NAN, .time = NAN, .length = NAN};
    return add_figure(picture, gone, span_of(change->id), (span){0}, (span){0}, change, 1) &&
           add_golden_lines(picture, change, 1);
}

/* ---- The sink ---- */

static bool is_page(const char *name) {
    return has_extension(name, "html") || has_extension(name, "htm");
}

static bool check_name(const char *name, bp_error *error) {
    if (*extension_of(name) && !has_extension(name, "svg") && !has_extension(name, "png") &&
        !is_page(name))
        return FAIL(error, "the name must end in .png, .svg or .html");
    return true;
}

static bool begin(output_sink *sink, bp_error *error) {
    (void)error;
    overlay *picture = sink->state;
    picture->run = sink->run;
    picture->format = is_page(sink->name)                ? AS_PAGE
                      : has_extension(sink->name, "svg") ? AS_SVG
                                                         : AS_PNG;
    picture->sheet.is_compared = sink->run->differences->has_results;
    return true;
}

static bool take(output_sink *sink, const packed_result *packed) {
    overlay *picture = sink->state;
    const drawing *sheet = &picture->sheet;
    job_parts job = unpack(packed->bytes);
    if (picture->format == AS_PNG &&
        sheet->figures.count + sheet->points.count + sheet->marks.count > MOST_HELD_FOR_PNG &&
        !overlay_flatten(picture))
        return false;
    return add_job(picture, packed->entry, &job);
}

static bool finish(output_sink *sink, bp_error *error) {
    static void (*const WRITERS[])(buffer *, const overlay *) = {
        [AS_PNG] = put_overlay_png, [AS_SVG] = put_overlay_svg, [AS_PAGE] = put_overlay_page};
    overlay *picture = sink->state;
    const golden_report *differences = sink->run->differences;
    buffer bytes = {0};
    for (size_t i = 0; i < differences->changes.count; i++)
        if (!add_gone_job(picture, &differences->changes.items[i]))
            return FAIL_MEMORY(error);
    WRITERS[picture->format](&bytes, picture);
    return output_take(sink->file, &bytes, error);
}

static void release(output_sink *sink) {
    overlay *picture = sink->state;
    drawing_free(&picture->sheet);
    bp_image_free(&picture->inks[0]);
    bp_image_free(&picture->inks[1]);
    free(picture->outlines);
    free(picture->reached);
    free(picture->edit_runs.items);
    free(picture->costs);
    free(picture->areas.items);
    free(picture->fields.items);
    arena_free(&picture->pool);
}

const sink_type OVERLAY_SINK = {.state_size = sizeof(overlay),
                                .draws_map = true,
                                .shows_differences = true,
                                .is_repeatable = true,
                                .check_name = check_name,
                                .begin = begin,
                                .needs = NEEDS_LINE | NEEDS_REACH,
                                .pack = pack,
                                .take = take,
                                .finish = finish,
                                .release = release};
