/* Relaxing a disjoint tile, written once for lanes of either type. halo.h includes it twice, having
 * defined `real`, `reals` (a vector of them), UNREACHED_LANE and NAMED, which gives each name a
 * suffix for the type.
 *
 * The tile lies in a window, with a halo around it. Sweeps go downwards and upwards in turn, and
 * pass over rows that nothing new can reach. A row takes all steps from the rows behind it at once:
 * their sums are merged by how far they go sideways, so that each such set is shifted only once. */

enum {
    NAMED(LANES) = sizeof(reals) / sizeof(real),
    NAMED(PARTS) = TILE / NAMED(LANES),                  /* vectors in a tile's row, */
    NAMED(PAD) = (LONGEST_REACH - 1) / NAMED(LANES) + 1, /* and in the halo at each end of it */
};
#define LANES NAMED(LANES)
#define ROW_PARTS NAMED(PARTS)
#define PAD NAMED(PAD)
#define FAR_LANES ((reals){0} + UNREACHED_LANE)

typedef struct {
    reals rows[WINDOW_ROWS][ROW_PARTS + 2 * PAD];
    unsigned touched; /* a bit for each row that may have changed */
} NAMED(window);

/* Part `index` of a tile's row once that is moved `by` cells to the right. Cells that come from
 * outside it are unreached. */
INLINE reals NAMED(shifted)(const reals *row, int index, int by) {
    int first = index * LANES - by + 2 * TILE, part = first / LANES - 2 * ROW_PARTS;
    reals low = part >= 0 && part < ROW_PARTS ? row[part] : FAR_LANES;
    reals high = part + 1 >= 0 && part + 1 < ROW_PARTS ? row[part + 1] : FAR_LANES;
#ifdef __clang__
    reals lanes;
    UNROLL
    for (int i = 0; i < LANES; i++) {
        int from = first % LANES + i;
        lanes[i] = from < LANES ? low[from] : high[from - LANES];
    }
    return lanes;
#else
    __typeof__(low < high) order;
    UNROLL
    for (int i = 0; i < LANES; i++)
        order[i] = first % LANES + i;
    return __builtin_shuffle(low, high, order);
#endif
}

/* Lowers a row of the window to a tile's row of sums, moved sideways. */
INLINE void NAMED(take)(reals *to, const reals *sums, int by) {
    UNROLL
    for (int i = -PAD; i < ROW_PARTS + PAD; i++)
        if ((i + 1) * LANES - by > 0 && i * LANES - by < TILE)
            to[PAD + i] = NAMED(least)(NAMED(shifted)(sums, i, by), to[PAD + i]);
}

INLINE bool NAMED(has_fallen)(const reals *now, const reals *before) {
    bool any = false;
    UNROLL
    for (int i = PAD; i < PAD + ROW_PARTS; i++)
        any |= NAMED(any_below)(now[i], before[i]);
    return any;
}

INLINE void NAMED(copy_row)(reals *to, const reals *from) {
    UNROLL
    for (int i = 0; i < ROW_PARTS + 2 * PAD; i++)
        to[i] = from[i];
}

/* Takes the step that spans `span` cells from each cell of a row, whose costs those are. */
INLINE void NAMED(step_along)(reals *row, const reals *costs, int span) {
    reals sums[ROW_PARTS];
    UNROLL
    for (int i = 0; i < ROW_PARTS; i++)
        sums[i] = row[PAD + i] + costs[i];
    if (abs(span) == 1) {
        NAMED(take)(row, sums, span);
        return;
    }
    UNROLL
    for (int i = 0; i < ROW_PARTS; i++)
        row[PAD + i] = NAMED(least)(NAMED(shifted)(sums, i, span), row[PAD + i]);
}

/* Joins each span to the next, and takes the steps that result. */
INLINE void NAMED(double_span)(reals *row, reals *costs, int span) {
    reals joined[ROW_PARTS];
    UNROLL
    for (int i = 0; i < ROW_PARTS; i++)
        joined[i] = costs[i] + NAMED(shifted)(costs, i, -span);
    UNROLL
    for (int i = 0; i < ROW_PARTS; i++)
        costs[i] = joined[i];
    NAMED(step_along)(row, costs, 2 * span);
}

/* Steps along a row wait for each other, so they are joined into spans of 2, 4 and 8. */
INLINE void NAMED(relax_along)(reals *row, const uint16_t *codes, int way) {
    reals before[ROW_PARTS + 2 * PAD], steps[ROW_PARTS], costs[ROW_PARTS];
    NAMED(copy_row)(before, row);
    UNROLL
    for (int i = 0; i < ROW_PARTS; i++)
        costs[i] = steps[i] = NAMED(load_costs)(codes + i * LANES);
    NAMED(step_along)(row, steps, way);
    if (!NAMED(has_fallen)(row, before))
        return;
    NAMED(double_span)(row, costs, way);
    NAMED(double_span)(row, costs, 2 * way);
    NAMED(double_span)(row, costs, 4 * way);
    NAMED(step_along)(row, steps, way); /* into the halo */
}

/* Takes the steps to a row from the tile's rows behind it. */
INLINE void NAMED(relax_across)(reals *row, const NAMED(window) * window, const tile_codes *codes,
                                int y, int way, int directions) {
    const int reach = step_reach(directions);
    reals sums[2 * LONGEST_REACH + 1][ROW_PARTS];
    UNROLL
    for (int by = -reach; by <= reach; by++) {
        UNROLL
        for (int i = 0; i < ROW_PARTS; i++)
            sums[by + reach][i] = FAR_LANES;
    }
    UNROLL
    for (int distance = reach; distance > 0; distance--) {
        int from = y - way * distance;
        if ((unsigned)(from - LONGEST_REACH) >= TILE)
            continue;
        const uint16_t *of_row = codes_of_row(codes, from - LONGEST_REACH);
        UNROLL
        for (int move = 0; move < directions; move++) {
            if (MOVES[move].y != way * distance)
                continue;
            UNROLL
            for (int i = 0; i < ROW_PARTS; i++) {
                reals *sum = &sums[MOVES[move].x + reach][i];
                reals costs = NAMED(load_costs)(of_row + move * TILE + i * LANES);
                *sum = NAMED(least)(window->rows[from][PAD + i] + costs, *sum);
            }
        }
    }
    UNROLL
    for (int by = -reach; by <= reach; by++)
        NAMED(take)(row, sums[by + reach], by);
}

/* Spreads the rows that are `pending` one way, and returns those that it lowers. Rows that are
 * `uneven` have not had the steps along them. */
INLINE unsigned NAMED(sweep)(NAMED(window) * window, const tile_codes *codes, unsigned pending,
                             unsigned uneven, int way, int directions) {
    const int reach = step_reach(directions);
    unsigned lowered = 0, reached = rows_ahead(pending, way, reach);
    for (unsigned left = reached | uneven; left;) {
        int y = way > 0 ? __builtin_ctz(left) : 31 - __builtin_clz(left);
        unsigned bit = 1U << y;
        reals row[ROW_PARTS + 2 * PAD];
        NAMED(copy_row)(row, window->rows[y]);
        prefetch_codes(codes, directions, (y - LONGEST_REACH + 2 * way) & (TILE - 1));
        if (reached & bit)
            NAMED(relax_across)(row, window, codes, y, way, directions);
        if (bit & ROWS_OF_TILE && (uneven & bit || NAMED(has_fallen)(row, window->rows[y]))) {
            const uint16_t *of_row = codes_of_row(codes, y - LONGEST_REACH);
            NAMED(relax_along)(row, of_row + EAST * TILE, 1);
            NAMED(relax_along)(row, of_row + WEST * TILE, -1);
            lowered |= bit;
            reached |= rows_ahead(bit, way, reach);
            left |= rows_ahead(bit, way, reach);
        }
        NAMED(copy_row)(window->rows[y], row);
        window->touched |= bit;
        left ^= bit;
    }
    return lowered;
}

INLINE void NAMED(sweep_until_still)(NAMED(window) * window, const tile_codes *codes, unsigned fed,
                                     int directions) {
    unsigned pending = fed << LONGEST_REACH, uneven = pending;
    for (bool upwards = !(fed & 0xff); pending; upwards = !upwards) {
        if (upwards)
            pending = NAMED(sweep)(window, codes, pending, uneven, -1, directions);
        else
            pending = NAMED(sweep)(window, codes, pending, uneven, 1, directions);
        uneven = 0;
    }
}

/* Fills a window from a tile, and relaxes it. The tile itself stays as it is. */
static void NAMED(relax)(NAMED(window) * window, const tile_state *tile, const tile_codes *codes,
                         int directions) {
    const reals *lanes = tile->lanes;
    UNROLL
    for (int y = 0; y < WINDOW_ROWS; y++) {
        UNROLL
        for (int i = -PAD; i < ROW_PARTS + PAD; i++) {
            bool is_own = ROWS_OF_TILE >> y & 1 && i >= 0 && i < ROW_PARTS;
            window->rows[y][PAD + i] =
                is_own ? lanes[(y - LONGEST_REACH) * ROW_PARTS + i] : FAR_LANES;
        }
    }
    window->touched = 0;
    if (directions > 16)
        NAMED(sweep_until_still)(window, codes, tile->fed, 32);
    else
        NAMED(sweep_until_still)(window, codes, tile->fed, 16);
}

static void NAMED(store)(const NAMED(window) * window, tile_state *tile) {
    for (unsigned rows = window->touched & ROWS_OF_TILE; rows; rows &= rows - 1) {
        int y = __builtin_ctz(rows);
        UNROLL
        for (int i = 0; i < ROW_PARTS; i++)
            ((reals *)tile->lanes)[(y - LONGEST_REACH) * ROW_PARTS + i] = window->rows[y][PAD + i];
    }
}

#undef LANES
#undef ROW_PARTS
#undef PAD
#undef FAR_LANES
#undef UNREACHED_LANE
#undef real
#undef reals
#undef NAMED
