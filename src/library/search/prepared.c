#include "search/prepared.h"

#include "grid/bodies.h"
#include "grid/patch.h"

#include <stdatomic.h>

/* Takes over the grid, which may be NULL. */
static prepared_grid *prepare(bp_grid *grid, prepared_grid *base, code_filler *fill) {
    prepared_grid *prepared = grid ? allocate_zeroed(1, sizeof *prepared) : NULL;
    if (!prepared) {
        grid_free(grid);
        return NULL;
    }
    lock_init(&prepared->lock);
    prepared->grid = grid;
    prepared->base = base;
    prepared->graph = (step_graph){.grid = grid,
                                   .costs = cost_model_of(grid),
                                   .columns = tile_count_along(grid->info.width),
                                   .links = base ? &base->links : &prepared->links,
                                   .fill = fill,
                                   .base = base ? &base->graph : NULL};
    return prepared;
}

prepared_grid *prepared_create(const bp_map *map, int profile, code_filler *fill,
                               const bp_point *middles) {
    prepared_grid *prepared = prepare(grid_build(map, profile), NULL, fill);
    if (prepared)
        prepared->middles = middles;
    if (prepared &&
        link_index_create(&prepared->links, prepared->grid, &prepared->graph.costs, middles))
        return prepared;
    prepared_free(prepared);
    return NULL;
}

prepared_grid *prepared_copy(prepared_grid *base) {
    return prepare(grid_copy(base->grid), base, base->graph.fill);
}

bool prepared_lighten(prepared_grid *prepared) {
    bool had_any = prepared->landmarks.count > 0 || prepared->ways_out || prepared->graph.table;
    landmarks_drop_from(&prepared->landmarks, 0);
    free(prepared->ways_out);
    free(prepared->ground.words[0]);
    prepared->ground = (ground_bits){0};
    free_aligned(prepared->graph.table);
    prepared->ways_out = NULL;
    prepared->graph.table = NULL;
    return had_any;
}

/* Drops all that was learnt of the grid as it is. */
static void forget(prepared_grid *prepared) {
    prepared_lighten(prepared);
    reach_map_free(atomic_exchange(&prepared->parts, NULL));
    for (size_t i = 0; i < prepared->grid->map->layer_count; i++)
        for (size_t asked = 0; asked < LAYER_QUESTIONS; asked++) {
            free(prepared->layers[i][asked].points.items);
            prepared->layers[i][asked] = (layer_answer){0};
        }
}

void prepared_free(prepared_grid *prepared) {
    if (!prepared)
        return;
    forget(prepared);
    lock_free(&prepared->lock);
    link_index_free(&prepared->links);
    grid_free(prepared->grid);
    free(prepared->edits_key.items);
    free(prepared);
}

/* A new wall may push a large traveller off a link's end, and a zone may change the unit of costs.
 */
static bool locate_links_again(prepared_grid *copy) {
    const link_index *before = &copy->base->links;
    link_index_free(&copy->links);
    if (!link_index_create(&copy->links, copy->grid, &copy->graph.costs, copy->base->middles))
        return false;
    for (size_t i = 0; i < before->count; i++) {
        const link_step *now = &copy->links.steps[FROM_SOURCES][i];
        const link_step *old = &before->steps[FROM_SOURCES][i];
        copy->grid->patch.is_cheaper |=
            !same_cell(now->from, old->from) || !same_cell(now->to, old->to);
    }
    copy->graph.links = &copy->links;
    return true;
}

bool prepared_patch(prepared_grid *copy, bp_edits edits, span key, uint64_t version) {
    forget(copy);
    copy->edits_key.count = 0;
    put_span(&copy->edits_key, key);
    if (copy->edits_key.failed || !grid_patch(copy->grid, edits))
        return false;
    copy->graph.costs = cost_model_of(copy->grid);
    copy->graph.version = version;
    copy->graph.links = &copy->base->links;
    if (has_body(copy->grid) || copy->graph.costs.unit != copy->base->graph.costs.unit)
        return locate_links_again(copy);
    return true;
}

const landmark_set *prepared_landmarks(const prepared_grid *prepared) {
    if (prepared->landmarks.count > 0)
        return &prepared->landmarks;
    return prepared->base && !prepared->grid->patch.is_cheaper ? prepared_landmarks(prepared->base)
                                                               : NULL;
}

const region_set *prepared_regions(prepared_grid *prepared, step_reader *steps) {
    if (!has_own_parts(&prepared->graph.costs) || prepared->parts)
        return prepared->parts ? &prepared->parts->parts : prepared->grid->regions;
    lock_take(&prepared->lock);
    if (!prepared->parts && steps_open(steps, &prepared->graph))
        prepared->parts = reach_map_create(steps);
    lock_release(&prepared->lock);
    return prepared->parts ? &prepared->parts->parts : NULL;
}

static bool learn_layer(const bp_grid *grid, int layer, layer_question asked, bool lists,
                        layer_answer *known) {
    point_list *points = &known->points;
    bool only_open = asked == OPEN_CELLS_OF_LAYER;
    if (asked == MIDDLES_OF_LAYER) {
        if (!known->is_counted) {
            points->count = 0;
            known->is_counted = grid_layer_middles(grid, layer, false, points);
        }
        return known->is_counted;
    }
    if (!known->is_counted)
        points->count = grid_list_layer(grid, layer, only_open, NULL);
    known->is_counted = true;
    if (!lists || points->items)
        return true;
    points->items = allocate_large(points->count, sizeof *points->items);
    if (points->items)
        grid_list_layer(grid, layer, only_open, points->items);
    return points->items != NULL;
}

bool prepared_layer(prepared_grid *prepared, int layer, layer_question asked, bool lists,
                    bp_points *points) {
    if (prepared->base && !prepared->grid->patch.changed_layers[layer])
        prepared = prepared->base;
    layer_answer *known = &prepared->layers[layer][asked];
    lock_take(&prepared->lock);
    bool ok = learn_layer(prepared->grid, layer, asked, lists, known);
    *points = (bp_points){known->points.items, known->points.count};
    lock_release(&prepared->lock);
    return ok;
}
