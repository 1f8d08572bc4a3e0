/* The JSON of a route's longer reports. */
#include "results/result_keys.h"
#include "json/writer.h"

typedef struct {
    size_t steps;
    bp_share share;
} layer_total;

static layer_total total_of(const bp_report *report, int layer, bool as_steps) {
    return as_steps ? (layer_total){.steps = report->layer_steps[layer]}
                    : (layer_total){.share = report->shares[layer]};
}

static bool is_none(layer_total total) {
    return total.steps == 0 && total.share.length == 0 && total.share.cost == 0;
}

static void put_total(buffer *out, layer_total total) {
    if (total.steps > 0) {
        put_count(out, total.steps);
        return;
    }
    put_text(out, "{\"length\":");
    put_distance(out, total.share.length);
    put_key(out, "cost");
    put_cost(out, total.share.cost);
    put_char(out, '}');
}

/* A layer may be named like another's index, or "unknown". Those share one key. */
static void put_by_layer(buffer *out, const answer *done, bool as_steps) {
    const bp_settings *settings = &done->run->config->settings;
    const bp_report *report = &done->result->report;
    bool is_done[BP_UNKNOWN_LAYER + 1] = {false};
    const char *separator = "";
    put_char(out, '{');
    for (int i = 0; i <= BP_UNKNOWN_LAYER; i++) {
        if (is_done[i] || is_none(total_of(report, i, as_steps)))
            continue;
        label_digits digits, other_digits;
        const char *label = layer_label(settings, i, &digits);
        layer_total sum = {0};
        for (int k = i; k <= BP_UNKNOWN_LAYER; k++) {
            layer_total one = total_of(report, k, as_steps);
            if (is_none(one) || strcmp(layer_label(settings, k, &other_digits), label) != 0)
                continue;
            sum.steps += one.steps;
            sum.share.length += one.share.length;
            sum.share.cost += one.share.cost;
            is_done[k] = true;
        }
        put_text(out, separator);
        put_json_string(out, label);
        put_char(out, ':');
        put_total(out, sum);
        separator = ",";
    }
    put_char(out, '}');
}

void put_layer_steps(buffer *out, const answer *done) {
    put_by_layer(out, done, true);
}

void put_breakdown(buffer *out, const answer *done) {
    put_by_layer(out, done, false);
}

void put_legs(buffer *out, const answer *done) {
    const bp_report *report = &done->result->report;
    for (size_t i = 0; i < report->leg_count; i++) {
        const bp_leg *leg = &report->legs[i];
        put_text(out, i == 0 ? "[{\"cost\":" : ",{\"cost\":");
        put_cost(out, leg->cost);
        if (leg->time != BP_NO_COST) {
            put_key(out, "time");
            put_cost(out, leg->time);
        }
        put_key(out, "length");
        put_distance(out, leg->length);
        put_key(out, "end");
        put_count(out, writes_path(done) ? leg->end : leg->steps);
        put_char(out, '}');
    }
    put_char(out, ']');
}

void put_costs_so_far(buffer *out, const answer *done) {
    put_char(out, '[');
    put_costs(out, done->result->report.costs_so_far, done->result->path.count, "null");
    put_char(out, ']');
}

void put_heights(buffer *out, const answer *done) {
    for (size_t i = 0; i < done->result->path.count; i++) {
        double height = done->result->report.heights[i];
        put_char(out, i == 0 ? '[' : ',');
        if (height <= -0.0005)
            put_char(out, '-');
        if (isnan(height))
            put_text(out, "null");
        else
            put_distance(out, fabs(height));
    }
    put_char(out, ']');
}

void put_headings(buffer *out, const answer *done) {
    for (size_t i = 0; i < done->result->path.count; i++) {
        put_char(out, i == 0 ? '[' : ',');
        put_angle(out, done->result->report.headings[i]);
    }
    put_char(out, ']');
}
