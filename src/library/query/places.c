#include "query/places.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

enum { SHORTEST_REPEAT = 64 }; /* a shorter run is not worth looking for */

static bool is_layer(const bp_place *place) {
    return place->kind == BP_PLACE_LAYER || place->kind == BP_PLACE_MIDDLES;
}

/* ---- Making a list ---- */

static bool repeats_a_run(const place_list *list, const bp_place *places, size_t count) {
    if (count < SHORTEST_REPEAT)
        return false;
    for (size_t i = 0; i < list->runs.count; i++) {
        const place_run *run = &list->runs.items[i];
        bool is_same_layer = is_layer(places) && run->places->kind == places->kind &&
                             run->places->layer == places->layer;
        if (is_same_layer || (run->places == places && run->count == count))
            return true;
    }
    return false;
}

static place_run *add_run(place_list *list, const bp_place *places, size_t count) {
    place_run run = {.places = places,
                     .count = count,
                     .first = list->count,
                     .is_repeat = repeats_a_run(list, places, count)};
    if (list->runs.count > 0) {
        const place_run *last = &list->runs.items[list->runs.count - 1];
        run.first_distinct = last->first_distinct + (last->is_repeat ? 0 : last->count);
    }
    list->count += count;
    return LIST_PUSH(list->runs, run) ? &list->runs.items[list->runs.count - 1] : NULL;
}

static bool add_points_and_shapes(place_list *list, bp_places places, const char *key,
                                  bp_error *error) {
    if (places.count == 0)
        return true;
    const place_run *run = add_run(list, places.items, places.count);
    if (!run)
        return FAIL_MEMORY(error);
    for (size_t i = 0; !run->is_repeat && i < places.count; i++) {
        if (!place_check(&places.items[i], key, error))
            return false;
        list->has_shapes |= places.items[i].kind == BP_PLACE_SHAPE;
    }
    return true;
}

static bool add_layer(place_list *list, const bp_place *place, prepared_grid *prepared,
                      const char *key, bp_error *error) {
    const bp_map *map = prepared->grid->map;
    if (place->layer < 0 || (size_t)place->layer >= map->layer_count)
        return FAIL_AT(error, key, "there is no layer %d", place->layer);
    bp_points points;
    layer_question asked = place->kind == BP_PLACE_MIDDLES ? MIDDLES_OF_LAYER : COUNT_OF_LAYER;
    if (!prepared_layer(prepared, place->layer, asked, &points) ||
        !add_run(list, place, points.count))
        return FAIL_MEMORY(error);
    if (points.count == 0)
        return FAIL_AT(error, key, "the layer %s has no walkable cell",
                       quote(map->layer_names[place->layer]).text);
    list->has_layers = true;
    return true;
}

static void list_clear(place_list *list) {
    *list = (place_list){.runs = list->runs, .serial = list->serial + 1};
    list->runs.count = 0;
}

/* A job's edits may leave the list's layers as they are without them. */
static const prepared_grid *grid_of_layers(const place_list *list, const prepared_grid *prepared) {
    if (!prepared->base)
        return prepared;
    for (size_t i = 0; list->has_layers && i < list->runs.count; i++) {
        const bp_place *place = list->runs.items[i].places;
        if (is_layer(place) && prepared->grid->patch.changed_layers[place->layer])
            return prepared;
    }
    return prepared->base;
}

static bool is_made_of(const place_list *list, bp_places given, const prepared_grid *prepared,
                       uint64_t call) {
    if (!list->grid || list->call != call || list->given.count != given.count ||
        list->grid != grid_of_layers(list, prepared) || list->version != list->grid->graph.version)
        return false;
    return given.count == 0 || list->given.items == given.items ||
           memcmp(list->given.items, given.items, given.count * sizeof *given.items) == 0;
}

bool list_places(place_list *list, bp_places given, prepared_grid *prepared, uint64_t call,
                 const char *key, bp_error *error) {
    if (is_made_of(list, given, prepared, call))
        return true;
    list_clear(list);
    for (size_t i = 0; i < given.count;) {
        const bp_place *place = &given.items[i++];
        bool ok;
        if (is_layer(place)) {
            ok = add_layer(list, place, prepared, key, error);
        } else if (place->kind == BP_PLACE_LIST) {
            ok = add_points_and_shapes(list, place->list, key, error);
        } else {
            while (i < given.count && given.items[i].kind <= BP_PLACE_SHAPE)
                i++;
            bp_places plain = {place, (size_t)(given.items + i - place)};
            ok = add_points_and_shapes(list, plain, key, error);
        }
        if (!ok)
            return false;
    }
    if (given.count > 0 && list->count == 0)
        return FAIL_AT(error, key, "its lists are empty");
    list->is_one_point = list->count == 1 && given.items->kind == BP_PLACE_MIDDLES;
    list->given = given;
    list->call = call;
    list->grid = grid_of_layers(list, prepared);
    list->version = list->grid->graph.version;
    return true;
}

bool list_point(place_list *list, bp_point point, const char *key, bp_error *error) {
    list_clear(list);
    list->point = (bp_place){.point = point};
    list->is_one_point = true;
    return add_points_and_shapes(list, (bp_places){&list->point, 1}, key, error);
}

bool list_load(place_list *list, prepared_grid *prepared) {
    for (size_t i = 0; list->has_layers && i < list->runs.count; i++) {
        place_run *run = &list->runs.items[i];
        if (!is_layer(run->places) || run->points)
            continue;
        bp_points points;
        layer_question asked =
            run->places->kind == BP_PLACE_MIDDLES ? MIDDLES_OF_LAYER : CELLS_OF_LAYER;
        if (!prepared_layer(prepared, run->places->layer, asked, &points))
            return false;
        run->points = points.items;
    }
    return true;
}

/* ---- Reading one ---- */

bp_place run_place(const place_run *run, size_t index) {
    if (!run->points)
        return run->places[index];
    bp_place place = *run->places;
    place.point = run->points[index];
    return place;
}

/* The last run that starts at an index or before it. */
static const place_run *find_run(const bp_listing *listing, size_t index, bool is_distinct) {
    size_t low = 0;
    for (size_t high = listing->run_count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        const place_run *run = &listing->runs[middle];
        if ((is_distinct ? run->first_distinct : run->first) <= index)
            low = middle;
        else
            high = middle;
    }
    return &listing->runs[low];
}

bp_place bp_listing_place(const bp_listing *listing, size_t index) {
    const place_run *run = find_run(listing, index, false);
    return run_place(run, index - run->first);
}

bp_place list_place(const place_list *list, size_t index) {
    bp_listing listing = listing_of(list);
    return bp_listing_place(&listing, index);
}

size_t list_index_of_distinct(const place_list *list, size_t distinct) {
    bp_listing listing = listing_of(list);
    const place_run *run = find_run(&listing, distinct, true);
    return run->first + (distinct - run->first_distinct);
}

/* A long list is told by some of its places. A shape or a list is told by its address. */
uint64_t hash_places(bp_places places) {
    enum { SAMPLES = 64 };
    uint64_t hash = places.count;
    for (size_t i = 0; i < places.count; i += 1 + places.count / SAMPLES)
        hash =
            hash * 31 + span_hash((span){(const char *)&places.items[i], offsetof(bp_place, tag)});
    return hash;
}
