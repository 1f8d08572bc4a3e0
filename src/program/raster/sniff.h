/* Telling what a file is from its first bytes. */
#ifndef RASTER_SNIFF_H
#define RASTER_SNIFF_H

#include "base/buffer.h"

bool is_png(span start);

/* What a file that should have been a PNG is, and what to do about it. */
const char *explain_not_png(span start);

/* The same for a file that should have been JSON; NULL if it may well be. */
const char *explain_not_json(span start);

#endif
