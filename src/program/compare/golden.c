#include "compare/golden.h"

#include "base/error.h"
#include "cli/console.h"
#include "compare/differences.h"
#include "system/input.h"

#include <unistd.h>

typedef struct {
    span key;  /* its id in canonical form */
    span text; /* the whole result */
    size_t position;
    size_t claimed; /* in the first result with a key: how many of those have met their job */
    bool met;
} stored_result;

typedef struct golden {
    const char *label;
    bp_image picture; /* or, if it has no pixels: */
    span grid;
    LIST(stored_result) results; /* by key, then position */
    arena pool;
    size_t differences;
} golden;

static int compare_keys(span a, span b) {
    return a.length != b.length ? COMPARE(a.length, b.length) : memcmp(a.text, b.text, a.length);
}

static int by_position(const void *left, const void *right) {
    return COMPARE(((const stored_result *)left)->position,
                   ((const stored_result *)right)->position);
}

static int by_key(const void *left, const void *right) {
    int order =
        compare_keys(((const stored_result *)left)->key, ((const stored_result *)right)->key);
    return order != 0 ? order : by_position(left, right);
}

static void sort_results(golden *file, int (*order)(const void *, const void *)) {
    if (file->results.count > 1)
        qsort(file->results.items, file->results.count, sizeof(stored_result), order);
}

static bool keep(golden *file, span *text) {
    char *copy = arena_allocate(&file->pool, text->length, 1);
    if (copy && text->length > 0)
        *text = (span){memcpy(copy, text->text, text->length), text->length};
    return copy != NULL;
}

static bool store_result(golden *file, const json_item *item, buffer *key, bp_error *error) {
    bool sound = item->state == ITEM_READY && json_is_object(item->text);
    if (!sound || !json_member(item->text, "id").text || !json_member(item->text, "status").text)
        return FAIL(error, "%s: line %zu: %s; a golden file is a PNG, or json or jsonl results",
                    file->label, (size_t)item->place.line,
                    item->fault ? item->fault : "this is not a result");
    key->count = 0;
    put_canonical_json(key, json_member(item->text, "id"));
    stored_result result = {buffer_span(key), item->text, file->results.count};
    return (!key->failed && keep(file, &result.key) && keep(file, &result.text) &&
            LIST_PUSH(file->results, result)) ||
           FAIL_MEMORY(error);
}

static bool enter_results(golden *file, json_stream *stream, bp_error *error) {
    span head = stream->head, list = json_is_object(head) ? json_member(head, "results") : head;
    if (json_is_array(list))
        stream->list = json_enter(list);
    else
        stream->head_as_item = head;
    if (!json_is_object(head) || !json_is_array(list))
        return true;
    span format = json_member(head, "format");
    if (format.text && !span_equals(format, span_of("1")))
        return FAIL(
            error,
            "%s: its format is not 1, the only one that this version reads; upgrade blurpath",
            file->label);
    file->grid = json_member(head, "grid");
    return keep(file, &file->grid) || FAIL_MEMORY(error);
}

static bool load_results(golden *file, json_file *input, span start, buffer *key, bp_error *error) {
    bool ok = (stream_open(&input->stream, fileno(input->file), start, false, error) ||
               FAIL_WITHIN(error, "%s: as json or jsonl results: ", file->label)) &&
              enter_results(file, &input->stream, error);
    json_item item;
    while (ok && (ok = json_file_next(input, true, &item, error)) && item.state != ITEM_NONE_LEFT)
        ok = store_result(file, &item, key, error);
    sort_results(file, by_key);
    return ok;
}

/* One byte tells a picture from text, and each reader can be handed that back. */
static bool load(golden *file, const char *name, buffer *key, bp_error *error) {
    json_file input = {open_input(name, error), input_label(name)};
    unsigned char first = 0;
    file->label = input.label;
    if (!input.file)
        return false;
    span start = {(const char *)&first, read(fileno(input.file), &first, 1) == 1};
    bool ok = first == 0x89 ? ungetc(first, input.file) != EOF &&
                                  (read_png(input.file, &file->picture, &(png_notes){0}, error) ||
                                   FAIL_WITHIN(error, "%s: ", file->label))
                            : load_results(file, &input, start, key, error);
    json_file_close(&input);
    return ok;
}

bool goldens_load(golden_set *set, const text_list *names, bp_error *error) {
    set->files = allocate_zeroed(names->count, sizeof *set->files);
    bool ok = set->files || FAIL_MEMORY(error);
    for (; ok && set->count < names->count; set->count++)
        ok = load(&set->files[set->count], names->items[set->count], &set->key, error);
    return ok;
}

/* Prints what has been put in the set's report, if anything, as one difference. */
static bool publish(golden_set *set, golden *file, span id) {
    if (set->report.count > 0 && !set->report.failed) {
        write_safely(stdout, span_of(file->label));
        fputs(id.length > 0 ? ": job " : "", stdout);
        write_safely(stdout, id);
        fputs(": ", stdout);
        write_safely(stdout, buffer_span(&set->report));
        putchar('\n');
        file->differences++;
    }
    set->report.count = 0;
    return !set->report.failed;
}

bool goldens_check_grid(golden_set *set, const bp_grid *grid, bp_error *error) {
    for (golden *file = set->files; file < set->files + set->count; file++) {
        if (file->picture.pixels)
            describe_picture_change(&set->report, &file->picture, grid);
        else if (json_is_object(file->grid))
            describe_grid_change(&set->report, file->grid, bp_grid_describe(grid));
        if (!publish(set, file, (span){0}))
            return FAIL_MEMORY(error);
    }
    return true;
}

/* Jobs with one id meet their results in order. */
static stored_result *claim(golden *file, span key) {
    stored_result *results = file->results.items;
    size_t first = 0;
    for (size_t end = file->results.count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (compare_keys(results[middle].key, key) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    size_t next = first < file->results.count ? first + results[first].claimed : first;
    if (next >= file->results.count || !span_equals(results[next].key, key))
        return NULL;
    results[first].claimed++;
    results[next].met = true;
    return &results[next];
}

static bool make_key(golden_set *set, const job_entry *entry) {
    set->key.count = 0;
    put_canonical_json(&set->key, entry->id);
    return !set->key.failed;
}

bool goldens_check_result(golden_set *set, const job_entry *entry, span json) {
    bool ok = set->count == 0 || make_key(set, entry);
    for (golden *file = set->files; ok && file < set->files + set->count; file++) {
        if (file->picture.pixels)
            continue;
        const stored_result *stored = claim(file, buffer_span(&set->key));
        describe_result_change(&set->report, stored ? stored->text : (span){0}, json);
        ok = publish(set, file, json_member(json, "id"));
    }
    return ok;
}

bool goldens_pass_over(golden_set *set, const job_entry *entry) {
    if (!make_key(set, entry))
        return false;
    for (size_t i = 0; i < set->count; i++)
        claim(&set->files[i], buffer_span(&set->key));
    return true;
}

bool goldens_finish(golden_set *set, bool *differ) {
    *differ = false;
    for (golden *file = set->files; file < set->files + set->count; file++) {
        sort_results(file, by_position);
        for (size_t i = 0; i < file->results.count; i++) {
            const stored_result *stored = &file->results.items[i];
            if (stored->met)
                continue;
            describe_result_change(&set->report, stored->text, (span){0});
            if (!publish(set, file, json_member(stored->text, "id")))
                return false;
        }
        *differ |= file->differences > 0;
    }
    return true;
}

void goldens_free(golden_set *set) {
    for (size_t i = 0; i < set->count; i++) {
        bp_image_free(&set->files[i].picture);
        free(set->files[i].results.items);
        arena_free(&set->files[i].pool);
    }
    free(set->files);
    free(set->key.items);
    free(set->report.items);
}
