/* Holding a result to its job's "expect". */
#include "results/results.h"

#include "base/error.h"
#include "json/writer.h"

#include <math.h>

static bool is_within(bp_range wanted, double value) {
    return isnan(wanted.low) || (value >= wanted.low && value <= wanted.high);
}

/* Ends a message. */
static void put_wanted(buffer *out, bp_range wanted) {
    if (isinf(wanted.high))
        put_format(out, "expected at least %.15g", MAX(wanted.low, 0));
    else if (isinf(wanted.low))
        put_format(out, "expected at most %.15g", wanted.high);
    else if (wanted.low < wanted.high)
        put_format(out, "expected %.15g to %.15g", wanted.low, wanted.high);
    else
        put_format(out, "expected %.15g", wanted.high);
    put_char(out, '\0');
}

/* ---- Routes ---- */

/* Numbers are compared as the result shows them. */
static void check_number(buffer *out, const answer *done, const char *key, bp_range wanted,
                         double value) {
    bool is_known = kind_of(done->entry)->has_cost && bp_status_has_path(done->result->status);
    if (is_within(wanted, is_known ? value : NAN))
        return;
    if (is_known)
        put_format(out, "%s is %.15g, ", key, value);
    else
        put_format(out, "there is no %s, ", key);
    put_wanted(out, wanted);
}

static void check_avoided(buffer *out, const answer *done, int layer) {
    size_t cells = done->result->layer_steps[layer] + (done->result->start_layer == layer);
    if (cells > 0)
        put_format(out, "the path has %zu cell%s on %s, expected none%c", cells, plural(cells),
                   quote(done->run->config->settings.layers[layer].name).text, '\0');
}

static void check_route(buffer *out, const answer *done, const expectation *expect) {
    check_number(out, done, "cost", expect->cost, cost_as_written(done->result->cost));
    check_number(out, done, "length", expect->length, round_distance(done->result->length));
    check_number(out, done, "steps", expect->steps, (double)done->result->steps);
    check_number(out, done, "clearance", expect->clearance,
                 isinf(done->result->clearance) ? INFINITY
                                                : round_distance(done->result->clearance));
    for (size_t i = 0; has_path(done) && i < expect->passes.count; i++)
        if (!done->result->passed[i])
            put_format(out, "the path does not pass %s%c", expect->pass_names[i], '\0');
    for (size_t i = 0; has_path(done) && i < expect->avoid_count; i++)
        check_avoided(out, done, expect->avoids[i]);
}

/* ---- Tables. Each kind of fault gets one message, which names the first and counts the rest. ----
 */

typedef struct {
    size_t count, first;
} fault_tally;

static void tally(fault_tally *faults, bool is_fault, size_t index) {
    if (is_fault && faults->count++ == 0)
        faults->first = index;
}

static void put_others(buffer *out, fault_tally faults) {
    if (faults.count > 1)
        put_format(out, " (and %zu more)", faults.count - 1);
}

static void check_points(buffer *out, const answer *done) {
    const bp_status *statuses = done->result->point_statuses;
    fault_tally misplaced = {0};
    for (size_t i = 0; i < done->result->point_count; i++)
        tally(&misplaced, statuses[i] != BP_OK, i);
    if (misplaced.count == 0)
        return;
    put_misplaced_point(out, done, misplaced.first);
    put_others(out, misplaced);
    put_char(out, '\0');
}

static void put_entry_name(buffer *out, const answer *done, size_t index) {
    const bp_table *table = &done->result->table;
    size_t row = index / table->width, column = index % table->width;
    if (kind_of(done->entry)->has_window) {
        put_format(out, "of the cell %zu,%zu", table->x + column, table->y + row);
        return;
    }
    put_text(out, "between ");
    put_matrix_place(out, done, 0, row);
    put_text(out, " and ");
    put_matrix_place(out, done, 1, column);
}

/* A pair with a point that is outside or blocked has been told of already. */
static bool is_pair_on_ground(const answer *done, size_t index) {
    const bp_table *table = &done->result->table;
    const bp_status *rows = done->result->point_statuses;
    const bp_status *columns = rows + done->result->point_count - table->width;
    return rows[index / table->width] == BP_OK && columns[index % table->width] == BP_OK;
}

static void check_entries(buffer *out, const answer *done, bp_range wanted) {
    const bp_table *table = &done->result->table;
    fault_tally missing = {0}, astray = {0};
    for (size_t i = 0; i < table->width * table->height; i++)
        if (table->costs[i] != BP_NO_COST)
            tally(&astray, !is_within(wanted, cost_as_written(table->costs[i])), i);
        else if (!kind_of(done->entry)->has_window)
            tally(&missing, is_pair_on_ground(done, i), i);
    if (missing.count > 0) {
        put_text(out, "there is no path ");
        put_entry_name(out, done, missing.first);
        put_others(out, missing);
        put_char(out, '\0');
    }
    if (astray.count > 0) {
        put_text(out, "the cost ");
        put_entry_name(out, done, astray.first);
        put_format(out, " is %.15g", cost_as_written(table->costs[astray.first]));
        put_others(out, astray);
        put_text(out, ", ");
        put_wanted(out, wanted);
    }
}

void put_failed_expectations(buffer *out, const answer *done) {
    const expectation *expect = done->entry->expect;
    const bp_result *result = done->result;
    if (!expect)
        return;
    if (result->status != expect->status)
        put_format(out, "status is %s, expected %s%c", bp_status_name(result->status),
                   bp_status_name(expect->status), '\0');
    if (result->table.costs && kind_of(done->entry)->has_cost) {
        check_number(out, done, "cost", expect->cost, cost_as_written(result->cost));
    } else if (result->table.costs) {
        check_points(out, done);
        check_entries(out, done, expect->cost);
    } else if (result->status == expect->status || has_path(done)) {
        check_route(out, done, expect);
    }
}
