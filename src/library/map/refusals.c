#include "map/refusals.h"

#include "base/error.h"
#include "image/color.h"

#include <math.h>

enum { LISTED = 10 };

static void append_first_pixel(bp_error *error, uint32_t pixels, int x, int y) {
    error_append(error, ": %u pixel%s, first at %d,%d", pixels, plural(pixels), x, y);
}

bool refuse_colors(census *refused, bp_unknown_color mode, bp_error *error) {
    size_t count = refused->colors.count;
    census_sort(refused);
    error_set(error, BP_ERROR_UNKNOWN_COLOR,
              "%s%zu colour%s that no layer names:", count == COLORS_COUNTED ? "at least " : "",
              count, plural(count));
    for (size_t i = 0; i < MIN(count, LISTED); i++) {
        const bp_color_count *entry = &refused->colors.items[i];
        error_append(error, "\n  %s", name_color(pixel_color(entry->color)).text);
        if (entry->color & GRAY16_FLAG)
            error_append(error, " (16-bit grey %u)", entry->color & UINT16_MAX);
        append_first_pixel(error, entry->pixels, entry->first_x, entry->first_y);
    }
    if (count > LISTED)
        error_append(error, "\n  and %zu more", count - LISTED);
    if (mode == BP_UNKNOWN_NEAREST)
        error_append(
            error, "\nNo colour is nearest to that: add a layer with \"color\": \"transparent\".");
    else if (mode == BP_UNKNOWN_SURROUNDINGS)
        error_append(
            error, "\nNo pixel has a layer, so there are no surroundings. Add them to \"layers\".");
    else
        error_append(
            error,
            "\nAdd them to \"layers\", or set \"unknown_color\" to \"nearest\" (for soft edges), "
            "\"surroundings\" (for labels and other ink), \"walkable\" or \"blocked\".");
    for (size_t i = 0; i < count; i++)
        if (refused->colors.items[i].color == BP_TRANSPARENT)
            error_append(error, "\nIf the transparent pixels have colours that count, as in a "
                                "splat map, set \"alpha\" to \"ignore\".");
    return false;
}

bool refuse_numbers(const uint8_t *layers, const bp_image *image, bp_error *error) {
    number_census listed = {0};
    bp_range others = {NAN, NAN};
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++) {
            if (layers[(size_t)y * image->width + x] != BP_UNKNOWN_LAYER)
                continue;
            double value = bp_image_value(image, x, y);
            if (!census_add_number(&listed, LISTED, value, x, y))
                others = (bp_range){fmin(others.low, value), fmax(others.high, value)};
        }
    error_set(error, BP_ERROR_UNKNOWN_COLOR, "the map has values that no layer names:");
    for (const number_count *entry = listed.items; entry < listed.items + listed.count; entry++) {
        error_append(error, "\n  %.9g", entry->value);
        append_first_pixel(error, entry->pixels, entry->first_x, entry->first_y);
    }
    if (!isnan(others.low))
        error_append(error, "\n  and more, from %.9g to %.9g", others.low, others.high);
    error_append(error, "\nGive each a layer with that \"value\", or set \"unknown_color\" to "
                        "\"walkable\" or \"blocked\".");
    return false;
}
