#include "places/names.h"

#include "base/points.h"
#include "keys/values.h"
#include "settings/configuration.h"

#include <stdio.h>

enum { IDS_GUESSED_AMONG = 1000 };

typedef struct layer_cells {
    int profile, layer;
    bool as_middles;
    bp_point *points;
    size_t count;
} layer_cells;

/* What a name or a point in a list stands for. */
typedef struct {
    named_points named; /* none for a layer that is left to the solver */
    int layer;
    bp_point point;
} list_item;

void names_free(name_book *names) {
    for (size_t i = 0; i < names->layers.count; i++)
        bp_free(names->layers.items[i].points);
    free(names->layers.items);
}

static bool list_cells(const reading *in, int layer, bool as_middles, bp_points *points) {
    name_book *names = in->names;
    layer_cells cells = {
        .profile = names->form->entry.job.profile, .layer = layer, .as_middles = as_middles};
    for (size_t i = 0; i < names->layers.count; i++)
        if (names->layers.items[i].profile == cells.profile &&
            names->layers.items[i].layer == layer &&
            names->layers.items[i].as_middles == as_middles)
            cells = names->layers.items[i];
    bool ok = cells.points ||
              ((LIST_RESERVE(names->layers, names->layers.count + 1) || FAIL_MEMORY(in->error)) &&
               bp_map_layer_points(names->map, cells.profile, layer, as_middles, &cells.points,
                                   &cells.count, in->error) &&
               LIST_PUSH(names->layers, cells));
    *points = (bp_points){cells.points, cells.count};
    return ok;
}

static const char *guess_name(const configuration *config, const char *name) {
    guess best = {name};
    for (size_t i = 0; i < config->places.count; i++)
        guess_consider(&best, config->places.lists[i].name);
    for (size_t i = 0; i < MIN(config->places.by_id.points.count, IDS_GUESSED_AMONG); i++)
        guess_consider(&best, config->places.by_id.ids[i]);
    for (size_t i = 0; i < config->settings.layer_count; i++)
        if (config->settings.layers[i].name)
            guess_consider(&best, config->settings.layers[i].name);
    return best.meant;
}

/* Guessing is slow, and one slip is often in every job. */
static bool fail_unknown_name(const reading *in, const char *name) {
    uint64_t hash = span_hash(span_of(name));
    struct known_guess fresh = {0}, *known = in->names
                                                 ? &in->names->guesses[(hash >> 32) % GUESSES_KEPT]
                                                 : &fresh;
    if (known->hash != hash)
        *known = (struct known_guess){hash, guess_name(in->config, name)};
    error_set(in->error, BP_ERROR_INVALID, "no place or layer is named %s", quote(name).text);
    if (!append_guess(in->error, &(guess){.given = name, .meant = known->meant}))
        error_append(in->error, "; a point is [x, y]");
    return false;
}

bool read_place_name(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    (void)spec;
    int layer;
    if (!cJSON_IsString(value))
        return fail_expected(in, "the name of a list in \"places\", or of a place", value);
    return find_places(&in->config->places, value->valuestring, out) ||
           (find_layer(&in->config->settings, value->valuestring, &layer, in->error)
                ? FAIL(in->error,
                       "%s is a layer; to repaint one, cover it with a shape and "
                       "name it in \"over\"",
                       quote(value->valuestring).text)
                : fail_unknown_name(in, value->valuestring));
}

static bool check_named(const reading *in, const char *name, const key_spec *spec,
                        const named_points *named) {
    if (named->shapes && !(spec->role & ~ROLE_PATH))
        return FAIL(in->error,
                    "%s has a line or a polygon, where only points can stand; a shape can be a "
                    "start or a goal, or an edit's \"place\"",
                    quote(name).text);
    return named->points.count > 0 ||
           FAIL(in->error, "the list %s has no points", quote(name).text);
}

static bool resolve(const reading *in, const char *name, const key_spec *spec, bool as_middles,
                    list_item *item) {
    if (find_places(&in->config->places, name, &item->named))
        return check_named(in, name, spec, &item->named);
    if (!find_layer(&in->config->settings, name, &item->layer, in->error))
        return fail_unknown_name(in, name);
    if (!in->names && !spec->role)
        return FAIL(in->error, "%s is a layer, whose name stands for points only in a job",
                    quote(name).text);
    return spec->role || (list_cells(in, item->layer, as_middles, &item->named.points) &&
                          (item->named.points.count > 0 ||
                           FAIL(in->error, "the layer %s has no walkable cell", quote(name).text)));
}

static bool read_item(const reading *in, const cJSON *value, const key_spec *spec, bool as_middles,
                      list_item *item) {
    item->layer = BP_UNSET;
    if (cJSON_IsString(value) && !looks_like_point(value->valuestring) &&
        !is_cut_off_by_powershell(value))
        return resolve(in, value->valuestring, spec, as_middles, item);
    item->named.points = (bp_points){&item->point, 1};
    return read_point(in, value, spec, &item->point);
}

static bool read_all_of(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    return read_item(in, value, spec, false, out);
}

static bool read_one_of(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    const list_item *item = out;
    if (!read_item(in, value, spec, true, out))
        return false;
    return item->named.points.count == 1 ||
           FAIL(in->error,
                "%s names %zu places, where only one point can stand; give one place's id, or a "
                "point",
                quote(value->valuestring).text, item->named.points.count);
}

/* Points share a place, unless there is a layer or a shape between them. */
static bool join_items(const reading *in, const list_item *items, size_t count, bool needs_places,
                       place_set *set) {
    size_t total = 0, at = 0, used = 0;
    for (size_t i = 0; i < count; i++) {
        total += MAX(items[i].named.points.count, 1);
        needs_places |= items[i].named.points.count == 0 || items[i].named.shapes;
    }
    bp_point *points = arena_allocate(in->pool, total, sizeof *points);
    const char **ids = arena_allocate(in->pool, total, sizeof *ids);
    bp_place *places = arena_allocate(in->pool, needs_places ? count : 0, sizeof *places);
    if (!points || !ids || !places)
        return FAIL_MEMORY(in->error);
    if (in->names)
        in->names->bytes_copied += total * (sizeof *points + sizeof *ids);
    for (const list_item *item = items; item < items + count; item++) {
        size_t size = item->named.points.count;
        if (needs_places && (size == 0 || item->named.shapes || used == 0 ||
                             places[used - 1].points.count == 0 || places[used - 1].shapes))
            places[used++] = (bp_place){
                .points.items = points + at, .layer = item->layer, .shapes = item->named.shapes};
        for (size_t i = 0; i < size; i++, at++) {
            points[at] = item->named.points.items[i];
            ids[at] = item->named.ids ? item->named.ids[i] : NULL;
        }
        if (needs_places)
            places[used - 1].points.count += size;
        at += size == 0;
    }
    *set = (place_set){
        .point = *points, .points = {points, total}, .ids = ids, .places = {places, used}};
    return true;
}

bool set_of_named(const reading *in, named_points named, bool needs_places, place_set *set) {
    bp_place place = {.points = named.points, .shapes = named.shapes};
    *set = (place_set){.point = named.points.items[0], .points = named.points, .ids = named.ids};
    if (!needs_places && !named.shapes)
        return true;
    set->places = (bp_places){arena_copy(in->pool, &place, sizeof place), 1};
    return set->places.items || FAIL_MEMORY(in->error);
}

static bool read_set(const reading *in, const cJSON *value, bool is_list, const key_spec *spec,
                     bool apart, place_set *set) {
    size_t count;
    if (is_list && cJSON_IsArray(value) && cJSON_IsNumber(value->child))
        return FAIL(in->error, "must be a list of points, [[x, y], ...], even for one point");
    const list_item *items = read_one_or_list(in, value, is_list, apart ? read_one_of : read_all_of,
                                              spec, sizeof *items, &count);
    bool is_plural_end =
        spec->role & (ROLE_START | ROLE_GOAL) && items && items->named.points.count > 1;
    bool needs_places = spec->role == ROLE_STARTS || is_plural_end;
    return items && (count == 1 && items->named.points.count > 0
                         ? set_of_named(in, items->named, needs_places, set)
                         : join_items(in, items, count, needs_places, set));
}

bool read_stop(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    return read_set(in, value, false, spec, true, out);
}

bool read_route_end(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    const char *id;
    if (!cJSON_IsNumber(value))
        return read_set(in, value, false, spec, false, out);
    if (!read_id(in, value, spec, &id))
        return false;
    cJSON name = {.type = cJSON_String, .valuestring = (char *)id};
    return read_set(in, &name, false, spec, false, out);
}

bool read_passes(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    expectation *expect = out;
    bool is_list = cJSON_IsArray(value) && !cJSON_IsNumber(value->child);
    size_t count;
    const list_item *items =
        read_one_or_list(in, value, is_list, read_all_of, spec, sizeof *items, &count);
    if (!items)
        return false;
    bp_place *places = arena_allocate(in->pool, count, sizeof *places);
    const char **names = arena_allocate(in->pool, count, sizeof *names);
    bool ok = places && names;
    value = is_list ? value->child : value;
    for (size_t i = 0; ok && i < count; i++, value = value->next) {
        quoted name = quote(cJSON_IsString(value) ? value->valuestring : "");
        if (!cJSON_IsString(value))
            snprintf(name.text, sizeof name.text, "%.15g,%.15g", items[i].point.x,
                     items[i].point.y);
        places[i] =
            (bp_place){items[i].named.points, items[i].layer, .shapes = items[i].named.shapes};
        ok = (names[i] = arena_copy_text(in->pool, name.text, strlen(name.text)));
    }
    expect->passes = (bp_places){places, count};
    expect->pass_names = names;
    return ok || FAIL_MEMORY(in->error);
}

bool read_stops(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    return read_set(in, value, !cJSON_IsString(value), spec, true, out);
}

bool read_point_set(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    return read_set(in, value, !cJSON_IsString(value), spec, false, out);
}
