/* What the places of a file go by. */
#include "places/place_files.h"
#include "json/value.h"

#include <strings.h>

typedef struct {
    const char *id;
    size_t index;
} id_entry;

static int by_id(const void *left, const void *right) {
    const id_entry *a = left, *b = right;
    int order = strcmp(a->id, b->id);
    return order != 0 ? order : COMPARE(a->index, b->index);
}

/* Lists the places that have an id, sorted by it, and returns how many they are. */
static size_t sort_ids(const place_draft *list, id_entry *entries) {
    size_t count = 0;
    for (size_t i = 0; i < list->ids.count; i++)
        if (list->ids.items[i])
            entries[count++] = (id_entry){list->ids.items[i], i};
    qsort(entries, count, sizeof *entries, by_id);
    return count;
}

/* The key comes with its quotes. */
static bool may_hold_ids(span key) {
    return (key.length > 5 && strncasecmp(key.text + key.length - 4, "_id\"", 4) == 0) ||
           (key.length == 10 && strncasecmp(key.text, "\"OBJECTID\"", 10) == 0);
}

/* Takes the ids from a property, if every place has one of its own. Fails for lack of memory. */
static bool try_property(place_draft *list, span key, id_entry *entries) {
    buffer scratch = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < list->ids.count; i++) {
        const char *properties = list->properties.items[i];
        span value = json_find_span(span_of(properties ? properties : ""),
                                    (span){key.text + 1, key.length - 2});
        span text = property_text(value, &scratch);
        if (text.length > 0)
            ok = (list->ids.items[i] = arena_copy_text(list->in->pool, text.text, text.length)) !=
                 NULL;
    }
    free(scratch.items);

    bool are_unique = sort_ids(list, entries) == list->ids.count;
    for (size_t i = 1; are_unique && i < list->ids.count; i++)
        are_unique = strcmp(entries[i - 1].id, entries[i].id) != 0;
    for (size_t i = 0; !are_unique && i < list->ids.count; i++)
        list->ids.items[i] = NULL;
    return ok && !scratch.failed;
}

static bool take_ids_from_a_property(place_draft *list, id_entry *entries) {
    const char *first = list->properties.items[0];
    span key, value;
    for (json_cursor members = json_enter(span_of(first ? first : ""));
         !list->ids.items[0] && json_next_member(&members, &key, &value);)
        if (may_hold_ids(key) && !try_property(list, key, entries))
            return false;
    return true;
}

static bool are_same(const char *a, const char *b) {
    return a == b || (a && b && strcmp(a, b) == 0);
}

/* Where features share a name, each goes by its own id, and the name becomes its alias. */
static void tell_namesakes_apart(place_draft *list, const id_entry *entries, size_t count) {
    const char **ids = list->ids.items, **aliases = list->aliases.items;
    for (size_t first = 0, end = 0; first < count; first = end) {
        bool differ = false;
        for (; end < count && are_same(entries[end].id, entries[first].id); end++)
            differ |= !are_same(aliases[entries[end].index], aliases[entries[first].index]);
        for (size_t i = first; differ && i < end; i++) {
            size_t index = entries[i].index;
            if (aliases[index]) {
                ids[index] = aliases[index];
                aliases[index] = entries[i].id;
            }
        }
    }
}

bool settle_ids(place_draft *list) {
    id_entry *entries = allocate_zeroed(list->ids.count, sizeof *entries);
    if (!entries)
        return FAIL_MEMORY(list->in->error);
    size_t count = sort_ids(list, entries);
    bool ok = true;
    if (count > 0)
        tell_namesakes_apart(list, entries, count);
    else if (list->ids.count > 0)
        ok = take_ids_from_a_property(list, entries);
    free(entries);
    return ok || FAIL_MEMORY(list->in->error);
}
