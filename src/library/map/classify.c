/* A named colour wins, and then the first layer whose range of greys or of values fits. */
#include "map/classify.h"

#include "base/error.h"
#include "base/parallel.h"
#include "image/color.h"
#include "image/nearest.h"
#include "image/surroundings.h"
#include "map/refusals.h"
#include "map/settings.h"

#include <float.h>
#include <math.h>
#include <string.h>

typedef struct {
    bp_range range;
    uint8_t layer;
} layer_range;

typedef struct {
    bp_map *map;
    const bp_image *image;
    const bp_settings *settings;
    bool by_value; /* whether layers go by the image's numbers */
    hash_table named;
    LIST(layer_range) ranges;            /* of greys and values, in the order of their layers */
    uint8_t *gray_layers, *value_layers; /* for each whole number that a pixel can store */
    uint8_t transparent_layer;
    census refused;
} pixel_classifier;

static bool list_ranges(pixel_classifier *classifier) {
    for (size_t i = 0; i < LAYER_SLOTS; i++)
        classifier->map->ranges[i] = (bp_range){INFINITY, -INFINITY};
    for (size_t i = 0; i < classifier->settings->layer_count; i++) {
        const bp_layer *layer = &classifier->settings->layers[i];
        bp_range grays = {layer->gray_low, layer->gray_high};
        bp_ranges own = layer_is_gray(layer) ? (bp_ranges){&grays, 1} : layer->value;
        for (size_t k = 0; k < own.count; k++) {
            layer_range entry = {range_in_image(classifier->image, own.items[k]), (uint8_t)i};
            classifier->map->ranges[i] = entry.range;
            if (!LIST_PUSH(classifier->ranges, entry))
                return false;
        }
    }
    return true;
}

/* ---- Floats and doubles ---- */

static uint8_t layer_of_number(const pixel_classifier *classifier, double number) {
    const layer_range *entries = classifier->ranges.items;
    for (size_t i = 0; i < classifier->ranges.count; i++)
        if (number >= entries[i].range.low && number <= entries[i].range.high)
            return entries[i].layer;
    if (!isfinite(number))
        return classifier->transparent_layer;
    bool is_gray = number >= 0 && number <= UINT8_MAX && number == (int)number;
    int named =
        is_gray ? hash_table_find(&classifier->named, (bp_color)number * GRAY_STEP) : NOT_FOUND;
    return named == NOT_FOUND ? BP_UNKNOWN_LAYER : (uint8_t)named;
}

/* Often the first range holds all but the no-data, which vectors can tell. */
static void sort_the_bulk(const pixel_classifier *classifier, const float *numbers, size_t count,
                          uint8_t *restrict layers) {
    bp_range range = classifier->ranges.items[0].range;
    uint8_t first = classifier->ranges.items[0].layer, none = classifier->transparent_layer;
    float low = range.low > FLT_MAX ? INFINITY : (float)fmax(range.low, -FLT_MAX);
    float high = range.high < -FLT_MAX ? -INFINITY : (float)fmin(range.high, FLT_MAX);
    for (size_t i = 0; i < count; i++)
        layers[i] =
            ((numbers[i] >= low) & (numbers[i] <= high) & (low <= FLT_MAX) & (high >= -FLT_MAX))
                ? first
            : isnan(numbers[i]) ? none
                                : BP_UNKNOWN_LAYER;
}

static bool sort_float_rows(void *context, int first, int end) {
    const pixel_classifier *classifier = context;
    number_band band = band_of_floats(classifier->image);
    size_t width = classifier->image->width, at = first * width, count = (end - first) * width;
    uint8_t *layers = classifier->map->layers + at, layer = 0;
    double last = NAN;
    if (band.item_size == sizeof(float) && classifier->ranges.count > 0)
        sort_the_bulk(classifier, (const float *)band.items + at, count, layers);
    else
        memset(layers, BP_UNKNOWN_LAYER, count);
    if (!memchr(layers, BP_UNKNOWN_LAYER, count))
        return true;
    for (size_t i = 0; i < count; i++) {
        if (layers[i] != BP_UNKNOWN_LAYER)
            continue;
        double number = band_at(band, at + i);
        if (number != last)
            layer = layer_of_number(classifier, number);
        layers[i] = layer;
        last = number;
    }
    return true;
}

/* Whether the pixels that no layer names can do without one. */
static bool takes_unknown_pixels(const pixel_classifier *classifier) {
    bp_unknown_color mode = classifier->settings->unknown_color;
    const uint8_t *layers = classifier->map->layers;
    if (mode != BP_UNKNOWN_SURROUNDINGS)
        return mode == BP_UNKNOWN_WALKABLE || mode == BP_UNKNOWN_BLOCKED;
    for (size_t i = 0; i < image_pixel_count(classifier->image); i++)
        if (layers[i] < classifier->settings->layer_count)
            return true;
    return false;
}

static bool sort_floats(pixel_classifier *classifier, bp_error *error) {
    bp_map *map = classifier->map;
    size_t count = image_pixel_count(classifier->image);
    parallel_bands(map->threads, classifier->image->width, classifier->image->height,
                   sort_float_rows, classifier);
    if (!takes_unknown_pixels(classifier) && memchr(map->layers, BP_UNKNOWN_LAYER, count))
        return refuse_numbers(map->layers, classifier->image, error);
    return true;
}

/* ---- Colours, palettes and greys ---- */

static bool index_ranges(pixel_classifier *classifier, bp_error *error) {
    int brightest = image_is_gray16(classifier->image) ? UINT16_MAX : UINT8_MAX;
    size_t count = (size_t)brightest + 1;
    classifier->gray_layers = allocate_zeroed(2, count);
    if (!classifier->gray_layers)
        return FAIL_MEMORY(error);
    classifier->value_layers = classifier->gray_layers + count;
    memset(classifier->gray_layers, BP_UNKNOWN_LAYER, 2 * count);
    for (size_t k = classifier->ranges.count; k-- > 0;) { /* so the first wins */
        int i = classifier->ranges.items[k].layer;
        const bp_layer *layer = &classifier->settings->layers[i];
        bp_range range = classifier->ranges.items[k].range;
        if (layer->gray_high > brightest) {
            error_set(error, BP_ERROR_INVALID,
                      "reaches %d, but only a 16-bit grey image has greys above 255",
                      layer->gray_high);
            error_under_key(error, "gray");
            return FAIL_UNDER_ITEM(error, "layers", i);
        }
        uint8_t *table = layer_is_gray(layer) ? classifier->gray_layers : classifier->value_layers;
        double first = fmax(ceil(range.low), 0), last = fmin(floor(range.high), brightest);
        if (first <= last)
            memset(table + (size_t)first, i, (size_t)(last - first) + 1);
    }
    return true;
}

static uint16_t gray_of(pixel value) {
    rgb color = color_split(value);
    return (uint16_t)(value & GRAY16_FLAG ? (int)(value & 0xffff)
                                          : (color.r + color.g + color.b + 1) / 3);
}

/* Also gives the number that the layer's ramp would read. */
static uint8_t layer_of_run(const pixel_classifier *classifier, const pixel_run *run,
                            uint16_t *number) {
    const bp_image *image = classifier->image;
    pixel value = run->value;
    int named = hash_table_find(&classifier->named, pixel_color(value));
    *number = gray_of(value);
    if (named != NOT_FOUND || value == BP_TRANSPARENT)
        return named != NOT_FOUND ? (uint8_t)named : classifier->transparent_layer;
    bool gray = value & GRAY16_FLAG || value == (value & 255) * GRAY_STEP;
    bool indexed = image_has_palette(image);
    uint16_t stored = indexed ? *image_address(image, run->x, run->y) : *number;
    uint8_t by_gray = gray ? classifier->gray_layers[*number] : BP_UNKNOWN_LAYER;
    uint8_t by_value = gray || indexed ? classifier->value_layers[stored] : BP_UNKNOWN_LAYER;
    if (by_value < by_gray)
        *number = stored;
    return MIN(by_gray, by_value);
}

/* Transparency is no colour, so no layer is nearest to it. */
static bool is_refused(bp_unknown_color mode, pixel value) {
    return mode != BP_UNKNOWN_NEAREST || value == BP_TRANSPARENT;
}

static bool sort_runs(void *context, int first, int end) {
    const pixel_classifier *classifier = context;
    number_band numbers = classifier->map->numbers;
    for (pixel_run run = {.y = first}; image_next_run(classifier->image, &run) && run.y < end;) {
        size_t at = (size_t)run.y * classifier->image->width + run.x;
        uint16_t number;
        memset(classifier->map->layers + at, layer_of_run(classifier, &run, &number), run.length);
        if (numbers.item_size == sizeof(uint16_t))
            for (int i = 0; i < run.length; i++)
                ((uint16_t *)numbers.items)[at + i] = number;
        if (numbers.item_size == sizeof(float))
            for (int i = 0; i < run.length; i++)
                ((float *)numbers.items)[at + i] =
                    run.value == BP_TRANSPARENT ? NAN : (float)number;
    }
    return true;
}

static bool count_refused(pixel_classifier *classifier) {
    const uint8_t *layers = classifier->map->layers;
    bool any = memchr(layers, BP_UNKNOWN_LAYER, image_pixel_count(classifier->image));
    for (pixel_run run = {0}; any && classifier->refused.colors.count < COLORS_COUNTED &&
                              image_next_run(classifier->image, &run);)
        if (layers[(size_t)run.y * classifier->image->width + run.x] == BP_UNKNOWN_LAYER &&
            is_refused(classifier->settings->unknown_color, run.value) &&
            !census_add(&classifier->refused, &run))
            return false;
    return true;
}

static bool sort_colors(pixel_classifier *classifier, bp_error *error) {
    const bp_image *image = classifier->image;
    uint8_t *layers = classifier->map->layers;
    bp_unknown_color mode = classifier->settings->unknown_color;
    if (!index_ranges(classifier, error))
        return false;
    parallel_bands(classifier->map->threads, image->width, image->height, sort_runs, classifier);
    if (!takes_unknown_pixels(classifier) && !count_refused(classifier))
        return FAIL_MEMORY(error);
    if (classifier->refused.colors.count > 0)
        return classifier->by_value && image_is_one_band(image)
                   ? refuse_numbers(layers, image, error)
                   : refuse_colors(&classifier->refused, mode, error);
    if (mode == BP_UNKNOWN_SURROUNDINGS && !classifier->settings->has_no_soft_edges &&
        !classifier->by_value &&
        !assign_soft_edges(image, &classifier->map->frame, classifier->settings, layers))
        return FAIL_MEMORY(error);
    if (mode == BP_UNKNOWN_NEAREST && !assign_nearest_layers(image, classifier->settings, layers))
        return FAIL_MEMORY(error);
    return true;
}

static bool classify(pixel_classifier *classifier, bp_error *error) {
    const bp_settings *settings = classifier->settings;
    if (!index_named_colors(settings, &classifier->named, error))
        return false;
    int named = hash_table_find(&classifier->named, BP_TRANSPARENT);
    bool unnamed_no_data = named == NOT_FOUND && (settings->has_no_data || classifier->by_value);
    if (unnamed_no_data && settings->layer_count == BP_MAX_LAYERS &&
        settings->unknown_color == BP_UNKNOWN_WALKABLE)
        return FAIL_AT(error, "layers", "no-data needs one of the %d layers", BP_MAX_LAYERS);
    if (named != NOT_FOUND)
        classifier->transparent_layer = (uint8_t)named;
    else
        classifier->transparent_layer =
            unnamed_no_data ? (uint8_t)settings->layer_count : BP_UNKNOWN_LAYER;
    if (!list_ranges(classifier))
        return FAIL_MEMORY(error);
    if (!(image_has_floats(classifier->image) ? sort_floats : sort_colors)(classifier, error))
        return false;
    if (settings->unknown_color == BP_UNKNOWN_SURROUNDINGS &&
        !assign_surrounding_layers(&classifier->map->frame, settings, classifier->map->layers))
        return FAIL_MEMORY(error);
    return true;
}

bool classify_pixels(bp_map *map, const bp_image *image, const bp_settings *settings,
                     bp_error *error) {
    pixel_classifier classifier = {map, image, settings,
                                   image_has_floats(image) || has_value_layers(settings)};
    bool ok = classify(&classifier, error);
    hash_table_free(&classifier.named);
    free(classifier.ranges.items);
    free(classifier.gray_layers);
    census_free(&classifier.refused);
    return ok;
}
