#include "results/columns.h"

#include "json/value.h"
#include "json/writer.h"

/* ---- Listing ---- */

/* A dot sorts first, so that all the names under one key lie together. */
static int compare_names(const char *a, const char *b, size_t length) {
    for (size_t i = 0; i < length && (a[i] || b[i]); i++)
        if (a[i] != b[i]) {
            int left = a[i] == '.' ? 1 : 2 * (unsigned char)a[i];
            int right = b[i] == '.' ? 1 : 2 * (unsigned char)b[i];
            return COMPARE(left, right);
        }
    return 0;
}

static int by_name(const void *left, const void *right) {
    return compare_names(((const result_column *)left)->name, ((const result_column *)right)->name,
                         SIZE_MAX);
}

static bool find_result_key(result_column *column, bp_error *error) {
    span first = {column->name, strcspn(column->name, ".")};
    guess best = {column->name};
    for (const result_key *key = RESULT_KEYS; key->key; key++) {
        if (key->form == TABLE_ONLY)
            continue;
        if (span_equals(first, span_of(key->key))) {
            column->key = key;
            return true;
        }
        guess_consider(&best, key->key);
    }
    return FAIL_AT(error, "columns", "no result has %s; did you mean \"%s%s\"?",
                   quote(column->name).text, best.meant ? best.meant : "meta.",
                   best.meant ? "" : column->name);
}

bool list_columns(configuration *config, column_list *columns, bp_error *error) {
    size_t count = config->columns.count;
    result_column *items = arena_allocate(&config->pool, count, sizeof *items);
    if (!items)
        return FAIL_MEMORY(error);
    *columns = (column_list){items, count};
    for (size_t i = 0; i < count; i++) {
        items[i] = (result_column){config->columns.names[i], .index = i};
        if (!find_result_key(&items[i], error))
            return false;
        if (items[i].key->form == ANY_FORM)
            columns->reports |= items[i].key->report;
        if (strcmp(items[i].key->key, "links") == 0 && strstr(items[i].name, "cost"))
            columns->reports |= REPORT_BREAKDOWN;
    }
    qsort(items, count, sizeof *items, by_name);
    for (size_t i = 1; i < count; i++)
        if (by_name(&items[i - 1], &items[i]) == 0)
            return FAIL_AT(error, "columns", "%s is there twice", quote(items[i].name).text);
    return true;
}

/* ---- Finding values ---- */

/* Columns whose names begin alike, as far as `offset`. */
typedef struct {
    const result_column *first, *end;
    size_t offset;
} column_range;

/* Those whose names go on with a step, and then end or have a dot. */
static column_range narrow(column_range range, span step) {
    const result_column *first =
        range.first +
        FIRST_WHERE(i, 0, range.end - range.first,
                    compare_names(range.first[i].name + range.offset, step.text, step.length) >= 0);
    size_t offset = range.offset + step.length;
    const result_column *end = first;
    while (end < range.end && strncmp(end->name + range.offset, step.text, step.length) == 0 &&
           (end->name[offset] == '\0' || end->name[offset] == '.'))
        end++;
    return (column_range){first, end, offset};
}

/* Gives a value to the column that ends here, and looks inside it for those that go on. Each value
 * is passed over once, however many columns there are. */
static void take_value(column_values *found, column_range range, span value) {
    if (range.first < range.end && range.first->name[range.offset] == '\0') {
        span *own = &found->values[range.first->index];
        if (own->length == 0)
            *own = value;
        range.first++;
    }
    range.offset++;

    json_cursor inside = json_enter(value);
    for (size_t index = 0; range.first < range.end; index++) {
        span key, member;
        found->scratch.count = 0;
        if (json_is_object(value) && json_next_member(&inside, &key, &member))
            put_unquoted(&found->scratch, key);
        else if (json_is_array(value) && json_next_item(&inside, &member))
            put_count(&found->scratch, index);
        else
            break;
        span step = found->scratch.count > 0 ? buffer_span(&found->scratch) : span_of("");
        take_value(found, narrow(range, step), member);
    }
}

static const result_column *end_of_key(const result_column *first, const result_column *end) {
    const result_column *next = first;
    while (next < end && next->key == first->key)
        next++;
    return next;
}

/* The keys are all written first, as the text may move while it grows. */
bool find_column_values(const answer *done, column_values *found) {
    const column_list *columns = done->run->columns;
    const result_column *end = columns->items + columns->count;
    answer properties = *done;
    properties.as_properties = true;
    *found = (column_values){.values = allocate_zeroed(columns->count, sizeof(span))};
    for (const result_column *at = columns->items; at < end; at = end_of_key(at, end)) {
        if (has_key(&properties, at->key))
            at->key->put(&found->text, &properties);
        put_char(&found->text, '\0');
    }
    if (!found->values || found->text.failed)
        return false;

    const char *text = found->text.items;
    for (const result_column *at = columns->items; at < end; at = end_of_key(at, end)) {
        span value = span_of(text);
        take_value(found, (column_range){at, end_of_key(at, end), strlen(at->key->key)}, value);
        text += value.length + 1;
    }
    return !found->scratch.failed;
}

void column_values_free(column_values *found) {
    free(found->values);
    free(found->text.items);
    free(found->scratch.items);
}
