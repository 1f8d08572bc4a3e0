#include "compare/record.h"

#include "coordinates/segment.h"

#include <math.h>

bool record_read(record *result, span text) {
    json_member member = {0};
    *result = (record){0};
    for (json_cursor members = json_enter(text);
         json_next_member(&members, &member.key, &member.value);) {
        member.key = (span){member.key.text + 1, member.key.length - 2};
        if (!LIST_PUSH(result->members, member))
            return false;
    }
    return true;
}

void record_free(record *result) {
    free(result->members.items);
    free(result->written.items);
    arena_free(&result->pool);
}

span record_find(const record *result, span key) {
    for (size_t i = 0; i < result->members.count; i++)
        if (span_equals(result->members.items[i].key, key))
            return result->members.items[i].value;
    return (span){0};
}

written_point read_written_point(span point) {
    written_point read = {0};
    if (json_is_object(point)) {
        read.x = json_find(point, "x");
        read.y = json_find(point, json_find(point, "z").text ? "z" : "y");
    } else {
        json_cursor numbers = json_enter(point);
        json_next_member(&numbers, &read.x, &read.y);
    }
    return read;
}

static bool read_points(record *result) {
    span item;
    for (json_cursor items = json_enter(record_get(result, "path")); json_next_item(&items, &item);)
        if (!LIST_PUSH(result->written, read_written_point(item)))
            return false;
    for (json_cursor links = json_enter(record_get(result, "links"));
         json_next_item(&links, &item);) {
        double at = json_is_object(item) ? json_number(json_find(item, "at")) : NAN;
        if (at >= 0 && at + 1 < (double)result->written.count)
            result->written.items[(size_t)at + 1].by_link = true;
    }
    return true;
}

/* A result does not say where it crosses a wrapped edge, but that is a step from side to side. */
static bool crosses_an_edge(const bp_grid_info *grid, const written_point *from,
                            const written_point *to) {
    enum { LONGEST_STEP = 3 };
    return (grid->wraps_x &&
            abs(to->column - from->column) >= MAX(grid->width - LONGEST_STEP, 2)) ||
           (grid->wraps_y && abs(to->row - from->row) >= MAX(grid->height - LONGEST_STEP, 2));
}

bool record_read_path(record *result, const run_facts *run) {
    assert(result->written.count == 0);
    if (!read_points(result))
        return false;
    bp_point *points = arena_allocate(&result->pool, result->written.count, sizeof *points);
    bp_jump *jumps = arena_allocate(&result->pool, result->written.count, sizeof *jumps);
    if (!points || !jumps)
        return false;
    cut_path *path = &result->path;
    *path = (cut_path){.points.items = points, .jumps = jumps};
    for (size_t i = 0; i < result->written.count; i++) {
        written_point *point = &result->written.items[i];
        points[i] = (bp_point){json_number(point->x), json_number(point->y)};
        if (!isfinite(points[i].x + points[i].y) ||
            !bp_map_locate(run->map, points[i], &point->column, &point->row))
            break;
        point->is_cell =
            same_point(points[i], bp_map_cell_point(run->map, point->column, point->row));
        if (point->by_link || (i > 0 && crosses_an_edge(run->grid, point - 1, point)))
            jumps[path->jump_count++] =
                (bp_jump){.at = i - 1, .link = point->by_link ? 0 : BP_UNSET};
        path->points.count++;
    }
    return true;
}
