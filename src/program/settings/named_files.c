/* Opening the files that settings name, and holding a second map to the first. */
#include "settings/readers.h"

#include "geo/projections.h"

bool open_named_file(configuration *config, const char *name, input_file *file, bp_error *error) {
    *file = (input_file){.label = ""};
    if (is_standard_stream(name))
        name = "./-";
    if (!LIST_PUSH(config->inputs, name))
        return FAIL_MEMORY(error);
    return input_open(file, name, error) || FAIL_WITHIN(error, "%s: ", name);
}

/* A map's own position counts before "world" overrides any, since the second file has not been
 * moved. */
bool find_common_ground(const configuration *config, const map_file *file, map_facts *map) {
    const map_facts *own = &config->map->facts;
    if (config->world.in_pixels || !file->facts.is_georeferenced)
        return false;
    *map = own->is_georeferenced ? *own : config->georeference;
    if (!own->crs.wkt || crs_differs(&own->crs, &file->facts.crs))
        map->crs = config->georeference.crs;
    bool is_placed = own->is_georeferenced || config->world.file || config->world.crs;
    return is_placed && !map->fault[0] && facts_pixel_size(map).x > 0;
}

static bool check_fit(const configuration *config, const map_file *file, const char *label,
                      bp_error *error) {
    const map_facts *other = &file->facts;
    map_facts map;
    if (find_common_ground(config, file, &map))
        return !other->fault[0] || FAIL(error, "%s", other->fault);
    map = config->map->facts;
    if (other->width == map.width && other->height == map.height)
        return true;
    error_set(error, BP_ERROR_INVALID,
              "has %d x %d pixels, and the map %d x %d; fit it with `gdal_translate -r %s -outsize "
              "%d %d %s OUT.tif`",
              other->width, other->height, map.width, map.height,
              file == &config->heights ? "bilinear" : "near", map.width, map.height,
              file->image_name ? file->image_name : "IN");
    if (file->image_name) /* GDAL cannot read a ROS map's YAML */
        error_append(error, ", and name that in %s, with the map's origin and resolution", label);
    return false;
}

bool read_second_map(configuration *config, const char *name, map_file *map, bp_error *error) {
    input_file file;
    map->threads = config->map->threads;
    if (!open_named_file(config, name, &file, error)) {
        input_close(&file);
        return false;
    }
    bool ok = read_map(&file, map, error) && check_fit(config, map, file.label, error);
    input_close(&file);
    if (!ok)
        return FAIL_WITHIN(error, "%s: ", file.label);
    pass_on_warnings(&config->warnings, &map->warnings, file.label);
    if (!map->image_name)
        return true;
    const char *image = arena_copy_text(&config->pool, map->image_name, strlen(map->image_name));
    if (!image || !LIST_PUSH(config->inputs, image))
        return FAIL_MEMORY(error);
    return true;
}
