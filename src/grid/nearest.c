/* The nearest colour alone would line a black wall on white ground with grey road. So each pixel
 * follows the slope of colour that it lies on to both ends, and goes to the layer at one of them.
 * All arithmetic is in integers, and reads the image alone, so the order of pixels is no matter. */
#include "grid/nearest.h"

#include "grid/image.h"
#include "grid/swatches.h"

#include <string.h>

enum {
    SLOPE_REACH = 8, /* pixels followed each way */
    SLOPE_FADE = 8,  /* a slope ends where it is this many times flatter than at its steepest */
    EDGE_CONTRAST = 16 * 16, /* squared; less is noise */
    BLEND_SLACK = 32 * 32    /* squared; how far compression may push a pixel off its blend */
};

typedef struct {
    int x, y;
} spot;

typedef struct {
    const bp_image *image;
    uint8_t *layers;
    swatches set;
    LIST(spot) doubtful; /* named pixels that touch a soft edge */
} resolver;

typedef struct {
    bp_color ends[2];
    int contrast;
} slope;

static bool is_inside(const bp_image *image, spot at) {
    return at.x >= 0 && at.y >= 0 && at.x < image->width && at.y < image->height;
}

static bp_color color_or(const bp_image *image, spot at, bp_color otherwise) {
    bp_color color = is_inside(image, at) ? bp_image_color(image, at.x, at.y) : BP_TRANSPARENT;
    return color == BP_TRANSPARENT ? otherwise : color;
}

static uint8_t *layer_at(const resolver *work, spot at) {
    return &work->layers[(size_t)at.y * work->image->width + at.x];
}

/* The last colour reached from `at` while the colours go on changing towards `heading`. */
static bp_color slope_end(const bp_image *image, spot at, spot step, rgb heading) {
    bp_color color = bp_image_color(image, at.x, at.y);
    int steepest = rgb_dot(heading, heading);
    for (int i = 0; i < SLOPE_REACH; i++) {
        at = (spot){at.x + step.x, at.y + step.y};
        bp_color next = color_or(image, at, color);
        int rise = rgb_dot(rgb_minus(color_split(next), color_split(color)), heading);
        if (rise * SLOPE_FADE <= steepest)
            break;
        steepest = MAX(steepest, rise);
        color = next;
    }
    return color;
}

static slope slope_along(const bp_image *image, spot at, spot step) {
    bp_color color = bp_image_color(image, at.x, at.y);
    spot back = {-step.x, -step.y};
    rgb here = color_split(color);
    rgb ahead = color_split(color_or(image, (spot){at.x + step.x, at.y + step.y}, color));
    rgb behind = color_split(color_or(image, (spot){at.x + back.x, at.y + back.y}, color));
    if (rgb_gap(ahead, here) < rgb_gap(behind, here))
        ahead = rgb_minus(here, rgb_minus(behind, here)); /* the steeper side sets the heading */
    slope found = {{slope_end(image, at, step, rgb_minus(ahead, here)),
                    slope_end(image, at, back, rgb_minus(here, ahead))},
                   0};
    found.contrast = rgb_gap(color_split(found.ends[0]), color_split(found.ends[1]));
    return found;
}

static slope strongest_slope(const bp_image *image, spot at) {
    static const spot STEPS[] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
    slope best = {0};
    for (size_t i = 0; i < COUNT_OF(STEPS); i++) {
        slope other = slope_along(image, at, STEPS[i]);
        if (other.contrast > best.contrast)
            best = other;
    }
    return best;
}

/* The layers at a slope's ends. A thin line never reaches its full colour, so the end that is
 * further from any layer's colour is read as thinned with the other. */
static void name_ends(swatches *set, const slope *edge, const swatch *ends[2]) {
    int misses[2];
    for (int i = 0; i < 2; i++) {
        ends[i] = swatch_nearest(set, edge->ends[i]);
        misses[i] = rgb_gap(color_split(edge->ends[i]), ends[i]->color);
    }
    int faint = misses[1] > misses[0];
    if (misses[faint] > EDGE_CONTRAST)
        ends[faint] = swatch_thinned_to(set, color_split(edge->ends[faint]), ends[!faint]);
}

static uint8_t choose_layer(resolver *work, spot at) {
    bp_color color = bp_image_color(work->image, at.x, at.y);
    const swatch *nearest = swatch_nearest(&work->set, color), *ends[2];
    slope edge = strongest_slope(work->image, at);
    if (edge.contrast < EDGE_CONTRAST)
        return nearest->layer;
    name_ends(&work->set, &edge, ends);
    rgb here = color_split(color);
    bool blend = ends[0] != ends[1] && rgb_gap_to_blend(here, ends[0]->color, ends[1]->color) <=
                                           rgb_gap(here, nearest->color) + BLEND_SLACK;
    return (blend ? swatch_nearer(here, ends[0], ends[1]) : nearest)->layer;
}

static bool doubt_neighbours(resolver *work, spot at) {
    for (int i = 0; i < 9; i++) {
        spot next = {at.x + i % 3 - 1, at.y + i / 3 - 1};
        if (is_inside(work->image, next) && *layer_at(work, next) != BP_UNKNOWN_LAYER &&
            !LIST_PUSH(work->doubtful, next))
            return false;
    }
    return true;
}

/* A soft edge may hit a third layer's colour exactly. Such a pixel is unnamed again, as are those
 * like it further along the edge. A picture with no unknown colours is left as it is. */
static bool unname_accidents_around(resolver *work, spot at, const bp_settings *settings) {
    bool ok = doubt_neighbours(work, at);
    while (ok && work->doubtful.count > 0) {
        spot next = work->doubtful.items[--work->doubtful.count];
        uint8_t *layer = layer_at(work, next);
        if (*layer == BP_UNKNOWN_LAYER || settings->layers[*layer].color_count == 0 ||
            bp_image_color(work->image, next.x, next.y) == BP_TRANSPARENT ||
            choose_layer(work, next) == *layer)
            continue;
        *layer = BP_UNKNOWN_LAYER;
        ok = doubt_neighbours(work, next);
    }
    return ok;
}

/* Steps to the next pixel in reading order that has no layer. Start from x = -1. */
static bool next_unknown(const resolver *work, spot *at) {
    size_t width = work->image->width, from = at->y * width + (at->x + 1);
    const uint8_t *found =
        memchr(work->layers + from, BP_UNKNOWN_LAYER, width * work->image->height - from);
    if (found)
        *at = (spot){(int)((found - work->layers) % width), (int)((found - work->layers) / width)};
    return found != NULL;
}

bool assign_nearest_layers(const bp_image *image, const bp_settings *settings, uint8_t *layers) {
    resolver work = {.image = image, .layers = layers};
    bool ok = swatches_create(&work.set, settings, image_is_gray16(image));
    if (ok && work.set.all.count > 0) {
        for (spot at = {-1, 0}; ok && next_unknown(&work, &at);)
            ok = unname_accidents_around(&work, at, settings);
        for (spot at = {-1, 0}; ok && next_unknown(&work, &at);)
            *layer_at(&work, at) = choose_layer(&work, at);
    }
    swatches_free(&work.set);
    free(work.doubtful.items);
    return ok;
}
