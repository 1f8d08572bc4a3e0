#include "query/places.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

enum { SHORTEST_REPEAT = 64 }; /* Repeats of a shorter run are not worth looking for. */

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
    if (!run->is_repeat)
        for (size_t i = 0; i < places.count; i++) {
            if (!place_check(&places.items[i], key, error))
                return false;
            list->has_shapes |= places.items[i].kind == BP_PLACE_SHAPE;
        }
    return true;
}

static bool add_layer(place_list *list, const bp_place *place, const place_source *source,
                      const char *key, bp_error *error) {
    const bp_map *map = source->prepared->grid->map;
    if (place->layer < 0 || (size_t)place->layer >= map->layer_count)
        return FAIL_AT(error, key, "there is no layer %d", place->layer);
    bp_points points;
    layer_question asked = place->kind == BP_PLACE_MIDDLES ? MIDDLES_OF_LAYER : OPEN_CELLS_OF_LAYER;
    bool ok = prepared_layer(source->prepared, place->layer, asked, false, &points);
    if (ok && points.count == 0 && source->takes_blocked) {
        asked = ALL_CELLS_OF_LAYER;
        ok = prepared_layer(source->prepared, place->layer, asked, false, &points);
    }
    place_run *run = ok ? add_run(list, place, points.count) : NULL;
    if (!run)
        return FAIL_MEMORY(error);
    if (points.count == 0)
        return FAIL_AT(error, key, "the layer %s has no walkable cell",
                       quote(map->layer_names[place->layer]).text);
    run->asked = asked;
    list->has_layers = true;
    return true;
}

static void list_clear(place_list *list) {
    *list = (place_list){.runs = list->runs, .serial = list->serial + 1};
    list->runs.count = 0;
}

/* The grid without the job's edits, if those leave the list's layers as they are. */
static prepared_grid *grid_of_layers(const place_list *list, prepared_grid *prepared) {
    if (!prepared->base)
        return prepared;
    if (list->has_layers)
        for (size_t i = 0; i < list->runs.count; i++) {
            const bp_place *place = list->runs.items[i].places;
            if (is_layer(place) && prepared->grid->patch.changed_layers[place->layer])
                return prepared;
        }
    return prepared->base;
}

static bool is_made_of(const place_list *list, const place_source *source) {
    const place_source *last = &list->source;
    if (!last->prepared || last->call != source->call || last->given.count != source->given.count ||
        last->takes_blocked != source->takes_blocked ||
        last->prepared != grid_of_layers(list, source->prepared) ||
        list->version != last->prepared->graph.version)
        return false;
    return source->given.count == 0 || last->given.items == source->given.items ||
           memcmp(last->given.items, source->given.items, source->given.count * sizeof(bp_place)) ==
               0;
}

bool list_places(place_list *list, place_source source, const char *key, bp_error *error) {
    const bp_places given = source.given;
    if (is_made_of(list, &source))
        return true;
    list_clear(list);
    for (size_t i = 0; i < given.count;) {
        const bp_place *place = &given.items[i++];
        bool ok;
        if (is_layer(place)) {
            ok = add_layer(list, place, &source, key, error);
        } else if (place->kind == BP_PLACE_LIST && place->list.count == 0) {
            ok = FAIL_AT(
                error, key,
                "names a list that has no points; to skip such a job, make it \"optional\"");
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
    list->is_one_point = list->count == 1 && is_one_name(given);
    list->source = source;
    list->source.prepared = grid_of_layers(list, source.prepared);
    list->version = list->source.prepared->graph.version;
    return true;
}

bool list_point(place_list *list, bp_point point, const char *key, bp_error *error) {
    list_clear(list);
    list->point = (bp_place){.point = point};
    list->is_one_point = true;
    return add_points_and_shapes(list, (bp_places){&list->point, 1}, key, error);
}

bool list_load(place_list *list) {
    if (!list->has_layers)
        return true;
    for (size_t i = 0; i < list->runs.count; i++) {
        place_run *run = &list->runs.items[i];
        bp_points points;
        if (!is_layer(run->places) || run->points)
            continue;
        if (!prepared_layer(list->source.prepared, run->places->layer, run->asked, true, &points))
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

bp_place bp_listing_place(const bp_listing *listing, size_t index) {
    assert(index < listing->count);
    const place_run *runs = listing->runs;
    const place_run *run = runs + FIRST_WHERE(i, 1, listing->run_count, runs[i].first > index) - 1;
    return run_place(run, index - run->first);
}

bp_place list_place(const place_list *list, size_t index) {
    bp_listing listing = listing_of(list);
    return bp_listing_place(&listing, index);
}

size_t list_index_of_distinct(const place_list *list, size_t distinct) {
    const place_run *runs = list->runs.items;
    const place_run *run =
        runs + FIRST_WHERE(i, 1, list->runs.count, runs[i].first_distinct > distinct) - 1;
    return run->first + (distinct - run->first_distinct);
}

/* A long list is hashed by a sample of its places. A shape or a list is hashed by its address. */
uint64_t hash_places(bp_places places) {
    enum { SAMPLES = 64 };
    uint64_t hash = places.count;
    for (size_t i = 0; i < places.count; i += 1 + places.count / SAMPLES)
        hash =
            hash * 31 + span_hash((span){(const char *)&places.items[i], offsetof(bp_place, tag)});
    return hash;
}
