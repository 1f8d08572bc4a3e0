/* In pixels, a job's own point belongs to the pixel that rounding down gives, and a curve's point
 * to the nearest pixel. A result does not say which of the two a point is. So a path counts as
 * blocked only where it is blocked under both readings, and no wall is invented. */
#include "compare/obstacles.h"

#include <math.h>

typedef struct {
    bp_point at;
    int x, y;
    bool is_open;
} spot;

static spot look_at(const answer *done, bp_point at, bool rounds) {
    spot found = {at};
    if (rounds && !done->run->config->settings.world)
        found.at = (bp_point){round(at.x), round(at.y)};
    found.is_open = !bp_map_locate(done->run->map, found.at, &found.x, &found.y) ||
                    bp_grid_is_open(done->result->grid, found.x, found.y);
    return found;
}

static spot place_point(const answer *done, const record *golden, size_t index) {
    const written_point *written = &golden->written.items[index];
    bp_point at = golden->path.points.items[index];
    bool is_end = index == 0 || index + 1 == golden->path.points.count;
    spot own = {at, written->column, written->row,
                bp_grid_is_open(done->result->grid, written->column, written->row)};
    if (is_end || written->is_cell)
        return own;
    spot nearest = look_at(done, at, true);
    bool is_curve = done->entry->job.path == BP_PATH_CURVE;
    return nearest.is_open != own.is_open ? (own.is_open ? own : nearest)
           : is_curve                     ? nearest
                                          : own;
}

/* Looks once for each cell along the longer side of a line. Returns the line's end if it is clear
 * up to there. */
static spot follow_line(const answer *done, const bp_point line[2], spot from, spot to) {
    int steps = MAX(abs(to.x - from.x), abs(to.y - from.y));
    for (int i = 1; i < steps; i++) {
        double share = (double)i / steps;
        int x = from.x + (int)lround(share * (to.x - from.x));
        int y = from.y + (int)lround(share * (to.y - from.y));
        if (bp_grid_is_open(done->result->grid, x, y))
            continue;
        bp_point at = {line[0].x + share * (line[1].x - line[0].x),
                       line[0].y + share * (line[1].y - line[0].y)};
        spot between = look_at(done, at, true);
        if (!between.is_open)
            return between;
    }
    return to;
}

obstacle find_obstacle(const answer *done, const record *golden) {
    const cut_path *path = &golden->path;
    spot last = {0};
    for (size_t i = 0, jump = 0; i < path->points.count; i++) {
        bool is_landing = jump < path->jump_count && path->jumps[jump].at + 1 == i;
        jump += is_landing;
        spot next = place_point(done, golden, i);
        last =
            i == 0 || is_landing ? next : follow_line(done, &path->points.items[i - 1], last, next);
        if (!last.is_open) {
            size_t index = (size_t)last.y * done->run->grid->width + last.x;
            return (obstacle){true, bp_grid_layers(done->result->grid)[index], last.at};
        }
    }
    return (obstacle){0};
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
