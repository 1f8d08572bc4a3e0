#include "compare/old_paths.h"

#include "json/value.h"

#include <math.h>

static bp_point point_of(span point) {
    span x = {0}, y = {0};
    json_cursor numbers = json_enter(point);
    json_next_member(&numbers, &x, &y);
    if (json_is_object(point)) {
        x = json_find(point, "x");
        y = json_find(point, json_find(point, "z").text ? "z" : "y");
    }
    return (bp_point){json_number(x), json_number(y)};
}

/* A result does not say where it crosses a wrapped edge, but that is a step from side to side. */
static bool crosses_an_edge(const run_facts *run, bp_point from, bp_point to) {
    enum { LONGEST_STEP = 3 };
    int a[2], b[2], sides[] = {run->grid->width, run->grid->height};
    bp_map_locate(run->map, from, &a[0], &a[1]);
    bp_map_locate(run->map, to, &b[0], &b[1]);
    for (int axis = 0; axis < 2; axis++)
        if ((axis ? run->grid->wraps_y : run->grid->wraps_x) &&
            abs(a[axis] - b[axis]) >= MAX(sides[axis] - LONGEST_STEP, 2))
            return true;
    return false;
}

double next_link_at(json_cursor *links) {
    span link;
    return json_next_item(links, &link) && json_is_object(link) ? json_number(json_find(link, "at"))
                                                                : NAN;
}

/* It ends before any point that is not on the map. */
bool read_old_path(const run_facts *run, span result, arena *pool, cut_path *path) {
    span list = json_find(result, "path"), item;
    size_t count = 0, most = json_count_items(list);
    bp_point *points = arena_allocate(pool, most, sizeof *points);
    bp_jump *jumps = arena_allocate(pool, most, sizeof *jumps);
    json_cursor links = json_enter(json_find(result, "links"));
    double link_at = next_link_at(&links);
    *path = (cut_path){.jumps = jumps};
    for (json_cursor items = json_enter(list); points && jumps && json_next_item(&items, &item);
         count++) {
        int x, y;
        points[count] = point_of(item);
        if (!isfinite(points[count].x + points[count].y) ||
            !bp_map_locate(run->map, points[count], &x, &y))
            break;
        bool is_link = count > 0 && link_at == (double)(count - 1);
        if (is_link || (count > 0 && crosses_an_edge(run, points[count - 1], points[count])))
            jumps[path->jump_count++] = (bp_jump){.at = count - 1, .link = is_link ? 0 : BP_UNSET};
        if (is_link)
            link_at = next_link_at(&links);
    }
    path->points = (bp_points){points, count};
    return points && jumps;
}

/* It looks once for each cell along the line's longer side. In pixels, whole numbers are their
 * middles, but an end of the path stands for the middle of its own. */
static obstacle find_on_line(const run_facts *run, const bp_grid *grid, bp_point from, bp_point to,
                             bool is_end) {
    bool in_pixels = !run->config->settings.world;
    int a[2], b[2], x, y;
    bp_map_locate(run->map, from, &a[0], &a[1]);
    bp_map_locate(run->map, to, &b[0], &b[1]);
    int steps = MAX(MAX(abs(b[0] - a[0]), abs(b[1] - a[1])), 1);
    for (int i = 1; i <= steps; i++) {
        bp_point at = {from.x + (to.x - from.x) * i / steps, from.y + (to.y - from.y) * i / steps};
        if (i == steps)
            at = to;
        if (in_pixels && (i < steps || !is_end))
            at = (bp_point){round(at.x), round(at.y)};
        if (bp_map_locate(run->map, at, &x, &y) && !bp_grid_is_open(grid, x, y))
            return (obstacle){true, bp_grid_layers(grid)[(size_t)y * run->grid->width + x], at};
    }
    return (obstacle){0};
}

obstacle find_obstacle(const run_facts *run, const bp_grid *grid, cut_path path) {
    obstacle found = {0};
    for (size_t i = 0, jump = 0; !found.is_blocked && i < path.points.count; i++) {
        bool is_landing = jump < path.jump_count && path.jumps[jump].at + 1 == i;
        jump += is_landing;
        found = find_on_line(run, grid, path.points.items[i - (i > 0 && !is_landing)],
                             path.points.items[i], i == 0 || i + 1 == path.points.count);
    }
    return found;
}

void describe_obstacle(buffer *out, const run_facts *run, int profile, obstacle found) {
    const bp_settings *settings = &run->config->settings;
    bool is_walkable = (size_t)found.layer < settings->layer_count &&
                       bp_map_ground(run->map, profile, found.layer)->walkable;
    label_digits scratch;
    put_format(out, "; the golden route is now blocked at %.12g,%.12g, %s %s%s", found.at.x,
               found.at.y, is_walkable ? "on" : "by",
               quote(layer_label(settings, found.layer, &scratch)).text,
               is_walkable ? " too near a wall" : "");
}
