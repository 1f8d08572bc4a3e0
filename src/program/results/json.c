#include "results/results.h"
#include "json/writer.h"

/* GeoJSON, whose properties come without the path, has only arrays. */
static void put_points(buffer *out, const answer *done, bool with_bulk, bp_points points) {
    const configuration *config = done->run->config;
    if (with_bulk && config->points == POINTS_AS_OBJECTS)
        put_object_points(out, points, config->axes == AXES_XZ);
    else
        put_json_points(out, points);
}

static void put_links(buffer *out, const answer *done) {
    const bp_result *result = done->result;
    bool any = false;
    for (const bp_jump *jump = result->jumps; jump != result->jumps + result->jump_count; jump++) {
        if (jump->link == BP_UNSET)
            continue;
        const bp_link *link =
            link_at(done->run->config, done->entry->job.profile, (size_t)jump->link);
        put_text(out, any ? ",{\"id\":" : ",\"links\":[{\"id\":");
        if (link->name)
            put_text(out, link_id_as_json(link));
        else
            put_count(out, (uint64_t)jump->link);
        put_key(out, "at");
        put_count(out, writes_path(done) ? jump->at : jump->steps);
        if (done->entry->report & REPORT_BREAKDOWN) {
            put_key(out, "cost");
            put_cost(out, jump->cost);
        }
        put_char(out, '}');
        any = true;
    }
    put_bytes(out, "]", any);
}

static void put_order(buffer *out, const bp_result *result) {
    size_t count = result->job->via.count;
    put_text(out, ",\"order\":[");
    for (size_t i = 0; i < count; i++) {
        put_bytes(out, ",", i > 0);
        put_count(out, result->order[i]);
    }
    put_char(out, ']');
    if (result->job->extension->via_order == BP_VIA_BEST && count > BP_MAX_PROVEN_TOUR)
        put_text(out, ",\"proven\":false");
}

static void put_route(buffer *out, const answer *done, bool with_bulk) {
    const bp_result *result = done->result;
    put_key(out, "cost");
    put_cost(out, result->cost);
    put_key(out, "length");
    put_distance(out, result->length);
    put_key(out, "steps");
    put_count(out, result->steps);
    if (with_bulk && done->entry->job.path != BP_PATH_NONE) {
        put_text(out, ",\"path\":[");
        put_points(out, done, true, result->path);
        put_char(out, ']');
    }
    if (result->starts.count > 0) {
        put_key(out, "start_index");
        put_count(out, result->start_index);
    }
    if (result->job->goals.count > 0) {
        put_key(out, "goal_index");
        put_count(out, result->goal_index);
    }
    if (result->order)
        put_order(out, result);
    if (result->jump_count > 0)
        put_links(out, done);
}

static void put_moved_points(buffer *out, const answer *done, bool with_bulk) {
    const bp_result *result = done->result;
    for (int i = 0; i < 2; i++)
        if (i ? result->goal_moved : result->start_moved) {
            put_key(out, i ? "goal" : "start");
            put_points(out, done, with_bulk, (bp_points){i ? &result->goal : &result->start, 1});
        }
}

static void put_indexes(buffer *out, const int32_t *indexes, size_t count, const char *none) {
    for (size_t i = 0; i < count; i++) {
        put_bytes(out, ",", i > 0);
        if (indexes[i] == BP_UNSET)
            put_text(out, none);
        else
            put_count(out, (uint64_t)indexes[i]);
    }
}

/* The costs, or else the nearest goals. Unity reads neither lists in lists nor null. */
static void put_numbers(buffer *out, const bp_result *result, bool costs, bool flat) {
    const bp_table *table = &result->table;
    const char *none = flat ? "-1" : "null";
    put_key(out, costs ? "costs" : "nearest");
    for (size_t y = 0; y < table->height; y++) {
        put_text(out, y == 0 ? (flat ? "[" : "[[") : (flat ? "," : "],["));
        if (costs)
            put_costs(out, table->costs + y * table->width, table->width, none);
        else
            put_indexes(out, result->nearest + y * table->width, table->width, none);
    }
    put_text(out, flat ? "]" : "]]");
}

/* A matrix's rows or columns, each by its id or else its point. Unity reads only lists of one type,
 * so a point is text too. */
static void put_matrix_places(buffer *out, const answer *done, int side) {
    const bp_job *job = done->result->job;
    bp_points points = matrix_key(done, side) == KEY_TO ? job->to : job->from;
    put_key(out, side ? "to" : "from");
    for (size_t i = 0; i < points.count; i++) {
        const char *id = place_id(done, matrix_key(done, side), i);
        put_char(out, i == 0 ? '[' : ',');
        if (id)
            put_json_string(out, id);
        else
            put_format(out, "\"%.15g,%.15g\"", points.items[i].x, points.items[i].y);
    }
    put_char(out, ']');
}

static void put_table(buffer *out, const answer *done) {
    const bp_table *table = &done->result->table;
    bool flat = done->run->config->points == POINTS_AS_OBJECTS;
    if (kind_of(done->entry)->has_cost) {
        put_key(out, "cost");
        put_cost(out, done->result->cost);
    }
    if (!kind_of(done->entry)->has_window && done->entry->report & REPORT_IDS) {
        put_matrix_places(out, done, 0);
        put_matrix_places(out, done, 1);
    }
    if (kind_of(done->entry)->has_window)
        put_format(out, ",\"window\":[%d,%d,%zu,%zu]", table->x, table->y, table->width,
                   table->height);
    if (flat)
        put_format(out, ",\"width\":%zu", table->width);
    put_numbers(out, done->result, true, flat);
    for (size_t y = 0; table->moves && y < table->height; y++) {
        put_text(out, y == 0 ? ",\"moves\":[\"" : ",\"");
        put_bytes(out, table->moves + y * table->width, table->width);
        put_text(out, y + 1 == table->height ? "\"]" : "\"");
    }
    if (done->result->nearest)
        put_numbers(out, done->result, false, flat);
}

static void put_failed(buffer *out, span failed) {
    for (size_t at = 0; at < failed.length; at += strlen(failed.text + at) + 1) {
        put_text(out, at == 0 ? ",\"failed\":[" : ",");
        put_json_string(out, failed.text + at);
    }
    if (failed.length > 0)
        put_char(out, ']');
}

void put_answer_json(buffer *out, const answer *done, bool with_bulk) {
    const job_entry *entry = done->entry;
    const bp_result *result = done->result;
    put_text(out, "{\"id\":");
    put_span(out, entry->id);
    if (entry->meta.length > 0) {
        put_key(out, "meta");
        put_span(out, entry->meta);
    }
    put_key(out, "status");
    put_json_string(out, bp_status_name(result->status));
    if (result->status == BP_INVALID) {
        put_key(out, "error");
        put_json_string(out, result->error);
    }
    if (has_path(done))
        put_route(out, done, with_bulk);
    put_moved_points(out, done, with_bulk);
    if (has_path(done) && entry->report)
        put_route_reports(out, done);
    if (result->table.costs && with_bulk)
        put_table(out, done);
    put_failed(out, done->failed);
    put_char(out, '}');
}

void put_grid_json(buffer *out, const bp_grid_info *grid) {
    put_format(out, "{\"width\":%d,\"height\":%d,\"penalty_min\":%d,\"penalty_max\":%d}",
               grid->width, grid->height, grid->penalty_min, grid->penalty_max);
}

static void put_header(buffer *out, const run_facts *run, bp_job_kind kind) {
    (void)kind;
    put_text(out, "{\"format\":1,\"grid\":");
    put_grid_json(out, run->grid);
    put_text(out, ",\"results\":[");
}

static void put_answer(buffer *out, const answer *done) {
    put_answer_json(out, done, true);
}

const result_format JSON_FORMAT = {.name = "json",
                                   .put_header = put_header,
                                   .put_answer = put_answer,
                                   .before_first = "\n",
                                   .before_next = ",\n",
                                   .footer = "\n]}\n"};
const result_format JSONL_FORMAT = {
    .name = "jsonl", .other_extension = "ndjson", .put_answer = put_answer, .after_each = "\n"};
