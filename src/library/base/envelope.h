/* The lower envelope of parabolas of one shape, from which exact distance transforms are made. */
#ifndef BASE_ENVELOPE_H
#define BASE_ENVELOPE_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    int64_t x, height; /* of its lowest point */
    int64_t from;      /* the first x at which it is the lowest of all */
} parabola;

static inline int64_t parabola_at(const parabola *curve, int64_t x) {
    return (x - curve->x) * (x - curve->x) + curve->height;
}

/* Adds a parabola to the right of those in the envelope, and returns their new count. Its `from` is
 * the least x that will be asked about. */
static inline size_t envelope_add(parabola *envelope, size_t count, parabola curve) {
    enum { PAST_ANY_ROW = 1 << 28 };
    for (; count > 0; count--) {
        const parabola *last = &envelope[count - 1];
        if (parabola_at(&curve, last->from) > parabola_at(last, last->from)) {
            curve.from =
                1 + (parabola_at(&curve, 0) - parabola_at(last, 0)) / (2 * (curve.x - last->x));
            break;
        }
    }
    if (curve.from > PAST_ANY_ROW)
        return count;
    envelope[count] = curve;
    return count + 1;
}

#endif
