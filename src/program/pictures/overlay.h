/* Jobs and their results, gathered to be shown over the map. */
#ifndef PICTURES_OVERLAY_H
#define PICTURES_OVERLAY_H

#include "pictures/drawing.h"
#include "results/sink.h"

#include <math.h>

typedef enum { AS_PNG, AS_SVG, AS_PAGE } overlay_format;

/* Cells that a route with no path can reach. */
typedef struct {
    const bp_run *runs;
    size_t count;
} cell_area;

#define NO_COSTS ((bp_range){INFINITY, 0})

/* A cost below 0 is none. */
static inline void widen_range(bp_range *range, double cost) {
    if (cost >= 0)
        *range = (bp_range){MIN(range->low, cost), MAX(range->high, cost)};
}

/* A field that the page can switch to. */
typedef struct {
    bp_table window; /* with no costs */
    bp_range range;
    span arrays; /* its costs and any nearest places, as members of a JSON object */
} page_field;

typedef struct {
    const run_facts *run;
    overlay_format format;
    drawing sheet;
    size_t left_out;  /* jobs, of a page */
    bp_image inks[2]; /* figures that were drawn early, to bound a PNG's memory; by stands_out */
    double *costs;    /* each cell's least in any field, or as below; NULL until there is a field */
    bool costs_are_times;
    uint8_t *outlines; /* for each pixel, the sides on which a job's shape ends; or NULL */
    uint8_t *reached;  /* 1 for each cell in any area; or NULL */
    buffer edit_runs;
    LIST(cell_area) areas;
    LIST(page_field) fields;
    size_t runs_kept, field_cells;
    const bp_place *outlined[251]; /* lists of places, by their address */
    arena pool;
} overlay;

/* In the picture's own pixels. */
typedef struct {
    int zoom;
    double dot;
} overlay_scale;

enum { NOT_REACHED = -1, OUTSIDE_ALL_FIELDS = -2 };

enum { OUTLINE_COLOR = 0xaa0077, REACHED_COLOR = 0x00b7ff, CHANGED_COLOR = 0xff00c8 };
enum { ZONE_COLOR = 0xd55e00 };
enum { REACHED_OPACITY = 45, BAND_OPACITY = 80, ZONE_OPACITY = 35 }; /* in hundredths */

/* A bit for a pixel's left, right, top and bottom side, from the lowest up. */
enum { OUTLINE_SIDES = 15 };

overlay_scale overlay_scale_of(const bp_image *image);

/* The symbol of the run's time_unit. */
const char *time_unit_of(const run_facts *run);

/* These four fail for lack of memory. The first three add what covers the ground, and give the
 * last figure its index if they keep it apart. */
bool overlay_add_field(overlay *picture, kept_field field);
bool overlay_add_reach(overlay *picture, cell_area area);
bool overlay_add_shapes(overlay *picture, const job_entry *entry);

/* Draws the figures on the inks, and forgets them. */
bool overlay_flatten(overlay *picture);

void put_overlay_png(buffer *out, const overlay *picture);
void put_overlay_svg(buffer *out, const overlay *picture);
void put_overlay_page(buffer *out, const overlay *picture);

#endif
