#include "map/classify.h"

#include "base/color.h"
#include "base/error.h"
#include "map/census.h"
#include "map/nearest.h"
#include "map/settings.h"

#include <string.h>

enum { COLORS_LISTED = 10, COLORS_COUNTED = 1 << 20 };

typedef struct {
    const bp_image *image;
    const bp_settings *settings;
    color_table named;
    uint8_t *gray_layers; /* for each stored grey */
    census refused;
} pixel_classifier;

static bool index_grays(pixel_classifier *classifier, bp_error *error) {
    int brightest = image_is_gray16(classifier->image) ? UINT16_MAX : UINT8_MAX;
    classifier->gray_layers = allocate_zeroed((size_t)brightest + 1, 1);
    if (!classifier->gray_layers)
        return FAIL_MEMORY(error);
    memset(classifier->gray_layers, BP_UNKNOWN_LAYER, (size_t)brightest + 1);
    for (int i = (int)classifier->settings->layer_count - 1; i >= 0; i--) { /* so the first wins */
        const bp_layer *layer = &classifier->settings->layers[i];
        if (!layer_is_gray(layer))
            continue;
        if (layer->gray_high > brightest)
            return FAIL_AT(error, "gray",
                           "reaches %d, but only a 16-bit grey image has greys above 255",
                           layer->gray_high) ||
                   FAIL_UNDER_ITEM(error, "layers", i);
        memset(classifier->gray_layers + layer->gray_low, i,
               (size_t)layer->gray_high - layer->gray_low + 1);
    }
    return true;
}

static uint16_t gray_of(pixel value) {
    rgb color = color_split(value);
    return (uint16_t)(value & GRAY16_FLAG ? (int)(value & 0xffff)
                                          : (color.r + color.g + color.b + 1) / 3);
}

static uint8_t layer_of(const pixel_classifier *classifier, pixel value) {
    int named = color_table_find(&classifier->named, pixel_color(value));
    if (named != NOT_FOUND)
        return (uint8_t)named;
    bool gray = value & GRAY16_FLAG || value == (value & 255) * GRAY_STEP;
    return gray ? classifier->gray_layers[gray_of(value)] : BP_UNKNOWN_LAYER;
}

/* Transparency is no colour, so no layer is nearest to it. */
static bool is_refused(bp_unknown_color mode, pixel value) {
    return mode == BP_UNKNOWN_ERROR || (mode == BP_UNKNOWN_NEAREST && value == BP_TRANSPARENT);
}

static bool sort_runs(pixel_classifier *classifier, uint8_t *layers, uint16_t *grays) {
    for (pixel_run run = {0}; image_next_run(classifier->image, &run);) {
        size_t at = (size_t)run.y * classifier->image->width + run.x;
        uint8_t layer = layer_of(classifier, run.value);
        memset(layers + at, layer, run.length);
        for (int i = 0; grays && i < run.length; i++)
            grays[at + i] = gray_of(run.value);
        if (layer != BP_UNKNOWN_LAYER ||
            !is_refused(classifier->settings->unknown_color, run.value))
            continue;
        if (!census_add(&classifier->refused, &run))
            return false;
        if (classifier->refused.colors.count == COLORS_COUNTED)
            break; /* a photograph: the point is made */
    }
    return true;
}

static bool list_refused(pixel_classifier *classifier, bp_error *error) {
    size_t count = classifier->refused.colors.count;
    census_sort(&classifier->refused);
    error_set(error, BP_ERROR_UNKNOWN_COLOR,
              "%s%zu colour%s that no layer names:", count == COLORS_COUNTED ? "at least " : "",
              count, plural(count));
    for (size_t i = 0; i < MIN(count, COLORS_LISTED); i++) {
        const bp_color_count *entry = &classifier->refused.colors.items[i];
        error_append(error, "\n  %s", name_color(pixel_color(entry->color)).text);
        if (entry->color & GRAY16_FLAG)
            error_append(error, " (16-bit grey %d)", gray_of(entry->color));
        error_append(error, ": %u pixel%s, first at %d,%d", entry->pixels, plural(entry->pixels),
                     entry->first_x, entry->first_y);
    }
    if (count > COLORS_LISTED)
        error_append(error, "\n  and %zu more", count - COLORS_LISTED);
    if (classifier->settings->unknown_color == BP_UNKNOWN_NEAREST)
        error_append(
            error, "\nNo colour is nearest to that: add a layer with \"color\": \"transparent\".");
    else
        error_append(error, "\nAdd them to \"layers\", or set \"unknown_color\" to \"nearest\" "
                            "(for soft edges), \"walkable\" or \"blocked\".");
    return false;
}

static bool classify(pixel_classifier *classifier, uint8_t *layers, uint16_t *grays,
                     bp_error *error) {
    if (!index_named_colors(classifier->settings, &classifier->named, error) ||
        !index_grays(classifier, error))
        return false;
    if (!sort_runs(classifier, layers, grays))
        return FAIL_MEMORY(error);
    if (classifier->refused.colors.count > 0)
        return list_refused(classifier, error);
    return classifier->settings->unknown_color != BP_UNKNOWN_NEAREST ||
           assign_nearest_layers(classifier->image, classifier->settings, layers) ||
           FAIL_MEMORY(error);
}

bool classify_pixels(const bp_image *image, const bp_settings *settings, uint8_t *layers,
                     uint16_t *grays, bp_error *error) {
    pixel_classifier classifier = {.image = image, .settings = settings};
    bool ok = classify(&classifier, layers, grays, error);
    color_table_free(&classifier.named);
    free(classifier.gray_layers);
    census_free(&classifier.refused);
    return ok;
}
