#include "query/rim.h"

#include <stdlib.h>

static size_t index_in(cell_box box, cell at) {
    return (size_t)(at.y - box.first.y) * (box.last.x - box.first.x + 1) + (at.x - box.first.x);
}

bool rim_encloses(const set_rim *rim, cell at) {
    return boxes_meet(rim->bounds, (cell_box){at, at}) && rim->is_inside[index_in(rim->bounds, at)];
}

static bool is_on_rim(const set_rim *rim, cell at, int reach) {
    for (int y = at.y - reach; y <= at.y + reach; y++)
        for (int x = at.x - reach; x <= at.x + reach; x++)
            if (!rim_encloses(rim, (cell){x, y}))
                return true;
    return false;
}

bool rim_find(set_rim *rim, const cell_list *set, int reach) {
    assert(set->count > 0 && !rim->is_inside);
    rim->bounds = (cell_box){set->items[0], set->items[0]};
    for (size_t i = 1; i < set->count; i++)
        rim->bounds = box_around(rim->bounds, (cell_box){set->items[i], set->items[i]});
    rim->is_inside = allocate_zeroed(index_in(rim->bounds, rim->bounds.last) + 1, 1);
    if (!rim->is_inside)
        return false;
    for (size_t i = 0; i < set->count; i++)
        rim->is_inside[index_in(rim->bounds, set->items[i])] = true;

    for (size_t i = 0; i < set->count; i++) {
        if (!is_on_rim(rim, set->items[i], reach))
            continue;
        if (!LIST_PUSH(rim->cells, set->items[i]) || !LIST_PUSH(rim->indexes, i)) {
            rim_free(rim);
            return false;
        }
    }
    return true;
}

void rim_free(set_rim *rim) {
    free(rim->cells.items);
    free(rim->indexes.items);
    free(rim->is_inside);
    *rim = (set_rim){0};
}
