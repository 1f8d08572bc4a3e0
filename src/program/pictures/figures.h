/* A result as lines and marks. Each function adds to the last figure of a drawing, takes the job's
 * own coordinates, and fails for lack of memory. */
#ifndef PICTURES_FIGURES_H
#define PICTURES_FIGURES_H

#include "pictures/drawing.h"
#include "results/sink.h"

/* A link is an arc, and nothing is drawn across a wrapped edge. */
bool add_path(drawing *sheet, const run_facts *run, cut_path path, look_kind look, bp_color color);

/* Along the strokes that the figure has so far. */
bool add_arrows(drawing *sheet, double spacing, bp_color color);

/* Via points are numbered. */
bool add_marks(drawing *sheet, const run_facts *run, bp_points points, mark_shape shape,
               bp_color color);

#endif
