/* The "world" setting, whose keys are laid over what the map's file or a world file gave. */
#include "keys/values.h"
#include "settings/configuration.h"

#include "readers/side_files.h"

#include <float.h>
#include <math.h>

enum { Y_UNSTATED = -1, Y_UP, Y_DOWN };

/* A point that is not given is NAN. */
typedef struct {
    map_facts georeference;
    world_axes axes;
    int y;
    bp_point resolution, size, origin, center;
    double node_radius;
    const char *crs;
} world_draft;

static bool read_file(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    (void)spec;
    map_facts *georeference = out;
    input_file file;
    bool ok = open_setting_file(in, value, &file) &&
              ((read_world_file(&file, georeference, in->error) &&
                (!georeference->fault || FAIL(in->error, "%s", georeference->fault))) ||
               FAIL_WITHIN(in->error, "%s: ", file.label));
    input_close(&file);
    return ok;
}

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
    const world_draft *draft = (const world_draft *)((char *)out - spec->offset);
    reading by_axes = {&(configuration){.axes = draft->axes}, in->pool, in->error};
    const bp_point *point = out;
    if (point == &draft->origin && draft->axes == AXES_UNSTATED && cJSON_IsArray(value) &&
        cJSON_GetArraySize(value) == 3 && value->child->next->next->valuedouble != 0)
        return FAIL(in->error,
                    "the third coordinate is not 0. In a ROS map it is a yaw, and a rotated map "
                    "cannot be used: save it with a yaw of 0. If it is a height, set world.axes to "
                    "\"xy\" or \"xz\"");
    return read_point(&by_axes, value, spec, out) &&
           (MIN(point->x, point->y) >= spec->low || FAIL(in->error, "both sides must be above 0"));
}

const key_spec WORLD_KEYS[] = {
    {"file", ANYWHERE, read_file, MEMBER(world_draft, georeference), .form = AS_FILE},
    {"axes", ANYWHERE, read_choice, MEMBER(world_draft, axes), WORDS("xy", "xz")},
    {"y", ANYWHERE, read_choice, MEMBER(world_draft, y), WORDS("up", "down")},
    {"resolution", ANYWHERE, read_resolution, MEMBER(world_draft, resolution), DBL_MIN, INFINITY},
    {"size", ANYWHERE, read_world_point, MEMBER(world_draft, size), DBL_MIN},
    {"origin", ANYWHERE, read_world_point, MEMBER(world_draft, origin), -INFINITY},
    {"center", ANYWHERE, read_world_point, MEMBER(world_draft, center), -INFINITY},
    {"node_radius", ANYWHERE, read_number, MEMBER(world_draft, node_radius), DBL_MIN, INFINITY},
    {"crs", ANYWHERE, read_text, MEMBER(world_draft, crs)},
    {0}};

static bool is_given(bp_point point) {
    return !isnan(point.x);
}

static void apply_keys(world_draft *draft) {
    bp_world *world = &draft->georeference.world;
    if (is_given(draft->resolution) || is_given(draft->size)) {
        world->resolution = is_given(draft->resolution) ? draft->resolution.x : 0;
        world->resolution_y = is_given(draft->resolution) ? draft->resolution.y : 0;
        world->size = is_given(draft->size) ? draft->size : (bp_point){0, 0};
    }
    world->centered = is_given(draft->center);
    if (world->centered || is_given(draft->origin))
        world->anchor = world->centered ? draft->center : draft->origin;
    if (draft->y != Y_UNSTATED)
        world->y_down = draft->y == Y_DOWN;
    world->node_radius = draft->node_radius;
    if (draft->crs)
        draft->georeference.crs = crs_named(draft->crs);
}

bool read_world(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    (void)spec;
    configuration *config = out;
    const bp_point none = {NAN, NAN};
    bool in_pixels = cJSON_IsString(value) && word_matches(value->valuestring, "pixels");
    if (!in_pixels && !cJSON_IsObject(value))
        return fail_expected(in, "an object, or \"pixels\"", value);
    world_draft *draft = arena_allocate(in->pool, 1, sizeof *draft);
    if (!draft)
        return FAIL_MEMORY(in->error);
    *draft = (world_draft){in_pixels ? (map_facts){0} : config->context->map->facts,
                           AXES_UNSTATED,
                           Y_UNSTATED,
                           none,
                           none,
                           none,
                           none};
    if (!in_pixels && !read_object(in, value, WORLD_KEYS, ANYWHERE, draft))
        return false;
    if (is_given(draft->center) && is_given(draft->origin))
        return FAIL(in->error, "give either \"origin\" or \"center\", not both");
    apply_keys(draft);
    config->georeference = draft->georeference;
    config->georeference.is_georeferenced = !in_pixels;
    config->in_pixels = in_pixels;
    config->axes = draft->axes;
    return true;
}

static double metres_in_height(const configuration *config) {
    const bp_units *units = &config->georeference.crs.units;
    double stated = heights_of(config)->facts.height_unit;
    return stated > 0 ? stated : units->projection == BP_PLANE && units->unit > 0 ? units->unit : 1;
}

void settle_world(configuration *config) {
    map_facts *georeference = &config->georeference;
    bool in_metres = config->units == UNITS_METRES;
    georeference->world.in_degrees = georeference->crs.kind == CRS_GEOGRAPHIC;
    georeference->world.units =
        in_metres && georeference->crs.units.unit > 0 ? &georeference->crs.units : NULL;
    config->settings.world = georeference->is_georeferenced ? &georeference->world : NULL;
    config->settings.has_no_data = config->context->map->facts.has_no_data;
    if (!heights_of(config))
        return;
    config->settings.elevation = &config->elevation;
    if (isnan(config->elevation.scale))
        config->elevation.scale = in_metres ? metres_in_height(config) : 1;
}
