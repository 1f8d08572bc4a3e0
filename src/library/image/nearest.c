/* The nearest colour alone would line a black wall on white ground with grey road. So each pixel
 * follows the slope of colour that it lies on to both ends, and goes to the layer at one of them.
 * All arithmetic is in integers, and reads the image alone, so the order of pixels is no matter. */
#include "image/nearest.h"

#include "image/image.h"
#include "image/swatches.h"

#include <string.h>

enum {
    SLOPE_REACH = 8, /* pixels followed each way */
    SLOPE_FADE = 8,  /* a slope ends where it is this many times flatter than at its steepest */
    RINGING = 4, /* squared; how many times further than the nearest layer an overshoot may be from
                    its own */
    EDGE_CONTRAST = 16 * 16, /* squared; less is noise */
    SOFT_EDGE = 12 * 12,     /* squared; how far from a blend of two layers a soft edge may be */
    BLEND_SLACK = 32 * 32    /* squared; how far compression may push a pixel off its blend */
};

typedef struct {
    int x, y;
} spot;

/* Along an axis that wraps, a spot may lie past the image's edge. */
typedef struct {
    const bp_image *pixels;
    int width, height;
    bool wraps_x, wraps_y;
} picture;

typedef struct {
    const picture *image;
    uint8_t *layers;
    swatches set;
    LIST(spot) suspects; /* named pixels that touch a soft edge */
} edge_resolver;

typedef struct {
    spot ends[2];
    spot step; /* towards the first end */
    int contrast;
} slope;

static const spot AXES[] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};

static spot moved(spot at, spot step, int times) {
    return (spot){at.x + times * step.x, at.y + times * step.y};
}

static bool is_inside(const picture *image, spot at) {
    return (image->wraps_x || (at.x >= 0 && at.x < image->width)) &&
           (image->wraps_y || (at.y >= 0 && at.y < image->height));
}

static spot on_image(const picture *image, spot at) {
    if (image->wraps_x)
        at.x = (at.x % image->width + image->width) % image->width;
    if (image->wraps_y)
        at.y = (at.y % image->height + image->height) % image->height;
    return at;
}

static bp_color stored_color(const picture *image, spot at) {
    at = on_image(image, at);
    return bp_image_color(image->pixels, at.x, at.y);
}

static rgb color_at(const picture *image, spot at) {
    return color_split(stored_color(image, at));
}

static rgb color_or(const picture *image, spot at, rgb otherwise) {
    bp_color color = is_inside(image, at) ? stored_color(image, at) : BP_TRANSPARENT;
    return color == BP_TRANSPARENT ? otherwise : color_split(color);
}

static uint8_t *layer_at(const edge_resolver *resolver, spot at) {
    at = on_image(resolver->image, at);
    return &resolver->layers[(size_t)at.y * resolver->image->width + at.x];
}

/* The last pixel reached from `at` while the colours go on changing towards `heading`. */
static spot slope_end(const picture *image, spot at, spot step, rgb heading) {
    rgb color = color_at(image, at);
    int steepest = rgb_dot(heading, heading);
    for (int i = 0; i < SLOPE_REACH; i++, at = moved(at, step, 1)) {
        rgb next = color_or(image, moved(at, step, 1), color);
        int rise = rgb_dot(rgb_minus(next, color), heading);
        if (rise * SLOPE_FADE <= steepest)
            break;
        steepest = MAX(steepest, rise);
        color = next;
    }
    return at;
}

static slope slope_along(const picture *image, spot at, spot step) {
    rgb here = color_at(image, at), ahead = color_or(image, moved(at, step, 1), here);
    rgb behind = color_or(image, moved(at, step, -1), here);
    if (rgb_gap(ahead, here) < rgb_gap(behind, here))
        ahead = rgb_minus(here, rgb_minus(behind, here)); /* the steeper side sets the heading */
    spot first = slope_end(image, at, step, rgb_minus(ahead, here));
    spot last = slope_end(image, at, (spot){-step.x, -step.y}, rgb_minus(here, ahead));
    return (slope){{first, last}, step, rgb_gap(color_at(image, first), color_at(image, last))};
}

static slope strongest_slope(const picture *image, spot at) {
    slope best = {0};
    for (size_t i = 0; i < COUNT_OF(AXES); i++) {
        slope other = slope_along(image, at, AXES[i]);
        if (other.contrast > best.contrast)
            best = other;
    }
    return best;
}

/* Along some axis, no pixel two away is like it. At the border there may be only one to ask. */
static bool is_on_thin_line(const picture *image, spot at) {
    rgb here = color_at(image, at);
    for (size_t i = 0; i < COUNT_OF(AXES); i++) {
        int inside = 0, unlike = 0;
        for (int way = -2; way <= 2; way += 4) {
            inside += is_inside(image, moved(at, AXES[i], way));
            unlike += rgb_gap(color_or(image, moved(at, AXES[i], way), here), here) > EDGE_CONTRAST;
        }
        if (unlike > 0 && unlike == inside)
            return true;
    }
    return false;
}

/* Compression rings: beside a sharp edge a colour overshoots, perhaps towards a third layer's, and
 * then settles. Gives the layer that it settles on, if that is what this looks like. */
static const swatch *past_ringing(edge_resolver *resolver, spot end, spot step,
                                  const swatch *near_side, const swatch *far_side) {
    spot beyond = moved(end, step, 2);
    rgb color = color_at(resolver->image, end);
    int miss = rgb_gap(color, near_side->color);
    bp_color later =
        is_inside(resolver->image, beyond) ? stored_color(resolver->image, beyond) : BP_TRANSPARENT;
    if (miss <= EDGE_CONTRAST || !near_side->walkable || later == BP_TRANSPARENT)
        return near_side;
    const swatch *settled = swatch_nearest(&resolver->set, later);
    return settled != far_side && rgb_gap(color, settled->color) <= RINGING * miss ? settled
                                                                                   : near_side;
}

/* The layers at a slope's ends. A thin line never reaches its full colour, so an end on one is read
 * as thinned with the other end. */
static void name_ends(edge_resolver *resolver, const slope *edge, const swatch *ends[2]) {
    int misses[2];
    for (int i = 0; i < 2; i++) {
        ends[i] = swatch_nearest(&resolver->set, stored_color(resolver->image, edge->ends[i]));
        misses[i] = rgb_gap(color_at(resolver->image, edge->ends[i]), ends[i]->color);
    }
    int faint = misses[1] > misses[0];
    if (misses[faint] > EDGE_CONTRAST && is_on_thin_line(resolver->image, edge->ends[faint]))
        ends[faint] = swatch_thinned_to(&resolver->set,
                                        color_at(resolver->image, edge->ends[faint]), ends[!faint]);
    ends[0] = past_ringing(resolver, edge->ends[0], edge->step, ends[0], ends[1]);
    ends[1] = past_ringing(resolver, edge->ends[1], (spot){-edge->step.x, -edge->step.y}, ends[1],
                           ends[0]);
}

static uint8_t choose_layer(edge_resolver *resolver, spot at) {
    bp_color color = stored_color(resolver->image, at);
    const swatch *nearest = swatch_nearest(&resolver->set, color), *ends[2];
    slope edge = strongest_slope(resolver->image, at);
    if (edge.contrast < EDGE_CONTRAST)
        return nearest->layer;
    name_ends(resolver, &edge, ends);
    rgb here = color_split(color);
    bool blend = ends[0] != ends[1] && rgb_gap_to_blend(here, ends[0]->color, ends[1]->color) <=
                                           rgb_gap(here, nearest->color) + BLEND_SLACK;
    return (blend ? swatch_nearer(here, ends[0], ends[1]) : nearest)->layer;
}

static bool suspect_neighbours(edge_resolver *resolver, spot at) {
    for (int i = 0; i < 9; i++) {
        spot next = {at.x + i % 3 - 1, at.y + i / 3 - 1};
        if (is_inside(resolver->image, next) && *layer_at(resolver, next) != BP_UNKNOWN_LAYER &&
            !LIST_PUSH(resolver->suspects, next))
            return false;
    }
    return true;
}

/* A soft edge may hit a third layer's colour exactly. Such a pixel is unnamed again, as are those
 * like it further along the edge. A picture with no unknown colours is left as it is. */
static bool unname_accidents_around(edge_resolver *resolver, spot at, const bp_settings *settings) {
    bool ok = suspect_neighbours(resolver, at);
    while (ok && resolver->suspects.count > 0) {
        spot next = resolver->suspects.items[--resolver->suspects.count];
        uint8_t *layer = layer_at(resolver, next);
        if (*layer >= settings->layer_count || settings->layers[*layer].color_count == 0 ||
            stored_color(resolver->image, next) == BP_TRANSPARENT ||
            choose_layer(resolver, next) == *layer)
            continue;
        *layer = BP_UNKNOWN_LAYER;
        ok = suspect_neighbours(resolver, next);
    }
    return ok;
}

/* Steps to the next pixel in reading order that has no layer. Start from x = -1. */
static bool next_unknown(const edge_resolver *resolver, spot *at) {
    size_t width = resolver->image->width, from = at->y * width + (at->x + 1);
    const uint8_t *found =
        memchr(resolver->layers + from, BP_UNKNOWN_LAYER, width * resolver->image->height - from);
    if (found)
        *at = (spot){(int)((found - resolver->layers) % width),
                     (int)((found - resolver->layers) / width)};
    return found != NULL;
}

bool assign_nearest_layers(const bp_image *image, const bp_settings *settings, uint8_t *layers) {
    picture flat = {image, image->width, image->height};
    edge_resolver resolver = {.image = &flat, .layers = layers};
    bool ok = swatches_create(&resolver.set, settings, image_is_gray16(image));
    if (ok && resolver.set.all.count > 0) {
        for (spot at = {-1, 0}; ok && next_unknown(&resolver, &at);)
            ok = unname_accidents_around(&resolver, at, settings);
        for (spot at = {-1, 0}; ok && next_unknown(&resolver, &at);)
            *layer_at(&resolver, at) = choose_layer(&resolver, at);
    }
    swatches_free(&resolver.set);
    free(resolver.suspects.items);
    return ok;
}

/* Returns the layer of a pixel on a soft edge between two layers, or else BP_UNKNOWN_LAYER. */
static uint8_t layer_of_soft_edge(edge_resolver *resolver, spot at) {
    const swatch *ends[2];
    if (stored_color(resolver->image, at) == BP_TRANSPARENT)
        return BP_UNKNOWN_LAYER;
    slope edge = strongest_slope(resolver->image, at);
    if (edge.contrast < EDGE_CONTRAST)
        return BP_UNKNOWN_LAYER;
    name_ends(resolver, &edge, ends);
    rgb here = color_at(resolver->image, at);
    if (ends[0] == ends[1] || rgb_gap_to_blend(here, ends[0]->color, ends[1]->color) > SOFT_EDGE)
        return BP_UNKNOWN_LAYER;
    return swatch_nearer(here, ends[0], ends[1])->layer;
}

/* A grey label has the colours of a soft black wall, but no black. So a pixel joins a layer only
 * beside one that has that layer already, and then its neighbours are tried again. */
static bool spread_soft_edge(edge_resolver *resolver, spot start) {
    bool ok = LIST_PUSH(resolver->suspects, start);
    while (ok && resolver->suspects.count > 0) {
        spot at = resolver->suspects.items[--resolver->suspects.count];
        if (*layer_at(resolver, at) != BP_UNKNOWN_LAYER)
            continue;
        uint8_t layer = layer_of_soft_edge(resolver, at);
        size_t before = resolver->suspects.count;
        bool joins = false;
        for (int i = 0; i < 9; i++) {
            spot next = {at.x + i % 3 - 1, at.y + i / 3 - 1};
            if (!is_inside(resolver->image, next))
                continue;
            if (*layer_at(resolver, next) == BP_UNKNOWN_LAYER)
                ok &= LIST_PUSH(resolver->suspects, next);
            else
                joins |= *layer_at(resolver, next) == layer;
        }
        if (joins)
            *layer_at(resolver, at) = layer;
        else
            resolver->suspects.count = before;
    }
    return ok;
}

bool assign_soft_edges(const bp_image *image, const map_frame *frame, const bp_settings *settings,
                       uint8_t *layers) {
    picture wrapped = {image, image->width, image->height, frame->x.wraps, frame->y.wraps};
    edge_resolver resolver = {.image = &wrapped, .layers = layers};
    bool ok = swatches_create(&resolver.set, settings, image_is_gray16(image));
    if (ok && resolver.set.all.count > 1)
        for (spot at = {-1, 0}; ok && next_unknown(&resolver, &at);)
            ok = spread_soft_edge(&resolver, at);
    swatches_free(&resolver.set);
    free(resolver.suspects.items);
    return ok;
}
