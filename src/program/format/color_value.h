/* Every spelling of a colour. */
#ifndef FORMAT_COLOR_VALUE_H
#define FORMAT_COLOR_VALUE_H

#include "format/fields.h"

/* Sets a bp_layer's colours from one colour or a list of them. */
value_reader read_layer_colors;

#endif
