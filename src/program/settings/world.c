/* The "world" setting, whose keys are laid over what the map's file or a world file gave. */

#include "readers/side_files.h"
#include "settings/readers.h"

#include <float.h>
#include <math.h>

static bool read_resolution(const reading *in, const cJSON *value, const key_spec *spec,
                            void *out) {
    double sides[2] = {0};
    if (is_pair(value) ? !read_items(in, value, read_number, spec, sides, sizeof *sides)
                       : !read_number(in, value, spec, sides))
        return false;
    *(bp_point *)out = (bp_point){sides[0], sides[is_pair(value)]};
    return true;
}

/* The draft's own axes apply to its points. */
static bool read_world_point(const reading *in, const cJSON *value, const key_spec *spec,
                             void *out) {
    const world_keys *draft = (const world_keys *)((char *)out - spec->offset);
    const bp_point *point = out;
    reading by_axes = *in;
    by_axes.axes = draft->axes;
    if (point == &draft->origin && draft->axes == AXES_UNSTATED && cJSON_IsArray(value) &&
        cJSON_GetArraySize(value) == 3 && value->child->next->next->valuedouble != 0)
        return FAIL(in->error,
                    "the third coordinate is not 0. In a ROS map it is a yaw, and a rotated map "
                    "cannot be used: save it with a yaw of 0. If it is a height, set world.axes to "
                    "\"xy\" or \"xz\"");
    if (!read_point(&by_axes, value, spec, out))
        return false;
    if (!(MIN(point->x, point->y) >= spec->low))
        return FAIL(in->error, "both sides must be above 0");
    return true;
}

const key_spec WORLD_KEYS[] = {
    {"file", ANYWHERE, read_text, MEMBER(world_keys, file), .form = AS_FILE},
    {"axes", ANYWHERE, read_choice, MEMBER(world_keys, axes), AXES_XY, WORDS("xy", "xz")},
    {"y", ANYWHERE, read_choice, MEMBER(world_keys, y), Y_UP, WORDS("up", "down")},
    {"resolution", ANYWHERE, read_resolution, MEMBER(world_keys, resolution), DBL_MIN, INFINITY},
    {"size", ANYWHERE, read_world_point, MEMBER(world_keys, size), DBL_MIN},
    {"origin", ANYWHERE, read_world_point, MEMBER(world_keys, origin), -INFINITY},
    {"center", ANYWHERE, read_world_point, MEMBER(world_keys, center), -INFINITY},
    {"node_radius", ANYWHERE, read_number, MEMBER(world_keys, node_radius), DBL_MIN, INFINITY},
    {"crs", ANYWHERE, read_text, MEMBER(world_keys, crs)},
    {0}};

static bool is_given(bp_point point) {
    return !isnan(point.x);
}

bool read_world(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    (void)spec;
    world_keys *keys = out;
    const bp_point none = {NAN, NAN};
    *keys = (world_keys){
        .is_stated = true, .resolution = none, .size = none, .origin = none, .center = none};
    keys->in_pixels = cJSON_IsString(value) && word_matches(value->valuestring, "pixels");
    if (keys->in_pixels)
        return true;
    if (!cJSON_IsObject(value))
        return fail_expected(in, "an object, or \"pixels\"", value);
    if (!read_object(in, value, WORLD_KEYS, ANYWHERE, keys))
        return false;
    if (is_given(keys->center) && is_given(keys->origin))
        return FAIL(in->error, "give either \"origin\" or \"center\", not both");
    return true;
}

static bool load_world_file(configuration *config, bp_error *error) {
    input_file file;
    if (!open_named_file(config, config->world.file, &file, error)) {
        input_close(&file);
        return false;
    }
    bool ok = read_world_file(&file, &config->georeference, error);
    if (ok && config->georeference.fault)
        ok = FAIL(error, "%s", config->georeference.fault);
    input_close(&file);
    return ok || FAIL_WITHIN(error, "%s: ", file.label);
}

static void apply_keys(const world_keys *keys, map_facts *georeference) {
    bp_world *world = &georeference->world;
    georeference->is_georeferenced = true;
    if (is_given(keys->resolution) || is_given(keys->size)) {
        world->resolution = is_given(keys->resolution) ? keys->resolution.x : 0;
        world->resolution_y = is_given(keys->resolution) ? keys->resolution.y : 0;
        world->size = is_given(keys->size) ? keys->size : (bp_point){0, 0};
    }
    world->centered = is_given(keys->center);
    if (world->centered || is_given(keys->origin))
        world->anchor = world->centered ? keys->center : keys->origin;
    if (keys->y != Y_UNSTATED)
        world->y_down = keys->y == Y_DOWN;
    world->node_radius = keys->node_radius;
    if (keys->crs)
        georeference->crs = crs_named(keys->crs);
}

bool load_world(configuration *config, bp_error *error) {
    map_facts *georeference = &config->georeference;
    if (config->world.in_pixels)
        return true;
    *georeference = config->map->facts;
    if (config->world.file && !load_world_file(config, error))
        return FAIL_UNDER(error, "file");
    if (config->world.is_stated)
        apply_keys(&config->world, georeference);
    georeference->world.crs = georeference->crs.units;
    if (georeference->is_georeferenced)
        config->settings.world = &georeference->world;
    return true;
}
