/* The tiles are dealt to the threads in square *plots*. In each round, every thread visits its own
 * tiles up to a common key, and sets aside the others that it has queued. A visit touches only the
 * tile's neighbours, and holds the locks of their plots meanwhile. */
#include "tiles/team.h"

#include "base/parallel.h"
#include "base/progress.h"
#include "tiles/far_steps.h"

#include <stdatomic.h>

enum {
    ROUNDS_BETWEEN_PROGRESS = 16,
    PLOT = 8,         /* tiles along a side */
    LOCKS_ALONG = 32, /* plots that are this many apart share a lock */
    /* For each thread: enough to even out their shares, and too few to run far ahead. */
    VISITS_A_ROUND = 500
};

typedef struct {
    _Alignas(64) thread_lock lock;
} plot_lock;

typedef struct {
    _Alignas(64) tile_engine *engine;
    queue aside;
    LIST(uint32_t) far; /* the tiles whose far steps wait for the end of the round */
    size_t visits, new_tiles;
    atomic_int round; /* The next round that the member is to work in. */
} team_member;

typedef struct {
    _Alignas(64) atomic_int round; /* The present round, or -1 after the last. */
    atomic_int finished;
    atomic_bool failed;
    _Alignas(64) team_member *members;
    int count;
    uint64_t horizon, limit;
    double step; /* from the least key to the horizon */
    size_t reached;
    plot_lock *locks;
} tile_team;

static cell position_of(const tile_engine *engine, uint32_t index) {
    return (cell){(int)(index % engine->columns), (int)(index / engine->columns)};
}

/* Plots are dealt in a mixed order, so that no straight front falls to one thread. */
static int owner_of(const tile_team *team, cell at) {
    uint32_t hash = (uint32_t)(at.x / PLOT) * 0x9e3779b9U + (uint32_t)(at.y / PLOT) * 0x6a09e667U;
    return (int)((uint64_t)hash * team->count >> 32);
}

/* Takes or releases the locks of the plots around a tile, always in the same order. */
static void hold_plots(const tile_team *team, cell at, void (*change)(thread_lock *)) {
    int left = MAX(at.x - 1, 0) / PLOT % LOCKS_ALONG, right = (at.x + 1) / PLOT % LOCKS_ALONG;
    int above = MAX(at.y - 1, 0) / PLOT % LOCKS_ALONG, below = (at.y + 1) / PLOT % LOCKS_ALONG;
    int columns[] = {MIN(left, right), MAX(left, right)};
    int rows[] = {MIN(above, below), MAX(above, below)};
    for (int y = 0; y < (above == below ? 1 : 2); y++)
        for (int x = 0; x < (left == right ? 1 : 2); x++)
            change(&team->locks[rows[y] * LOCKS_ALONG + columns[x]].lock);
}

static bool work_round(const tile_team *team, team_member *self) {
    tile_engine *engine = self->engine;
    while (queue_has_key_up_to(&engine->open, team->horizon)) {
        if (!tiles_reserve(engine, MOVE_COUNT))
            return false;
        queue_entry next = queue_pop(&engine->open);
        cell at = position_of(engine, next.item);
        if (owner_of(team, at) != self - team->members) {
            if (!LIST_PUSH(self->aside, next))
                return false;
            continue;
        }
        hold_plots(team, at, lock_take);
        tile_state *tile = engine->tiles[next.item];
        self->new_tiles += !tile->step_width;
        bool visited = tiles_visit(engine, next);
        hold_plots(team, at, lock_release);
        self->visits += visited;
        if (visited && engine->costs->has_far_steps &&
            has_far_steps(engine->graph, tile->index, tile->corner, engine->way) &&
            !LIST_PUSH(self->far, tile->index))
            return false;
    }
    return true;
}

static bool hand_over(const tile_team *team) {
    for (team_member *self = team->members; self < team->members + team->count; self++)
        while (self->far.count > 0) {
            tile_state *tile = self->engine->tiles[self->far.items[--self->far.count]];
            if (!offer_far_steps(self->engine, tile))
                return false;
        }
    for (team_member *self = team->members; self < team->members + team->count; self++)
        while (self->aside.count > 0) {
            queue_entry entry = self->aside.items[--self->aside.count];
            queue *open =
                &team->members[owner_of(team, position_of(self->engine, entry.item))].engine->open;
            if (!queue_reserve(open, 1))
                return false;
            queue_push(open, entry);
        }
    return true;
}

/* Returns whether there is another round. */
static bool plan_round(tile_team *team) {
    uint64_t least = NOT_QUEUED;
    size_t visits = 0;
    if (!atomic_load(&team->failed) && !hand_over(team))
        team->failed = true;
    if (team->failed)
        return false;
    for (team_member *self = team->members; self < team->members + team->count; self++) {
        least =
            MIN(least, self->engine->open.count > 0 ? self->engine->open.items->key : NOT_QUEUED);
        visits += self->visits;
        team->reached += self->new_tiles;
        self->visits = self->new_tiles = 0;
    }
    team->step = MAX(
        team->step * CLAMP((double)VISITS_A_ROUND * team->count / (double)(visits + 1), 0.25, 1.5),
        1);
    team->horizon = least + (uint64_t)MIN(team->step, (double)(team->limit - least));
    return least <= team->limit;
}

/* A thread takes its own member's share, and then any that no other has come for. The last to
 * finish plans the next round. */
static bool work(void *context, size_t index, int worker) {
    tile_team *team = context;
    (void)worker;
    for (int round = team->round; round >= 0; round = team->round) {
        for (int i = 0; i < team->count; i++) {
            team_member *member = &team->members[(index + i) % team->count];
            if (!atomic_compare_exchange_strong(&member->round, &(int){round}, round + 1))
                continue;
            if (i == 0 && round % ROUNDS_BETWEEN_PROGRESS == 0)
                progress_tell((double)team->reached, (double)member->engine->tile_count);
            if (!work_round(team, member))
                team->failed = true;
            if (atomic_fetch_add(&team->finished, 1) + 1 == team->count) {
                team->finished = 0;
                team->round = plan_round(team) ? round + 1 : -1;
            }
        }
        for (int tries = 0; team->round == round;)
            wait_a_little(&tries);
    }
    return true;
}

static bool join(tile_engine *helper, tile_engine *first) {
    if (!tiles_begin(helper, helper->steps, NULL, 0, first->way))
        return false;
    helper->own_tiles = helper->tiles;
    helper->tiles = first->tiles;
    return true;
}

static bool leave(tile_engine *helper, tile_engine *first) {
    helper->tiles = helper->own_tiles;
    bool ok = queue_reserve(&first->open, helper->open.count);
    for (; ok && helper->open.count > 0; helper->open.count--)
        queue_push(&first->open, helper->open.items[helper->open.count - 1]);
    while (helper->newest) {
        tile_state *tile = helper->newest;
        helper->newest = tile->older;
        tile->older = first->newest;
        first->newest = tile;
    }
    return ok;
}

bool team_flood(tile_engine *const *engines, int count, uint64_t limit) {
    assert(count >= 1);
    tile_team team = {.limit = limit,
                      .step = (double)engines[0]->costs->least_straight * TILE,
                      .members = allocate_aligned(count, sizeof(team_member)),
                      .locks = allocate_aligned(LOCKS_ALONG, LOCKS_ALONG * sizeof(plot_lock))};
    bool has_memory = team.members && team.locks;
    bool ok = has_memory;
    for (int i = 0; ok && i < LOCKS_ALONG * LOCKS_ALONG; i++)
        lock_init(&team.locks[i].lock);
    for (; ok && team.count < count; team.count += ok) {
        team.members[team.count] = (team_member){.engine = engines[team.count]};
        ok = team.count == 0 || join(engines[team.count], engines[0]);
    }
    ok = ok && parallel_for(count, (size_t)count, work, &team) && !team.failed;
    for (int i = 0; i < team.count; i++) {
        ok &= i == 0 || leave(engines[i], engines[0]);
        free(team.members[i].aside.items);
        free(team.members[i].far.items);
    }
    if (has_memory)
        for (int i = 0; i < LOCKS_ALONG * LOCKS_ALONG; i++)
            lock_free(&team.locks[i].lock);
    free_aligned(team.members);
    free_aligned(team.locks);
    return ok;
}
