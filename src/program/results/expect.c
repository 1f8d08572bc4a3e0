/* Holding a result to its job's "expect". */

#include "base/error.h"
#include "results/places.h"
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
    bool is_known = has_cost(done) && !isnan(value);
    if (is_within(wanted, is_known ? value : NAN))
        return;
    if (is_known)
        put_format(out, "%s is %.15g, ", key, value);
    else
        put_format(out, "there is no %s, ", key);
    put_wanted(out, wanted);
}

static void check_avoided(buffer *out, const answer *done, int layer) {
    size_t cells =
        done->result->report.layer_steps[layer] + (done->result->report.start_layer == layer);
    if (cells > 0)
        put_format(out, "the path has %zu cell%s on %s, expected none%c", cells, plural(cells),
                   quote(done->run->config->settings.layers[layer].name).text, '\0');
}

/* With no penalties, a time is a cost. NAN if costs are no times. */
static double time_of(const answer *done) {
    if (!has_cost(done) || !costs_are_times(done))
        return NAN;
    return cost_as_written(done->result->time != BP_NO_COST ? done->result->time
                                                            : done->result->cost);
}

static double as_shown(double distance) {
    return isinf(distance) ? INFINITY : round_distance(distance);
}

static void check_route(buffer *out, const answer *done, const expectation *expect) {
    check_number(out, done, "cost", expect->cost, cost_as_written(done->result->cost));
    check_number(out, done, "time", expect->time, time_of(done));
    check_number(out, done, "length", expect->length, round_distance(done->result->length));
    check_number(out, done, "steps", expect->steps, (double)done->result->steps);
    const bp_report *report = &done->result->report;
    check_number(out, done, "clearance", expect->clearance, as_shown(report->clearance));
    check_number(out, done, "turn_radius", expect->turn_radius,
                 has_curve(done) ? as_shown(report->turn_radius) : NAN);
    if (has_path(done))
        for (size_t i = 0; i < expect->passes.count; i++)
            if (!done->result->report.passed[i])
                put_format(out, "the path does not pass %s%c", expect->pass_names[i], '\0');
    if (has_path(done))
        for (size_t i = 0; i < expect->avoid_count; i++)
            check_avoided(out, done, expect->avoids[i]);
}

/* ---- Tables. Each kind of fault gets one message, which names the first and counts the rest. ----
 */

typedef struct {
    size_t count, first;
    bp_cost first_cost;
} fault_tally;

static void tally(fault_tally *faults, size_t index, bp_cost cost) {
    if (faults->count == 0)
        *faults = (fault_tally){0, index, cost};
    faults->count++;
}

static void put_others(buffer *out, size_t count) {
    if (count > 1)
        put_format(out, " (and %zu more)", count - 1);
}

static void check_points(buffer *out, const answer *done) {
    if (done->result->misplaced_count == 0)
        return;
    put_misplaced(out, done);
    put_others(out, done->result->misplaced_count);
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
    put_matrix_place(out, done, false, row);
    put_text(out, " and ");
    put_matrix_place(out, done, true, column);
}

/* A pair with a place that is outside or blocked has been told of already. */
static void check_entries(buffer *out, const answer *done, bool of_times, bp_range wanted) {
    size_t width = done->result->table.width;
    bool is_matrix = !kind_of(done->entry)->has_window;
    fault_tally missing = {0}, astray = {0};
    row_reader rows = {done->result};
    while (next_row(&rows, out))
        for (size_t x = 0; x < width; x++) {
            bp_cost cost = of_times ? time_in_row(&rows, x) : rows.costs[x];
            if (cost != BP_NO_COST && !is_within(wanted, cost_as_written(cost)))
                tally(&astray, rows.y * width + x, cost);
            if (cost == BP_NO_COST && is_matrix && !of_times &&
                !is_misplaced(done, false, rows.y) && !is_misplaced(done, true, x))
                tally(&missing, rows.y * width + x, cost);
        }
    free(rows.costs);

    if (missing.count > 0) {
        put_text(out, "there is no path ");
        put_entry_name(out, done, missing.first);
        put_others(out, missing.count);
        put_char(out, '\0');
    }
    if (astray.count > 0) {
        put_text(out, of_times ? "the time " : "the cost ");
        put_entry_name(out, done, astray.first);
        put_format(out, " is %.15g", cost_as_written(astray.first_cost));
        put_others(out, astray.count);
        put_text(out, ", ");
        put_wanted(out, wanted);
    }
}

void put_failed_expectations(buffer *out, const answer *done) {
    const expectation *expect = done->entry->expect;
    const bp_result *result = done->result;
    if (!expect || result->status == BP_SKIPPED)
        return;
    if (result->status != expect->status)
        put_format(out, "status is %s, expected %s%c", bp_status_name(result->status),
                   bp_status_name(expect->status), '\0');
    if (has_table(done) && kind_of(done->entry)->has_cost) {
        check_number(out, done, "cost", expect->cost, cost_as_written(result->cost));
    } else if (has_table(done)) {
        check_points(out, done);
        check_entries(out, done, false, expect->cost);
        if (!isnan(expect->time.low) && costs_are_times(done))
            check_entries(out, done, true, expect->time);
        else
            check_number(out, done, "time", expect->time, NAN);
    } else if (result->status == expect->status || has_path(done)) {
        check_route(out, done, expect);
    }
}
