/* All that the settings say, and the tables of their keys. */
#ifndef SETTINGS_CONFIGURATION_H
#define SETTINGS_CONFIGURATION_H

#include "jobs/job.h"
#include "places/places.h"
#include "readers/map_file.h"

struct cJSON;

typedef enum { AXES_UNSTATED = -1, AXES_XY, AXES_XZ } world_axes;

typedef enum { POINTS_AS_ARRAYS, POINTS_AS_OBJECTS } point_style;

/* What the settings or a profile state themselves, from which the cost model follows. */
typedef struct {
    int cost_model, blur_radius; /* or BP_UNSET */
    const char *friction_key;    /* a key that needs "friction"; or NULL */
} model_keys;

/* What lies around the settings. */
typedef struct {
    map_file *map;
    LIST(const char *) inputs; /* the files that they name */
    map_file heights;
    buffer warnings;
} settings_context;

typedef struct configuration {
    bp_settings settings;
    bp_settings_extension extension; /* the settings point to this, */
    bp_rules_extension rules;        /* and it to these */
    settings_context *context;
    world_axes axes;
    map_facts georeference; /* the map's, with "world" laid over them */
    bool in_pixels;         /* whether "world" says so */
    enum { UNITS_UNSTATED = -1, UNITS_MAP, UNITS_METRES } units;
    bool has_speeds; /* in the settings or in any profile */
    enum { TIME_IN_SECONDS, TIME_IN_MINUTES, TIME_IN_HOURS } time_unit;
    bp_elevation elevation; /* with a scale of NAN until it is settled */
    place_book places;
    point_style points;
    struct {
        const char *const *names;
        size_t count;
        unsigned reports; /* that they ask for */
    } columns;
    enum { VALUES_UNSTATED = -1, VALUES_FRICTION, VALUES_ELEVATION, VALUES_SPEED } values;
    model_keys model;
    job_form defaults;
    arena pool;
} configuration;

/* The settings when no key is given. */
configuration default_configuration(settings_context *context);

/* Frees what reading the settings has put in it. */
void settings_context_free(settings_context *context);

/* Speeds need metres, even if only these profiles, which may be NULL, have them. */
bool settle_speeds(configuration *config, const struct cJSON *profiles, bp_error *error);

/* Sets the world and the heights, which point into the configuration. */
void settle_world(configuration *config);

/* The file that holds the heights, or NULL. */
map_file *heights_of(const configuration *config);

bool are_both_georeferenced(const configuration *config, const map_file *file);

/* Sets the rules that follow from the `model` keys. */
bool settle_model(configuration *config, bp_error *error);

/* The index of the layer or profile with this name, or a failure that suggests one. */
bool find_layer(const bp_settings *settings, const char *name, int *index, bp_error *error);
bool find_profile(const bp_settings *settings, const char *name, int *index, bp_error *error);

/* The first layer that lists a colour, or BP_UNSET. */
int layer_of_color(const bp_settings *settings, bp_color color);

/* Words the failure BP_ERROR_UNKNOWN_COLOR for a map of characters. */
void explain_unknown_characters(const configuration *config, bp_error *error);

/* A profile's links come after those of the settings. */
const bp_link *link_at(const configuration *config, int profile, size_t index);

/* It follows the name's own zero byte. */
static inline const char *link_id_as_json(const bp_link *link) {
    return link->name + strlen(link->name) + 1;
}

/* How results name a layer: by name, else by index, or "unknown" or "nodata". */
typedef struct {
    char digits[4];
} label_digits;

const char *layer_label(const bp_settings *settings, int index, label_digits *scratch);

#endif
