/* A tile's row, as one or more of the vectors that the including file has defined:
 *
 *   vec, LANES                  a vector of unsigned 32-bit lanes, with C's operators
 *   vec_widen(p)                from 16-bit numbers
 *   vec_min, vec_max, vec_least lane by lane; the least lane
 *   vec_less_mask(a, b)         a bit for each lane where a < b, all being under 2^31
 *   vec_keep(v, bits, other)    v where a lane's bit is set, else other
 *   vec_after(before, v)        each lane from the one to its left
 *   vec_before(v, after)        each lane from the one to its right
 *   vec_transpose(v[LANES])
 *   UNROLL_LINES                what to do with a loop over a tile's lines
 *   narrow                      a vector of at most TILE unsigned 16-bit lanes
 *   narrow_sub_saturating, narrow_max     a - b, but not below 0; the greater */
#ifndef SEARCH_ROWS_H
#define SEARCH_ROWS_H

#include "search/tiles.h"

#include <string.h>

enum { PARTS = TILE / LANES };

typedef struct {
    vec parts[PARTS];
} row;

/* The body of a function whose result has `expression` as its part i. */
#define RETURN_PARTS(expression)                                                                   \
    row result;                                                                                    \
    UNROLL                                                                                         \
    for (int i = 0; i < PARTS; i++)                                                                \
        result.parts[i] = (expression);                                                            \
    return result

INLINE vec vec_splat(uint32_t value) {
    return (vec){0} + value;
}

INLINE vec vec_load(const uint32_t *lanes) {
    vec loaded;
    memcpy(&loaded, __builtin_assume_aligned(lanes, sizeof loaded), sizeof loaded);
    return loaded;
}

INLINE row row_splat(uint32_t value) {
    RETURN_PARTS(vec_splat(value));
}

INLINE row row_load(const tile_line *line) {
    RETURN_PARTS(vec_load(&line->lanes[i * LANES]));
}

INLINE void row_store(tile_line *line, row a) {
    UNROLL
    for (int i = 0; i < PARTS; i++)
        memcpy(&line->lanes[i * LANES], &a.parts[i], sizeof(vec));
}

INLINE row row_widen(const uint16_t *numbers) {
    RETURN_PARTS(vec_widen(&numbers[i * LANES]));
}

INLINE row row_add(row a, row b) {
    RETURN_PARTS(a.parts[i] + b.parts[i]);
}

INLINE row row_sub(row a, row b) {
    RETURN_PARTS(a.parts[i] - b.parts[i]);
}

INLINE row row_times(row a, uint32_t factor) {
    RETURN_PARTS(a.parts[i] * factor);
}

INLINE row row_min(row a, row b) {
    RETURN_PARTS(vec_min(a.parts[i], b.parts[i]));
}

INLINE row row_max(row a, row b) {
    RETURN_PARTS(vec_max(a.parts[i], b.parts[i]));
}

/* a - b, or 0 if that would be negative. */
INLINE row row_sub_saturating(row a, row b) {
    return row_sub(row_max(a, b), b);
}

/* Sets in `marks` the bits in which a and b differ. */
INLINE row row_mark_changes(row marks, row a, row b) {
    RETURN_PARTS(marks.parts[i] | (a.parts[i] ^ b.parts[i]));
}

INLINE row row_keep_or(row a, unsigned bits, uint32_t other) {
    RETURN_PARTS(vec_keep(a.parts[i], bits >> i * LANES, vec_splat(other)));
}

/* Each lane from its neighbour; FAR comes in at the end. */
INLINE row row_from_left(row a) {
    RETURN_PARTS(vec_after(i > 0 ? a.parts[MAX(i - 1, 0)] : vec_splat(FAR), a.parts[i]));
}

INLINE row row_from_right(row a) {
    RETURN_PARTS(vec_before(a.parts[i], i < PARTS - 1 ? a.parts[(i + 1) % PARTS] : vec_splat(FAR)));
}

INLINE unsigned row_less_mask(row a, row b) {
    unsigned bits = 0;
    UNROLL
    for (int i = 0; i < PARTS; i++)
        bits |= vec_less_mask(a.parts[i], b.parts[i]) << i * LANES;
    return bits;
}

INLINE uint32_t row_least(row a) {
    vec least = a.parts[0];
    UNROLL
    for (int i = 1; i < PARTS; i++)
        least = vec_min(least, a.parts[i]);
    return vec_least(least);
}

INLINE void rows_transpose(const row from[restrict TILE], row to[restrict TILE]) {
    UNROLL_LINES
    for (int block = 0; block < PARTS * PARTS; block++) {
        int across = block % PARTS, down = block / PARTS;
        vec square[LANES];
        UNROLL
        for (int i = 0; i < LANES; i++)
            square[i] = from[down * LANES + i].parts[across];
        vec_transpose(square);
        UNROLL
        for (int i = 0; i < LANES; i++)
            to[across * LANES + i].parts[down] = square[i];
    }
}

#endif
