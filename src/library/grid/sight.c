/* Shadow casting. Four quadrants open from the eye, a row of cells at a time, and each wall cuts
 * the slopes that touch it out of all later rows. So only cells in sight are visited, however far
 * the reach. A slope is one correctly rounded division, which keeps equal fractions equal. */
#include "grid/sight.h"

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
