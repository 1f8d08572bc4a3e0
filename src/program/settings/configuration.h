/* All that the settings say. They are read in three stages:
 *
 *   parse    reads the keys that stand alone, and opens no file
 *   load     reads the files that those name, and changes the map's pixels as they say
 *   resolve  reads the edits and links, which may name what was loaded */
#ifndef SETTINGS_CONFIGURATION_H
#define SETTINGS_CONFIGURATION_H

#include "places/names.h"

typedef enum { POINTS_AS_ARRAYS, POINTS_AS_OBJECTS } point_style;
typedef enum { VALUES_UNSTATED, VALUES_FRICTION, VALUES_ELEVATION, VALUES_SPEED } values_meaning;

/* A point that is not given is NAN. */
typedef struct {
    bool is_stated, in_pixels;
    const char *file, *crs;
    world_axes axes;
    enum { Y_UNSTATED, Y_UP, Y_DOWN } y;
    bp_point resolution, size, origin, center;
    double node_radius;
} world_keys;

/* The values that wait for the last stage; each may be NULL. */
typedef struct {
    const cJSON *edits, *links;
    double leeway, spacing, turn_radius; /* A profile's defaults for curves, or NAN. */
} waiting_keys;

/* Its settings point into it, so it must not move. The values that it was parsed from must outlive
 * it. */
typedef struct {
    bp_settings settings;
    world_keys world;
    values_meaning values;
    bp_range no_data; /* or NAN */
    enum { ALPHA_HIDES, ALPHA_MEANS_NOTHING } alpha;
    struct {
        const char *const *names;
        size_t count;
    } height_files;
    bp_range heights_no_data; /* or NAN */
    bool states_no_data,
        states_heights_no_data; /* if only as null; the caller sets these after parsing */
    const cJSON *place_lists;
    waiting_keys waiting, *waiting_in_profiles;
    point_style points;
    struct {
        const char *const *names;
        size_t count;
    } columns;

    /* From loading: */
    map_file *map;
    map_facts georeference; /* the map's, with "world" laid over it */
    double distortion;      /* as measure_ground gives it */
    map_file heights;
    place_book places;
    LIST(const char *) inputs; /* the files that were read */
    buffer warnings;

    arena pool;
} configuration;

extern const key_spec SETTING_KEYS[], LAYER_KEYS[], WORLD_KEYS[], ELEVATION_KEYS[], EDIT_KEYS[],
    LINK_KEYS[], PLACE_FILE_KEYS[];

/* The stages. Free the configuration even after a failure. */
bool settings_parse(configuration *config, const key_values *given, map_file *map, bp_error *error);
bool settings_load(configuration *config, bp_error *error);
bool settings_resolve(configuration *config, bp_error *error);
void configuration_free(configuration *config);

/* The part of loading that hides and shows the map's own pixels. It may be repeated. */
bool apply_alpha_and_no_data(const configuration *config, bp_error *error);

/* For values that go by these settings. */
reading reading_of(const configuration *config, name_book *names, arena *pool, bp_error *error);

/* The file that holds the heights, or NULL. */
const map_file *heights_of(const configuration *config);

/* A profile's links come after those of the settings. Each one's tag is its id as JSON, or NULL. */
const bp_link *link_at(const bp_settings *settings, int profile, size_t index);

/* The first layer that lists a colour, or BP_UNSET. */
int layer_of_color(const bp_settings *settings, bp_color color);

/* Words the failure BP_ERROR_UNKNOWN_COLOR for a map of characters. */
void explain_unknown_characters(const configuration *config, bp_error *error);

value_reader read_edits; /* bp_edits */

#endif
