/* Opening the files that settings name, and holding a second map to the first. */
#include "settings/readers.h"

bool open_named_file(configuration *config, const char *name, input_file *file, bp_error *error) {
    *file = (input_file){.label = ""};
    if (is_standard_stream(name))
        name = "./-";
    if (!LIST_PUSH(config->inputs, name))
        return FAIL_MEMORY(error);
    return input_open(file, name, error) || FAIL_WITHIN(error, "%s: ", name);
}

bool are_both_georeferenced(const configuration *config, const map_file *file) {
    return !config->world.in_pixels && config->map->facts.is_georeferenced &&
           file->facts.is_georeferenced;
}

/* GDAL cannot read a ROS map's YAML, and places no picture. */
static void suggest_fitting(const configuration *config, const map_file *file, const char *label,
                            const char *resampling, bp_error *error) {
    const map_facts *map = &config->map->facts;
    bool warps = are_both_georeferenced(config, file) && !file->image_name;
    if (!warps) {
        error_append(error, "; fit it with `gdal_translate -r %s -outsize %d %d %s OUT.tif`",
                     resampling, map->width, map->height,
                     file->image_name ? file->image_name : "IN");
        if (file->image_name)
            error_append(error, ", and name that in %s, with the map's origin and resolution",
                         label);
        return;
    }
    error_append(error, "; fit it with `gdalwarp -r %s -ts %d %d", resampling, map->width,
                 map->height);
    if (map->crs.name && file->facts.crs.kind != CRS_UNKNOWN)
        error_append(error, " -t_srs %s", map->crs.name);
    else if (crs_differs(&map->crs, &file->facts.crs))
        error_append(error, " -t_srs \"$(gdalsrsinfo -o wkt1 MAP)\"");
    error_append(error, " -te %.15g %.15g %.15g %.15g%s IN OUT.tif`", map->world.anchor.x,
                 map->world.anchor.y, facts_far_corner(map).x, facts_far_corner(map).y,
                 file->facts.has_no_data ? "" : " -dstalpha");
    if (file->facts.width == map->width && file->facts.height == map->height)
        error_append(error,
                     ". If only its position is wrong, correct that with `gdal_translate -a_ullr "
                     "%.15g %.15g %.15g %.15g IN OUT.tif`",
                     map->world.anchor.x, facts_far_corner(map).y, facts_far_corner(map).x,
                     map->world.anchor.y);
}

static bool check_fit(const configuration *config, const map_file *file, const char *label,
                      bool is_mask, bp_error *error) {
    const map_facts *map = &config->map->facts, *other = &file->facts;
    bool placed = are_both_georeferenced(config, file), is_laid = placed && is_mask;
    if (placed && other->fault && !map->fault)
        return FAIL(error, "%s", other->fault);
    if (placed && crs_differs(&map->crs, &other->crs))
        error_set(error, BP_ERROR_INVALID, "is in another CRS than the map");
    else if (!is_laid && (other->width != map->width || other->height != map->height))
        error_set(error, BP_ERROR_INVALID, "has %d x %d pixels, and the map %d x %d", other->width,
                  other->height, map->width, map->height);
    else if (!is_laid && placed && !map->fault && !facts_cover_same_ground(map, other))
        error_set(error, BP_ERROR_INVALID, "covers other ground than the map");
    else
        return true;
    suggest_fitting(config, file, label, is_mask ? "near" : "bilinear", error);
    return false;
}

/* A second file has no layers or CRS to set, and only heights have a key for their no-data. */
static void pass_on_warnings(buffer *warnings, const map_file *file, const char *label,
                             bool is_mask) {
    input_warning found;
    for (span list = buffer_span(&file->warnings); next_warning(&list, &found);) {
        bool has_key = !is_mask && strcmp(found.key, "no_data") == 0;
        if (strcmp(found.key, "layers") != 0)
            put_warning(warnings,
                        has_key                               ? "elevation.no_data"
                        : strncmp(found.key, "world", 5) == 0 ? "world"
                                                              : "",
                        has_key ? found.remedy : "", "%s: %s", label, found.message);
    }
}

bool read_second_map(configuration *config, const char *name, bool is_mask, map_file *map,
                     bp_error *error) {
    input_file file;
    map->base = &config->map->facts;
    map->threads = config->map->threads;
    if (!open_named_file(config, name, &file, error)) {
        input_close(&file);
        return false;
    }
    bool ok = read_map(&file, map, error) && check_fit(config, map, file.label, is_mask, error);
    input_close(&file);
    if (!ok)
        return FAIL_WITHIN(error, "%s: ", file.label);
    pass_on_warnings(&config->warnings, map, file.label, is_mask);
    if (!map->image_name)
        return true;
    const char *image = arena_copy_text(&config->pool, map->image_name, strlen(map->image_name));
    if (!image || !LIST_PUSH(config->inputs, image))
        return FAIL_MEMORY(error);
    return true;
}
