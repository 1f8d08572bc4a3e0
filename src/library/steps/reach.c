/* Runs of cells with steps both ways between them are united. The steps that are left go one way,
 * and Kosaraju's algorithm finds the strongly connected components that they make. */
#include "steps/reach.h"

#include <math.h>

typedef struct {
    uint32_t from, to;
} edge;

typedef LIST(edge) edge_list;

/* ---- Directed graphs ---- */

static void digraph_free(digraph *graph) {
    free(graph->starts);
    free(graph->ends);
}

static bool digraph_create(digraph *graph, size_t nodes, const edge_list *edges, bool reversed) {
    *graph = (digraph){allocate_zeroed(nodes + 1, sizeof(uint32_t)),
                       allocate_zeroed(edges->count, sizeof(uint32_t))};
    if (!graph->starts || !graph->ends)
        return false;
    for (size_t i = 0; i < edges->count; i++)
        graph->starts[reversed ? edges->items[i].to : edges->items[i].from]++;
    for (size_t i = 0; i < nodes; i++)
        graph->starts[i + 1] += graph->starts[i];
    if (edges->count > 0)
        for (const edge *at = edges->items; at < edges->items + edges->count; at++)
            graph->ends[--graph->starts[reversed ? at->to : at->from]] =
                reversed ? at->from : at->to;
    return true;
}

/* Gives the root's index + 1 to all unmarked nodes that it leads to. Unless `finished` is NULL, it
 * gets them in the order in which the depth-first search leaves them. The stack, of a node and its
 * next edge, has room for all nodes. */
static void mark_from(const digraph *graph, uint32_t root, uint32_t *marks, edge *stack,
                      uint32_t **finished) {
    size_t depth = !marks[root];
    marks[root] = marks[root] ? marks[root] : root + 1;
    for (stack[0] = (edge){root, graph->starts[root]}; depth > 0;) {
        edge *top = &stack[depth - 1];
        if (top->to == graph->starts[top->from + 1]) {
            if (finished)
                *(*finished)++ = top->from;
            depth--;
        } else if (marks[graph->ends[top->to]]) {
            top->to++;
        } else {
            uint32_t next = graph->ends[top->to++];
            marks[next] = root + 1;
            stack[depth++] = (edge){next, graph->starts[next]};
        }
    }
}

uint32_t *mark_parts_from(const reach_map *reach, uint32_t part) {
    edge *stack = allocate_large(reach->parts.count, sizeof *stack);
    uint32_t *marks = stack ? allocate_zeroed(reach->parts.count, sizeof *marks) : NULL;
    if (marks)
        mark_from(&reach->leads, part, marks, stack, NULL);
    free(stack);
    return marks;
}

static bool unite_cycles(region_set *parts, const edge_list *edges) {
    size_t count = parts->runs.count;
    uint32_t *marks = allocate_zeroed(3 * count, sizeof *marks);
    uint32_t *order = marks + 2 * count;
    uint32_t *end = order;
    digraph forwards = {0}, backwards = {0};
    edge *stack = allocate_large(count, sizeof *stack);
    bool ok = marks && stack && digraph_create(&forwards, count, edges, false) &&
              digraph_create(&backwards, count, edges, true);
    for (uint32_t i = 0; ok && i < count; i++)
        mark_from(&forwards, i, marks + count, stack, &end);
    while (ok && end > order)
        mark_from(&backwards, *--end, marks, stack, NULL);
    for (uint32_t i = 0; ok && i < count; i++)
        regions_unite(parts, i, marks[i] - 1);
    digraph_free(&forwards);
    digraph_free(&backwards);
    free(stack);
    free(marks);
    return ok;
}

/* ---- The grid's steps ---- */

typedef struct {
    step_reader *steps;
    const bp_grid *grid;
    region_set *parts;
    edge_list edges;    /* between runs */
    double gentle_rise; /* no step that rises or falls less is barred by its slope */
} part_finder;

/* A bit for the step between two open cells, and one for the step back. Most need no code. */
static unsigned ways_between(const part_finder *finder, cell from, int move) {
    const bp_map *map = finder->grid->map;
    cell to = cell_after(from, move);
    if (move < MOVE_COUNT && !finder->grid->bars) {
        if (!may_step(finder->grid, from, move))
            return 0;
        if (map->heights.items &&
            fabs(map_height(map, from) - map_height(map, to)) < finder->gentle_rise)
            return 3;
    }
    return (step_cost(finder->steps, from, move) != UNREACHED) |
           (step_cost(finder->steps, to, opposite_move(move)) != UNREACHED) << 1;
}

static bool split_runs(const part_finder *finder, int y) {
    const region_set *regions = finder->grid->regions;
    for (uint32_t i = regions->row_starts[y]; i < regions->row_starts[y + 1]; i++) {
        const open_run *run = &regions->runs.items[i];
        for (int first = run->first, x = finder->steps->graph->costs.has_cliffs ? first : run->last;
             x <= run->last; x++)
            if (x == run->last || ways_between(finder, (cell){x, y}, EAST) != 3) {
                if (!regions_add_run(finder->parts, first, x))
                    return false;
                first = x + 1;
            }
    }
    finder->parts->row_starts[y + 1] = (uint32_t)finder->parts->runs.count;
    return true;
}

static bool join(part_finder *finder, uint32_t a, uint32_t b, unsigned ways) {
    edge step = ways == 1 ? (edge){a, b} : (edge){b, a};
    const edge *last =
        finder->edges.count > 0 ? &finder->edges.items[finder->edges.count - 1] : NULL;
    if (ways == 3)
        regions_unite(finder->parts, a, b);
    return ways % 3 == 0 || (last && last->from == step.from && last->to == step.to) ||
           LIST_PUSH(finder->edges, step);
}

/* Tries a move from a run's cells, but for those that lead to a run which it is united with. */
static bool join_run(part_finder *finder, uint32_t own, int y, int move) {
    region_set *parts = finder->parts;
    const open_run *runs = parts->runs.items;
    cell way = MOVES[move];
    uint32_t other = regions_run_from(parts, (cell){runs[own].first + way.x, y + way.y});
    for (; other < parts->row_starts[y + way.y + 1] && runs[other].first <= runs[own].last + way.x;
         other++)
        for (int x = MAX(runs[own].first, runs[other].first - way.x);
             x <= MIN(runs[own].last, runs[other].last - way.x); x++) {
            if (regions_root(parts, own) == regions_root(parts, other))
                break;
            if (!join(finder, own, other, ways_between(finder, (cell){x, y}, move)))
                return false;
        }
    return true;
}

static bool find_edges(part_finder *finder) {
    region_set *parts = finder->parts;
    for (int y = 0; y < parts->height; y++) {
        if (!split_runs(finder, y))
            return false;
        bool has_cliffs = finder->steps->graph->costs.has_cliffs;
        if (y > 0 && !has_cliffs)
            regions_join_to_row_above(
                parts, y, finder->grid->profile->rules.diagonals == BP_DIAGONALS_ALWAYS);
        if (has_cliffs)
            for (int move = 0; move < finder->grid->profile->rules.directions; move++) {
                int from = y - MOVES[move].y; /* the row from which the move ends in this one */
                if (from < 0 || from > y || move == WEST)
                    continue;
                for (uint32_t i = parts->row_starts[from]; i < parts->row_starts[from + 1]; i++)
                    if (!join_run(finder, i, from, move))
                        return false;
            }
    }
    return true;
}

static bool add_edge(part_finder *finder, cell from, cell to) {
    uint32_t a = regions_run_from(finder->parts, from), b = regions_run_from(finder->parts, to);
    return regions_root(finder->parts, a) == regions_root(finder->parts, b) ||
           join(finder, a, b, finder->steps->graph->costs.directed ? 1 : 3);
}

static bool find_far_edges(part_finder *finder) {
    const bp_grid *grid = finder->grid;
    const link_index *links = finder->steps->graph->links;
    bool ok = true;
    for (size_t i = 0; ok && i < links->count; i++) {
        const link_step *step = &links->steps[FROM_SOURCES][i];
        ok = !grid_is_open(grid, step->from) || !grid_is_open(grid, step->to) ||
             add_edge(finder, step->from, step->to);
    }
    if (frame_wraps(&grid->map->frame))
        for (cell at = {0, 0}, to; at.y < grid->info.height; at.y++)
            for (at.x = 0; ok && at.x < grid->info.width; at.x++) {
                if (!is_near_seam(grid, at))
                    at.x = MAX(at.x, grid->info.width - LONGEST_REACH - 1);
                if (grid_is_open(grid, at))
                    for (int move = 0; ok && move < grid->profile->rules.directions; move++)
                        ok = grid_holds(grid, cell_after(at, move)) ||
                             !grid_step(grid, at, move, &to) ||
                             seam_value(finder->steps, at, move, FROM_SOURCES) == UNREACHED ||
                             add_edge(finder, at, to);
            }
    return ok;
}

static void rename_ends(edge_list *edges, region_set *parts, bool are_numbered) {
    if (edges->count > 0)
        for (edge *at = edges->items; at < edges->items + edges->count; at++)
            *at = are_numbered
                      ? (edge){parts->runs.items[at->from].region, parts->runs.items[at->to].region}
                      : (edge){regions_root(parts, at->from), regions_root(parts, at->to)};
}

reach_map *reach_map_create(step_reader *steps) {
    const bp_grid *grid = steps->graph->grid;
    reach_map *reach = allocate_zeroed(1, sizeof *reach);
    if (!reach)
        return NULL;
    part_finder finder = {.steps = steps,
                          .grid = grid,
                          .parts = &reach->parts,
                          .gentle_rise =
                              grid->profile->slope.gentle * shortest_straight(grid->profile)};
    bool ok = regions_begin(&reach->parts, grid->info.height) && find_edges(&finder) &&
              find_far_edges(&finder);
    if (ok)
        rename_ends(&finder.edges, &reach->parts, false);
    ok = ok && (finder.edges.count == 0 || unite_cycles(&reach->parts, &finder.edges)) &&
         regions_number(&reach->parts);
    if (ok)
        rename_ends(&finder.edges, &reach->parts, true);
    ok = ok && digraph_create(&reach->leads, reach->parts.count, &finder.edges, false);
    free(finder.edges.items);
    if (!ok)
        reach_map_free(reach);
    return ok ? reach : NULL;
}

void reach_map_free(reach_map *reach) {
    if (!reach)
        return;
    regions_free(&reach->parts);
    digraph_free(&reach->leads);
    free(reach);
}
