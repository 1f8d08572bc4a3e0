/* A grid: one profile's penalties, walls and regions. It is immutable once built, but for the
 * copies that patch.h changes. */
#ifndef GRID_GRID_H
#define GRID_GRID_H

#include "coordinates/moves.h"
#include "coordinates/segment.h"
#include "grid/regions.h"
#include "map/map.h"

enum { BLOCKED = UINT16_MAX };

/* Blocked cells surround the penalties, one deep above and to the left and this deep below and to
 * the right, so that neither a step nor a tile needs a bounds check. */
enum { GRID_MARGIN = 16 };

/* The depth of the deepest centred ground, rounded up. */
typedef struct {
    int inland; /* As centring counts it, where the map's border is an edge of a road along it. */
    int open;   /* As it would be if the border were never an edge. */
} ground_depth;

static inline ground_depth deeper_of(ground_depth a, ground_depth b) {
    return (ground_depth){MAX(a.inland, b.inland), MAX(a.open, b.open)};
}

/* What a copy of a grid needs to take edits. */
typedef struct {
    const bp_grid *base;
    uint8_t *pixels, *changed; /* as for edits_paint */
    cell_box bounds;           /* Likewise. */
    zone_sheet zones;
    LIST(cell_box) boxes;  /* outside which it is the same as the base */
    uint8_t *changed_rows; /* 1 where other cells are blocked than in the base */
    /* Whether each layer has gained or lost a cell, or a walkable one. */
    bool changed_layers[LAYER_SLOTS];
    bool is_cheaper; /* whether any step is, than in the base */
    LIST(struct edit_record) records;
} patch_state;

/* What a grid owns of its layers and regions is in the members that say so. */
struct bp_grid {
    bp_grid_info info;
    const bp_map *map;
    const resolved_profile *profile;
    const uint8_t *pixels; /* the layer of each, with all edits */
    zone_stack zones;
    const uint8_t *layers; /* of each cell */
    uint16_t *penalties;   /* of cell (0, 0), inside `storage` */
    ptrdiff_t stride;
    uint16_t *storage;
    uint16_t *bars;   /* As passage.h describes, and laid out as the penalties are; or NULL. */
    float *frictions; /* of each cell, if those are not just their layers'; or NULL */
    uint16_t *ramped; /* each cell's own penalty, if the map has ramps; only while it is built */
    /* 1 for a cell that is blocked in its own right, not by the agent's size. Where that blocks no
     * others, it is NULL once the grid is built. */
    uint8_t *walls;
    const region_set *regions;
    double least_friction; /* of any cell, or less */
    cell_box focus;        /* the cells that will be kept, of a small grid */
    ground_depth depth;
    uint8_t *own_layers;
    region_set own_regions;
    patch_state patch;
};

/* These three return NULL if memory runs out. */
bp_grid *grid_build(const bp_map *map, int profile_index);

/* The same from other pixels, without the regions. */
bp_grid *grid_build_penalties(const bp_map *map, const resolved_profile *profile,
                              const uint8_t *pixels);

/* A grid with arrays of its own, to be patched. */
bp_grid *grid_copy(const bp_grid *grid);
void grid_free(bp_grid *grid);

/* Works out a box of a grid that has arrays of its own, from a small grid of the box and its
 * surroundings. It raises `depth` to that of the box, and the result is right unless that is then
 * more than was assumed. Fails for lack of memory. */
bool grid_rework(bp_grid *grid, cell_box box, ground_depth assumed, ground_depth *depth);

/* The first cell of `from` lies at `origin` of `to`. */
void grid_copy_cells(bp_grid *to, const bp_grid *from, cell origin, cell_box box);

/* Some cells with all that bear on their penalties, which are also those that they bear on. It
 * takes no centred ground to be deeper than `depth`. The box may go on past a seam, but if it would
 * meet itself, it takes that whole axis instead. */
cell_box grid_surroundings(const bp_grid *grid, cell_box cells, ground_depth depth);

/* Adds its zones to the finished penalties of some cells. A copy adds only what its base lacks. */
void grid_add_zones(bp_grid *grid, cell_box box);

/* The least and the greatest penalty of a row's open cells; BLOCKED and -1 if it has none. */
index_range grid_row_range(const bp_grid *grid, int y);

/* A copy takes the rows that have not changed from its base. Fails for lack of memory. */
bool grid_label_regions(bp_grid *grid);

/* Sets what follows from the range of its penalties. */
void grid_describe_times(bp_grid *grid);

/* As far as the grid goes. */
static inline cell_box grid_widen(const bp_grid *grid, cell_box box, int across, int down) {
    return (cell_box){{MAX(box.first.x - across, 0), MAX(box.first.y - down, 0)},
                      {MIN(box.last.x + across, grid->info.width - 1),
                       MIN(box.last.y + down, grid->info.height - 1)}};
}

/* The same, but it goes on past a wrapped edge. */
static inline cell_box grid_extend(const bp_grid *grid, cell_box box, int across, int down) {
    cell_box wider = grid_widen(grid, box, across, down);
    if (grid->map->frame.x.wraps) {
        wider.first.x = box.first.x - across;
        wider.last.x = box.last.x + across;
    }
    if (grid->map->frame.y.wraps) {
        wider.first.y = box.first.y - down;
        wider.last.y = box.last.y + down;
    }
    return wider;
}

static inline bool grid_is_patched_in(const bp_grid *grid, cell_box cells) {
    for (size_t i = 0; i < grid->patch.boxes.count; i++)
        if (boxes_meet(grid->patch.boxes.items[i], cells))
            return true;
    return false;
}

static inline uint16_t *grid_row(const bp_grid *grid, int y) {
    return grid->penalties + y * grid->stride;
}

static inline uint16_t grid_penalty(const bp_grid *grid, cell at) {
    return grid_row(grid, at.y)[at.x];
}

static inline bool grid_holds(const bp_grid *grid, cell at) {
    return (unsigned)at.x < (unsigned)grid->info.width &&
           (unsigned)at.y < (unsigned)grid->info.height;
}

static inline bool grid_is_open(const bp_grid *grid, cell at) {
    return grid_penalty(grid, at) != BLOCKED;
}

/* Whether some cells from `at` rightwards are all open. It takes eight at a time, as the margin
 * allows. */
INLINE bool grid_is_open_along(const bp_grid *grid, cell at, int count) {
    typedef int16_t eight_cells __attribute__((vector_size(16)));
    const uint16_t *row = grid_row(grid, at.y) + at.x;
    eight_cells blocked = {0}, cells;
    for (int done = 0; done < count; done += 8) {
        memcpy(&cells, row + done, sizeof cells);
        blocked |= (cells == (int16_t)BLOCKED) &
                   ((eight_cells){0, 1, 2, 3, 4, 5, 6, 7} < (int16_t)MIN(count - done, 8));
    }
    uint64_t halves[2];
    memcpy(halves, &blocked, sizeof halves);
    return !(halves[0] | halves[1]);
}

static inline bool grid_is_wall(const bp_grid *grid, cell at) {
    return grid->walls ? grid->walls[map_index(grid->map, at)] : !grid_is_open(grid, at);
}

/* 1 for each axis at whose ends there are walls, for bodies and clearance. */
static inline cell grid_edge_walls(const bp_grid *grid) {
    bool has_any = grid->profile->rules.map_edge == BP_EDGE_WALL;
    return (cell){has_any && !grid->map->frame.x.wraps, has_any && !grid->map->frame.y.wraps};
}

static inline cell grid_wrap(const bp_grid *grid, cell at) {
    return frame_wrap(&grid->map->frame, at);
}

static inline cell grid_after(const bp_grid *grid, cell from, int move) {
    return grid_wrap(grid, cell_after(from, move));
}

/* Finds where a move leads, and says whether that is an open cell. */
static inline bool grid_step(const bp_grid *grid, cell from, int move, cell *to) {
    *to = grid_after(grid, from, move);
    return grid_holds(grid, *to) && grid_is_open(grid, *to);
}

/* Whether a step from the cell can cross a *seam*, where wrapped edges meet. */
static inline bool is_near_seam(const bp_grid *grid, cell at) {
    int reach = grid->profile->reach;
    return (grid->map->frame.x.wraps && (at.x < reach || at.x >= grid->info.width - reach)) ||
           (grid->map->frame.y.wraps && (at.y < reach || at.y >= grid->info.height - reach));
}

static inline uint8_t grid_layer(const bp_grid *grid, cell at) {
    assert(grid_holds(grid, at));
    return grid->layers[map_index(grid->map, at)];
}

/* A cell's penalty before the blur. */
static inline int grid_own_penalty(const bp_grid *grid, size_t index) {
    return grid->ramped ? grid->ramped[index]
                        : MAX(grid->profile->grounds[grid->layers[index]].penalty, 0);
}

static inline bool grid_has_friction(const bp_grid *grid) {
    return grid->profile->rules.cost_model == BP_COST_FRICTION;
}

static inline double grid_number(const bp_grid *grid, cell at) {
    const bp_map *map = grid->map;
    return map->numbers.items ? band_at(map->numbers, map_center_pixel(map, at)) : 0;
}

/* Where steps are coded, how an open cell's friction comes about. */
static inline const layer_friction *grid_friction_rule(const bp_grid *grid, cell at) {
    assert(grid->profile->is_coded);
    return friction_rule(grid->profile, grid_layer(grid, at), grid_number(grid, at));
}

/* A number in proportion to an open cell's weight before the blur, with zones. */
double grid_dearness(const bp_grid *grid, cell at);

/* A cell has the greatest `add` and the least `speed_factor` of its pixels. */
int grid_zone_add(const bp_grid *grid, cell at);
double grid_zone_factor(const bp_grid *grid, cell at);

/* Likewise, the friction that its layer, its number and any zones give it. */
static inline double grid_own_friction(const bp_grid *grid, cell at) {
    double friction = friction_at(grid_friction_rule(grid, at), grid_number(grid, at));
    if (!grid->zones.has_factors)
        return friction;
    return friction / grid_zone_factor(grid, at);
}

/* Likewise, that for the traveller's whole square. */
static inline double grid_friction(const bp_grid *grid, cell at) {
    return grid->frictions ? grid->frictions[map_index(grid->map, at)]
                           : grid_own_friction(grid, at);
}

/* Likewise, what a unit of length costs there. */
static inline double grid_weight(const bp_grid *grid, cell at) {
    return profile_weight(grid->profile, grid_friction(grid, at), grid_penalty(grid, at));
}

#endif
