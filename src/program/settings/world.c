/* The "world" setting, whose keys are laid over what the map's file or a world file gave. */

#include "settings/readers.h"

#include "geo/projections.h"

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
    if (ok && config->georeference.fault[0])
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
}

/* Whether no profile can come to the cost model "friction", or need the map to choose its model. */
static bool needs_no_true_lengths(const bp_settings *settings) {
    bool ok = settings->rules.cost_model == BP_COST_ENTRY ||
              settings->rules.cost_model == BP_COST_DISTANCE;
    for (size_t index = 0; index < settings->profile_count; index++) {
        const bp_profile *profile = &settings->profiles[index];
        ok = ok && profile->rules.cost_model != BP_COST_FRICTION && !profile->rules.slope.kind &&
             profile->rules.max_slope == BP_UNSET;
        for (size_t i = 0; i < settings->layer_count; i++)
            ok = ok && profile->grounds[i].friction_source == BP_FRICTION_ONE &&
                 !profile->grounds[i].slope.kind;
    }
    return ok;
}

/* Without GDAL, the name is only carried to the results. */
static bool load_crs(configuration *config, bp_error *error) {
    crs_info *crs = &config->georeference.crs;
    if (gdal_is_available(error))
        return crs_from_name(config->world.crs, &config->pool, crs, error);
    *crs = (crs_info){config->world.crs};
    if (error->code == BP_ERROR_MEMORY)
        return false;
    if (needs_no_true_lengths(&config->settings))
        return true;
    error_append(
        error,
        ". Or do without true lengths, and state the \"cost_model\" \"entry\" or \"distance\"");
    return false;
}

bool load_world(configuration *config, bp_error *error) {
    map_facts *georeference = &config->georeference;
    *georeference = (map_facts){config->map->facts.width, config->map->facts.height};
    if (config->world.in_pixels)
        return true;
    *georeference = config->map->facts;
    if (config->world.file && !load_world_file(config, error))
        return FAIL_UNDER(error, "file");
    if (config->world.is_stated)
        apply_keys(&config->world, georeference);
    if (config->world.crs && !load_crs(config, error))
        return FAIL_UNDER(error, "crs");
    if (!georeference->is_georeferenced) {
        georeference->crs = (crs_info){0};
        return true;
    }
    bool can_be_measured = georeference->crs.units.kind == BP_PROJECTED &&
                           !georeference->fault[0] && facts_pixel_size(georeference).x > 0;
    if (can_be_measured && !measure_ground(georeference, &config->pool, &config->distortion, error))
        return false;
    georeference->world.crs = georeference->crs.units;
    config->settings.world = &georeference->world;
    return true;
}
