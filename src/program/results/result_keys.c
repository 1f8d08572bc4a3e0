#include "results/result_keys.h"

#include "results/places.h"
#include "json/writer.h"

/* ---- Of every job ---- */

static void put_id(buffer *out, const answer *done) {
    put_span(out, done->entry->id);
}

static bool has_meta(const answer *done) {
    return done->entry->meta.length > 0;
}

static void put_meta(buffer *out, const answer *done) {
    put_span(out, done->entry->meta);
}

static void put_status(buffer *out, const answer *done) {
    put_json_string(out, bp_status_name(done->result->status));
}

static bool is_invalid(const answer *done) {
    return done->result->status == BP_INVALID;
}

static void put_error(buffer *out, const answer *done) {
    put_json_string(out, done->result->error);
}

static bool has_failed(const answer *done) {
    return done->failed.length > 0;
}

static void put_failed(buffer *out, const answer *done) {
    for (size_t at = 0; at < done->failed.length; at += strlen(done->failed.text + at) + 1) {
        put_char(out, at == 0 ? '[' : ',');
        put_json_string(out, done->failed.text + at);
    }
    put_char(out, ']');
}

/* ---- Of routes ---- */

static void put_total_cost(buffer *out, const answer *done) {
    put_cost(out, done->result->cost);
}

static bool has_time(const answer *done) {
    return has_path(done) && done->result->time != BP_NO_COST;
}

static void put_time(buffer *out, const answer *done) {
    put_cost(out, done->result->time);
}

static void put_length(buffer *out, const answer *done) {
    put_distance(out, done->result->length);
}

static void put_steps(buffer *out, const answer *done) {
    put_count(out, done->result->steps);
}

/* GeoJSON's properties and CSV have only arrays. */
static void put_points(buffer *out, const answer *done, bp_points points) {
    const configuration *config = done->run->config;
    if (config->points == POINTS_AS_OBJECTS && !done->as_properties)
        put_object_points(out, points, config->world.axes == AXES_XZ);
    else
        put_json_points(out, points);
}

static void put_path(buffer *out, const answer *done) {
    put_char(out, '[');
    put_points(out, done, done->result->path);
    put_char(out, ']');
}

static bool chose_start(const answer *done) {
    return has_path(done) && has_several(done, OF_STARTS);
}

static void put_start_index(buffer *out, const answer *done) {
    put_count(out, done->result->start.index);
}

static bool chose_goal(const answer *done) {
    return has_path(done) && has_several(done, OF_GOALS);
}

static void put_goal_index(buffer *out, const answer *done) {
    put_count(out, done->result->goal.index);
}

static bool has_order(const answer *done) {
    return done->result->order != NULL;
}

static void put_order(buffer *out, const answer *done) {
    put_char(out, '[');
    for (size_t i = 0; i < done->result->via.count; i++) {
        if (i > 0)
            put_char(out, ',');
        put_count(out, done->result->order[i]);
    }
    put_char(out, ']');
}

static bool is_unproven(const answer *done) {
    return has_order(done) && done->entry->job.via_order == BP_VIA_BEST &&
           done->result->via.count > BP_MAX_PROVEN_TOUR;
}

static void put_false(buffer *out, const answer *done) {
    (void)done;
    put_text(out, "false");
}

static bool takes_links(const answer *done) {
    for (size_t i = 0; i < done->result->jump_count; i++)
        if (done->result->jumps[i].link != BP_UNSET)
            return true;
    return false;
}

static void put_links(buffer *out, const answer *done) {
    char separator = '[';
    for (size_t i = 0; i < done->result->jump_count; i++) {
        const bp_jump *jump = &done->result->jumps[i];
        if (jump->link == BP_UNSET)
            continue;
        const bp_link *link =
            link_at(&done->run->config->settings, done->entry->job.profile, (size_t)jump->link);
        put_char(out, separator);
        put_text(out, "{\"id\":");
        if (link->tag)
            put_text(out, link->tag);
        else
            put_count(out, (uint64_t)jump->link);
        put_key(out, "at");
        put_count(out, writes_path(done) ? jump->at : jump->steps);
        if (done->entry->report & REPORT_BREAKDOWN) {
            put_key(out, "cost");
            put_cost(out, jump->cost);
        }
        put_char(out, '}');
        separator = ',';
    }
    put_char(out, ']');
}

/* Without a path, none of a list of starts or goals has been chosen. */
static bool has_moved_start(const answer *done) {
    return done->result->start.moved && (has_path(done) || !done->entry->lists_starts);
}

static void put_start(buffer *out, const answer *done) {
    put_points(out, done, (bp_points){&done->result->start.point, 1});
}

static bool has_moved_goal(const answer *done) {
    return done->result->goal.moved && (has_path(done) || !done->entry->lists_goals);
}

static void put_goal(buffer *out, const answer *done) {
    put_points(out, done, (bp_points){&done->result->goal.point, 1});
}

/* ---- Of their reports ---- */

static void put_distance_or_null(buffer *out, double distance) {
    if (isinf(distance))
        put_text(out, "null");
    else
        put_distance(out, distance);
}

static void put_clearance(buffer *out, const answer *done) {
    put_distance_or_null(out, done->result->report.clearance);
}

static void put_turn_radius(buffer *out, const answer *done) {
    put_distance_or_null(out, done->result->report.turn_radius);
}

static bool is_too_tight(const answer *done) {
    return done->result->status == BP_TOO_TIGHT;
}

static void put_tightest(buffer *out, const answer *done) {
    put_points(out, done, (bp_points){&done->result->report.tightest, 1});
}

static bool has_path_over_heights(const answer *done) {
    return has_path(done) && done->run->config->settings.elevation.image;
}

static void put_ascent(buffer *out, const answer *done) {
    put_distance(out, done->result->report.ascent);
}

static void put_descent(buffer *out, const answer *done) {
    put_distance(out, done->result->report.descent);
}

static const char *start_id(const answer *done) {
    bp_place start = answer_place(done, OF_STARTS, done->result->start.index);
    return place_id(&start);
}

/* A tour with no goal ends at its last stop. */
static const char *goal_id(const answer *done) {
    const bp_result *result = done->result;
    bp_place goal = result->goals.count > 0
                        ? answer_place(done, OF_GOALS, result->goal.index)
                        : answer_place(done, OF_VIA, result->order[result->via.count - 1]);
    return place_id(&goal);
}

static bool has_start_id(const answer *done) {
    return has_path(done) && start_id(done);
}

static void put_start_id(buffer *out, const answer *done) {
    put_json_string(out, start_id(done));
}

static bool has_goal_id(const answer *done) {
    return has_path(done) && goal_id(done);
}

static void put_goal_id(buffer *out, const answer *done) {
    put_json_string(out, goal_id(done));
}

static bool has_heights(const answer *done) {
    return writes_path(done) && done->result->report.heights;
}

/* ---- Of tables ---- */

static bool has_window(const answer *done) {
    return has_table(done) && kind_of(done->entry)->has_window;
}

static bool has_flat_table(const answer *done) {
    return has_table(done) && done->run->config->points == POINTS_AS_OBJECTS;
}

static void put_width(buffer *out, const answer *done) {
    put_count(out, done->result->table.width);
}

static bool has_times(const answer *done) {
    return done->result->table.times != NULL;
}

static bool has_moves(const answer *done) {
    return done->result->table.moves != NULL;
}

static bool has_nearest(const answer *done) {
    return done->result->table.nearest != NULL;
}

const result_key RESULT_KEYS[] = {{"id", NULL, put_id},
                                  {"meta", has_meta, put_meta},
                                  {"status", NULL, put_status},
                                  {"error", is_invalid, put_error},
                                  {"cost", has_cost, put_total_cost},
                                  {"time", has_time, put_time},
                                  {"length", has_path, put_length},
                                  {"steps", has_path, put_steps},
                                  {"path", writes_path, put_path, .form = BULK},
                                  {"start_index", chose_start, put_start_index},
                                  {"goal_index", chose_goal, put_goal_index},
                                  {"order", has_order, put_order},
                                  {"proven", is_unproven, put_false},
                                  {"links", takes_links, put_links},
                                  {"start", has_moved_start, put_start},
                                  {"goal", has_moved_goal, put_goal},
                                  {"at", is_too_tight, put_tightest},
                                  {"layers", has_path, put_layer_steps, REPORT_LAYERS},
                                  {"clearance", has_path, put_clearance, REPORT_CLEARANCE},
                                  {"turn_radius", has_curve, put_turn_radius, REPORT_TURN_RADIUS},
                                  {"ascent", has_path_over_heights, put_ascent, REPORT_CLEARANCE},
                                  {"descent", has_path_over_heights, put_descent, REPORT_CLEARANCE},
                                  {"start_id", has_start_id, put_start_id, REPORT_IDS},
                                  {"goal_id", has_goal_id, put_goal_id, REPORT_IDS},
                                  {"legs", has_path, put_legs, REPORT_LEGS},
                                  {"breakdown", has_path, put_breakdown, REPORT_BREAKDOWN},
                                  {"costs_so_far", writes_path, put_costs_so_far, REPORT_ALONG},
                                  {"heights", has_heights, put_heights, REPORT_ALONG},
                                  {"headings", writes_path, put_headings, REPORT_HEADINGS},
                                  {"from", has_table, put_row_names, REPORT_IDS, BULK},
                                  {"to", has_table, put_column_names, REPORT_IDS, BULK},
                                  {"window", has_window, put_window, .form = TABLE_ONLY},
                                  {"width", has_flat_table, put_width, .form = TABLE_ONLY},
                                  {"costs", has_table, put_table_costs, .form = TABLE_ONLY},
                                  {"times", has_times, put_table_times, .form = TABLE_ONLY},
                                  {"moves", has_moves, put_moves, .form = TABLE_ONLY},
                                  {"nearest", has_nearest, put_nearest, .form = TABLE_ONLY},
                                  {"failed", has_failed, put_failed},
                                  {0}};
