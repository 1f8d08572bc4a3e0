#include "query/ordering.h"

#include <string.h>

enum {
    NEIGHBOURS = 8, /* The nearest stops that each stop tries as its next one. */
    KICKS = 1500,   /* The kicks that even the shortest tour gets. */
    KICKS_PER_STOP = 5,
    KICK_REACH = 30, /* The longest stretch of stops that a kick moves. */
    SLOTS = BP_MAX_TOUR + 2
};

/* More than any real leg, and small enough to add up. */
#define NO_LEG ((uint64_t)1 << 51)

static uint64_t leg_cost(tour_costs tour, size_t from, size_t to) {
    return tour.costs[from * (tour.count + 1) + to];
}

/* ---- Exactly, by Held and Karp's dynamic programme ---- */

/* The first of the stops left that begins a cheapest rest. `rests` has, for each set of stops and
 * each one outside it, what it costs from that one to visit the set and end. */
static size_t best_next(tour_costs tour, const uint64_t *rests, size_t from, unsigned left,
                        uint64_t *least) {
    size_t best = 0;
    *least = left ? UNREACHED + 1 : leg_cost(tour, from, tour.count);
    for (unsigned untried = left; untried; untried &= untried - 1) {
        size_t next = (size_t)__builtin_ctz(untried);
        uint64_t cost = leg_cost(tour, from, next) + rests[(left ^ 1U << next) * tour.count + next];
        cost = MIN(cost, UNREACHED);
        if (cost < *least)
            best = next;
        *least = MIN(*least, cost);
    }
    return best;
}

static bool order_exactly(tour_costs tour, size_t *order) {
    unsigned all = (1U << tour.count) - 1;
    uint64_t *rests = allocate_zeroed(all, tour.count * sizeof *rests), cost;
    if (!rests)
        return false;
    for (unsigned left = 0; left < all; left++)
        for (size_t from = 0; from < tour.count; from++)
            if (!(left >> from & 1))
                best_next(tour, rests, from, left, &rests[left * tour.count + from]);
    for (size_t i = 0, from = tour.count; i < tour.count; i++) {
        from = order[i] = best_next(tour, rests, from, all, &cost);
        all ^= 1U << from;
    }
    free(rests);
    return true;
}

/* ---- By iterated local search: 2-opt and Or-opt moves, between double-bridge kicks ---- */

/* Slot 0 holds the start and the last slot the end. Both have the number `count`. */
typedef struct {
    tour_costs tour;
    int last;
    uint16_t stops[SLOTS], slots[SLOTS], best[SLOTS];
    int64_t ahead[SLOTS], back[SLOTS]; /* the legs up to each slot, forwards and in reverse */
    uint16_t neighbours[SLOTS][NEIGHBOURS];
    uint16_t pending[SLOTS]; /* the stops whose legs have changed since they were last tried */
    bool is_pending[SLOTS];
    int pending_count;
    uint64_t random;
} local_search;

static int64_t between(const local_search *search, size_t from, size_t to) {
    return (int64_t)MIN(leg_cost(search->tour, from, to), NO_LEG);
}

static int64_t leg(const local_search *search, int from, int to) {
    return between(search, search->stops[from], search->stops[to]);
}

static void measure_from(local_search *search, int first) {
    for (int i = MAX(first, 1); i <= search->last; i++) {
        search->slots[search->stops[i]] = (uint16_t)i;
        search->ahead[i] = search->ahead[i - 1] + leg(search, i - 1, i);
        search->back[i] =
            search->back[i - 1] + (i > 1 && i < search->last ? leg(search, i, i - 1) : 0);
    }
}

/* Marks the stops at both ends of the leg that leaves a slot. */
static void wake(local_search *search, int slot) {
    for (int i = slot; i <= slot + 1; i++)
        if (!search->is_pending[search->stops[i]]) {
            search->is_pending[search->stops[i]] = true;
            search->pending[search->pending_count++] = search->stops[i];
        }
}

/* Reverses the stops after slot `a`, up to slot `b`. */
static void reverse(local_search *search, int a, int b) {
    for (a++; a < b; a++, b--) {
        uint16_t stop = search->stops[a];
        search->stops[a] = search->stops[b];
        search->stops[b] = stop;
    }
}

/* Swaps the two stretches between the legs that leave these three slots. If `b` is `c` there is
 * only one stretch, which is reversed. */
static bool reconnect(local_search *search, int a, int b, int c) {
    wake(search, a);
    wake(search, b);
    wake(search, c);
    if (b < c) {
        reverse(search, a, b);
        reverse(search, b, c);
    }
    reverse(search, a, c);
    measure_from(search, a);
    return true;
}

static bool try_reversal(local_search *search, int a, int b) {
    int64_t before = search->ahead[b + 1] - search->ahead[a];
    int64_t after =
        leg(search, a, b) + search->back[b] - search->back[a + 1] + leg(search, a + 1, b + 1);
    return after < before && reconnect(search, a, b, b);
}

static bool try_swap(local_search *search, int one, int two, int three) {
    int a = MIN(MIN(one, two), three), c = MAX(MAX(one, two), three), b = one + two + three - a - c;
    return a < b && b < c &&
           leg(search, a, b + 1) + leg(search, c, a + 1) + leg(search, b, c + 1) <
               leg(search, a, a + 1) + leg(search, b, b + 1) + leg(search, c, c + 1) &&
           reconnect(search, a, b, c);
}

/* Makes the first move that pays, of those that send a stop on to one of its neighbours. */
static bool improve_at(local_search *search, uint16_t stop) {
    int a = stop == search->tour.count ? 0 : search->slots[stop];
    for (int i = 0; i < NEIGHBOURS; i++) {
        int next = search->slots[search->neighbours[stop][i]], b = next - 1;
        if (next < search->last && abs(next - a) > 1 &&
            try_reversal(search, MIN(a, next), MAX(a, next)))
            return true;
        if (a > 0 && abs(next - a) > 1 && try_reversal(search, MIN(a, next) - 1, MAX(a, next) - 1))
            return true;
        if (leg(search, a, next) < leg(search, a, a + 1))
            for (int k = 0; k < NEIGHBOURS; k++)
                if (try_swap(search, a, b,
                             search->slots[search->neighbours[search->stops[b]][k]] - 1))
                    return true;
    }
    return false;
}

static void descend(local_search *search) {
    while (search->pending_count > 0) {
        uint16_t stop = search->pending[--search->pending_count];
        search->is_pending[stop] = false;
        improve_at(search, stop);
    }
}

/* Each stop goes where it adds least, which gives an order with a cost if any has one. */
static void insert_all(local_search *search) {
    uint16_t *stops = search->stops, count = (uint16_t)search->tour.count;
    stops[0] = stops[1] = count;
    for (uint16_t stop = 0; stop < count; stop++) {
        int64_t least = INT64_MAX;
        size_t best = 0;
        for (size_t i = 0; i <= stop; i++) {
            int64_t more = between(search, stops[i], stop) + between(search, stop, stops[i + 1]) -
                           (stop > 0 ? between(search, stops[i], stops[i + 1]) : 0);
            if (more < least)
                best = i;
            least = MIN(least, more);
        }
        memmove(stops + best + 2, stops + best + 1, (stop + 1 - best) * sizeof *stops);
        stops[best + 1] = stop;
    }
    measure_from(search, 0);
}

static void find_neighbours(local_search *search, uint16_t stop) {
    uint16_t *nearest = search->neighbours[stop];
    for (size_t other = 0, known = 0; other <= search->tour.count; other++) {
        size_t at = known;
        if (other == stop)
            continue;
        for (; at > 0 && between(search, stop, other) < between(search, stop, nearest[at - 1]);
             at--)
            if (at < NEIGHBOURS)
                nearest[at] = nearest[at - 1];
        if (at < NEIGHBOURS)
            nearest[at] = (uint16_t)other;
        known = MIN(known + 1, NEIGHBOURS);
    }
}

/* Draws a number with Knuth's linear congruential generator, so that every machine draws the same.
 */
static int draw_below(local_search *search, int bound) {
    search->random = search->random * 6364136223846793005U + 1442695040888963407U;
    return (int)((search->random >> 33) % (unsigned)bound);
}

/* Two swaps turn three stretches A B C into C B A, which no one move undoes. */
static void kick(local_search *search) {
    int reach = MIN(KICK_REACH, (search->last - 1) / 3), lengths[3];
    for (int i = 0; i < 3; i++)
        lengths[i] = 1 + draw_below(search, reach);
    int all = lengths[0] + lengths[1] + lengths[2], a = draw_below(search, search->last - all);
    reconnect(search, a, a + lengths[0], a + all);
    reconnect(search, a, a + lengths[1], a + lengths[1] + lengths[2]);
}

static bool order_by_search(tour_costs tour, size_t *order) {
    local_search *search = allocate_zeroed(1, sizeof *search);
    if (!search)
        return false;
    search->tour = tour;
    search->last = (int)tour.count + 1;
    insert_all(search);
    for (int slot = 0; slot < search->last; slot++) {
        find_neighbours(search, search->stops[slot]);
        wake(search, slot);
    }
    int64_t least = INT64_MAX;
    for (size_t i = 0; i < KICKS + KICKS_PER_STOP * tour.count; i++, kick(search)) {
        descend(search);
        bool is_kept = search->ahead[search->last] <= least;
        least = MIN(least, search->ahead[search->last]);
        memcpy(is_kept ? search->best : search->stops, is_kept ? search->stops : search->best,
               (size_t)search->last * sizeof *search->best);
        measure_from(search, is_kept ? search->last : 0);
    }
    for (size_t i = 0; i < tour.count; i++)
        order[i] = search->best[i + 1];
    free(search);
    return true;
}

bool find_best_order(tour_costs tour, size_t *order, uint64_t *total) {
    assert(tour.count >= 1 && tour.count <= BP_MAX_TOUR);
    bool ordered = tour.count <= BP_MAX_PROVEN_TOUR ? order_exactly(tour, order)
                                                    : order_by_search(tour, order);
    if (!ordered)
        return false;
    *total = leg_cost(tour, order[tour.count - 1], tour.count);
    for (size_t i = 0; i < tour.count; i++)
        *total =
            MIN(*total + leg_cost(tour, i > 0 ? order[i - 1] : tour.count, order[i]), UNREACHED);
    return true;
}
