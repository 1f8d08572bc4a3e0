/* Golden files. Differences are written as they are found. */
#include "compare/differences.h"
#include "compare/obstacles.h"
#include "readers/map_file.h"
#include "results/places.h"
#include "results/sink.h"
#include "json/stream.h"

/* A job's `meta` lies two levels deeper in a document of results than on a line of its own. */
enum { RESULTS_DEPTH = 2 };

typedef struct {
    span key;  /* its id in canonical form */
    span text; /* the whole result */
    size_t position;
    size_t claimed; /* in the first result with a key: how many of those have met their job */
    bool met;
} stored_result;

typedef struct golden {
    const char *label;
    map_file picture; /* or, if it has no pixels: */
    span grid;
    LIST(stored_result) results; /* by key, then position */
    arena pool;
} golden;

typedef struct {
    LIST(golden) files;
    buffer key, report;
    arena changes_pool;
} golden_set;

static int by_position(const void *left, const void *right) {
    return COMPARE(((const stored_result *)left)->position,
                   ((const stored_result *)right)->position);
}

static int by_key(const void *left, const void *right) {
    int order =
        span_compare(((const stored_result *)left)->key, ((const stored_result *)right)->key);
    return order != 0 ? order : by_position(left, right);
}

static bool keep(golden *file, span *text) {
    *text = (span){arena_copy_text(&file->pool, text->text, text->length), text->length};
    return text->text != NULL;
}

static bool store_result(golden *file, const json_item *item, buffer *key, bp_error *error) {
    bool valid = item->state == ITEM_READY && json_is_object(item->text);
    if (!valid || !json_find(item->text, "id").text || !json_find(item->text, "status").text)
        return FAIL(error, "line %zu: %s", (size_t)item->position.line,
                    item->fault ? item->fault : "this is not a result");
    key->count = 0;
    put_canonical_json(key, json_find(item->text, "id"));
    stored_result result = {buffer_span(key), item->text, file->results.count};
    if (key->failed || !keep(file, &result.key) || !keep(file, &result.text) ||
        !LIST_PUSH(file->results, result))
        return FAIL_MEMORY(error);
    return true;
}

static bool enter_results(golden *file, json_stream *stream, span head, bp_error *error) {
    span list = json_is_object(head) ? json_find(head, "results") : (span){0};
    stream_enter(stream, json_is_array(list) ? list : head);
    if (!json_is_array(list))
        return true;
    span format = json_find(head, "format");
    if (format.text && !span_equals(format, span_of("1")))
        return FAIL(error,
                    "its format is not 1, the only one that this version reads; upgrade blurpath");
    file->grid = json_find(head, "grid");
    return keep(file, &file->grid) || FAIL_MEMORY(error);
}

static bool load_results(golden *file, json_stream *stream, buffer *key, bp_error *error) {
    json_item item;
    bool ok = stream_open(stream, &item, error) &&
              (item.state == ITEM_NONE_LEFT || enter_results(file, stream, item.text, error));
    while (ok) {
        ok = stream_next(stream, true, &item, error);
        if (!ok || item.state == ITEM_NONE_LEFT)
            break;
        ok = store_result(file, &item, key, error);
    }
    LIST_SORT(file->results, by_key);
    if (!ok && error->code != BP_ERROR_MEMORY)
        error_append(error, "\nA golden file is a PNG, or json or jsonl results.");
    return ok;
}

static bool goldens_add(golden_set *set, input_file *input, bp_error *error) {
    if (!LIST_PUSH(set->files, (golden){input->label}))
        return FAIL_MEMORY(error);
    golden *file = &set->files.items[set->files.count - 1];
    if (input->bytes.count > 0 && input->bytes.items[0] == '\x89')
        return read_map(input, &file->picture, error) || FAIL_WITHIN(error, "%s: ", file->label);
    json_stream stream = {.input.file = *input, .spare_depth = RESULTS_DEPTH};
    *input = (input_file){0};
    bool ok = load_results(file, &stream, &set->key, error);
    stream_close(&stream);
    return ok || FAIL_WITHIN(error, "%s: ", file->label);
}

/* Writes what has been put in the set's report, if anything, as one difference. */
static bool publish(output_sink *sink, const golden *file, const char *subject, span id) {
    golden_set *set = sink->state;
    const span parts[] = {span_of(file->label), span_of(subject),          id,
                          span_of(": "),        buffer_span(&set->report), span_of("\n")};
    bool differs = set->report.count > 0 && !set->report.failed;
    if (differs)
        for (size_t i = 0; i < COUNT_OF(parts); i++)
            output_write_safely(sink->file, parts[i]);
    sink->faults += differs;
    set->report.count = 0;
    return !set->report.failed;
}

/* ---- Comparing ---- */

static bool compare_map(output_sink *sink, const golden *file) {
    golden_set *set = sink->state;
    const run_facts *run = sink->run;
    golden_report *differences = run->differences;
    bool is_picture = file->picture.image.pixels != NULL;
    differences->has_results |= !is_picture;
    if (is_picture && differences->is_wanted && !differences->changed_cells) {
        differences->changed_cells = allocate_zeroed(run->grid->height, run->grid->width);
        if (!differences->changed_cells)
            return false;
    }
    buffer *grid = &set->key;
    grid->count = 0;
    put_grid_json(grid, run->grid);
    if (grid->failed)
        return false;
    if (is_picture)
        describe_picture_change(&set->report, &file->picture.image, run->cells,
                                differences->changed_cells);
    else if (json_is_object(file->grid))
        describe_result_change(&set->report, run, file->grid, buffer_span(grid));
    if (set->report.count > 0)
        put_format(&differences->of_the_map, "%s: %.*s\n", file->label, (int)set->report.count,
                   set->report.items);
    return !differences->of_the_map.failed &&
           publish(sink, file, is_picture ? "" : ": grid", (span){0});
}

/* Pictures are checked at once, and so is the results' description of the grid. */
static bool begin(output_sink *sink, bp_error *error) {
    golden_set *set = sink->state;
    const run_facts *run = sink->run;
    bool ok = true;
    for (size_t i = 0; ok && i < run->golden_count; i++) {
        input_file input;
        ok = open_named_input(&input, run->goldens[i], error) && goldens_add(set, &input, error);
        input_close(&input);
    }
    for (size_t i = 0; ok && i < set->files.count; i++)
        ok = compare_map(sink, &set->files.items[i]) || FAIL_MEMORY(error);
    return ok;
}

/* The index of the first result with a key, or of where it would be. */
static size_t search_key(const golden *file, span key) {
    if (!key.text)
        return file->results.count;
    return FIRST_WHERE(i, 0, file->results.count,
                       span_compare(file->results.items[i].key, key) >= 0);
}

static bool has_key(const golden *file, size_t index, span key) {
    return key.text && index < file->results.count &&
           span_equals(file->results.items[index].key, key);
}

/* A job is packed as one of these for each file, and then its JSON. Only while it is solved is its
 * grid at hand, but which result it meets is not yet known if others have its id. */
typedef struct {
    const stored_result *stored;
    obstacle found;
} old_route;

static bool check_old_route(const golden *file, const answer *done, span key, span json,
                            old_route *old) {
    size_t index = search_key(file, key);
    *old = (old_route){has_key(file, index, key) ? &file->results.items[index] : NULL};
    if (!old->stored || !done->result->grid || span_equals(old->stored->text, json))
        return true;
    record before;
    bool ok = record_read(&before, old->stored->text) && record_read_path(&before, done->run);
    if (ok)
        old->found = find_obstacle(done, &before);
    record_free(&before);
    return ok;
}

/* This is put_canonical_json for the solver's threads, where cJSON may not decode escapes. A list
 * or an object that holds an escape gets no key, and so its golden route is not checked. */
static void put_key_of_job(buffer *key, const job_entry *entry) {
    if (json_is_string(entry->id))
        put_canonical_text(key, entry->id_text);
    else if (!memchr(entry->id.text, '\\', entry->id.length))
        put_canonical_json(key, entry->id);
}

static void pack(buffer *out, const output_sink *sink, const answer *done) {
    const golden_set *set = sink->state;
    const bp_table *table = &done->result->table;
    size_t start = out->count, json = start + set->files.count * sizeof(old_route);
    buffer key = {0};
    for (size_t i = 0; i < set->files.count; i++)
        put_bytes(out, &(old_route){0}, sizeof(old_route));
    JSON_FORMAT.put_answer(out, done);
    put_key_of_job(&key, done->entry);
    out->failed |= key.failed;
    for (size_t i = 0; !out->failed && i < set->files.count; i++)
        out->failed = !check_old_route(&set->files.items[i], done, buffer_span(&key),
                                       (span){out->items + json, out->count - json},
                                       (old_route *)(void *)(out->items + start) + i);
    free(key.items);
    if (!kind_of(done->entry)->has_window)
        for (size_t i = 0; i < table->height + table->width; i++) {
            put_char(out, '\0');
            put_matrix_place(out, done, i >= table->height,
                             i < table->height ? i : i - table->height);
        }
}

/* Jobs with one id meet their results in order. */
static stored_result *claim(golden *file, span key) {
    stored_result *results = file->results.items;
    size_t first = search_key(file, key);
    size_t next = first < file->results.count ? first + results[first].claimed : first;
    if (!has_key(file, next, key))
        return NULL;
    results[first].claimed++;
    results[next].met = true;
    return &results[next];
}

/* Passes on what is in the set's report, if anything. */
static bool tell(output_sink *sink, span id, span before, const obstacle *found) {
    golden_set *set = sink->state;
    arena *pool = &set->changes_pool;
    if (!sink->run->differences->is_wanted || set->report.count == 0 || set->report.failed)
        return true;
    buffer text = {0};
    (json_is_string(id) ? put_unquoted : put_span)(&text, id);
    golden_change change = {
        .id = text.failed ? NULL : arena_copy_text(pool, text.count ? text.items : "", text.count),
        .said = arena_copy_text(pool, set->report.items, set->report.count),
        .blocked = {arena_copy(pool, &found->at, sizeof found->at), found->is_blocked}};
    free(text.items);
    record old;
    bool ok = record_read(&old, before) && record_read_path(&old, sink->run);
    cut_path *path = &change.path;
    *path = old.path;
    path->points.items =
        arena_copy(pool, path->points.items, path->points.count * sizeof(bp_point));
    path->jumps = arena_copy(pool, path->jumps, path->jump_count * sizeof(bp_jump));
    record_free(&old);
    return ok && change.id && change.said && change.blocked.items && path->points.items &&
           path->jumps && LIST_PUSH(sink->run->differences->changes, change);
}

static void forget_changes(output_sink *sink) {
    sink->run->differences->changes.count = 0;
    arena_free(&((golden_set *)sink->state)->changes_pool);
}

static bool take(output_sink *sink, const packed_result *packed) {
    golden_set *set = sink->state;
    const job_entry *entry = packed->entry;
    size_t head = set->files.count * sizeof(old_route);
    set->key.count = 0;
    put_canonical_json(&set->key, entry->id);
    forget_changes(sink);
    for (size_t i = 0; !set->key.failed && i < set->files.count; i++) {
        golden *file = &set->files.items[i];
        const stored_result *stored = claim(file, buffer_span(&set->key));
        if (packed->skipped || file->picture.image.pixels)
            continue;
        const old_route *old = (const old_route *)(const void *)packed->bytes.text + i;
        obstacle found = old->stored == stored ? old->found : (obstacle){0};
        span before = stored ? stored->text : (span){0};
        describe_result_change(&set->report, sink->run, before,
                               (span){packed->bytes.text + head, packed->bytes.length - head});
        if (found.is_blocked && set->report.count > 0)
            describe_obstacle(&set->report, sink->run, entry->job.profile, found);
        if (!tell(sink, entry->id, before, &found) || !publish(sink, file, ": job ", entry->id))
            return false;
    }
    return !set->key.failed;
}

/* Reports the jobs that are gone. */
static bool finish(output_sink *sink, bp_error *error) {
    golden_set *set = sink->state;
    forget_changes(sink);
    for (size_t i = 0; i < set->files.count; i++) {
        golden *file = &set->files.items[i];
        LIST_SORT(file->results, by_position);
        for (size_t k = 0; k < file->results.count; k++) {
            const stored_result *stored = &file->results.items[k];
            span id = json_find(stored->text, "id");
            if (!stored->met)
                describe_result_change(&set->report, sink->run, stored->text, (span){0});
            if (!tell(sink, id, stored->text, &(obstacle){0}) || !publish(sink, file, ": job ", id))
                return FAIL_MEMORY(error);
        }
    }
    return true;
}

static void release(output_sink *sink) {
    golden_set *set = sink->state;
    for (size_t i = 0; i < set->files.count; i++) {
        map_file_free(&set->files.items[i].picture);
        free(set->files.items[i].results.items);
        arena_free(&set->files.items[i].pool);
    }
    arena_free(&set->changes_pool);
    free(sink->run->differences->changes.items);
    free(sink->run->differences->of_the_map.items);
    free(sink->run->differences->changed_cells);
    free(set->files.items);
    free(set->key.items);
    free(set->report.items);
}

const sink_type GOLDEN_SINK = {.state_size = sizeof(golden_set),
                               .is_text = true,
                               .takes_skipped = true,
                               .begin = begin,
                               .needs = NEEDS_MOVES,
                               .pack = pack,
                               .take = take,
                               .finish = finish,
                               .release = release};
