/* An edit's mask, which becomes an image of the map's size that is dark where it paints. */
#include "geo/projections.h"
#include "image/color.h"
#include "readers/numbers.h"
#include "settings/readers.h"
#include "survey/number_survey.h"

#include <math.h>

enum { ROS_OCCUPIED = 100 };

/* A mask of 0 and 1, or of 8-bit greys in a 16-bit file, would paint the whole map. */
static bool check_has_light(const bp_image *image, bp_error *error) {
    double highest = image_is_plain_numbers(image) ? survey_numbers(image).range.high : NAN;
    if (highest > 0 && highest < (image_is_gray16(image) ? 32768 : 1.5))
        return FAIL(
            error,
            "its numbers reach only %g, so all of it is dark. To paint its highest, give the "
            "edit \"value\": %.9g",
            highest, highest);
    return true;
}

static bool check_no_percentages(const char *name, const bp_image *image, bp_error *error) {
    for (size_t i = 0; i < image_pixel_count(image); i++)
        if (image->pixels[i] > 0 && image->pixels[i] < ROS_OCCUPIED)
            return FAIL(error,
                        "%s has values from 1 to 99, as a speed mask has; say which to paint, as "
                        "with \"value\": [1, 50] or \"value\": 100 in the edit",
                        name);
    return true;
}

static bool is_painted(const bp_image *image, int x, int y, bp_ranges values) {
    for (size_t i = 0; i < values.count; i++)
        if (pixel_is_in_range(image, x, y, values.items[i]))
            return true;
    return values.count == 0 && color_is_dark(bp_image_color(image, x, y));
}

/* Makes an image of the mask's own size. It has 1 where it paints, or for a ramp how far along it
 * is. */
static bool mark_painted(const bp_image *image, const mask_file *mask, bp_image *marks,
                         bp_error *error) {
    if (!bp_image_create(marks, image->width, image->height,
                         mask->is_ramp ? BP_PIXELS_FLOAT64 : BP_PIXELS_INDEXED, error))
        return false;
    const bp_range *range = mask->values.items;
    size_t at = 0;
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++, at++) {
            bool paints = is_painted(image, x, y, mask->values);
            if (mask->is_ramp)
                ((double *)marks->pixels)[at] =
                    paints ? (bp_image_value(image, x, y) - range->low) / (range->high - range->low)
                           : NAN;
            else
                marks->pixels[at] = paints;
        }
    return true;
}

/* In the map's own CRS this needs no GDAL, which ROS maps do without. */
static bool lay_mask(configuration *config, const map_file *file, const bp_image *marks,
                     bp_image *laid, bp_error *error) {
    int width = config->map->facts.width, height = config->map->facts.height;
    size_t size = bp_pixel_size(marks->format);
    int *columns = arena_allocate(&config->pool, width, sizeof *columns);
    *laid = (bp_image){.width = width,
                       .height = height,
                       .format = marks->format,
                       .pixels = arena_allocate(&config->pool, height, width * size),
                       .palette = {0xffffff, 0}};
    if (!columns || !laid->pixels)
        return FAIL_MEMORY(error);
    map_facts map;
    bool placed = find_common_ground(config, file, &map);
    if (placed && crs_differs(&map.crs, &file->facts.crs))
        return resample(&file->facts, marks, &map, false, laid, error);
    if (image_has_floats(marks))
        memset(laid->pixels, UINT8_MAX, image_pixel_count(laid) * size); /* which is NAN */

    for (int x = 0; x < width; x++)
        columns[x] = placed ? facts_index_under(&file->facts, &map, false, x) : x;
    for (int y = 0; y < height; y++) {
        int row = placed ? facts_index_under(&file->facts, &map, true, y) : y;
        if (row >= 0)
            for (int x = 0; x < width; x++)
                if (columns[x] >= 0)
                    memcpy(laid->pixels + ((size_t)y * width + x) * size,
                           marks->pixels + ((size_t)row * marks->width + columns[x]) * size, size);
    }
    return true;
}

static bool choose_pixels(const char *name, map_file *file, bp_ranges *values, bp_error *error) {
    static const bp_range OCCUPIED = {ROS_OCCUPIED, ROS_OCCUPIED};
    if (values->count > 0)
        return true;
    show_greys(file);
    if (!file->image_name) /* it is no ROS map */
        return check_has_light(&file->image, error);
    *values = (bp_ranges){&OCCUPIED, 1};
    return check_no_percentages(name, &file->image, error);
}

static bool load_mask(configuration *config, mask_file *mask, bp_error *error) {
    map_file file = {0};
    bp_image marks = {0};
    bool ok = read_second_map(config, mask->name, &file, error) &&
              choose_pixels(mask->name, &file, &mask->values, error) &&
              mark_painted(&file.image, mask, &marks, error) &&
              lay_mask(config, &file, &marks, &mask->image, error);
    bp_image_free(&marks);
    map_file_free(&file);
    return ok;
}

bool load_masks(configuration *config, bp_edits edits, bp_error *error) {
    for (size_t i = 0; i < edits.count; i++) {
        mask_file *mask = (mask_file *)edits.items[i].mask;
        if (mask && !load_mask(config, mask, error)) {
            error_under_key(error, "mask");
            return FAIL_UNDER_ITEM(error, "edits", i);
        }
    }
    return true;
}
