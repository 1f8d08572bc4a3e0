/* An edit's mask, which becomes an image of the map's size that is dark where it paints. */
#include "base/trigonometry.h"
#include "coordinates/segment.h"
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

static void mark_span(void *context, int y, int first, int last) {
    bp_image *laid = context;
    memset(laid->pixels + (size_t)y * laid->width + first, 1, (size_t)(last - first) + 1);
}

static bool is_marked(const bp_image *marks, int x, int y) {
    return x >= 0 && y >= 0 && x < marks->width && y < marks->height &&
           marks->pixels[(size_t)y * marks->width + x];
}

typedef LIST(segment) outline;

/* Lists the sides of a mask's pixels that part marked ones from others, in its own coordinates. */
static bool trace_outline(const map_facts *facts, const bp_image *marks, outline *sides) {
    affine_transform place = facts_transform(facts);
    bool ok = true;
    for (int y = 0; y <= marks->height; y++)
        for (int x = 0; x <= marks->width; x++) {
            bp_point corner = {place.corner.x + x * place.across.x,
                               place.corner.y + y * place.down.y};
            if (is_marked(marks, x, y) != is_marked(marks, x, y - 1))
                ok &= LIST_PUSH(*sides, ((segment){corner, {corner.x + place.across.x, corner.y}}));
            if (is_marked(marks, x, y) != is_marked(marks, x - 1, y))
                ok &= LIST_PUSH(*sides, ((segment){corner, {corner.x, corner.y + place.down.y}}));
        }
    return ok;
}

/* A pixel that the mask overlaps either has its middle in the mask, and is marked already, or is
 * crossed by the mask's outline. */
static bool lay_outline(const configuration *config, const map_file *file, const bp_image *marks,
                        bp_image *laid, bp_error *error) {
    map_facts map;
    if (!find_common_ground(config, file, &map))
        return true;
    outline sides = {0};
    bool ok = trace_outline(&file->facts, marks, &sides) || FAIL_MEMORY(error);
    if (ok && sides.count > 0 && crs_differs(&map.crs, &file->facts.crs))
        ok = reproject_points(&file->facts.crs, &map.crs, &sides.items->from, 2 * sides.count,
                              error);
    affine_transform place = facts_transform(&map);
    double turn = map.crs.units.kind == BP_ANGLES ? 2 * PI / map.crs.units.unit : 0;
    double middle = place.corner.x + place.across.x * map.width / 2;
    for (size_t i = 0; ok && i < sides.count; i++) {
        bp_point ends[] = {sides.items[i].from, sides.items[i].to};
        double near = middle;
        for (int k = 0; k < 2; k++) {
            near = ends[k].x + (turn > 0 ? turn * round((near - ends[k].x) / turn) : 0);
            ends[k] = (bp_point){(near - place.corner.x) / place.across.x - 0.5,
                                 (ends[k].y - place.corner.y) / place.down.y - 0.5};
        }
        /* A side that a projection's own seam cuts would run across the whole map. */
        if (isfinite(ends[0].x + ends[1].x) &&
            (!map.crs.units.spans_the_globe || fabs(ends[0].x - ends[1].x) < map.width / 2.0))
            segment_cover((segment){ends[0], ends[1]}, map.width, map.height, mark_span, laid);
    }
    free(sides.items);
    return ok;
}

/* Whether a path must not slip through what an edit paints, however thin that is. */
static bool is_obstacle(const configuration *config, const bp_ground *grounds,
                        const bp_edit *edit) {
    if (edit->kind != BP_EDIT_LAYER)
        return edit->kind == BP_EDIT_SPEED_FACTOR && edit->amount == 0 && !edit->is_ramp;
    const bp_ground *ground =
        grounds ? &grounds[edit->layer] : &config->settings.layers[edit->layer].ground;
    return !ground->walkable || ground->barrier ||
           (ground->friction_source == BP_SPEED_STATED && ground->friction == 0);
}

static bool choose_pixels(const char *name, map_file *file, bp_ranges *values, bp_error *error) {
    static const bp_range OCCUPIED = {ROS_OCCUPIED, ROS_OCCUPIED};
    if (values->count > 0)
        return true;
    if (file->facts.crs.name && image_is_one_band(&file->image))
        return FAIL(error,
                    "%s has one band of numbers; say which of them to paint, as with \"value\": "
                    "%.9g in the edit",
                    name, survey_numbers(&file->image).range.high);
    show_greys(file);
    if (!file->image_name) /* it is no ROS map */
        return check_has_light(&file->image, error);
    *values = (bp_ranges){&OCCUPIED, 1};
    return check_no_percentages(name, &file->image, error);
}

static bool load_mask(configuration *config, mask_file *mask, bool by_overlap, bp_error *error) {
    map_file file = {0};
    bp_image marks = {0};
    bool ok = read_second_map(config, mask->name, &file, error) &&
              choose_pixels(mask->name, &file, &mask->values, error) &&
              mark_painted(&file.image, mask, &marks, error) &&
              lay_mask(config, &file, &marks, &mask->image, error) &&
              (!by_overlap || lay_outline(config, &file, &marks, &mask->image, error));
    bp_image_free(&marks);
    map_file_free(&file);
    return ok;
}

bool load_masks(configuration *config, const bp_ground *grounds, bp_edits edits, bp_error *error) {
    for (size_t i = 0; i < edits.count; i++) {
        mask_file *mask = (mask_file *)edits.items[i].mask;
        if (mask &&
            !load_mask(config, mask, is_obstacle(config, grounds, &edits.items[i]), error)) {
            error_under_key(error, "mask");
            return FAIL_UNDER_ITEM(error, "edits", i);
        }
    }
    return true;
}
