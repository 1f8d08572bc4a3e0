#include "places/places.h"

#include <math.h>

typedef struct {
    const char *key;
    const bp_place *place;
    size_t order; /* in the settings */
} index_entry;

static int by_key(const void *left, const void *right) {
    const index_entry *a = left, *b = right;
    int order = strcmp(a->key, b->key);
    return order != 0 ? order : COMPARE(a->order, b->order);
}

bool index_places(place_book *book, arena *pool) {
    LIST(index_entry) entries = {0};
    size_t order = 0;
    bool ok = true;
    for (const named_list *list = book->lists; list < book->lists + book->count; list++)
        for (size_t i = 0; i < list->places.count; i++, order++) {
            const bp_place *place = &list->places.items[i];
            const place_tag *tag = place->tag;
            if (tag->id)
                ok &= LIST_PUSH(entries, ((index_entry){tag->id, place, order}));
            if (tag->alias)
                ok &= LIST_PUSH(entries, ((index_entry){tag->alias, place, order}));
        }
    LIST_SORT(entries, by_key);

    const char **keys = arena_allocate(pool, entries.count, sizeof *keys);
    bp_place *places = arena_allocate(pool, entries.count, sizeof *places);
    ok = ok && keys && places;
    for (size_t i = 0; ok && i < entries.count; i++) {
        keys[i] = entries.items[i].key;
        places[i] = *entries.items[i].place;
    }
    book->by_id = (bp_places){places, ok ? entries.count : 0};
    book->keys = keys;
    free(entries.items);
    return ok;
}

/* The first place in the index whose id is not below the name, or with `past` is above it. */
static size_t search_ids(const place_book *book, const char *name, bool past) {
    return FIRST_WHERE(i, 0, book->by_id.count, strcmp(book->keys[i], name) >= (int)past);
}

bool find_places(const place_book *book, const char *name, bp_places *found) {
    for (size_t i = 0; i < book->count; i++)
        if (strcmp(book->lists[i].name, name) == 0) {
            *found = book->lists[i].places;
            return true;
        }
    size_t first = search_ids(book, name, false), end = search_ids(book, name, true);
    if (first == end)
        return false;
    *found = (bp_places){book->by_id.items + first, end - first};
    return true;
}
