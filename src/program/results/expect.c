/* Holding a result to its job's "expect". */
#include "results/results.h"

#include "base/error.h"
#include "json/writer.h"

/* Numbers are compared as the result shows them. */
static void check_number(buffer *out, const answer *done, const char *key,
                         const number_range *wanted, double value) {
    if (!wanted->stated || (has_path(done) && value >= wanted->low && value <= wanted->high))
        return;
    if (has_path(done))
        put_format(out, "%s is %.15g, expected ", key, value);
    else
        put_format(out, "there is no %s, expected ", key);
    if (wanted->low < wanted->high)
        put_format(out, "%.15g to ", wanted->low);
    put_format(out, "%.15g%c", wanted->high, '\0');
}

static void check_avoided(buffer *out, const answer *done, int layer) {
    size_t cells = done->result->layer_steps[layer] + (done->result->start_layer == layer);
    if (cells > 0)
        put_format(out, "the path has %zu cell%s on %s, expected none%c", cells, plural(cells),
                   quote(done->config->settings.layers[layer].name).text, '\0');
}

void put_failed_expectations(buffer *out, const answer *done) {
    const expectation *expect = done->entry->expect;
    const bp_result *result = done->result;
    if (!expect)
        return;
    if (result->status != expect->status)
        put_format(out, "status is %s, expected %s%c", bp_status_name(result->status),
                   bp_status_name(expect->status), '\0');
    if (result->status != expect->status && !has_path(done))
        return;
    check_number(out, done, "cost", &expect->cost, (double)result->cost / BP_COST_SCALE);
    check_number(out, done, "length", &expect->length, round_distance(result->length));
    for (size_t i = 0; has_path(done) && i < expect->avoid_count; i++)
        check_avoided(out, done, expect->avoids[i]);
}
