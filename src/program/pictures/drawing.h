/* What is drawn over the map, the same for PNG, SVG and HTML. Places are in the map's pixels, and
 * sizes in *dots*, which do not grow when the map is enlarged. */
#ifndef PICTURES_DRAWING_H
#define PICTURES_DRAWING_H

#include "base/memory.h"
#include "blurpath.h"

enum { BLACK = 0, WHITE = 0xffffff, FAILED_COLOR = 0xd55e00, OWN_COLOR = 1 << 24 };

/* A line with round ends, on a wider one of another colour. The sizes are radii. */
typedef struct {
    double radius, casing;
    bp_color casing_color;
    bool is_dashed;
} line_look;

typedef enum { LOOK_ROUTE, LOOK_LINK, LOOK_GOLDEN, LOOK_COUNT } look_kind;

enum { DASH = 5, DASH_GAP = 7 };

extern const line_look LOOKS[LOOK_COUNT];

typedef struct {
    look_kind look;
    bp_color color;
    size_t first, count; /* of the drawing's points */
} stroke;

/* A mark is made of short lines, and one of no length is a disc. Their x runs along the mark's
 * heading. A radius of 0 ends the list. */
typedef struct {
    bp_point from, to;
    double radius;
    bp_color color;
} glyph_line;

typedef enum { MARK_START, MARK_GOAL, MARK_FAILED, MARK_VIA, MARK_ARROW, MARK_COUNT } mark_shape;

enum { MOST_GLYPH_LINES = 5 };

extern const glyph_line GLYPHS[MARK_COUNT][MOST_GLYPH_LINES];

/* For a legend; NULL where it needs none. */
extern const char *const MARK_MEANINGS[MARK_COUNT], *const LOOK_MEANINGS[LOOK_COUNT];

typedef struct {
    mark_shape shape;
    bp_color color;
    bp_point at, heading;
    size_t number;     /* written on it, unless it is 0 */
    const char *label; /* written beside it; it may be NULL or empty */
} mark;

/* One job's strokes and marks, and what is said of it. */
typedef struct {
    const char *id, *meta, *kind, *status;
    const char *notes;   /* lines of text */
    const char *details; /* as pack_named_places wrote them */
    const char *limit;   /* says what is not shown of it; or NULL */
    const char *profile; /* Its name, or NULL. */
    const char *edits;   /* On a page, the outlines of its own edits as JSON runs; or NULL. */
    uint64_t line;       /* In the job file, or 0. */
    bool has_failed, has_changed;
    bool cost_is_time;
    bp_cost cost, time; /* or NAN, */
    double length;      /* as may this be */
    bp_color color;
    size_t first_stroke, end_stroke, first_mark, end_mark;
    int reach, field; /* indexes among the overlay's, or BP_UNSET */
} figure;

typedef struct {
    LIST(figure) figures;
    LIST(stroke) strokes;
    LIST(bp_point) points;
    LIST(mark) marks;
    size_t figures_in_all;
    bool is_compared; /* with golden results */
    arena pool;
} drawing;

static inline figure *last_figure(const drawing *sheet) {
    return &sheet->figures.items[sheet->figures.count - 1];
}

static inline bool stands_out(const figure *job) {
    return job->has_failed || job->has_changed;
}

/* How a figure is played down among others. */
typedef struct {
    double scale;
    bool is_bare;  /* then it is only thin lines, with no casing and no marks, */
    bool is_faint; /* and these are in FAINT_COLOR */
    bool has_arrows;
} emphasis;

enum { FAINT_COLOR = 0xa0a0a0 };

emphasis emphasis_of(const drawing *sheet, const figure *job);

/* Each adds to the last figure, and fails for lack of memory. The first makes one. */
bool drawing_add_figure(drawing *sheet, figure job);
bool drawing_add_stroke(drawing *sheet, look_kind look, bp_color color);
bool drawing_add_point(drawing *sheet, bp_point point);
bool drawing_add_mark(drawing *sheet, mark sign);

/* Forgets the figures, but not how many there have been. */
void drawing_clear(drawing *sheet);
void drawing_free(drawing *sheet);

/* A format's way to draw. It is given places in its own pixels once they are multiplied by `zoom`,
 * and sizes in those. */
typedef struct pen {
    void (*line)(const struct pen *self, bp_points points, double radius, bp_color color,
                 bool is_dashed);
    void (*number)(const struct pen *self, bp_point middle, size_t number);
    void (*label)(const struct pen *self, bp_point beside, const char *text); /* or NULL */
    void *surface;
    double zoom, dot;
    double map_width; /* labels go towards its middle */
} pen;

void draw_line(const pen *out, bp_points points, look_kind look, bp_color color);
void draw_mark(const pen *out, const mark *sign);

/* All strokes should come before all marks. */
void draw_strokes(const pen *out, const drawing *sheet, const figure *job);
void draw_marks(const pen *out, const drawing *sheet, const figure *job);

#endif
