/* The defaults that follow from other settings, and what a profile takes from the settings. Each
 * function is given a profile's index, or BP_UNSET for the settings' own. */
#ifndef MAP_RULES_H
#define MAP_RULES_H

#include "base/error.h"

/* Gives rules with nothing unset but `slope`, `max_slope` and `diagonal_cost`. `is_in_file` marks
 * the layers that pixels of the map's file have; before those are known it is NULL, and all layers
 * count. Fails if the stated cost model rules out another setting. */
bool settle_rules(const bp_settings *settings, int profile, const bool *is_in_file, bp_rules *rules,
                  bp_error *error);

/* What a layer means. On a map whose numbers are frictions or speeds, one that only edits paint and
 * that states neither keeps those of its pixels. */
bp_ground settle_ground(const bp_settings *settings, int profile, size_t layer);

/* Whether lengths under a cost model are metres on the ground, rather than the map's own unit. */
bool is_in_metres(const bp_settings *settings, bp_cost_model model);

/* What the numbers of the heights are multiplied by. Fails if their unit is in doubt. */
bool settle_height_scale(const bp_settings *settings, double *scale, bp_error *error);

bool are_same_slope(bp_slope a, bp_slope b);

static inline bool has_speed(const bp_ground *ground) {
    return ground->friction_source == BP_SPEED_STATED ||
           ground->friction_source == BP_SPEED_OF_PIXEL;
}

static inline bool reads_pixels(const bp_ground *ground) {
    return ground->friction_source == BP_FRICTION_OF_PIXEL ||
           ground->friction_source == BP_SPEED_OF_PIXEL;
}

#endif
