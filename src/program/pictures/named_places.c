#include "pictures/named_places.h"

#include "pictures/figures.h"
#include "results/places.h"
#include "json/writer.h"

#include <math.h>

/* What the page lists, at most. */
enum { MOST_ROWS = 50, MOST_PAIRS = 20, MOST_CATCHMENT_NAMES = 10000 };

/* The place's id follows it. */
typedef struct {
    bp_point point;
    mark_shape shape;
    size_t id_length;
} packed_mark;

static void pack_mark(buffer *out, const answer *done, place_key key, size_t index,
                      mark_shape shape) {
    bp_place place = answer_place(done, key, index);
    span id = span_of(place_id(&place) ? place_id(&place) : "");
    packed_mark head = {bp_place_point(&place), shape, id.length};
    put_bytes(out, &head, sizeof head);
    put_span(out, id);
}

bool add_named_places(drawing *sheet, const run_facts *run, span marks) {
    for (size_t at = 0; at < marks.length;) {
        packed_mark head;
        memcpy(&head, marks.text + at, sizeof head);
        at += sizeof head;
        const char *id = arena_copy_text(&sheet->pool, marks.text + at, head.id_length);
        if (!id || !add_marks(sheet, run, (bp_points){&head.point, 1}, head.shape, WHITE))
            return false;
        sheet->marks.items[sheet->marks.count - 1].label = id;
        at += head.id_length;
    }
    return true;
}

/* ---- Matrices ---- */

/* A matrix's rows or its columns. */
typedef struct {
    place_key key;
    size_t count;
    size_t *missing;  /* for each, the entries with no path */
    bool *is_cut_off; /* for each, whether it is to blame for any of those */
} matrix_side;

static void count_missing(buffer *out, const answer *done, matrix_side *from, matrix_side *to) {
    size_t count = 0;
    row_reader rows = {done->result};
    put_text(out, ",\"pairs\":[");
    while (next_row(&rows, out)) {
        for (size_t x = 0; x < to->count; x++) {
            if (rows.costs[x] != BP_NO_COST)
                continue;
            from->missing[rows.y]++;
            to->missing[x]++;
            count++;
            if (count > MOST_PAIRS)
                continue;
            put_text(out, count > 1 ? ",[" : "[");
            put_place_name(out, done, from->key, rows.y);
            put_char(out, ',');
            put_place_name(out, done, to->key, x);
            put_char(out, ']');
        }
    }
    free(rows.costs);
    put_format(out, "],\"missing\":%zu", count);
}

/* Of a pair with no path, the place that misses the greater share of its pairs is cut off, and on a
 * tie both are. So one pickup behind a wall does not put a cross on all the others. */
static void find_cut_off(buffer *out, const answer *done, matrix_side *from, matrix_side *to) {
    row_reader rows = {done->result};
    while (next_row(&rows, out)) {
        if (from->missing[rows.y] > 0)
            for (size_t x = 0; x < to->count; x++) {
                if (rows.costs[x] != BP_NO_COST)
                    continue;
                size_t row_share = from->missing[rows.y] * from->count;
                size_t column_share = to->missing[x] * to->count;
                from->is_cut_off[rows.y] |= row_share >= column_share;
                to->is_cut_off[x] |= column_share >= row_share;
            }
    }
    free(rows.costs);
}

static void put_first_entries(buffer *out, const answer *done) {
    const bp_table *table = &done->result->table;
    size_t width = MIN(table->width, MOST_ROWS), height = MIN(table->height, MOST_ROWS);
    put_format(out, ",\"width\":%zu,\"height\":%zu,\"from\":", table->width, table->height);
    put_place_names(out, done, OF_FROM, height);
    put_key(out, "to");
    put_place_names(out, done, key_of_columns(done), width);
    put_text(out, ",\"costs\":[");
    row_reader rows = {done->result};
    while (next_row(&rows, out) && rows.y < height) {
        put_text(out, rows.y > 0 ? ",[" : "[");
        put_costs(out, rows.costs, width, "null");
        put_char(out, ']');
    }
    put_char(out, ']');
    free(rows.costs);
}

static void pack_side(buffer *marks, const answer *done, const matrix_side *side) {
    for (size_t i = 0; i < side->count; i++) {
        if (side->is_cut_off[i])
            pack_mark(marks, done, side->key, i, MARK_FAILED);
        else if (side->count <= MOST_ENDS_MARKED)
            pack_mark(marks, done, side->key, i, side->key == OF_TO ? MARK_GOAL : MARK_START);
    }
}

/* Under a max_cost, pairs with no cost are meant, unless an expectation says otherwise. */
static void pack_matrix(buffer *marks, buffer *details, const answer *done) {
    const bp_table *table = &done->result->table;
    size_t *missing = allocate_zeroed(table->height + table->width, sizeof *missing);
    bool *is_cut_off = allocate_zeroed(table->height + table->width, sizeof *is_cut_off);
    marks->failed |= !missing || !is_cut_off;
    if (missing && is_cut_off) {
        bool has_own_columns = key_of_columns(done) == OF_TO;
        matrix_side from = {OF_FROM, table->height, missing, is_cut_off};
        matrix_side to = {key_of_columns(done), table->width, missing + table->height,
                          has_own_columns ? is_cut_off + table->height : is_cut_off};
        put_text(details, ",\"matrix\":{\"isCapped\":");
        put_text(details, isfinite(done->entry->job.max_cost) ? "true" : "false");
        put_first_entries(details, done);
        count_missing(details, done, &from, &to);
        put_char(details, '}');
        if (!isfinite(done->entry->job.max_cost) || done->failed.length > 0)
            find_cut_off(marks, done, &from, &to);
        pack_side(marks, done, &from);
        if (has_own_columns)
            pack_side(marks, done, &to);
    }
    free(missing);
    free(is_cut_off);
}

/* ---- Catchments ---- */

static void pack_catchments(buffer *marks, buffer *details, const answer *done) {
    place_key key = done->result->goals.count > 0 ? OF_GOALS : OF_STARTS;
    size_t count = key == OF_GOALS ? done->result->goals.count : done->result->starts.count;
    if (count <= MOST_ENDS_MARKED)
        for (size_t i = 0; i < count; i++)
            pack_mark(marks, done, key, i, key == OF_GOALS ? MARK_GOAL : MARK_START);
    put_key(details, "names");
    put_place_names(details, done, key, MIN(count, MOST_CATCHMENT_NAMES));
}

bool has_named_places(const answer *done) {
    return has_table(done) && (!kind_of(done->entry)->has_window || done->result->table.nearest);
}

void pack_named_places(buffer *marks, buffer *details, const answer *done) {
    if (kind_of(done->entry)->has_window)
        pack_catchments(marks, details, done);
    else
        pack_matrix(marks, details, done);
}
