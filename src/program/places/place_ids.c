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
    for (size_t i = 0; i < list->places.count; i++)
        if (tag_in_draft(list, i)->id)
            entries[count++] = (id_entry){tag_in_draft(list, i)->id, i};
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
    for (size_t i = 0; ok && i < list->places.count; i++) {
        const char *properties = tag_in_draft(list, i)->properties;
        span value = json_find_span(span_of(properties ? properties : ""),
                                    (span){key.text + 1, key.length - 2});
        span text = property_text(value, &scratch);
        if (text.length == 0)
            continue;
        tag_in_draft(list, i)->id = arena_copy_text(list->in->pool, text.text, text.length);
        ok = tag_in_draft(list, i)->id != NULL;
    }
    free(scratch.items);

    bool are_unique = sort_ids(list, entries) == list->places.count;
    for (size_t i = 1; are_unique && i < list->places.count; i++)
        are_unique = strcmp(entries[i - 1].id, entries[i].id) != 0;
    if (!are_unique)
        for (size_t i = 0; i < list->places.count; i++)
            tag_in_draft(list, i)->id = NULL;
    return ok && !scratch.failed;
}

static bool take_ids_from_a_property(place_draft *list, id_entry *entries) {
    const char *first = tag_in_draft(list, 0)->properties;
    span key, value;
    for (json_cursor members = json_enter(span_of(first ? first : ""));
         !tag_in_draft(list, 0)->id && json_next_member(&members, &key, &value);)
        if (may_hold_ids(key) && !try_property(list, key, entries))
            return false;
    return true;
}

static bool are_same(const char *a, const char *b) {
    return a == b || (a && b && strcmp(a, b) == 0);
}

/* Where features share a name, each goes by its own id, and the name becomes its alias. */
static void tell_namesakes_apart(place_draft *list, const id_entry *entries, size_t count) {
    for (size_t first = 0, end = 0; first < count; first = end) {
        const char *first_alias = tag_in_draft(list, entries[first].index)->alias;
        bool differ = false;
        for (; end < count && are_same(entries[end].id, entries[first].id); end++)
            differ |= !are_same(tag_in_draft(list, entries[end].index)->alias, first_alias);
        if (differ)
            for (size_t i = first; i < end; i++) {
                place_tag *tag = tag_in_draft(list, entries[i].index);
                if (tag->alias) {
                    tag->id = tag->alias;
                    tag->alias = entries[i].id;
                }
            }
    }
}

/* A row's number waits as its alias, and names only a place that has no other id. */
static void fall_back_on_row_numbers(place_draft *list) {
    for (size_t i = 0; i < list->places.count; i++) {
        place_tag *tag = tag_in_draft(list, i);
        tag->id = tag->id ? tag->id : tag->alias;
        tag->alias = NULL;
    }
}

bool settle_ids(place_draft *list) {
    id_entry *entries = allocate_zeroed(list->places.count, sizeof *entries);
    if (!entries)
        return FAIL_MEMORY(list->in->error);
    size_t count = sort_ids(list, entries);
    bool ok = true;
    if (count == 0 && list->places.count > 0)
        ok = take_ids_from_a_property(list, entries);
    if (list->has_row_numbers)
        fall_back_on_row_numbers(list);
    else
        tell_namesakes_apart(list, entries, count);
    free(entries);
    return ok || FAIL_MEMORY(list->in->error);
}
