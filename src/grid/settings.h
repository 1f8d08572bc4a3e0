/* What the settings' check shares with the code that uses them. */
#ifndef GRID_SETTINGS_H
#define GRID_SETTINGS_H

#include "grid/color_table.h"

/* Fills `table` with the layer of each named colour. Fails if two layers name one. */
bool index_named_colors(const bp_settings *settings, color_table *table, bp_error *error);

static inline bool layer_is_gray(const bp_layer *layer) {
    return layer->gray_low != BP_UNSET;
}

#endif
