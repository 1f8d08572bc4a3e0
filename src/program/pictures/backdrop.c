#include "pictures/backdrop.h"

#include "image/color.h"
#include "image/pixels.h"
#include "pictures/canvas.h"
#include "survey/number_survey.h"

#include <math.h>
#include <stdio.h>

enum { PAINTED_WALL = 0x882255, PAINTED_GROUND = 0x88ccee }; /* for layers with no colour */

color_scale scale_of(bp_range costs) {
    double finest = 1.0 / BP_COST_SCALE;
    while (costs.high > 0 && costs.high < MOST_BANDS * finest)
        finest /= 10;
    return scale_between(costs.low, costs.high, finest);
}

color_scale scale_of_costs(const overlay *picture) {
    size_t count = (size_t)picture->run->grid->width * picture->run->grid->height;
    bp_range range = NO_COSTS;
    if (picture->costs)
        for (size_t i = 0; i < count; i++)
            widen_range(&range, picture->costs[i]);
    return picture->costs ? scale_of(range) : (color_scale){0};
}

bp_color grey_of(bp_color color) {
    return ((color >> 16 & 255) + 2 * (color >> 8 & 255) + (color & 255)) / 4 * GRAY_STEP;
}

/* Under changed cells the ground turns grey first, as magenta over green would look brown. */
static void tint_box(bp_image *canvas, bp_point first, bp_point last, bp_color color, int opacity) {
    for (int y = (int)fmax(ceil(first.y - 0.5), 0); y < canvas->height && y + 0.5 < last.y; y++)
        for (int x = (int)fmax(ceil(first.x - 0.5), 0); x < canvas->width && x + 0.5 < last.x;
             x++) {
            bp_color ground = bp_image_color(canvas, x, y);
            ground = color == CHANGED_COLOR ? grey_of(ground) : ground;
            image_set_rgb(canvas, x, y,
                          opacity == 100 ? color : blend(ground, color, opacity, 100));
        }
}

void fill_box(bp_image *canvas, bp_point first, bp_point last, bp_color color) {
    tint_box(canvas, first, last, color, 100);
}

void draw_number(bp_image *canvas, size_t number, bp_point at, double share, double dot) {
    enum { WIDTH = 3, HEIGHT = 5 };
    /* A row of a digit is an octal digit. */
    static const uint16_t DIGITS[] = {075557, 026227, 071747, 071717, 055711,
                                      074717, 074757, 071111, 075757, 075717};
    char text[32];
    int length = snprintf(text, sizeof text, "%zu", number);
    at = (bp_point){round(at.x - share * (length * (WIDTH + 1) - (share < 1)) * dot),
                    round(at.y - HEIGHT * dot / 2)};
    for (int i = 0; i < length * WIDTH * HEIGHT; i++) {
        int digit = i / (WIDTH * HEIGHT), bit = i % (WIDTH * HEIGHT), row = bit / WIDTH;
        bp_point corner = {at.x + (digit * (WIDTH + 1) + bit % WIDTH) * dot, at.y + row * dot};
        if (DIGITS[text[digit] - '0'] >> (WIDTH * HEIGHT - 1 - bit) & 1)
            fill_box(canvas, corner, (bp_point){corner.x + dot, corner.y + dot}, BLACK);
    }
}

/* ---- The map ---- */

void put_layer_meaning(buffer *out, const char *prefix, const run_facts *run, int index) {
    const bp_ground *ground = bp_map_ground(run->map, run->profile, index);
    if (ground->walkable && ground->friction_source != BP_SPEED_STATED &&
        ground->friction_source != BP_FRICTION_STATED && run->config->values != VALUES_UNSTATED)
        return;
    put_text(out, prefix);
    if (!ground->walkable)
        put_text(out, "blocked");
    else if (ground->friction_source == BP_SPEED_STATED)
        put_format(out, "%g km/h", ground->friction);
    else if (ground->friction_source == BP_FRICTION_STATED)
        put_format(out,
                   ground->penalty > 0 || ground->penalty_at_high > 0 ? "friction %g, penalty %d"
                                                                      : "friction %g",
                   ground->friction, ground->penalty);
    else
        put_format(out, "penalty %d", MAX(ground->penalty, 0));
    if (ground->walkable && ground->penalty_at_high != BP_UNSET)
        put_format(out, " to %d", ground->penalty_at_high);
}

/* Whether the settings pick any layer by how it looks, so that the map's greys are its own. */
static bool has_looks(const bp_settings *settings) {
    for (size_t i = 0; i < settings->layer_count; i++) {
        const bp_layer *layer = &settings->layers[i];
        if (layer->gray_low != BP_UNSET ||
            (layer->color_count > 0 && layer->colors[0] != BP_TRANSPARENT))
            return true;
    }
    return false;
}

/* Draws numbers as greys. Unless `layers` is NULL, blocked ground is dark and all else is light.
 * The last entry of the palette is for no-data. */
static bool stretch(const run_facts *run, bp_range range, const uint8_t *layers, bp_image *greys) {
    enum { DARK = 32, DIMMEST_LIGHT = 140, LIGHTEST = 254 };
    const bp_image *image = run->image;
    bp_error error;
    if (!bp_image_create(greys, image->width, image->height, BP_PIXELS_INDEXED, &error))
        return false;
    bool is_blocked[UINT8_MAX + 1];
    for (int i = 0; i <= UINT8_MAX; i++) {
        greys->palette[i] = i < UINT8_MAX ? blend(0, 0xffffff, i, LIGHTEST) : BP_TRANSPARENT;
        is_blocked[i] = i >= (int)run->config->settings.layer_count ||
                        !bp_map_ground(run->map, run->profile, i)->walkable;
    }
    int dimmest = layers ? DIMMEST_LIGHT : 0;
    size_t at = 0;
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++, at++) {
            double value = bp_image_value(image, x, y);
            double share = range.low < range.high
                               ? (value / 2 - range.low / 2) / (range.high / 2 - range.low / 2)
                               : 1;
            greys->pixels[at] = isfinite(value)
                                    ? (uint8_t)(dimmest + lround(share * (LIGHTEST - dimmest)))
                                    : UINT8_MAX;
            if (layers && is_blocked[layers[at]])
                greys->pixels[at] = DARK;
        }
    return true;
}

static bp_color color_of_paint(const run_facts *run, int index) {
    const bp_layer *layer = &run->config->settings.layers[index];
    int64_t own = color_of_layer(run, index);
    if (own != BP_UNSET && own != BP_TRANSPARENT)
        return (bp_color)own;
    if (layer->gray_low != BP_UNSET && layer->gray_high <= UINT8_MAX)
        return (bp_color)(layer->gray_low + layer->gray_high) / 2 * GRAY_STEP;
    return layer->ground.walkable ? PAINTED_GROUND : PAINTED_WALL;
}

int64_t color_of_layer(const run_facts *run, int index) {
    const bp_layer *layer = &run->config->settings.layers[index];
    const bp_range *value = layer->value.count > 0 ? layer->value.items : NULL;
    if (layer->color_count > 0 && !value)
        return layer->colors[0];
    if (!value && layer->gray_low == BP_UNSET)
        return layer->ground.walkable ? PAINTED_GROUND : PAINTED_WALL;
    bool one_index =
        value && value->low == value->high && value->low >= 0 && value->low <= UINT8_MAX;
    return one_index && image_has_palette(run->image) && !image_is_plain_numbers(run->image)
               ? (int64_t)MIN(run->image->palette[(int)value->low], BP_TRANSPARENT)
               : BP_UNSET;
}

typedef struct {
    bp_image *canvas;
    int zoom, layer;
    const uint8_t *layers;
    bp_color color;
} edit_painter;

/* The map says which of a shape's pixels `over` and later edits have left with its layer. */
static void paint_span(void *context, int y, int first, int last) {
    const edit_painter *paint = context;
    double zoom = paint->zoom;
    for (int x = first; x <= last; x++)
        if (paint->layers[(size_t)y * (paint->canvas->width / paint->zoom) + x] == paint->layer)
            fill_box(paint->canvas, (bp_point){x * zoom, y * zoom},
                     (bp_point){(x + 1) * zoom, (y + 1) * zoom}, paint->color);
}

static bool paint_edits(const run_facts *run, bp_edits edits, int profile, int zoom,
                        bp_image *canvas) {
    const uint8_t *layers = bp_map_pixel_layers(run->map, run->profile);
    bp_error error;
    for (size_t i = 0; i < edits.count; i++) {
        if (edits.items[i].kind != BP_EDIT_LAYER)
            continue;
        int layer = edits.items[i].layer;
        edit_painter paint = {canvas, zoom, layer, layers, color_of_paint(run, layer)};
        if (!layers ||
            !bp_map_cover(run->map, profile, &edits.items[i], paint_span, &paint, &error))
            return false;
    }
    return true;
}

static void tint_zones(const run_facts *run, int zoom, bp_image *canvas) {
    for (int y = 0; y < run->grid->height; y++)
        for (int x = 0; x < run->grid->width; x++)
            if (bp_grid_is_zoned(run->cells, x, y))
                tint_box(canvas, cell_on_canvas(run, zoom, x, y),
                         cell_on_canvas(run, zoom, x + 1, y + 1), ZONE_COLOR, ZONE_OPACITY);
}

bool render_map(const run_facts *run, int zoom, bp_image *canvas) {
    const bp_image *image = run->image;
    const bp_settings *settings = &run->config->settings;
    int profile = run->profile;
    bool is_numbers = image_is_plain_numbers(image);
    const uint8_t *layers =
        is_numbers && !has_looks(settings) ? bp_map_pixel_layers(run->map, profile) : NULL;
    bp_range range = is_numbers ? survey_numbers(image).range : (bp_range){0, 0};
    bp_image greys = {0};
    *canvas = (bp_image){0};
    if ((layers || range.low < range.high) && !stretch(run, range, layers, &greys))
        return false;
    bool ok = canvas_create(greys.pixels ? &greys : image, zoom, canvas) &&
              paint_edits(run, settings->edits, BP_UNSET, zoom, canvas);
    if (ok && profile != BP_UNSET)
        ok = paint_edits(run, settings->profiles[profile].edits, profile, zoom, canvas);
    if (ok)
        tint_zones(run, zoom, canvas);
    bp_image_free(&greys);
    if (!ok)
        bp_image_free(canvas);
    return ok;
}

/* ---- What jobs add ---- */

bp_point cell_on_canvas(const run_facts *run, int zoom, int column, int row) {
    const bp_grid_info *grid = run->grid;
    return (bp_point){(grid->image_corner.x + column * grid->pixels_per_cell) * zoom,
                      (grid->image_corner.y + row * grid->pixels_per_cell) * zoom};
}

/* Within the fields the map turns grey, so that a colour means nothing but a cost. */
static void paint_costs(const overlay *picture, int zoom, bp_image *canvas) {
    int width = picture->run->grid->width, height = picture->run->grid->height;
    bp_point first = cell_on_canvas(picture->run, zoom, 0, 0);
    bp_point last = cell_on_canvas(picture->run, zoom, width, height);
    color_scale scale = scale_of_costs(picture);
    bp_color colors[MOST_BANDS];
    for (int band = 0; band < scale.count; band++)
        colors[band] = band_color(scale, band);
    for (int y = 0; y < canvas->height; y++) {
        double row = (y + 0.5 - first.y) / (last.y - first.y) * height;
        for (int x = 0; x < canvas->width; x++) {
            double column = (x + 0.5 - first.x) / (last.x - first.x) * width;
            bool on_grid = row >= 0 && row < height && column >= 0 && column < width;
            double cost =
                on_grid ? picture->costs[(size_t)row * width + (size_t)column] : OUTSIDE_ALL_FIELDS;
            if (cost == OUTSIDE_ALL_FIELDS)
                continue;
            bp_color grey = grey_of(bp_image_color(canvas, x, y));
            int band = (int)CLAMP((cost - scale.low) / scale.width, 0, scale.count - 1);
            image_set_rgb(canvas, x, y,
                          cost < 0 ? grey : blend(grey, colors[band], BAND_OPACITY, 100));
        }
    }
}

static void draw_outlines(const overlay *picture, int zoom, double radius, bp_color color,
                          bp_image *canvas) {
    size_t width = picture->run->image->width, count = width * picture->run->image->height;
    for (size_t i = 0; i < count; i++)
        for (int side = 0; picture->outlines[i] >> side & (OUTLINE_SIDES >> side); side++) {
            size_t x = i % width + (side == 1), y = i / width + (side == 3);
            bp_point from = {(double)(x * zoom), (double)(y * zoom)};
            bp_point to = {from.x + (side >= 2) * zoom, from.y + (side < 2) * zoom};
            if (picture->outlines[i] >> side & 1)
                canvas_draw_line(canvas, from, to, radius, color);
        }
}

int opacity_of_changes(const run_facts *run) {
    size_t cells = (size_t)run->grid->width * run->grid->height, changed = 0;
    if (run->differences->changed_cells)
        for (size_t i = 0; i < cells; i++)
            changed += run->differences->changed_cells[i];
    return changed > cells / 4 ? 20 : 70;
}

typedef struct {
    bp_color color;
    int opacity;
    double smallest;     /* side, so that a lone cell is seen */
    const double *costs; /* If set, a cell that has a cost is left as it is. */
} cell_tint;

static void tint_cells(const run_facts *run, const uint8_t *cells, cell_tint tint, int zoom,
                       bp_image *canvas) {
    for (int y = 0; cells && y < run->grid->height; y++)
        for (int x = 0; x < run->grid->width; x++) {
            size_t index = (size_t)y * run->grid->width + x;
            if (!cells[index] || (tint.costs && tint.costs[index] >= 0))
                continue;
            bp_point first = cell_on_canvas(run, zoom, x, y);
            bp_point last = cell_on_canvas(run, zoom, x + 1, y + 1);
            double more = fmax(tint.smallest - (last.x - first.x), 0) / 2;
            tint_box(canvas, (bp_point){first.x - more, first.y - more},
                     (bp_point){last.x + more, last.y + more}, tint.color, tint.opacity);
        }
}

void trace_thin_walls(const run_facts *run, int zoom, wall_tracer *trace, void *context) {
    for (int y = 0; y < run->grid->height; y++)
        for (int x = 0; x < run->grid->width; x++) {
            unsigned sides = bp_grid_closed_sides(run->cells, x, y);
            if (!sides)
                continue;
            bp_point first = cell_on_canvas(run, zoom, x, y),
                     last = cell_on_canvas(run, zoom, x + 1, y + 1);
            if (sides & BP_SIDE_EAST)
                trace(context, (bp_point){last.x, first.y}, last);
            if (sides & BP_SIDE_SOUTH)
                trace(context, (bp_point){first.x, last.y}, last);
            if (sides & BP_SIDE_WEST && x == 0)
                trace(context, first, (bp_point){first.x, last.y});
            if (sides & BP_SIDE_NORTH && y == 0)
                trace(context, first, (bp_point){last.x, first.y});
        }
}

static void draw_thin_wall(void *canvas, bp_point from, bp_point to) {
    double length = to.x - from.x + to.y - from.y;
    canvas_draw_line(canvas, from, to, CLAMP(length / 8, 0.6, 3), BLACK);
}

bool render_backdrop(const overlay *picture, bp_image *canvas) {
    overlay_scale scale = overlay_scale_of(picture->run->image);
    if (!render_map(picture->run, scale.zoom, canvas))
        return false;
    if (picture->costs)
        paint_costs(picture, scale.zoom, canvas);
    int opacity = opacity_of_changes(picture->run);
    tint_cells(picture->run, picture->reached,
               (cell_tint){REACHED_COLOR, REACHED_OPACITY, .costs = picture->costs}, scale.zoom,
               canvas);
    tint_cells(picture->run, picture->run->differences->changed_cells,
               (cell_tint){CHANGED_COLOR, opacity, opacity > 50 ? 3 * scale.dot : 0}, scale.zoom,
               canvas);
    trace_thin_walls(picture->run, scale.zoom, draw_thin_wall, canvas);
    if (picture->outlines) {
        draw_outlines(picture, scale.zoom, 2.1 * scale.dot, WHITE, canvas);
        draw_outlines(picture, scale.zoom, scale.dot, OUTLINE_COLOR, canvas);
    }
    return true;
}
