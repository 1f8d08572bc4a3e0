/* A colour's channels and its name. */
#ifndef IMAGE_COLOR_H
#define IMAGE_COLOR_H

#include "blurpath.h"

#include <stdio.h>

enum { GRAY_STEP = 0x010101 }; /* a grey is its level times this */

typedef struct {
    int r, g, b;
} rgb;

static inline rgb color_split(bp_color color) {
    return (rgb){(int)(color >> 16 & 255), (int)(color >> 8 & 255), (int)(color & 255)};
}

/* Under half brightness. */
static inline bool color_is_dark(bp_color color) {
    rgb c = color_split(color);
    return color != BP_TRANSPARENT && 2 * (c.r + c.g + c.b) < 3 * UINT8_MAX;
}

static inline rgb rgb_minus(rgb a, rgb b) {
    return (rgb){a.r - b.r, a.g - b.g, a.b - b.b};
}

static inline int rgb_dot(rgb a, rgb b) {
    return a.r * b.r + a.g * b.g + a.b * b.b;
}

/* The squared distance. */
static inline int rgb_gap(rgb a, rgb b) {
    return rgb_dot(rgb_minus(a, b), rgb_minus(a, b));
}

/* The squared distance from `color` to the nearest mix of `a` and `b`. */
static inline int rgb_gap_to_blend(rgb color, rgb a, rgb b) {
    int64_t along = rgb_dot(rgb_minus(color, a), rgb_minus(b, a)), whole = rgb_gap(a, b);
    if (along <= 0 || along >= whole)
        return rgb_gap(color, along <= 0 ? a : b);
    return rgb_gap(color, a) - (int)(along * along / whole);
}

typedef struct {
    char text[12];
} color_name;

static inline color_name name_color(bp_color color) {
    color_name name = {"transparent"};
    if (color < BP_TRANSPARENT)
        snprintf(name.text, sizeof name.text, "#%06x", (unsigned)color);
    return name;
}

static inline bool layer_is_gray(const bp_layer *layer) {
    return layer->gray_low != BP_UNSET;
}

/* Otherwise only edits can put it on the map. */
static inline bool layer_names_pixels(const bp_layer *layer) {
    return layer->color_count > 0 || layer_is_gray(layer) || layer->value.count > 0;
}

static inline bool has_value_layers(const bp_settings *settings) {
    for (size_t i = 0; i < settings->layer_count; i++)
        if (settings->layers[i].value.count > 0)
            return true;
    return false;
}

#endif
