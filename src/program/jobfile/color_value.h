/* Every spelling of a colour. */
#ifndef JOBFILE_COLOR_VALUE_H
#define JOBFILE_COLOR_VALUE_H

#include "jobfile/fields.h"

/* Sets a bp_layer's colours from one colour or a list of them. */
value_reader read_layer_colors;

#endif
