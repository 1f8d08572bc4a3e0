/* What the settings' check shares with the code that uses them. */
#ifndef MAP_SETTINGS_H
#define MAP_SETTINGS_H

#include "base/profiles.h"
#include "image/color.h"
#include "image/color_table.h"

/* Fills `table` with the layer of each named colour. Fails if two layers name one. */
bool index_named_colors(const bp_settings *settings, color_table *table, bp_error *error);

/* Puts the profile's name in front of a failure. Returns false. */
bool fail_in_profile(const bp_profile *profile, bp_error *error);

/* These take a profile's index, or BP_UNSET. What an extension lacks is zeros. */
bp_rules_extension rules_extension(const bp_settings *settings, int profile);
bp_ground_extension ground_extension(const bp_settings *settings, int profile, size_t layer);
bp_settings_extension settings_extension(const bp_settings *settings);

/* Otherwise only edits can put it on the map. */
static inline bool names_pixels(const bp_layer *layer) {
    return layer->color_count > 0 || layer->gray_low != BP_UNSET || layer->value;
}

/* A layer's source under a profile. On a map whose numbers are frictions or speeds, one that only
 * edits paint and that states neither keeps those of its pixels. */
bp_friction_source friction_source_of(const bp_settings *settings, int profile, size_t layer);

static inline bool has_value_layers(const bp_settings *settings) {
    for (size_t i = 0; i < settings->layer_count; i++)
        if (settings->layers[i].value)
            return true;
    return false;
}

#endif
