#include "places/names.h"

#include <stdlib.h>

enum { IDS_GUESSED_AMONG = 1000 };

typedef struct layer_places {
    int profile, layer;
    bool as_middles;
    bp_point *points;
    size_t count;
} layer_places;

void names_free(name_book *names) {
    for (size_t i = 0; i < names->layers.count; i++)
        bp_free(names->layers.items[i].points);
    free(names->layers.items);
}

/* ---- One name ---- */

static const char *guess_name(const reading *in, const char *name) {
    const place_book *book = in->names->book;
    guess best = {name};
    for (size_t i = 0; i < book->count; i++)
        guess_consider(&best, book->lists[i].name);
    for (size_t i = 0; i < MIN(book->by_id.count, IDS_GUESSED_AMONG); i++)
        guess_consider(&best, book->keys[i]);
    for (size_t i = 0; i < in->settings->layer_count; i++)
        if (in->settings->layers[i].name)
            guess_consider(&best, in->settings->layers[i].name);
    return best.meant;
}

/* Guessing is slow, and one slip is often in every job. */
static bool fail_unknown_name(const reading *in, const char *name) {
    uint64_t hash = span_hash(span_of(name));
    struct known_guess *known = &in->names->guesses[(hash >> 32) % GUESSES_KEPT];
    if (known->hash != hash)
        *known = (struct known_guess){hash, guess_name(in, name)};
    error_set(in->error, BP_ERROR_INVALID, "no place or layer is named %s", quote(name).text);
    if (!append_guess(in->error, &(guess){.given = name, .meant = known->meant}))
        error_append(in->error, "; a point is [x, y]");
    return false;
}

static bool is_name(const cJSON *value) {
    return cJSON_IsString(value) && !looks_like_point(value->valuestring) &&
           !is_cut_off_by_powershell(value);
}

/* A point, or what a name stands for. */
static bool read_place(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    bp_place *place = out;
    *place = (bp_place){0};
    if (!is_name(value))
        return read_point(in, value, spec, &place->point);

    const char *name = value->valuestring;
    bp_places named;
    if (!find_places(in->names->book, name, &named)) {
        place->kind = BP_PLACE_LAYER;
        if (!find_layer(in->settings, name, &place->layer, in->error))
            return fail_unknown_name(in, name);
    } else {
        *place =
            named.count == 1 ? named.items[0] : (bp_place){.kind = BP_PLACE_LIST, .list = named};
    }
    return true;
}

/* The points and shapes of what is no layer. */
static bp_places members_of(const bp_place *place) {
    return place->kind == BP_PLACE_LIST ? place->list : (bp_places){place, 1};
}

static bool read_place_without_shapes(const reading *in, const cJSON *value, const key_spec *spec,
                                      void *out) {
    if (!read_place(in, value, spec, out))
        return false;
    bp_places members = members_of(out);
    for (size_t i = 0; i < members.count; i++)
        if (members.items[i].kind == BP_PLACE_SHAPE)
            return FAIL(in->error,
                        "%s has a line or a polygon, where only points can stand; a shape can be a "
                        "start or a goal, or an edit's \"place\"",
                        quote(value->valuestring).text);
    return true;
}

static bool fail_not_one(const reading *in, const cJSON *name, size_t count) {
    if (count == 0)
        return FAIL(in->error, "the list %s has no points", quote(name->valuestring).text);
    return FAIL(
        in->error,
        "%s names %zu places, where only one point can stand; give one place's id, or a point",
        quote(name->valuestring).text, count);
}

/* ---- The places of jobs and links ---- */

bool read_end(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    bp_place *place = out;
    cJSON id = {.type = cJSON_String, .valuestring = ""};
    if (cJSON_IsNumber(value) && !read_id(in, value, spec, &id.valuestring))
        return false;
    if (!read_place(in, cJSON_IsNumber(value) ? &id : value, spec, place))
        return false;
    if (place->kind == BP_PLACE_LAYER)
        place->kind = BP_PLACE_MIDDLES;
    return true;
}

bool read_link_end(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    bp_place *place = out;
    if (!read_place_without_shapes(in, value, spec, place))
        return false;
    if (place->kind == BP_PLACE_LIST)
        return fail_not_one(in, value, place->list.count);
    if (place->kind == BP_PLACE_LAYER)
        place->kind = BP_PLACE_MIDDLES;
    return true;
}

static bool check_is_no_point(const reading *in, const cJSON *value) {
    if (cJSON_IsArray(value) && cJSON_IsNumber(value->child))
        return FAIL(in->error, "must be a list of points, [[x, y], ...], even for one point");
    return true;
}

static bool read_places(const reading *in, const cJSON *value, value_reader *read,
                        bp_places *places) {
    if (!check_is_no_point(in, value))
        return false;
    places->items = read_one_or_list(in, value, !cJSON_IsString(value), read, NULL,
                                     sizeof(bp_place), &places->count);
    return places->items != NULL;
}

bool read_place_set(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    (void)spec;
    return read_places(in, value, read_place, out);
}

bool read_via(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    (void)spec;
    return read_places(in, value, read_place_without_shapes, out);
}

/* ---- The places of edits, which are needed at once ---- */

/* Edits copy what they name, so a short job could otherwise fill the memory. */
static bool count_named(const reading *in, size_t count) {
    in->names->places_named += count;
    if (in->in_job && in->names->places_named > MOST_CORNERS)
        return FAIL(in->error,
                    "past the limit of %d points and corners that a job's edits may name",
                    MOST_CORNERS);
    return true;
}

static bool find_layer_points(const reading *in, const cJSON *name, layer_places wanted,
                              bp_points *points) {
    name_book *names = in->names;
    if (!in->in_job)
        return FAIL(in->error, "%s is a layer, whose name stands for points only in a job",
                    quote(name->valuestring).text);
    wanted.profile = *names->profile;
    for (size_t i = 0; i < names->layers.count; i++) {
        const layer_places *known = &names->layers.items[i];
        if (known->profile == wanted.profile && known->layer == wanted.layer &&
            known->as_middles == wanted.as_middles)
            wanted = *known;
    }
    if (!wanted.points) {
        if (!LIST_RESERVE(names->layers, names->layers.count + 1))
            return FAIL_MEMORY(in->error);
        if (!bp_map_layer_points(names->map, wanted.profile, wanted.layer, wanted.as_middles,
                                 &wanted.points, &wanted.count, in->error))
            return false;
        names->layers.items[names->layers.count++] = wanted;
    }
    if (wanted.count == 0)
        return FAIL(in->error, "the layer %s has no walkable cell", quote(name->valuestring).text);
    *points = (bp_points){wanted.points, wanted.count};
    return true;
}

static bool read_points(const reading *in, const cJSON *value, bool as_middles, bp_points *points) {
    bp_place place;
    if (!read_place_without_shapes(in, value, NULL, &place))
        return false;
    if (place.kind == BP_PLACE_LAYER)
        return find_layer_points(
            in, value, (layer_places){.layer = place.layer, .as_middles = as_middles}, points);

    bp_places members = members_of(&place);
    if (members.count == 0)
        return fail_not_one(in, value, 0);
    if (!count_named(in, members.count))
        return false;
    bp_point *items = arena_allocate(in->pool, members.count, sizeof *items);
    if (!items)
        return FAIL_MEMORY(in->error);
    for (size_t i = 0; i < members.count; i++)
        items[i] = members.items[i].point;
    *points = (bp_points){items, members.count};
    return true;
}

bool read_center(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    (void)spec;
    bp_points *points = out;
    if (!read_points(in, value, true, points))
        return false;
    if (points->count > 1)
        return fail_not_one(in, value, points->count);
    return true;
}

static bool read_corner(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    if (!is_name(value))
        return read_point(in, value, spec, out);
    bp_points points;
    if (!read_center(in, value, spec, &points))
        return false;
    *(bp_point *)out = points.items[0];
    return true;
}

bool read_outline(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    bp_points *points = out;
    if (cJSON_IsString(value))
        return read_points(in, value, false, points);
    if (!check_is_no_point(in, value))
        return false;
    if (cJSON_GetArraySize(value) > BP_MAX_EDIT_POINTS)
        return FAIL(in->error, "past the limit of %d points", BP_MAX_EDIT_POINTS);
    points->items = read_list(in, value, read_corner, spec, sizeof(bp_point), &points->count);
    return points->items != NULL;
}

static size_t count_corners(bp_places places) {
    size_t count = 0;
    for (const bp_place *place = places.items; place < places.items + places.count; place++) {
        if (place->kind == BP_PLACE_POINT)
            count++;
        else
            for (size_t i = 0; i < place->shape.count; i++)
                count += place->shape.items[i].points.count;
    }
    return count;
}

bool read_place_name(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    (void)spec;
    if (!cJSON_IsString(value))
        return fail_expected(in, "the name of a list in \"places\", or of a place", value);
    if (find_places(in->names->book, value->valuestring, out))
        return count_named(in, count_corners(*(bp_places *)out));
    int layer;
    if (find_layer(in->settings, value->valuestring, &layer, in->error))
        return FAIL(in->error,
                    "%s is a layer; to repaint one, cover it with a shape and name it in \"over\"",
                    quote(value->valuestring).text);
    return fail_unknown_name(in, value->valuestring);
}
