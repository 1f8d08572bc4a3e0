/* The layers' colours, for finding the one nearest to a colour. */
#ifndef IMAGE_SWATCHES_H
#define IMAGE_SWATCHES_H

#include "base/memory.h"
#include "image/color.h"

typedef struct {
    rgb color;
    uint8_t layer;
    bool walkable; /* a wall wins a tie, and then the lower rank */
    int rank;
    rgb low, high; /* as a node of the tree: the bounds of those under it, */
    uint8_t axis;  /* the channel that parts them, */
    int key;       /* and room for sorting */
} swatch;

typedef struct {
    LIST(swatch) all; /* a k-d tree */
    struct remembered_swatch *memo;
} swatches;

bool swatches_create(swatches *set, const bp_settings *settings, bool gray16);
void swatches_free(swatches *set);

/* These two need at least one swatch. */
const swatch *swatch_nearest(swatches *set, bp_color color);

/* The swatch that best explains `color` as itself thinned with `background`. */
const swatch *swatch_thinned_to(const swatches *set, rgb color, const swatch *background);

/* Whichever of two swatches is nearer to the colour. */
const swatch *swatch_nearer(rgb color, const swatch *a, const swatch *b);

#endif
