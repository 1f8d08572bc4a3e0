/* What zones have done to a map's pixels. The settings, a profile and a job each keep their own. */
#ifndef MAP_ZONES_H
#define MAP_ZONES_H

#include "coordinates/metric.h"

enum { MOST_PENALTY_WITH_ZONES = UINT16_MAX - 1 };

/* Zero it to start. An array is made when a zone first needs it. It is 0 where no zone lies, and
 * such pages of it take no memory. */
typedef struct {
    uint16_t *adds;
    float *factors; /* -1 where one has been 0 */
    bool has_adds, has_factors;
    /* The extremes where its zones lie, together with those of the sheets under it. A factor of 0
     * does not count, and 1 lies between the slowest and the fastest. */
    int most_add;
    double slowest, fastest;
} zone_sheet;

/* Those that apply to a grid. */
typedef struct {
    const zone_sheet *sheets[3];
    int count;
    bool has_adds, has_factors;
    int most_add; /* These three are bounds: a later zone may have undone an extreme. */
    double slowest, fastest;
} zone_stack;

#define NO_ZONES ((zone_stack){.slowest = 1, .fastest = 1})

zone_stack zones_with(zone_stack stack, const zone_sheet *sheet);

/* The pixels that a zone may change, and who is told of those in its shape. */
typedef struct {
    const uint8_t *layers;
    const bool *may_cover; /* for each layer */
    zone_stack under;      /* The sheets under the one that is painted. */
    bp_span_callback *on_span;
    void *context;
} zone_target;

/* The edit has passed its check. Fails for lack of memory. */
struct resolved_profile;
bool zone_paint(zone_sheet *sheet, const bp_edit *edit, const struct resolved_profile *profile,
                const zone_target *target);

/* Takes all zones off some pixels. */
void zone_sheet_wipe(zone_sheet *sheet, const map_frame *frame, cell_box pixels);
void zone_sheet_free(zone_sheet *sheet);

/* These two take the index of a pixel. */
static inline int zones_add(const zone_stack *stack, size_t at) {
    int sum = 0;
    for (int i = 0; i < stack->count; i++)
        if (stack->sheets[i]->has_adds)
            sum += stack->sheets[i]->adds[at];
    return sum;
}

/* 0 where it is blocked. */
static inline double zones_factor(const zone_stack *stack, size_t at) {
    double product = 1;
    for (int i = 0; i < stack->count; i++)
        if (stack->sheets[i]->has_factors && stack->sheets[i]->factors[at] != 0)
            product *= MAX(stack->sheets[i]->factors[at], 0);
    return product;
}

#endif
