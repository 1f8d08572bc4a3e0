/* Opening the files that settings name. */
#include "jobfile/configuration.h"
#include "jobfile/values.h"

#include <math.h>

bool open_setting_file(const reading *in, const cJSON *name, input_file *file) {
    const char *label = "";
    *file = (input_file){""};
    if (!read_text(in, name, NULL, &label))
        return false;
    if (is_standard_stream(label))
        label = "./-";
    return (LIST_PUSH(in->config->context->inputs, label) || FAIL_MEMORY(in->error)) &&
           (input_open(file, label, in->error) || FAIL_WITHIN(in->error, "%s: ", label));
}

static bp_point far_corner(const map_file *file) {
    const bp_world *world = &file->place.world;
    return (bp_point){world->anchor.x + file->image.width * world->resolution,
                      world->anchor.y +
                          file->image.height *
                              (world->resolution_y > 0 ? world->resolution_y : world->resolution)};
}

/* Only files that both have a CRS can be held to one place. */
static bool lies_elsewhere(const map_file *file, const map_file *map) {
    const bp_world *ours = &map->place.world, *theirs = &file->place.world;
    bp_point a = far_corner(map), b = far_corner(file);
    double gap =
        fmax(fmax(fabs(a.x - b.x), fabs(a.y - b.y)), fmax(fabs(ours->anchor.x - theirs->anchor.x),
                                                          fabs(ours->anchor.y - theirs->anchor.y)));
    return map->place.crs.kind != CRS_UNKNOWN && file->place.crs.kind != CRS_UNKNOWN &&
           (gap > ours->resolution || ours->y_down != theirs->y_down);
}

static bool check_same_grid(const map_file *file, const map_file *map, const char *resampling,
                            bp_error *error) {
    const placement *place = &map->place;
    int width = map->image.width, height = map->image.height;
    if (file->image.width != width || file->image.height != height)
        error_set(error, BP_ERROR_INVALID, "has %d x %d pixels, and the map %d x %d",
                  file->image.width, file->image.height, width, height);
    else if (lies_elsewhere(file, map))
        error_set(error, BP_ERROR_INVALID, "covers other ground than the map");
    else
        return true;
    error_append(error, "; fit it with `gdalwarp -r %s -ts %d %d", resampling, width, height);
    if (place->crs.name && file->place.crs.kind != CRS_UNKNOWN)
        error_append(error, " -t_srs %s", place->crs.name);
    if (place->stated && file->place.stated)
        error_append(error, " -te %.15g %.15g %.15g %.15g", place->world.anchor.x,
                     place->world.anchor.y, far_corner(map).x, far_corner(map).y);
    if (!file->place.stated)
        error_append(error, " -to SRC_METHOD=NO_GEOTRANSFORM -to DST_METHOD=NO_GEOTRANSFORM");
    error_append(error, "%s IN OUT.tif`",
                 file->has_no_data || !file->place.stated ? "" : " -dstalpha");
    return false;
}

bool read_setting_map(const reading *in, const cJSON *name, const char *resampling, map_file *map) {
    settings_context *context = in->config->context;
    input_file file;
    bool ok = open_setting_file(in, name, &file) &&
              ((read_map(&file, map, in->error) &&
                check_same_grid(map, context->map, resampling, in->error)) ||
               FAIL_WITHIN(in->error, "%s: ", file.label));
    input_close(&file);
    if (!ok || !map->image_name)
        return ok;
    const char *image = arena_copy_text(in->pool, map->image_name, strlen(map->image_name));
    return (image && LIST_PUSH(context->inputs, image)) || FAIL_MEMORY(in->error);
}

void settings_context_free(settings_context *context) {
    free(context->inputs.items);
    map_file_free(&context->heights);
    for (size_t i = 0; i < context->masks.count; i++)
        map_file_free(context->masks.items[i]);
    free(context->masks.items);
}
