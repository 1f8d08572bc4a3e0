/* A grid's steps: which there are, and what each costs.
 *
 * Under "friction", or with more than eight directions, a step is a small float, its *code*: six
 * bits of exponent, and STEP_FRACTION_BITS. Slope, true lengths and the corner rule are all in it.
 * A tile's codes are worked out when they are first needed, and kept in the thread's own cache,
 * until a batch is long enough to repay a table of them all. */
#ifndef STEPS_GRAPH_H
#define STEPS_GRAPH_H

#include "map/friction.h"
#include "steps/costs.h"
#include "steps/lattice.h"
#include "steps/link_steps.h"

enum { NO_STEP = UINT16_MAX, STEP_ONE = 1 << STEP_FRACTION_BITS };

/* Read as a half-precision float, a code from the first to before the second is its cost over 2 to
 * the HALF_BIAS. */
enum { LEAST_HALF = STEP_ONE, PAST_HALVES = 31 * STEP_ONE, HALF_BIAS = 15 };

/* For each move, the step from each cell. Disjoint tiles also come the other way round, with the
 * step back to each cell, for searches TO_SOURCES. A spare line of codes may be read at each end.
 */
typedef struct {
    uint16_t dearest;
    uint16_t straight,
        diagonal;    /* where all short steps are alike and none is barred; else NO_STEP */
    bool are_halves; /* in a disjoint tile: whether all its steps are such codes */
    /* Where each row of a disjoint tile starts, in lines of TILE codes from `codes`. Equal rows may
     * share their memory, so that a search has less to load. */
    int16_t row_starts[TILE];
    _Alignas(64) uint16_t codes[][TILE * TILE];
} tile_codes;

/* The first two are numbered as the ways of the searches that they serve. Only the last has the
 * steps that cross a seam. */
typedef enum { STEPS_BACK, STEPS_OUT, STEPS_OVER_SEAMS, CODE_SETS } code_set;

typedef struct step_graph step_graph;

/* tiles/step_codes.h defines one for each instruction set. */
typedef void code_filler(const step_graph *graph, cell corner, code_set set, tile_codes *out);

struct step_graph {
    const bp_grid *grid;
    cost_model costs;
    uint64_t version; /* changes whenever the grid does */
    int columns;      /* of tiles */
    const link_index *links;
    code_filler *fill;
    char *table;            /* of codes for routes, by a tile's index; or NULL */
    const step_graph *base; /* of a patched grid, whose table serves where nothing has changed */
};

/* One thread's memory. Zero it to start. */
typedef struct {
    const step_graph *graph;
    uint64_t version, stamp, fills;
    char *slots; /* taken in turn */
    size_t slot_bytes, slot_count, next_slot;
    uint64_t *tags;    /* of each slot */
    uint32_t *slot_of; /* for each tile and set; believed only if the tag agrees */
} step_reader;

static inline size_t bytes_of_tile(const step_graph *graph) {
    return sizeof(tile_codes) + (size_t)graph->costs.directions * TILE * TILE * sizeof(uint16_t);
}

/* Fails for lack of memory. */
bool steps_open(step_reader *steps, const step_graph *graph);
void steps_free(step_reader *steps);

/* They last until the next call. */
const tile_codes *steps_of_tile(step_reader *steps, uint32_t index, cell corner, code_set set);

size_t graph_table_bytes(const step_graph *graph);

/* Fails for lack of memory, which only costs speed. */
bool graph_build_table(step_graph *graph, int threads);

/* UNREACHED for NO_STEP. */
static inline uint64_t cost_of_code(unsigned code) {
    return code == NO_STEP
               ? UNREACHED
               : (uint64_t)(STEP_ONE + code % STEP_ONE) << code / STEP_ONE >> STEP_FRACTION_BITS;
}

/* Codes lie as a tile's narrow lanes do, unless it is disjoint. */
static inline size_t code_index(int line, int x) {
    return (size_t)((fold_of(line) * 2 + x % 2) * 2 + (line >= FOLDS)) * FOLDS + x / 2;
}

/* Those of a disjoint tile lie by rows instead. This is one row's, move after move. */
static inline uint16_t *codes_of_row(const tile_codes *tile, int y) {
    return (uint16_t *)tile->codes + (ptrdiff_t)tile->row_starts[y] * TILE;
}

static inline uint64_t cost_in_tile(step_reader *steps, cell at, int move, code_set set) {
    bool disjoint = has_long_steps(&steps->graph->costs);
    cell corner = home_corner(at, disjoint);
    const tile_codes *tile =
        steps_of_tile(steps, home_index(steps->graph->columns, at, disjoint), corner, set);
    int line = at.y - corner.y, x = at.x - corner.x;
    if (disjoint)
        return cost_of_code(codes_of_row(tile, line)[move * TILE + x]);
    return cost_of_code(tile->codes[move][code_index(line, x)]);
}

/* The value at which a source starts. Outwards from several, all must start level. */
static inline uint64_t source_value(const step_graph *graph, cell source, size_t count,
                                    travel way) {
    return graph->costs.first_penalty &
           (way == FROM_SOURCES && count > 1 ? (uint16_t)graph->grid->info.penalty_max
                                             : grid_penalty(graph->grid, source));
}

/* As spread_value, for a move that crosses a seam. */
uint64_t seam_value(step_reader *steps, cell from, int move, travel way);

/* What walking a move from an open cell costs, inside the grid; UNREACHED if there is no such step.
 */
static inline uint64_t step_cost(step_reader *steps, cell from, int move) {
    const step_graph *graph = steps->graph;
    if (graph->costs.kind == CODED)
        return cost_in_tile(steps, from, move, STEPS_OUT);
    if (!may_step(graph->grid, from, move))
        return UNREACHED;
    return step_value(&graph->costs, move, grid_penalty(graph->grid, from),
                      grid_penalty(graph->grid, cell_after(from, move)));
}

/* What a search adds to a value as it spreads by a move between two open cells; or UNREACHED. */
INLINE uint64_t spread_value(step_reader *steps, cell from, int move, travel way) {
    const cost_model *costs = &steps->graph->costs;
    const bp_grid *grid = steps->graph->grid;
    cell to = cell_after(from, move);
    if (!grid_holds(grid, to))
        return seam_value(steps, from, move, way);
    if (has_long_steps(costs))
        return cost_in_tile(steps, from, move, (code_set)way);
    if (way == FROM_SOURCES || !costs->directed)
        return step_cost(steps, from, move);
    uint64_t back = step_cost(steps, to, opposite_move(move));
    return back == UNREACHED || costs->kind == CODED
               ? back
               : step_value(costs, move, grid_penalty(grid, from), grid_penalty(grid, to));
}

#endif
