/* Loading the files of heights, and bringing them to the map's grid. */
#include "geo/projections.h"
#include "image/pixels.h"
#include "readers/numbers.h"
#include "settings/readers.h"

#include <math.h>

/* Hides the voids, and applies the band's scale and offset. A stated scale replaces the former, and
 * is left to the library. */
static bool mend_numbers(configuration *config, map_file *heights, bp_error *error) {
    const map_facts *facts = &heights->facts;
    double stated = config->settings.elevation.scale;
    double unit = facts->height_unit > 0 ? facts->height_unit : 1;
    double scale = facts->scale != 0 ? facts->scale : 1, offset = facts->offset;
    if (!isnan(config->heights_no_data.low) &&
        !hide_numbers(heights, config->heights_no_data, error))
        return false;
    if (!config->states_heights_no_data && !(heights == config->map && config->states_no_data))
        hide_voids(heights, isnan(stated) ? scale * unit : stated, offset * unit);
    if (!isnan(stated)) {
        scale = 1;
        offset = stated != 0 ? offset * unit / stated : 0;
    }
    return (scale == 1 && offset == 0) || rescale_numbers(heights, scale, offset, error);
}

/* Heights of no stated unit are metres, unless their CRS is in feet. The library judges the map's
 * own. */
static bool choose_unit(configuration *config, const map_file *heights, bp_error *error) {
    bp_elevation *elevation = &config->settings.elevation;
    const crs_info *crs = &heights->facts.crs;
    elevation->unit = heights->facts.height_unit;
    if (heights == config->map || elevation->unit > 0 || !isnan(elevation->scale) ||
        !crs_differs(crs, &config->georeference.crs))
        return true;
    if (is_projected_in_feet(crs))
        return FAIL(
            error,
            "its heights state no unit, and its CRS is not in metres; add -D elevation.scale=1 if "
            "they are metres, or -D elevation.scale=%.9g if they are in the CRS's unit",
            crs->units.unit);
    elevation->unit = 1;
    return true;
}

static bool has_any_number(const bp_image *image) {
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            if (!isnan(bp_image_value(image, x, y)))
                return true;
    return false;
}

/* Gives a file the pixels of another grid. Where the file has no number, they are NAN. */
static bool bring_to_grid(map_file *file, const map_facts *grid, bool interpolates,
                          bp_error *error) {
    const map_facts *own = &file->facts;
    if (!crs_differs(&grid->crs, &own->crs) && own->width == grid->width &&
        own->height == grid->height && facts_cover_same_ground(grid, own))
        return true;
    bp_image laid;
    if (!image_has_floats(&file->image) && !rescale_numbers(file, 1, 0, error))
        return false;
    if (!bp_image_create(&laid, grid->width, grid->height, file->image.format, error))
        return false;
    bool ok = resample(own, &file->image, grid, interpolates, &laid, error);
    bp_image_free(&file->image);
    file->image = laid;
    file->facts = *grid;
    return ok;
}

/* Fills the gaps in some heights from a later tile on the same grid. */
static bool fill_gaps(map_file *heights, const map_file *tile, bp_error *error) {
    bp_image *image = &heights->image;
    if (!image_has_floats(image) && !rescale_numbers(heights, 1, 0, error))
        return false;
    size_t at = 0;
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++, at++) {
            if (!isnan(bp_image_value(image, x, y)))
                continue;
            if (image->format == BP_PIXELS_FLOAT32)
                ((float *)image->pixels)[at] = (float)bp_image_value(&tile->image, x, y);
            else
                ((double *)image->pixels)[at] = bp_image_value(&tile->image, x, y);
        }
    return true;
}

/* Tiles of one grid are joined on that grid, since interpolating each alone would leave a cliff
 * along their seam. Any others are joined on the map's. */
static bool add_tile(const configuration *config, map_file *heights, map_file *tile,
                     bp_error *error) {
    map_facts grid, map;
    bool is_placed = find_common_ground(config, heights, &map);
    if (is_placed != find_common_ground(config, tile, &grid))
        return FAIL(error, "either every file of heights has a position, or none");
    bool is_one_grid = is_placed && !crs_differs(&heights->facts.crs, &tile->facts.crs) &&
                       facts_join(&heights->facts, &tile->facts, &grid);
    if (is_placed && (!bring_to_grid(heights, &grid, !is_one_grid, error) ||
                      !bring_to_grid(tile, &grid, !is_one_grid, error)))
        return false;
    return fill_gaps(heights, tile, error);
}

static bool load_tile(configuration *config, size_t index, map_file *tile, bp_error *error) {
    const char *name = config->height_files.names[index];
    double unit = config->settings.elevation.unit;
    if (!read_second_map(config, name, tile, error))
        return false;
    bool ok = mend_numbers(config, tile, error) && choose_unit(config, tile, error);
    double own_unit = config->settings.elevation.unit;
    if (ok && index > 0 && (unit > 0 ? unit : 1) != (own_unit > 0 ? own_unit : 1))
        ok = FAIL(error, "its heights have another unit than those of the files before it");
    ok = ok && (index == 0 || add_tile(config, &config->heights, tile, error));
    return ok || FAIL_WITHIN(error, "%s: ", name);
}

bool load_heights(configuration *config, bp_error *error) {
    bp_missing *missing = &config->settings.elevation.missing;
    if (config->height_files.count == 0) {
        *missing = *missing == BP_MISSING_REFUSED ? BP_MISSING_BLOCKED : *missing;
        return mend_numbers(config, config->map, error) && choose_unit(config, config->map, error);
    }
    map_file *heights = &config->heights;
    bool ok = load_tile(config, 0, heights, error);
    for (size_t i = 1; ok && i < config->height_files.count; i++) {
        map_file tile = {0};
        ok = load_tile(config, i, &tile, error);
        map_file_free(&tile);
    }
    map_facts map;
    if (!ok || !find_common_ground(config, heights, &map))
        return ok;
    ok = bring_to_grid(heights, &map, true, error);
    if (ok && !has_any_number(&heights->image))
        ok = FAIL(error, "covers none of the map; check the position and the CRS of each, as "
                         "`gdalinfo` shows them");
    return ok || FAIL_WITHIN(error, "%s: ", config->height_files.names[0]);
}
