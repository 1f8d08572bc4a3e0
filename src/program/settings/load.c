/* Opening the files that settings name, and holding a second map to the first. */
#include "keys/values.h"
#include "settings/configuration.h"

bool open_setting_file(const reading *in, const cJSON *name, input_file *file) {
    const char *label = "";
    *file = (input_file){.label = ""};
    if (!read_text(in, name, NULL, &label))
        return false;
    if (is_standard_stream(label))
        label = "./-";
    return (LIST_PUSH(in->config->context->inputs, label) || FAIL_MEMORY(in->error)) &&
           (input_open(file, label, in->error) || FAIL_WITHIN(in->error, "%s: ", label));
}

/* Only the files' own positions count, before "world" overrides any. */
bool are_both_georeferenced(const configuration *config, const map_file *file) {
    return !config->in_pixels && config->context->map->facts.is_georeferenced &&
           file->facts.is_georeferenced;
}

/* GDAL cannot read a ROS map's YAML, and places no picture. */
static void suggest_fitting(const configuration *config, const map_file *file, const char *label,
                            const char *resampling, bp_error *error) {
    const map_facts *map = &config->context->map->facts;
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
    const map_facts *map = &config->context->map->facts, *other = &file->facts;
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

bool read_setting_map(const reading *in, const cJSON *name, bool is_mask, map_file *map) {
    settings_context *context = in->config->context;
    input_file file;
    map->base = &context->map->facts;
    map->threads = context->map->threads;
    bool ok = open_setting_file(in, name, &file) &&
              ((read_map(&file, map, in->error) &&
                check_fit(in->config, map, file.label, is_mask, in->error)) ||
               FAIL_WITHIN(in->error, "%s: ", file.label));
    input_close(&file);
    if (ok)
        pass_on_warnings(&context->warnings, map, file.label, is_mask);
    if (!ok || !map->image_name)
        return ok;
    const char *image = arena_copy_text(in->pool, map->image_name, strlen(map->image_name));
    return (image && LIST_PUSH(context->inputs, image)) || FAIL_MEMORY(in->error);
}

void settings_context_free(settings_context *context) {
    free(context->inputs.items);
    free(context->warnings.items);
    map_file_free(&context->heights);
    *context = (settings_context){.map = context->map};
}
