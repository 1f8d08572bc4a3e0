#include "map/edits.h"

#include "base/error.h"
#include "image/image.h"
#include "map/shapes.h"

#include <math.h>

/* ---- Checking ---- */

static const struct {
    const char *name, *needs;
    size_t fewest, most; /* points */
} SHAPES[] = {[BP_SHAPE_RECT] = {"rect", "two opposite corners", 2, 2},
              [BP_SHAPE_LINE] = {"line", "at least two points", 2, SIZE_MAX},
              [BP_SHAPE_CIRCLE] = {"circle", "one point, its centre", 1, 1},
              [BP_SHAPE_POLYGON] = {"polygon", "at least three points", 3, SIZE_MAX},
              [BP_SHAPE_MASK] = {"mask", "no points", 0, 0},
              [BP_SHAPE_PLACES] = {"place", "places, and no points", 0, 0}};

static bool check_layer(const bp_map *map, int layer, bp_error *error) {
    if (layer < 0 || (size_t)layer >= map->layer_count)
        return FAIL_AT(error, "layer", "there is no layer %d", layer);
    for (size_t i = 0; i <= map->profile_count; i++) {
        const bp_ground *ground = &map->profiles[i].grounds[layer];
        if (ground->penalty_at_high != BP_UNSET)
            return FAIL_AT(error, "layer",
                           "is a ramp, whose cost comes from the map's own numbers, so it "
                           "cannot be painted; add a layer with one cost");
    }
    return true;
}

static bool check_mask(const bp_image *mask, const map_frame *frame, bp_error *error) {
    if (!mask || mask->width != frame->x.pixels || mask->height != frame->y.pixels)
        return FAIL_AT(error, "mask", "must be an image of the map's size");
    return image_check(mask, error);
}

static bool check_shape(const bp_edit *edit, const map_frame *frame, bp_error *error) {
    if ((unsigned)edit->shape >= COUNT_OF(SHAPES))
        return FAIL(error, "there is no shape %d", edit->shape);
    const char *name = SHAPES[edit->shape].name;
    if (edit->points.count < SHAPES[edit->shape].fewest ||
        edit->points.count > SHAPES[edit->shape].most)
        return FAIL_AT(error, name, "needs %s", SHAPES[edit->shape].needs);
    if (!(edit->width >= 0 && edit->radius >= 0))
        return FAIL_AT(error, edit->width >= 0 ? "radius" : "width", "must be 0 or more");
    for (size_t i = 0; i < edit->places.count; i++)
        if (!place_check(&edit->places.items[i], name, error))
            return false;
    if (edit->shape == BP_SHAPE_MASK)
        return check_mask(edit->mask, frame, error);
    return points_check(edit->points, name, error);
}

static bool check_zone(const bp_edit *edit, bp_error *error) {
    const char *key = edit->kind == BP_EDIT_ADD ? "add" : "speed_factor";
    const double amounts[] = {edit->amount, edit->is_ramp ? edit->last_amount : 0};
    for (size_t i = 0; i < COUNT_OF(amounts); i++) {
        if (edit->kind == BP_EDIT_ADD && !(amounts[i] >= 0 && amounts[i] <= BP_MAX_PENALTY))
            return FAIL_AT(error, key, "must be from 0 to %d", BP_MAX_PENALTY);
        if (!(amounts[i] >= 0 && isfinite(amounts[i])))
            return FAIL_AT(error, key, "must be 0 or more");
    }
    bool has_edge =
        edit->shape == BP_SHAPE_CIRCLE || edit->shape == BP_SHAPE_MASK ||
        (edit->width > 0 && (edit->shape == BP_SHAPE_LINE || edit->shape == BP_SHAPE_PLACES));
    if (edit->is_ramp && !has_edge)
        return FAIL_AT(error, key,
                       "a ramp needs a circle, a mask, or a line or place with a \"width\"; on a "
                       "%s, give one number",
                       SHAPES[edit->shape].name);
    return true;
}

static bool check_edit(const bp_edit *edit, const bp_map *map, bool in_job, bp_error *error) {
    if (in_job && edit->shape == BP_SHAPE_MASK)
        return FAIL_AT(error, "mask", "cannot be in a job; put it in a profile");
    for (size_t i = 0; i < edit->over_count; i++)
        if (edit->over[i] < 0 || edit->over[i] >= LAYER_SLOTS)
            return FAIL_AT(error, "over", "there is no layer %d", edit->over[i]);
    if ((unsigned)edit->kind > BP_EDIT_SPEED_FACTOR)
        return FAIL(error, "there is no kind of edit %d", edit->kind);
    if (!check_shape(edit, &map->frame, error))
        return false;
    return edit->kind == BP_EDIT_LAYER ? check_layer(map, edit->layer, error)
                                       : check_zone(edit, error);
}

bool edits_check(bp_edits edits, const bp_map *map, bool in_job, bp_error *error) {
    size_t points = 0;
    for (size_t i = 0; i < edits.count; i++) {
        points += edits.items[i].points.count;
        if (edits.count > BP_MAX_EDITS || points > BP_MAX_EDIT_POINTS)
            return FAIL_AT(error, "edits", "past the limit of %d shapes with %d points in all",
                           BP_MAX_EDITS, BP_MAX_EDIT_POINTS);
        if (!check_edit(&edits.items[i], map, in_job, error))
            return FAIL_UNDER_ITEM(error, "edits", i);
    }
    return true;
}

/* ---- Painting ---- */

typedef struct {
    const bp_map *map;
    uint8_t *layers, *changed;
    cell_box *bounds;
    uint8_t becomes[LAYER_SLOTS];
    bool may_cover[LAYER_SLOTS], has_met[LAYER_SLOTS];
    bool has_speeds[LAYER_SLOTS], has_met_standstill;
} brush;

static void note_change(const brush *paint, int y, int first, int last) {
    if (!paint->changed)
        return;
    uint8_t *blocks = paint->changed + y / BLOCK * blocks_along(paint->map->frame.x.pixels);
    memset(blocks + first / BLOCK, 1, last / BLOCK - first / BLOCK + 1);
    if (paint->bounds)
        *paint->bounds = box_around(*paint->bounds, (cell_box){{first, y}, {last, y}});
}

static void paint_span(void *context, int y, int first, int last) {
    assert(first >= 0 && first <= last);
    brush *paint = context;
    size_t start = (size_t)y * paint->map->frame.x.pixels;
    uint8_t *row = paint->layers + start;
    for (int x = first; x <= last; x++) {
        paint->has_met[row[x]] = true;
        if (paint->has_speeds[row[x]] && band_at(paint->map->numbers, start + x) == 0)
            paint->has_met_standstill = true;
    }
    for (int x = first, end; x <= last; x = end) {
        int difference = 0;
        end = MIN(last + 1, (x / BLOCK + 1) * BLOCK);
        for (int i = x; i < end; i++) {
            difference |= row[i] ^ paint->becomes[row[i]];
            row[i] = paint->becomes[row[i]];
        }
        if (difference)
            note_change(paint, y, x, end - 1);
    }
}

static void note_zone_span(void *context, int y, int first, int last) {
    brush *paint = context;
    for (int x = first; x <= last; x++)
        paint->has_met[paint->layers[(size_t)y * paint->map->frame.x.pixels + x]] = true;
    note_change(paint, y, first, last);
}

static void load_brush(brush *paint, const bp_edit *edit) {
    memset(paint->may_cover, edit->over_any || edit->over_count == 0, sizeof paint->may_cover);
    for (size_t i = 0; i < edit->over_count; i++)
        paint->may_cover[edit->over[i]] = true;
    for (int layer = 0; layer < LAYER_SLOTS; layer++)
        paint->becomes[layer] = (uint8_t)(paint->may_cover[layer] ? edit->layer : layer);
    memset(paint->has_met, false, sizeof paint->has_met);
    paint->has_met_standstill = false;
}

static bool has_only_lines(bp_places places) {
    for (const bp_place *place = places.items; place < places.items + places.count; place++) {
        if (place->kind != BP_PLACE_SHAPE)
            return false;
        for (size_t i = 0; i < place->shape.count; i++)
            if (place->shape.items[i].kind != BP_PART_LINE)
                return false;
    }
    return true;
}

static edit_record record_of(const brush *paint, const bp_edit *edit) {
    edit_record record = {
        .layer = edit->layer,
        .is_trusted = edit->over_any || edit->over_count > 0 || edit->kind != BP_EDIT_LAYER,
        .is_road = edit->shape == BP_SHAPE_PLACES && paint->map->crs.kind != BP_NO_CRS &&
                   has_only_lines(edit->places),
        .covered_standstill = paint->has_met_standstill};
    for (int layer = 0; layer < LAYER_SLOTS; layer++)
        if (paint->has_met[layer] && paint->may_cover[layer]) {
            record.covered[layer / 64] |= (uint64_t)1 << layer % 64;
            record.has_painted = true;
        }
    return record;
}

bool edits_paint(bp_edits edits, const bp_map *map, const resolved_profile *profile,
                 edit_canvas canvas) {
    brush paint = {
        .map = map, .layers = canvas.layers, .changed = canvas.changed, .bounds = canvas.bounds};
    zone_target target = {canvas.layers, paint.may_cover, canvas.under, note_zone_span, &paint};
    for (int layer = 0; layer < LAYER_SLOTS; layer++)
        paint.has_speeds[layer] = profile->frictions[layer].form == FACTOR_OVER_NUMBER;
    for (size_t i = 0; i < edits.count; i++) {
        const bp_edit *edit = &edits.items[i];
        load_brush(&paint, edit);
        bool ok = edit->kind == BP_EDIT_LAYER ? cover_shape(profile, edit, paint_span, &paint)
                                              : zone_paint(canvas.zones, edit, profile, &target);
        if (!ok)
            return false;
        canvas.records[i] = record_of(&paint, edit);
    }
    return true;
}

/* ---- Walls that were opened ---- */

/* A bridge or an open door can be crossed both ways, and is as cheap as any ground. A road from a
 * file has bridges too, so it need only be as cheap as some of the ground in the map's file. */
static bool may_open_walls(const bp_map *map, const resolved_profile *profile,
                           const edit_record *record) {
    const bp_ground *ground = &profile->grounds[record->layer];
    double weight = profile->least_weights[record->layer];
    bool is_cheapest = true, is_like_ground = false;
    for (size_t other = 0; other < LAYER_SLOTS; other++) {
        bool is_layer = other < map->layer_count || other == BP_UNKNOWN_LAYER;
        if (!is_layer || !profile->grounds[other].walkable)
            continue;
        is_cheapest &= weight <= profile->least_weights[other];
        is_like_ground |= map->is_in_file[other] && weight <= profile->most_weights[other];
    }
    return ground->one_way == BP_ANY_WAY &&
           (is_cheapest || (record->is_road && !ground->barrier && is_like_ground));
}

/* The first blocked layer that an edit has made walkable, or BP_UNSET. */
static int opened_layer(const edit_record *record, const bp_map *map,
                        const resolved_profile *profile) {
    bool keeps_numbers = reads_pixels(&profile->grounds[record->layer]);
    for (int layer = 0; layer < LAYER_SLOTS; layer++) {
        if (!(record->covered[layer / 64] >> layer % 64 & 1))
            continue;
        bool is_standstill =
            record->covered_standstill && profile->frictions[layer].form == FACTOR_OVER_NUMBER;
        bool stays_blocked = keeps_numbers && (is_standstill || layer == (int)map->layer_count);
        if ((!profile->grounds[layer].walkable || is_standstill) && !stays_blocked)
            return layer;
    }
    return BP_UNSET;
}

bool edits_keep_walls(const edit_record *records, size_t count, const bp_map *map,
                      const resolved_profile *profile, bp_error *error) {
    for (size_t i = 0; i < count; i++) {
        int layer = records[i].layer;
        if (records[i].is_trusted || !profile->grounds[layer].walkable)
            continue;
        int opened = opened_layer(&records[i], map, profile);
        if (opened == BP_UNSET || may_open_walls(map, profile, &records[i]))
            continue;
        error_set(error, BP_ERROR_INVALID, "would let paths cross blocked ground");
        if (map->layer_names[opened] && *map->layer_names[opened])
            error_append(error, ", %s,", quote(map->layer_names[opened]).text);
        error_append(error,
                     " as %s. To keep it blocked, list the layers to paint in \"over\"; to open "
                     "it, add \"over\": \"*\"",
                     quote(map->layer_names[layer]).text);
        return FAIL_UNDER_ITEM(error, "edits", i);
    }
    return true;
}

/* ---- Changed blocks ---- */

bool next_changed_pixels(const map_frame *frame, const uint8_t *changed, size_t *at,
                         cell_box *pixels) {
    const uint8_t *found = memchr(changed + *at, 1, block_count(frame) - *at);
    size_t across = blocks_along(frame->x.pixels), first = found ? (size_t)(found - changed) : 0;
    if (!found)
        return false;
    for (*at = first + 1; *at % across != 0 && changed[*at];)
        ++*at;
    cell corner = {(int)(first % across) * BLOCK, (int)(first / across) * BLOCK};
    *pixels = (cell_box){corner,
                         {MIN(corner.x + (int)(*at - first) * BLOCK, frame->x.pixels) - 1,
                          MIN(corner.y + BLOCK, frame->y.pixels) - 1}};
    return true;
}

size_t copy_changed_pixels(const map_frame *frame, const uint8_t *changed, uint8_t *to,
                           const uint8_t *from, packing packed) {
    size_t count = 0;
    cell_box box;
    for (size_t block = 0; next_changed_pixels(frame, changed, &block, &box);) {
        size_t width = (size_t)box.last.x - box.first.x + 1;
        for (int y = box.first.y; y <= box.last.y; y++) {
            size_t at = (size_t)y * frame->x.pixels + box.first.x;
            if (to)
                memcpy(to + (packed == PACK_TO ? count : at),
                       from + (packed == PACK_FROM ? count : at), width);
            count += width;
        }
    }
    return count;
}

static void put_points_key(buffer *out, size_t kind, bp_points points) {
    put_bytes(out, (size_t[]){kind, points.count}, 2 * sizeof(size_t));
    put_bytes(out, points.items, points.count * sizeof(bp_point));
}

static void put_place_key(buffer *out, const bp_place *place) {
    if (place->kind == BP_PLACE_POINT)
        put_points_key(out, BP_PART_POINTS, (bp_points){&place->point, 1});
    else
        for (size_t i = 0; i < place->shape.count; i++)
            put_points_key(out, place->shape.items[i].kind, place->shape.items[i].points);
}

void put_edits_key(buffer *out, bp_edits edits) {
    for (const bp_edit *edit = edits.items; edit < edits.items + edits.count; edit++) {
        const double numbers[] = {edit->kind,
                                  edit->layer,
                                  edit->amount,
                                  edit->is_ramp,
                                  edit->last_amount,
                                  edit->width,
                                  edit->radius,
                                  edit->over_any,
                                  (double)edit->over_count,
                                  (double)edit->places.count};
        put_bytes(out, numbers, sizeof numbers);
        put_bytes(out, edit->over, edit->over_count * sizeof(int));
        put_points_key(out, edit->shape, edit->points);
        for (size_t i = 0; i < edit->places.count; i++)
            put_place_key(out, &edit->places.items[i]);
    }
}

bool bp_map_cover(const bp_map *map, int profile, const bp_edit *edit, bp_span_callback *callback,
                  void *context, bp_error *error) {
    if (profile < BP_UNSET || profile >= (int)map->profile_count)
        return FAIL_AT(error, "profile", "there is no profile %d", profile);
    if (!check_shape(edit, &map->frame, error))
        return false;
    if (!cover_shape(&map->profiles[profile + 1], edit, callback, context))
        return FAIL_MEMORY(error);
    return true;
}
