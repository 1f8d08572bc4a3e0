/* What the settings' check shares with the code that uses them. */
#ifndef MAP_SETTINGS_H
#define MAP_SETTINGS_H

#include "base/hash_table.h"
#include "image/color.h"
#include "image/image.h"

/* Fills `table` with the layer of each named colour. Fails if two layers name one. */
bool index_named_colors(const bp_settings *settings, hash_table *table, bp_error *error);

/* Puts the profile's name in front of a failure. Returns false. */
bool fail_in_profile(const bp_profile *profile, bp_error *error);

#endif
