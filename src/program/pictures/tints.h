/* What a legend says of the colours that lie over the map. */
#ifndef PICTURES_TINTS_H
#define PICTURES_TINTS_H

#include "pictures/overlay.h"

typedef enum { TINT_REACHED, TINT_CHANGED, TINT_ZONE, TINT_OUTLINE, TINT_COUNT } tint_kind;

typedef struct {
    const char *meaning; /* NULL if the picture has none of it */
    bp_color color;      /* as it looks on most of the ground that it covers */
} tint_key;

tint_key key_of_tint(const overlay *picture, tint_kind kind);

#endif
