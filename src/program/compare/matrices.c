/* What has changed in a matrix whose places may have been added, removed or reordered. */
#include "compare/differences.h"
#include "json/value.h"

typedef struct {
    span name;
    size_t index;
} named_index;

/* The places along one side of a matrix, before and after. */
typedef struct {
    LIST(named_index) places[2];
    LIST(size_t) old_indexes; /* for each place now, its index before; or SIZE_MAX */
} matrix_side;

static int compare_names(span a, span b) {
    return a.length != b.length ? COMPARE(a.length, b.length) : memcmp(a.text, b.text, a.length);
}

static int by_name(const void *left, const void *right) {
    const named_index *a = left, *b = right;
    int order = compare_names(a->name, b->name);
    return order != 0 ? order : COMPARE(a->index, b->index);
}

static void put_places(buffer *out, const char *key, const char *verb, size_t count, span first) {
    if (count == 0)
        return;
    begin_change(out, span_of(key));
    put_format(out, " has %s %.*s", verb, (int)first.length, first.text);
    if (count > 1)
        put_format(out, " and %zu more", count - 1);
}

/* Places with one name are matched in their order. Fails for lack of memory. */
static bool match_places(buffer *out, const span matrices[2], const char *key, matrix_side *side) {
    for (int i = 0; i < 2; i++) {
        span name;
        for (json_cursor names = json_enter(json_find(matrices[i], key));
             json_next_item(&names, &name);) {
            named_index place = {name, side->places[i].count};
            if (!LIST_PUSH(side->places[i], place))
                return false;
            if (i == 1 && !LIST_PUSH(side->old_indexes, SIZE_MAX))
                return false;
        }
        if (side->places[i].count > 1)
            qsort(side->places[i].items, side->places[i].count, sizeof(named_index), by_name);
    }

    size_t old = 0, new = 0, alone[2] = {0, 0};
    span first_alone[2] = {0};
    while (old < side->places[0].count || new < side->places[1].count) {
        int order = old == side->places[0].count   ? 1
                    : new == side->places[1].count ? -1
                                                   : compare_names(side->places[0].items[old].name,
                                                                   side->places[1].items[new].name);
        if (order == 0)
            side->old_indexes.items[side->places[1].items[new].index] =
                side->places[0].items[old].index;
        else if (alone[order > 0]++ == 0)
            first_alone[order > 0] = side->places[order > 0].items[order > 0 ? new : old].name;
        old += order <= 0;
        new += order >= 0;
    }
    put_places(out, key, "lost", alone[0], first_alone[0]);
    put_places(out, key, "gained", alone[1], first_alone[1]);
    return true;
}

typedef LIST(span) span_list;

static bool list_items(span array, span_list *items) {
    span item;
    items->count = 0;
    for (json_cursor cursor = json_enter(array); json_next_item(&cursor, &item);)
        if (!LIST_PUSH(*items, item))
            return false;
    return true;
}

static span item_at(const span_list *items, size_t index) {
    return index < items->count && !json_is_null(items->items[index]) ? items->items[index]
                                                                      : (span){0};
}

static span name_of(const matrix_side *side, size_t index) {
    for (size_t i = 0; i < side->places[1].count; i++)
        if (side->places[1].items[i].index == index)
            return side->places[1].items[i].name;
    return (span){0};
}

static bool compare_entries(buffer *out, const char *key, const span matrices[2],
                            const matrix_side sides[2]) {
    span_list rows[2] = {0}, entries[2] = {0};
    size_t count = 0, at[2] = {0, 0};
    double largest = 0;
    span most_changed[2] = {0};
    bool ok = list_items(json_find(matrices[0], key), &rows[0]) &&
              list_items(json_find(matrices[1], key), &rows[1]);
    for (size_t y = 0; ok && y < sides[0].old_indexes.count; y++) {
        if (sides[0].old_indexes.items[y] == SIZE_MAX)
            continue;
        ok = list_items(item_at(&rows[0], sides[0].old_indexes.items[y]), &entries[0]) &&
             list_items(item_at(&rows[1], y), &entries[1]);
        for (size_t x = 0; ok && x < sides[1].old_indexes.count; x++) {
            span pair[] = {item_at(&entries[0], sides[1].old_indexes.items[x]),
                           item_at(&entries[1], x)};
            if (sides[1].old_indexes.items[x] == SIZE_MAX || entry_gap(pair) == 0)
                continue;
            count++;
            if (entry_gap(pair) > largest) {
                largest = entry_gap(pair);
                at[0] = y;
                at[1] = x;
                memcpy(most_changed, pair, sizeof pair);
            }
        }
    }
    for (int i = 0; i < 2; i++) {
        free(rows[i].items);
        free(entries[i].items);
    }
    if (count > 0) {
        span from = name_of(&sides[0], at[0]), to = name_of(&sides[1], at[1]);
        begin_change(out, span_of(key));
        put_format(out, " changed in %zu entr%s, most between %.*s and %.*s,", count,
                   count == 1 ? "y" : "ies", (int)from.length, from.text, (int)to.length, to.text);
        put_from_to(out, most_changed);
    }
    return ok;
}

static bool describe_new_size(buffer *out, const span matrices[2]) {
    size_t rows[2], columns[2];
    for (int i = 0; i < 2; i++) {
        span costs = json_find(matrices[i], "costs"), first = {0};
        json_cursor cursor = json_enter(costs);
        json_next_item(&cursor, &first);
        rows[i] = json_count_items(costs);
        columns[i] = json_count_items(first);
    }
    if (rows[0] == rows[1] && columns[0] == columns[1])
        return false;
    begin_change(out, span_of("its places"));
    put_format(out,
               " changed from %zu x %zu to %zu x %zu; a golden file that was written with "
               "\"report\": \"ids\" shows which",
               rows[0], columns[0], rows[1], columns[1]);
    return true;
}

bool describe_matrix_change(buffer *out, const char *key, const span matrices[2]) {
    if (!json_find(matrices[0], "from").text || !json_find(matrices[1], "from").text)
        return describe_new_size(out, matrices);
    matrix_side sides[2] = {0};
    bool ok = match_places(out, matrices, "from", &sides[0]) &&
              match_places(out, matrices, "to", &sides[1]) &&
              compare_entries(out, key, matrices, sides);
    out->failed |= !ok;
    for (int i = 0; i < 2; i++) {
        free(sides[i].places[0].items);
        free(sides[i].places[1].items);
        free(sides[i].old_indexes.items);
    }
    return true;
}
