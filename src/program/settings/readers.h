/* What the files of this folder share. */
#ifndef SETTINGS_READERS_H
#define SETTINGS_READERS_H

#include "settings/configuration.h"

/* These are given the whole configuration. */
value_reader read_layers, read_layer_changes, read_values, read_elevation;

value_reader read_layer_colors, read_layer_characters; /* into a bp_layer */
value_reader read_slope;                               /* a bp_slope */
value_reader read_world;                               /* world_keys */
value_reader read_links;                               /* bp_links */

/* Fails if a character is in two layers. */
bool check_layer_characters(const bp_settings *settings, bp_error *error);

/* ---- Loading ---- */

/* Notes that it is an input. Close it even after a failure. */
bool open_named_file(configuration *config, const char *name, input_file *file, bp_error *error);

/* Reads a second map. Unless both have a position, it must have the size of the run's own. */
bool read_second_map(configuration *config, const char *name, map_file *map, bp_error *error);

/* Where the run's map lies, for laying a second one over it. Returns false if they go pixel for
 * pixel. */
bool find_common_ground(const configuration *config, const map_file *file, map_facts *map);

bool load_heights(configuration *config, bp_error *error);

bool load_world(configuration *config, bp_error *error);

/* An edit's `mask` points to one of these, whose image is empty until it is loaded. */
typedef struct {
    bp_image image;
    const char *name;
    bp_ranges values; /* that paint; with none, its dark pixels do */
    bool is_ramp;
} mask_file;

bool load_masks(configuration *config, const bp_ground *grounds, bp_edits edits, bp_error *error);

#endif
