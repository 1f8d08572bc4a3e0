/* Deciding when landmarks pay, and dead ends, and a table of steps. Work is counted in tile visits.
 */
#include "base/parallel.h"
#include "base/progress.h"
#include "search/dead_ends.h"
#include "solver/solver.h"

enum {
    FEWEST = 4,
    SAMPLE_TASKS = 4,
    BLIND_GUESS = 16,   /* landmarks built before their effect is measured */
    DEAD_END_PRICE = 8, /* in visits for each tile */
    GROUND_BITS_PRICE = 2,
    TABLE_PRICE = 2, /* in fills for each tile */
    /* A table takes the larger of these at most. */
    TABLE_PER_CELL = 20,
    TABLE_BYTES = 512 << 20,
    /* The landmarks of all profiles together take the larger of these at most. */
    BUDGET_PER_CELL = 10,
    BUDGET_BYTES = 40 << 20
};

/* The share of the detours' visits that the first landmarks save, and that each doubling saves. */
static double saving_after(int count) {
    return count == 0 ? 0.6 : 0.3;
}

int solver_landmark_count(const bp_solver *solver) {
    int count = 0;
    for (int i = 0; i < solver_slot_count(solver); i++)
        count += solver->slots[i].prepared ? solver->slots[i].prepared->landmarks.count : 0;
    return count;
}

/* What the tasks left would waste, going by those since the last change; 0 without a sample. */
static double scaled_up(const bp_solver *solver, const grid_slot *slot, uint64_t wasted,
                        double tasks_left) {
    uint64_t sample = solver->tasks_done - slot->tasks_before;
    return sample < SAMPLE_TASKS ? 0 : (double)wasted / (double)sample * tasks_left;
}

/* The first is priced at a visit for each tile, and shows the true price of the others. Each one
 * also costs a little memory traffic for every tile, and for every search. */
static int landmarks_worth_adding(const bp_solver *solver, const grid_slot *slot,
                                  double tasks_left) {
    int count = slot->prepared->landmarks.count, more = MAX(count, FEWEST);
    size_t budget = MAX(BUDGET_PER_CELL * map_cell_count(solver->map), BUDGET_BYTES);
    int in_budget = (int)(budget / landmark_bytes(&solver->workers[0].workspace.search.tiles));
    if (more > MIN(MAX_LANDMARKS - count, in_budget - solver_landmark_count(solver)))
        return 0;
    double tiles = (double)tile_index_count(solver->map);
    double price = (count ? (double)slot->build_visits : tiles) + tiles / 4 + tasks_left / 8;
    return scaled_up(solver, slot, slot->wasted.detour_visits, tasks_left) * saving_after(count) >
                   more * price
               ? more
               : 0;
}

typedef struct {
    bp_solver *solver;
    prepared_grid *prepared;
    int first;
} landmark_build;

static bool build_one(void *context, size_t index, int worker_index) {
    landmark_build *build = context;
    progress_tell((double)index, MAX(build->prepared->landmarks.count - build->first, 1));
    return search_build_landmark(&build->solver->workers[worker_index].workspace.search,
                                 build->prepared, build->first + (int)index);
}

static bool add_landmarks(bp_solver *solver, grid_slot *slot, int more) {
    landmark_set *landmarks = &slot->prepared->landmarks;
    searcher *own = &solver->workers[0].workspace.search;
    int before = landmarks->count;
    landmark_build rest = {solver, slot->prepared, MAX(before, 1)};
    uint64_t visits = own->tiles.visits;
    bool ok = landmarks_add(landmarks, &own->tiles, more) &&
              (before > 0 || search_build_landmark(own, slot->prepared, 0));
    slot->build_visits += own->tiles.visits - visits;
    slot->wasted.detour_visits =
        (uint64_t)((double)slot->wasted.detour_visits * (1 - saving_after(before)));
    return ok && parallel_for(solver->threads, before + more - rest.first, build_one, &rest) &&
           landmarks_sample(landmarks, &own->tiles);
}

static bool invest_in(bp_solver *solver, grid_slot *slot, double tasks_left) {
    prepared_grid *prepared = slot->prepared;
    double tiles = (double)tile_index_count(solver->map);
    int before = prepared->landmarks.count;
    if (!prepared->graph.table && !prepared->base && slot->wasted.fills > 0 &&
        graph_table_bytes(&prepared->graph) <=
            MAX(TABLE_PER_CELL * map_cell_count(solver->map), TABLE_BYTES) &&
        (scaled_up(solver, slot, slot->wasted.fills, tasks_left) > TABLE_PRICE * tiles ||
         landmarks_worth_adding(solver, slot, tasks_left)) &&
        !graph_build_table(&prepared->graph, solver->threads))
        return false;
    if (!prepared->ground.words[0] && has_plain_steps(&prepared->graph.costs) &&
        scaled_up(solver, slot, slot->wasted.tie_visits, tasks_left) > GROUND_BITS_PRICE * tiles &&
        !ground_bits_create(&prepared->ground, prepared->grid))
        return false;
    bool maze =
        !prepared->ways_out &&
        scaled_up(solver, slot, slot->wasted.detour_visits, tasks_left) > DEAD_END_PRICE * tiles &&
        looks_like_maze(prepared->grid, &prepared->graph.costs);
    if (maze) {
        prepared->ways_out = find_dead_ends(prepared->grid);
        if (!prepared->ways_out)
            return false;
    }
    while (!maze) {
        int more = landmarks_worth_adding(solver, slot, tasks_left);
        if (more <= 0)
            break;
        if (!add_landmarks(solver, slot, more))
            return false;
        if (prepared->landmarks.count >= MAX(4 * before, BLIND_GUESS))
            break;
    }
    if (maze || prepared->landmarks.count > before) { /* measure afresh what is left to save */
        slot->wasted = (wasted_work){0};
        slot->tasks_before = solver->tasks_done;
    }
    return true;
}

void solver_invest(bp_solver *solver, double tasks_left) {
    for (int i = 0; !solver->is_frugal && i < solver_slot_count(solver); i++) {
        grid_slot *slot = &solver->slots[i];
        for (worker *self = solver->workers; self < solver->workers + solver->threads; self++) {
            slot->wasted.detour_visits += self->wasted[i].detour_visits;
            slot->wasted.tie_visits += self->wasted[i].tie_visits;
            slot->wasted.fills += self->wasted[i].fills;
            self->wasted[i] = (wasted_work){0};
        }
        if (slot->prepared && (!slot->prepared->base || slot->in_use) &&
            !invest_in(solver, slot, tasks_left))
            bp_solver_economize(solver);
    }
}
