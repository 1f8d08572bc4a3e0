#include "map/heights.h"

#include "base/error.h"
#include "map/edits.h"
#include "map/settings.h"

#include <math.h>

bool read_heights(bp_map *map, const bp_settings *settings, bp_error *error) {
    const bp_image *image = settings->elevation.image;
    if (!image_check(image, error))
        return false;
    if (image->width != map->frame.x.pixels || image->height != map->frame.y.pixels)
        return FAIL(error, "has %d x %d pixels, and the map %d x %d", image->width, image->height,
                    map->frame.x.pixels, map->frame.y.pixels);
    if (image_has_floats(image))
        map->heights = keep_floats(image, settings->lends_numbers);
    else
        map->heights =
            (number_band){allocate_large(image_pixel_count(image), sizeof(float)), sizeof(float)};
    if (!map->heights.items)
        return FAIL_MEMORY(error);
    if (!image_has_floats(image) && !image_to_floats(image, map->heights.items))
        return FAIL(error, "has colours, where heights need one band of numbers; pick one with "
                           "`gdal_translate -b 1 IN OUT.tif`");
    map->missing_heights = settings->elevation.missing;
    return settle_height_scale(settings, &map->height_scale, error);
}

typedef struct {
    size_t count;
    cell first;
} gap_tally;

static void count_gaps(const bp_map *map, const resolved_profile *profile, const uint8_t *pixels,
                       cell_box box, gap_tally *gaps) {
    for (cell at = box.first; at.y <= box.last.y; at.y++)
        for (at.x = box.first.x; at.x <= box.last.x; at.x++) {
            size_t index = (size_t)at.y * map->frame.x.pixels + at.x;
            if (isfinite(band_at(map->heights, index)) ||
                !is_walkable_pixel(map, profile, pixels[index], index))
                continue;
            if (gaps->count == 0)
                gaps->first = at;
            gaps->count++;
        }
}

bool check_gaps_in_heights(const bp_map *map, const resolved_profile *profile,
                           const uint8_t *pixels, const uint8_t *changed, bp_error *error) {
    const map_frame *frame = &map->frame;
    if (!map->heights.items || map->missing_heights != BP_MISSING_REFUSED)
        return true;
    gap_tally gaps = {0};
    cell_box box = {{0, 0}, {frame->x.pixels - 1, frame->y.pixels - 1}};
    if (!changed)
        count_gaps(map, profile, pixels, box, &gaps);
    else
        for (size_t block = 0; next_changed_pixels(frame, changed, &block, &box);)
            count_gaps(map, profile, pixels, box, &gaps);
    if (gaps.count == 0)
        return true;
    bp_point first =
        frame_point(frame, frame_cells_over(frame, (cell_box){gaps.first, gaps.first}).first);
    return FAIL_AT(error, "elevation",
                   "has no height for %zu walkable %s%s, the first at %.12g,%.12g. To cross such "
                   "ground as if it were flat, add -D elevation.missing=level; to block it, add "
                   "-D elevation.missing=blocked",
                   gaps.count, frame_cells_are_pixels(frame) ? "cell" : "pixel", plural(gaps.count),
                   first.x, first.y);
}
