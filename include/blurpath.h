/* blurpath: exact, repeatable cheapest paths over terrain images.
 *
 *     bp_image + bp_settings -> bp_map -> bp_solver -> a bp_result for each bp_job
 *
 * Members carry the names, meanings and defaults of the keys in blurpath(5), so the library and the
 * command give the same answers from the same settings.
 *
 * - Start every struct that has a bp_default_ function from it. Zero any other.
 * - A call that can fail returns false and fills the caller's bp_error. "No path" is a result.
 * - The library never prints and never exits.
 * - A map is immutable, and any number of solvers may share it. A solver takes one call at a time.
 * - A result depends on the map and the job alone: not on other jobs, options or the machine. */
#ifndef BLURPATH_H
#define BLURPATH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__) && !defined(_WIN32)
#define BP_API __attribute__((visibility("default")))
#else
#define BP_API
#endif

#define BP_VERSION "3.0.0"

/* The version of the library that is linked, which may be later than BP_VERSION. */
BP_API const char *bp_version(void);

enum {
    BP_MAX_SIDE = 65535,     /* pixels or cells along a side */
    BP_MAX_PIXELS = 1 << 30, /* pixels or cells in all */
    BP_MAX_LAYERS = 255,
    BP_MAX_COLORS = 65536,
    BP_MAX_PROFILES = 64,
    BP_MAX_PENALTY = 30000, /* of a layer, of centering and of obstacle_penalty */
    BP_MAX_BLUR_RADIUS = 1000,
    BP_MAX_STRAIGHT_COST = 10000,
    BP_MAX_EDITS = 100000,        /* edits in one list */
    BP_MAX_EDIT_POINTS = 1000000, /* points in one list of edits */
    BP_MAX_SLOPE_ROWS = 1024,
    BP_MAX_LINKS = 100000, /* of the settings and a profile together */
    BP_MAX_AGENT_SIZE = 255,
    BP_MAX_MATRIX_ENTRIES = 100000000,
    BP_MAX_VIA = 10000000,
    BP_MAX_TOUR = 1000,      /* stops that can be put in the best order */
    BP_MAX_PROVEN_TOUR = 16, /* stops for which that order is sure to be the cheapest */
    BP_MAX_THREADS = 1024
};

/* A member that holds this is not stated, and follows from the other settings. */
enum { BP_UNSET = -1 };

/* ---- Errors ---- */

typedef enum {
    BP_ERROR_MEMORY = 1,
    BP_ERROR_INVALID,       /* a wrong value, or one past a limit */
    BP_ERROR_UNKNOWN_COLOR, /* the message lists the colours */
    BP_ERROR_STOPPED        /* a callback returned false */
} bp_error_code;

typedef struct {
    bp_error_code code;
    char message[1992];
    char key[44]; /* the setting or job key at fault, such as "layers"; or empty */
    /* The message may begin with the path to the fault, such as "layers[2].penalty". This is the
     * length of that path, or 0. */
    int key_length;
    int job; /* the index of the job that bp_solve failed on, or BP_UNSET */
} bp_error;

/* ---- Images ---- */

/* 0xRRGGBB, or BP_TRANSPARENT for any pixel whose alpha is under half. */
typedef uint32_t bp_color;
enum { BP_TRANSPARENT = 1 << 24 };

typedef enum {
    BP_PIXELS_INDEXED,      /* a byte: an index into the palette */
    BP_PIXELS_RGB,          /* three bytes */
    BP_PIXELS_RGBA,         /* four bytes */
    BP_PIXELS_GRAY16,       /* two bytes, the high one first as in PNG */
    BP_PIXELS_GRAY_ALPHA16, /* two such pairs */
    BP_PIXELS_FLOAT32,      /* a float, or NAN for no data */
    BP_PIXELS_FLOAT64,      /* a double, likewise */
    BP_PIXELS_INDEXED_ALPHA /* two bytes: an index, and then alpha */
} bp_pixel_format;

typedef struct {
    int width, height;
    bp_pixel_format format;
    uint8_t *pixels; /* rows from the top, with no gaps between them */
    /* An entry that has the bit BP_TRANSPARENT is transparent, whatever its other bits are. */
    bp_color palette[256];
} bp_image;

BP_API size_t bp_pixel_size(bp_pixel_format format);

/* Allocates unset pixels. An image may also be filled in by hand around the caller's memory. */
BP_API bool bp_image_create(bp_image *image, int width, int height, bp_pixel_format format,
                            bp_error *error);

/* Frees pixels that the library allocated. Harmless on a zeroed or already freed image. */
BP_API void bp_image_free(bp_image *image);

/* The colour of a pixel inside the image, with 16-bit samples scaled to 8 bits. A float or double
 * is the nearest grey from 0 to 255. */
BP_API bp_color bp_image_color(const bp_image *image, int x, int y);

/* The number that a pixel stores: its palette index, 16-bit grey, float or double. NAN if it is
 * transparent, or has several channels. */
BP_API double bp_image_value(const bp_image *image, int x, int y);

typedef struct {
    bp_color color;
    uint32_t pixels;
    int first_x, first_y;
} bp_color_count;

/* Counts an image's colours. The most common ones, at most `capacity`, go to `top` in falling
 * order; `distinct` is how many there are in all. */
BP_API bool bp_image_count_colors(const bp_image *image, bp_color_count *top, size_t capacity,
                                  size_t *distinct, bp_error *error);

/* ---- Settings ---- */

typedef struct {
    double x, y;
} bp_point;

typedef struct {
    const bp_point *items;
    size_t count;
} bp_points;

/* Both ends are included, and either may be infinite. */
typedef struct {
    double low, high;
} bp_range;

typedef struct {
    const bp_range *items;
    size_t count;
} bp_ranges;

/* A piece of a shape such as GeoJSON has. A hole is in the last ring before it. */
typedef enum { BP_PART_POINTS, BP_PART_LINE, BP_PART_RING, BP_PART_HOLE } bp_part_kind;

typedef struct {
    bp_part_kind kind;
    bp_points points;
} bp_part;

typedef struct {
    const bp_part *items;
    size_t count;
} bp_parts;

typedef struct {
    const struct bp_place *items;
    size_t count;
} bp_places;

typedef enum {
    BP_PLACE_POINT,
    BP_PLACE_SHAPE,   /* one place, made of the walkable cells that it covers */
    BP_PLACE_LAYER,   /* each of its walkable cells, in reading order */
    BP_PLACE_MIDDLES, /* the middle of each of a layer's patches */
    BP_PLACE_LIST     /* each of some points and shapes, which need not be copied to be included */
} bp_place_kind;

/* Where a job or a link starts or ends, or what an edit paints. */
typedef struct bp_place {
    bp_place_kind kind;
    int layer;
    union {
        bp_point point;
        bp_parts shape;
        bp_places list;
    };
    const void *tag; /* the caller's own; results give it back */
} bp_place;

/* Returns a place's point, or the first corner of its shape. */
BP_API bp_point bp_place_point(const bp_place *place);

/* Where a layer's friction comes from. Speeds are in km/h, over lengths in metres. */
typedef enum {
    BP_FRICTION_ONE,      /* The friction is 1. */
    BP_FRICTION_STATED,   /* It is the ground's `friction`. */
    BP_FRICTION_OF_PIXEL, /* It is the number of each pixel. */
    BP_SPEED_STATED,      /* The ground's `friction` is a speed, and 0 blocks the layer. */
    BP_SPEED_OF_PIXEL     /* The number of each pixel is a speed. */
} bp_friction_source;

typedef enum {
    BP_SLOPE_UNSET,
    BP_SLOPE_NONE,
    BP_SLOPE_TOBLER,
    BP_SLOPE_HIKING,
    BP_SLOPE_TABLE
} bp_slope_kind;

typedef struct {
    bp_slope_kind kind;
    const bp_point *rows; /* of a table: the slope as x, rising, and its factor as y */
    size_t count;
} bp_slope;

/* North is up the image. */
typedef enum { BP_ANY_WAY, BP_ONLY_EAST, BP_ONLY_SOUTH, BP_ONLY_WEST, BP_ONLY_NORTH } bp_one_way;

typedef enum { BP_SIDE_EAST = 1, BP_SIDE_SOUTH = 2, BP_SIDE_WEST = 4, BP_SIDE_NORTH = 8 } bp_side;

/* This is "centering": true, which is 3 times the sum of straight_cost and the layer's penalty. */
enum { BP_CENTERING_AUTO = -2 };

/* What a layer means under a profile. */
typedef struct {
    /* BP_UNSET counts as 0. On an unwalkable layer, it means that the layer adds no penalty of its
     * own to the blur. */
    int penalty;
    /* Unless this is BP_UNSET, the layer is a ramp: its penalty runs from `penalty` at its lowest
     * grey or value to this at its highest. */
    int penalty_at_high;
    int centering; /* or BP_CENTERING_AUTO */
    bp_friction_source friction_source;
    float friction;        /* read only under BP_FRICTION_STATED and BP_SPEED_STATED */
    unsigned closed_sides; /* a sum of bp_side */
    bp_slope slope;
    bp_one_way one_way;
    bool walkable, barrier, isolated, see_through;
} bp_ground;

/* A layer takes the pixels that have one of its `colors`, one of its greys, or a number in `value`.
 * A layer with none of those is painted only by edits. */
typedef struct {
    const char *name; /* may be NULL */
    const bp_color *colors;
    size_t color_count;
    int gray_low, gray_high; /* or BP_UNSET */
    bp_ranges value;
    bp_ground ground;
    int bridge; /* 1 for true, 0 for false, or BP_UNSET */
} bp_layer;

typedef enum {
    BP_UNKNOWN_ERROR,
    BP_UNKNOWN_WALKABLE,
    BP_UNKNOWN_BLOCKED,
    BP_UNKNOWN_NEAREST,
    BP_UNKNOWN_SURROUNDINGS
} bp_unknown_color;

/* The layer of pixels that BP_UNKNOWN_WALKABLE or BP_UNKNOWN_BLOCKED took in. No-data that no layer
 * names is blocked, and has the index after the last layer's. */
enum { BP_UNKNOWN_LAYER = 255 };

typedef enum { BP_ROUND_NEAREST, BP_ROUND_FLOOR } bp_rounding;

typedef enum {
    BP_DIAGONALS_BOTH_OPEN,
    BP_DIAGONALS_ONE_OPEN,
    BP_DIAGONALS_ALWAYS,
    BP_DIAGONALS_NEVER
} bp_diagonals;

typedef enum { BP_COST_UNSET, BP_COST_ENTRY, BP_COST_DISTANCE, BP_COST_FRICTION } bp_cost_model;

typedef enum { BP_BLUR_MEAN, BP_BLUR_MARGINS } bp_blur_mode;
typedef enum { BP_EDGE_OPEN, BP_EDGE_WALL } bp_map_edge;

/* The settings that a profile may change. */
typedef struct {
    bp_cost_model cost_model;
    int blur_radius; /* or BP_UNSET */
    bp_blur_mode blur_mode;
    bp_rounding blur_rounding;
    int obstacle_penalty;
    int directions; /* 8, 16, 32 or BP_UNSET */
    bp_diagonals diagonals;
    int straight_cost;
    int diagonal_cost; /* or BP_UNSET */
    double agent_radius;
    int agent_size;
    bp_map_edge map_edge;
    bp_slope slope;
    double max_slope; /* or BP_UNSET */
} bp_rules;

typedef enum {
    BP_SHAPE_RECT,
    BP_SHAPE_LINE,
    BP_SHAPE_CIRCLE,
    BP_SHAPE_POLYGON,
    BP_SHAPE_MASK,
    BP_SHAPE_PLACES
} bp_shape;

/* BP_EDIT_ADD and BP_EDIT_SPEED_FACTOR make an edit a *zone*, which changes what pixels cost and
 * leaves each its layer. */
typedef enum { BP_EDIT_LAYER, BP_EDIT_ADD, BP_EDIT_SPEED_FACTOR } bp_edit_kind;

/* A shape to paint with a layer, or to make dearer or slower. */
typedef struct {
    bp_shape shape;
    bp_edit_kind kind;
    /* Two corners, a line's two or more, a centre, or a polygon's three or more. */
    bp_points points;
    bp_places places;     /* only points and shapes */
    const bp_image *mask; /* of the map's size, and dark where it paints; not in a job */
    double width, radius;

    double amount; /* of a zone: its `add` or its `speed_factor` */
    /* A zone that is a ramp has `amount` in its middle, and `last_amount` at its edge. The mask of
     * a ramp holds doubles: 0 to 1 along the ramp, and NAN outside the zone. */
    double last_amount;
    bool is_ramp;

    /* The edit paints `layer` on the pixels of the layers in `over`, or on every pixel if that list
     * is empty. An edit with an empty list is refused if it would turn blocked ground into a dear
     * or one-way layer, unless `over_any` is set. */
    bool over_any;
    int layer;
    const int *over;
    size_t over_count;
} bp_edit;

typedef struct {
    const bp_edit *items;
    size_t count;
} bp_edits;

/* Each end is a point, or the middle of a layer that lies in one patch under the settings' own
 * rules and edits. */
typedef struct {
    const char *name; /* for messages; may be NULL */
    bp_place from, to;
    double cost; /* 0 is straight_cost, but not under BP_COST_FRICTION */
    bool one_way;
    const void *tag; /* the caller's own */
} bp_link;

typedef struct {
    const bp_link *items;
    size_t count;
} bp_links;

/* A profile's edits are painted after those of the settings, and its links are numbered after
 * theirs. */
typedef struct {
    const char *name; /* for messages; may be NULL */
    bp_rules rules;
    const bp_ground *grounds; /* one for each layer, or NULL for the layers' own */
    bp_edits edits;
    bp_links links;
} bp_profile;

typedef enum { BP_NO_CRS, BP_PROJECTED, BP_ANGLES } bp_crs_kind;

#define BP_EARTH_RADIUS 6371008.8 /* the mean, in metres */

/* How a world's coordinates become metres on the ground. Under BP_ANGLES they are longitude and
 * latitude. */
typedef struct {
    bp_crs_kind kind;
    /* The metres in one unit of the coordinates, or under BP_ANGLES the radians. */
    double unit;
    double radius; /* under BP_ANGLES: of the sphere, in metres */
    /* Of a projected map that is no true plane: for each row of pixels from the top, the metres on
     * the ground in a unit of x and in a unit of y. */
    bp_points row_scales;
    bool spans_the_globe; /* whether a projected map's left and right edges are one meridian */
} bp_crs;

/* World units. Give `resolution` or `size`, and leave the other 0. */
typedef struct {
    double resolution;
    double resolution_y; /* 0 if it is `resolution` too */
    bp_point size;
    bp_point anchor; /* where the image's least x and y lie, or its middle if `centered` */
    bool centered, y_down;
    double node_radius; /* 0 for cells of cell_size pixels */
    bp_crs crs;
} bp_world;

/* What becomes of a walkable cell that has no height. */
typedef enum {
    BP_MISSING_REFUSED, /* The profile or the job that has such a cell is refused. */
    BP_MISSING_BLOCKED,
    BP_MISSING_LEVEL /* A step that touches the cell has no slope. */
} bp_missing;

/* Heights are the numbers of an image of the map's size, times the scale. */
typedef struct {
    const bp_image *image; /* or NULL */
    double scale;          /* or NAN */
    double unit;           /* the metres in one of its numbers, if its file says so; or 0 */
    bp_missing missing;
} bp_elevation;

typedef enum { BP_UNITS_UNSET, BP_UNITS_MAP, BP_UNITS_METRES } bp_units;
typedef enum { BP_WRAP_UNSET, BP_WRAP_NONE, BP_WRAP_X, BP_WRAP_Y, BP_WRAP_XY } bp_wrap;

typedef struct {
    const bp_layer *layers; /* by default "white", walkable, and "black", not */
    size_t layer_count;
    bp_unknown_color unknown_color;
    /* Whether transparent pixels are no-data, rather than a colour that needs a layer. They always
     * are in an image of floats or doubles, and where a layer has a value. */
    bool has_no_data;
    /* Whether the image's colours are codes, such as characters, of which none is a blend. */
    bool has_no_soft_edges;
    bp_elevation elevation;

    const bp_world *world; /* NULL for points in pixels */
    int cell_size;
    bp_wrap wrap;
    bp_units units;
    double time_unit; /* in seconds */

    bp_rules rules;
    bp_edits edits;
    bp_links links;
    const bp_profile *profiles;
    size_t profile_count;

    int threads; /* for making the map */
    /* Set this if the images of floats or doubles will outlive the map unchanged. The map then
     * reads them in place, and makes no copy. */
    bool lends_numbers;
} bp_settings;

BP_API bp_layer bp_default_layer(void);
BP_API bp_world bp_default_world(void);
BP_API bp_settings bp_default_settings(void);

/* Returns a profile that changes nothing. It copies the settings' rules, so set those first. Its
 * cost_model and diagonal_cost are unset: they follow those of the settings, unless the profile's
 * own changes call for another cost model. */
BP_API bp_profile bp_default_profile(const bp_settings *settings);

/* Checks all that does not depend on an image. bp_map_create does so too. */
BP_API bool bp_settings_check(const bp_settings *settings, bp_error *error);

/* ---- Maps: an image sorted into layers ---- */

typedef struct bp_map bp_map;

/* The map keeps no pointer into the settings, and none into an image unless that is lent. */
BP_API bool bp_map_create(bp_map **map, const bp_image *image, const bp_settings *settings,
                          bp_error *error);
BP_API bool bp_map_borrows(const bp_map *map, const bp_image *image);
BP_API void bp_map_free(bp_map *map);

/* These return the rules and the ground of a profile, or for BP_UNSET of the settings, with the
 * defaults filled in. The rows of a table of slopes are left out. */
BP_API const bp_rules *bp_map_rules(const bp_map *map, int profile);
BP_API const bp_ground *bp_map_ground(const bp_map *map, int profile, int layer);

/* Whether costs under a profile are times, in the settings' `time_unit`. */
BP_API bool bp_map_costs_are_times(const bp_map *map, int profile);

/* Where a point lies on the image, in pixels from the top left corner: the middle of the first
 * pixel is (0.5, 0.5). */
BP_API bp_point bp_map_to_image(const bp_map *map, bp_point point);

/* The column and row of a point's cell, counted from the top left and on past the map's edges.
 * Returns whether the point is on the map. */
BP_API bool bp_map_locate(const bp_map *map, bp_point point, int *x, int *y);

/* The point that results write for a cell of the map. */
BP_API bp_point bp_map_cell_point(const bp_map *map, int x, int y);

/* The least and the greatest x and y of the image's edges. */
BP_API void bp_map_extent(const bp_map *map, bp_point *low, bp_point *high);

/* As bp_grid_layer_points, under a profile. It may be called while a solver is at work on the map.
 */
BP_API bool bp_map_layer_points(const bp_map *map, int profile, int layer, bool as_middles,
                                bp_point **points, size_t *count, bp_error *error);
BP_API void bp_free(void *memory);

/* Returns the layer of each pixel under one of the map's profiles, row after row. The array lasts
 * as long as the map. For a profile with edits it is made on first use, and the result is NULL if
 * memory runs out. */
BP_API const uint8_t *bp_map_pixel_layers(const bp_map *map, int profile);

/* Receives the pixels of row y from `first` to `last`. */
typedef void bp_span_callback(void *context, int y, int first, int last);

/* Gives the pixels that an edit's shape covers, some perhaps twice. */
BP_API bool bp_map_cover(const bp_map *map, int profile, const bp_edit *edit,
                         bp_span_callback *callback, void *context, bp_error *error);

/* Whether the edit with this index, of a profile or for BP_UNSET of the settings, painted any
 * pixel.
 */
BP_API bool bp_map_edit_paints(const bp_map *map, int profile, size_t index);

/* ---- Jobs and results ---- */

typedef struct bp_grid bp_grid; /* a map under one profile */

typedef enum { BP_JOB_ROUTE, BP_JOB_MATRIX, BP_JOB_FIELD, BP_JOB_CORRIDOR } bp_job_kind;
typedef enum {
    BP_PATH_CELLS,
    BP_PATH_TURNS,
    BP_PATH_SMOOTH,
    BP_PATH_CURVE,
    BP_PATH_NONE
} bp_path_form;
typedef enum { BP_TIES_LINE, BP_TIES_FEWEST_TURNS } bp_ties;

typedef enum {
    BP_VIA_PLAIN,  /* The route passes its via points in order, on its way to a goal. */
    BP_VIA_LISTED, /* The route is a tour in the listed order, which needs no goal. */
    BP_VIA_BEST    /* The route is a tour in the cheapest order that can be found. */
} bp_via_order;

/* What a route does when it cannot reach its goal. */
typedef enum {
    BP_WHOLE_ROUTE,        /* It fails. */
    BP_PARTIAL_ROUTE,      /* It gets as near as it can. With several goals, the job is invalid. */
    BP_PARTIAL_IF_ONE_GOAL /* It gets as near as it can to one goal, but fails with several. */
} bp_partial;

/* A route goes from its start through `via` to its goal, and a corridor has the same ends. A field
 * spreads from `goals` if it has any, and else from its start. A matrix with no `to` uses `from`.
 * Changing a member that the kind does not use makes the job BP_INVALID. */
typedef struct {
    bp_job_kind kind;
    int profile; /* an index into the settings' profiles, or BP_UNSET */
    bp_edits edits;
    double max_cost; /* INFINITY by default */
    double snap;

    bp_point start;
    bp_point goal; /* NAN by default; a tour may do without one */
    double within; /* How near a goal, or a place of `to`, a path may end. */

    /* These replace `start` and `goal`. A route takes the cheapest pair. */
    bp_places starts, goals;
    bp_places from, to; /* of a matrix */
    double slack;       /* of a corridor; INFINITY by default */

    /* Of a route: */
    bp_places via; /* no shapes */
    bp_via_order via_order;
    bp_path_form path;
    double leeway;      /* of a curve; BP_UNSET is its turn_radius, or else 1.5 cells */
    double spacing;     /* of a curve; BP_UNSET is one cell */
    double turn_radius; /* of a curve; 0 for none */
    bp_ties ties;
    bp_partial partial;

    /* What a route is to tell in its bp_report. None of these changes the rest of its result. */
    bp_places passes;
    bool report_layers, report_clearance, report_legs, report_breakdown, report_along;
    bool report_headings, report_turn_radius, report_cells, report_line, report_reach;

    bool nearest, report_moves; /* of a field */

    /* If true, the job is invalid when it would pass over a tagged point among its starts or
     * goals, because that point is blocked both with the job's edits and without them. The
     * result's `misplaced` says which point it is. */
    bool needs_tagged_places;
    bool optional; /* Whether an empty list, or a layer with no pixel, makes the job BP_SKIPPED. */
    bool sight;    /* Whether a path that ends `within` a distance must also see its goal. */
} bp_job;

BP_API bp_job bp_default_job(void);

/* Whether a job with this kind and these goals may set a member, such as "within". If it may not,
 * and `error` is not NULL, that gets the reason. */
BP_API bool bp_job_takes(const bp_job *job, const char *member, bp_error *error);

/* A route's status is the first of these that applies. */
typedef enum {
    BP_INVALID,
    BP_START_OUTSIDE,
    BP_START_BLOCKED,
    BP_VIA_OUTSIDE,
    BP_VIA_BLOCKED,
    BP_GOAL_OUTSIDE,
    BP_GOAL_BLOCKED,
    BP_NO_PATH,
    BP_OVER_MAX_COST,
    BP_OK,
    BP_PARTIAL,
    BP_TOO_TIGHT, /* The route has a path, but its curve turns tighter than turn_radius. */
    BP_SKIPPED    /* Nothing else in the result is set. */
} bp_status;

/* "ok", "no_path" and so on; NULL for a value that is no status. */
BP_API const char *bp_status_name(bp_status status);

/* Whether a route with this status has a cost and a path. Ask this, rather than compare statuses.
 */
BP_API bool bp_status_has_path(bp_status status);

/* A cost in thousandths, halves rounded up. It is whole, but under BP_COST_FRICTION one below
 * BP_COST_SCALE has four significant digits. Searches compare the unrounded costs. */
typedef double bp_cost;
enum { BP_COST_SCALE = 1000, BP_NO_COST = -1 };

/* The places of one of a job's members, numbered as results number them: a list or a layer counts
 * as all the places that it stands for. */
typedef struct {
    size_t count;
    const struct bp_listing_run *runs; /* the library's own */
    size_t run_count;
} bp_listing;

/* Returns one place of a listing. A place that comes from a layer keeps that kind and its tag, and
 * has the point of its cell. */
BP_API bp_place bp_listing_place(const bp_listing *listing, size_t index);

/* A place that a job cannot use, and why. For a route, it is a via point and `status` is the
 * route's own. For other jobs `status` is BP_START_OUTSIDE or BP_START_BLOCKED. A matrix numbers
 * the places of `from` first, and then those of `to`. */
typedef struct {
    size_t index;
    bp_status status;
} bp_misplaced;

/* Where a route starts or ends. */
typedef struct {
    size_t index; /* among the starts or the goals */
    bool moved;   /* Whether snap, partial or within has moved the end to `point`. */
    bp_point point;
} bp_end;

/* The size of a matrix, or the window of a field or corridor. bp_result_row gives its costs. */
typedef struct {
    int x, y; /* in cells */
    size_t width, height;
    const bp_cost *times;   /* of a matrix, for each entry; or NULL, as for a route's `time` */
    const char *moves;      /* with report_moves: the letters that blurpath(5) lists */
    const int32_t *nearest; /* with `nearest`: a place's index for each entry, or BP_UNSET */
    const struct bp_table_source *source; /* the library's own */
} bp_table;

/* Where a route takes a link, or crosses a wrapped edge. Both ends are points of its path. */
typedef struct {
    /* The index of the point that it leaves, in the path or in the report's line. */
    size_t at;
    size_t steps; /* The steps that the route has taken before it. */
    int link;     /* or BP_UNSET */
    bp_cost cost; /* of a link, with report_breakdown */
} bp_jump;

typedef struct {
    bp_cost cost, time;
    double length;
    /* The index of the leg's last point, and the route's steps up to there. */
    size_t end, steps;
} bp_leg;

/* A layer's part of a route. */
typedef struct {
    double length;
    bp_cost cost;
} bp_share;

/* Cells that lie side by side in a row. */
typedef struct {
    uint16_t y, first, last;
} bp_run;

/* What a route's job asked to be told. The rest is zeros. */
typedef struct {
    const size_t *layer_steps; /* report_layers: indexed by layer, up to BP_UNKNOWN_LAYER */
    int start_layer;
    double clearance;       /* report_clearance: INFINITY on a map with no walls */
    double ascent, descent; /* on a map with heights */
    /* A curve's tightest turn and where it is, with report_turn_radius or a turn_radius. The radius
     * is INFINITY if the curve is straight. */
    double turn_radius;
    bp_point tightest;
    const bp_leg *legs; /* report_legs */
    size_t leg_count;
    const bp_share *shares;      /* report_breakdown: indexed by layer */
    const bp_cost *costs_so_far; /* report_along: for each point of the path */
    const double *heights;       /* report_along: likewise, on a map with heights */
    const double *headings;      /* report_headings: likewise, in radians */
    const uint32_t *cells;       /* report_cells: those passed, each as y * the grid's width + x */
    size_t cell_count;
    bp_points line;      /* report_line: the path, or under BP_PATH_NONE that of BP_PATH_CELLS */
    const bp_run *reach; /* report_reach: under BP_NO_PATH, the cells that it can get to */
    size_t reach_count;
    const bool *passed; /* Whether the route enters each place of `passes`. */
} bp_report;

typedef struct {
    bp_status status;
    const char *error; /* why the job is BP_INVALID; nothing below is then set */

    const bp_grid *grid; /* The grid with the job's profile and edits. */

    /* The job's places. A single `start` or `goal` is listed too. */
    bp_listing starts, goals, via, from, to;
    const bp_misplaced *misplaced; /* by rising index */
    size_t misplaced_count;
    /* The threads that the callback may use, because the solver has no work for them. */
    int threads;

    /* These describe a route. All but `start` and `goal` need a status that has a path. */
    bp_end start, goal;
    bp_cost cost; /* of a corridor too */
    bp_cost time; /* its cost without penalties; BP_NO_COST unless the grid `has_times` */
    double length;
    size_t steps;
    bp_points path;
    const bp_jump *jumps;
    size_t jump_count;
    const size_t *order; /* of a tour: the indexes of all its via points, as visited */
    bp_report report;

    /* Of any other kind, if it is BP_OK. */
    bp_table table;
} bp_result;

/* Writes a row of a result's table. Several threads may call it at once, until the callback
 * returns. */
BP_API void bp_result_row(const bp_result *result, size_t row, bp_cost *costs);

/* ---- Solving ---- */

typedef enum { BP_ENGINE_AUTO, BP_ENGINE_PLAIN, BP_ENGINE_TILES } bp_engine;
typedef enum { BP_CPU_PORTABLE, BP_CPU_AVX2, BP_CPU_AVX512, BP_CPU_BEST = 255 } bp_cpu;

typedef struct {
    int threads; /* by default the CPUs that the process may use; fewer work if memory runs short */
    bp_engine engine;
    bp_cpu cpu; /* the widest instruction set to use, where the processor has it */
} bp_solver_options;

BP_API bp_solver_options bp_default_solver_options(void);

typedef struct bp_solver bp_solver;

/* The map must outlive the solver. It fails if a link ends on a layer that has no walkable cell. */
BP_API bool bp_solver_create(bp_solver **solver, const bp_map *map,
                             const bp_solver_options *options, bp_error *error);
BP_API void bp_solver_free(bp_solver *solver);

/* Receives the result of jobs[index], which lasts until the call returns. Calls come in any order
 * and from several threads at once, but one at a time for each `worker`, a number below the
 * options' `threads`. Worker 0 is the thread that called bp_solve. Returning false stops it. */
typedef bool bp_result_callback(void *context, size_t index, int worker, const bp_result *result);

/* Answers every job. A wrong job is a BP_INVALID result, not a failure. Jobs in one call that have
 * the same goal share a search, and those with the same edits share the painting. */
BP_API bool bp_solve(bp_solver *solver, const bp_job *jobs, size_t count,
                     bp_result_callback *callback, void *context, bp_error *error);

/* A hint for speed: about this many jobs will follow those of the next bp_solve. Without it, the
 * solver expects as many as it has seen. */
BP_API void bp_solver_expect(bp_solver *solver, size_t jobs);

/* Makes the solver use less memory from now on. The first call drops its landmarks and tables, and
 * later calls halve its threads. The solver does this itself when it runs short. Returns whether
 * there was anything to save. */
BP_API bool bp_solver_economize(bp_solver *solver);

/* From now on, long work on the calling thread tells the callback what share of it is done, so that
 * a program can show that it is alive. NULL ends that. */
typedef void bp_progress_callback(void *context, double share);
BP_API void bp_watch_progress(bp_progress_callback *callback, void *context);

/* The work done so far, which varies with the options. */
typedef struct {
    bp_cpu cpu;
    uint64_t tile_searches, plain_searches, tile_visits;
    int grids, landmarks;
} bp_statistics;

/* The answer lasts until the solver's next call. */
BP_API const bp_statistics *bp_solver_statistics(bp_solver *solver);

/* ---- Grids: a map under one profile ---- */

/* The grid of a profile, or of the settings' own rules for BP_UNSET. It is built on first use, and
 * lasts as long as the solver. */
BP_API bool bp_solver_grid(bp_solver *solver, int profile, const bp_grid **grid, bp_error *error);

typedef struct {
    int width, height;            /* in cells */
    int penalty_min, penalty_max; /* over the walkable cells; 0 if there are none */
    size_t region_count;          /* of walkable cells that no walls part */
    bp_point corner, step;  /* the first cell's top left corner, and from it to its bottom right */
    bp_point image_corner;  /* the same corner, as bp_map_to_image counts */
    double pixels_per_cell; /* along a side */
    bool wraps_x, wraps_y;
    bool costs_are_times; /* as with speeds, or with heights and no stated friction */
    /* Whether costs are times, and some penalty makes a cost more than its time. */
    bool has_times;
} bp_grid_info;

BP_API const bp_grid_info *bp_grid_describe(const bp_grid *grid);

/* Whether a cell on the grid is walkable. */
BP_API bool bp_grid_is_open(const bp_grid *grid, int x, int y);

/* The sides of a cell that are thin walls, by its own layer or its neighbour's; a sum of bp_side.
 */
BP_API unsigned bp_grid_closed_sides(const bp_grid *grid, int x, int y);

/* Whether a zone changes what a cell costs. */
BP_API bool bp_grid_is_zoned(const bp_grid *grid, int x, int y);

/* The layer of each cell, row after row from the top. It lasts as long as the grid. */
BP_API const uint8_t *bp_grid_layers(const bp_grid *grid);

/* The points of a layer's walkable cells in reading order, or else the middles of its patches. The
 * caller gives them to bp_free. */
BP_API bool bp_grid_layer_points(const bp_grid *grid, int layer, bool as_middles, bp_point **points,
                                 size_t *count, bp_error *error);

typedef struct {
    uint32_t cells;
    bp_point first, last; /* in reading order */
} bp_region;

/* Writes the largest of the sets of cells that can all reach each other, at most `capacity`, in
 * falling order. `count` is how many there are in all. */
BP_API bool bp_solver_regions(bp_solver *solver, int profile, bp_region *top, size_t capacity,
                              size_t *count, bp_error *error);

typedef struct {
    bp_point from, to; /* The points of the cells at its ends. */
    /* Whether an end is blocked, even after moving to make room for the traveller. */
    bool is_shut;
} bp_link_ends;

/* Gives the ends of all of a profile's links, in order. They last as long as the solver. */
BP_API bool bp_solver_links(bp_solver *solver, int profile, const bp_link_ends **ends,
                            size_t *count, bp_error *error);

/* ---- Pictures. Each creates an image, to be freed with bp_image_free. ---- */

/* A pixel per cell: white at penalty_min, black at penalty_max, red where blocked. Under
 * BP_COST_FRICTION it shows the cost of a unit of length instead. */
BP_API bool bp_render_heatmap(const bp_grid *grid, bp_image *image, bp_error *error);

/* A BP_PIXELS_GRAY16 pixel per cell: its penalty, or 65535 where blocked. */
BP_API bool bp_render_penalties(const bp_grid *grid, bp_image *image, bp_error *error);

#ifdef __cplusplus
}
#endif
#endif
