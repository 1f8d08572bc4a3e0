/* Shadow casting. Four quadrants open from the eye, a row of cells at a time, and each wall cuts
 * the slopes that touch it out of all later rows. So only cells in sight are visited, however far
 * the reach. A slope is one correctly rounded division, which keeps equal fractions equal. */
#include "grid/sight.h"

#include "grid/passage.h"

#include <math.h>

/* Just past a quadrant's diagonal, and nearer to it than any other slope. */
#define WIDEST (1 + 1e-12)

/* The slopes strictly between `low` and `high` reach the row that is `depth` cells ahead. */
typedef struct {
    cell heading;
    int depth;
    double low, high;
} wedge;

typedef struct {
    const bp_grid *grid;
    const region_choice *choice;
    cell eye;
    uint64_t reach; /* shrinks to the least distance found */
    cell_list *nearest;
    LIST(wedge) wedges; /* by rising depth */
} lookout;

static cell cell_at(const lookout *view, cell heading, int depth, int aside) {
    return (cell){view->eye.x + depth * heading.x - aside * heading.y,
                  view->eye.y + depth * heading.y + aside * heading.x};
}

static bool hides(const bp_grid *grid, cell at) {
    at = grid_wrap(grid, at);
    return !grid_holds(grid, at) || grid_is_wall(grid, at);
}

/* A diagonal also touches the two cells beside its last step, which have cast no shadow yet. */
static bool is_seen(const lookout *view, const wedge *part, int aside) {
    double slope = (double)aside / part->depth;
    if (slope <= part->low || slope >= part->high)
        return false;
    return abs(aside) < part->depth ||
           !(hides(view->grid, cell_at(view, part->heading, part->depth - 1, aside)) ||
             hides(view->grid, cell_at(view, part->heading, part->depth, aside - (int)slope)));
}

static bool consider(lookout *view, cell at) {
    uint64_t distance = squared_distance(view->eye, at);
    at = grid_wrap(view->grid, at);
    if (distance > view->reach || !grid_is_open(view->grid, at) || !choice_holds(view->choice, at))
        return true;
    if (distance < view->reach)
        view->nearest->count = 0;
    view->reach = distance;
    return LIST_PUSH(*view->nearest, at);
}

static bool pass_on(lookout *view, const wedge *part, double low, double high) {
    wedge next = {part->heading, part->depth + 1, low, fmin(high, part->high)};
    return next.low >= next.high || LIST_PUSH(view->wedges, next);
}

static bool scan_row(lookout *view, wedge part) {
    double low = part.low, near = 2.0 * part.depth - 1, far = 2.0 * part.depth + 1;
    int first = (int)floor(part.low * part.depth) - 1, last = (int)ceil(part.high * part.depth) + 1;
    for (int aside = first; aside <= last; aside++) {
        cell at = cell_at(view, part.heading, part.depth, aside);
        if (!hides(view->grid, at)) {
            if (is_seen(view, &part, aside) && !consider(view, at))
                return false;
            continue;
        }
        double left = 2.0 * aside - 1, right = 2.0 * aside + 1;
        if (!pass_on(view, &part, low, fmin(left / near, left / far)))
            return false;
        low = fmax(low, fmax(right / near, right / far));
    }
    return pass_on(view, &part, low, part.high);
}

bool nearest_visible_cells(const bp_grid *grid, const region_choice *choice, cell eye,
                           uint64_t reach, cell_list *nearest) {
    /* On a wrapped map, the view would otherwise go round for ever. */
    uint64_t diagonal = squared_distance((cell){0, 0}, (cell){grid->info.width, grid->info.height});
    lookout view = {.grid = grid,
                    .choice = choice,
                    .eye = eye,
                    .reach = MIN(reach, diagonal),
                    .nearest = nearest};
    nearest->count = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < FIRST_DIAGONAL; i++) {
        wedge quadrant = {MOVES[i], 1, -WIDEST, WIDEST};
        if (hides(grid, cell_at(&view, MOVES[i], 0, -1)))
            quadrant.low = -1;
        if (hides(grid, cell_at(&view, MOVES[i], 0, 1)))
            quadrant.high = 1;
        ok = LIST_PUSH(view.wedges, quadrant);
    }
    for (size_t i = 0; ok && i < view.wedges.count; i++) {
        uint64_t depth = view.wedges.items[i].depth;
        ok = depth * depth > view.reach || scan_row(&view, view.wedges.items[i]);
    }
    free(view.wedges.items);
    cells_sort(nearest, 0);
    return ok;
}

/* ---- One line of sight ---- */

/* A wall of several pixels is seen through only if all its unwalkable pixels are. */
static bool is_opaque(const bp_grid *grid, cell at) {
    const map_frame *frame = &grid->map->frame;
    at = grid_wrap(grid, at);
    if (!grid_holds(grid, at) || !grid_is_wall(grid, at))
        return false;
    bool is_clear = false;
    for (int y = frame->y.spans[at.y].first; y <= frame->y.spans[at.y].last; y++)
        for (int x = frame->x.spans[at.x].first; x <= frame->x.spans[at.x].last; x++) {
            const bp_ground *ground =
                &grid->profile->grounds[grid->pixels[(size_t)y * frame->x.pixels + x]];
            if (!ground->walkable && !ground->see_through)
                return true;
            is_clear |= ground->see_through;
        }
    return !is_clear && !grid->profile->grounds[grid_layer(grid, at)].see_through;
}

/* Whether sight passes from a cell into the one beside it. */
INLINE bool passes_side(const bp_grid *grid, cell from, cell way, cell target) {
    cell to = {from.x + way.x, from.y + way.y};
    if (!grid->bars && grid_holds(grid, to) && grid_is_open(grid, to))
        return true;
    cell own = grid_wrap(grid, from);
    if (grid_holds(grid, own) && is_side_closed(grid, own, move_along(way)))
        return false;
    return same_cell(to, target) || !is_opaque(grid, to);
}

bool is_in_sight(const bp_grid *grid, cell eye, cell target) {
    int64_t width = llabs((int64_t)target.x - eye.x), height = llabs((int64_t)target.y - eye.y);
    const cell across = {COMPARE(target.x, eye.x), 0}, down = {0, COMPARE(target.y, eye.y)};
    /* The lead is positive if the line next leaves its cell by an upright side, and 0 at a corner.
     */
    int64_t lead = width - height;
    for (cell at = eye; !same_cell(at, target);) {
        cell beside = {at.x + across.x, at.y}, below = {at.x, at.y + down.y};
        if (lead > 0 && !passes_side(grid, at, across, target))
            return false;
        if (lead < 0 && !passes_side(grid, at, down, target))
            return false;
        if (lead == 0 &&
            !(passes_side(grid, at, across, target) && passes_side(grid, beside, down, target)) &&
            !(passes_side(grid, at, down, target) && passes_side(grid, below, across, target)))
            return false;
        at = (cell){lead >= 0 ? beside.x : at.x, lead <= 0 ? below.y : at.y};
        lead += (lead <= 0 ? 2 * width : 0) - (lead >= 0 ? 2 * height : 0);
    }
    return true;
}
