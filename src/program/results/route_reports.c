/* The keys that "report" adds to a route's JSON. */
#include "results/results.h"
#include "json/writer.h"

#include <math.h>

typedef struct {
    size_t steps;
    bp_share share;
} layer_total;

static layer_total total_of(const bp_result *result, int layer, bool as_steps) {
    return as_steps ? (layer_total){.steps = result->layer_steps[layer]}
                    : (layer_total){.share = result->shares[layer]};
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
    bool is_done[BP_UNKNOWN_LAYER + 1] = {false};
    const char *separator = "";
    put_text(out, as_steps ? ",\"layers\":{" : ",\"breakdown\":{");
    for (int i = 0; i <= BP_UNKNOWN_LAYER; i++) {
        if (is_done[i] || is_none(total_of(done->result, i, as_steps)))
            continue;
        label_digits scratch, other_digits;
        const char *label = layer_label(settings, i, &scratch);
        layer_total sum = {0};
        for (int k = i; k <= BP_UNKNOWN_LAYER; k++) {
            layer_total one = total_of(done->result, k, as_steps);
            if (is_none(one) || strcmp(layer_label(settings, k, &other_digits), label) != 0)
                continue;
            sum = (layer_total){
                sum.steps + one.steps,
                {sum.share.length + one.share.length, sum.share.cost + one.share.cost}};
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

static void put_clearance(buffer *out, const answer *done) {
    put_key(out, "clearance");
    if (isinf(done->result->clearance))
        put_text(out, "null");
    else
        put_distance(out, done->result->clearance);
    if (!done->run->config->settings.elevation)
        return;
    put_key(out, "ascent");
    put_distance(out, done->result->ascent);
    put_key(out, "descent");
    put_distance(out, done->result->descent);
}

static void put_ids(buffer *out, const answer *done) {
    const bp_result *result = done->result;
    const bp_job *job = result->job;
    const char *ids[] = {result->starts.count > 0 ? place_id(done, KEY_STARTS, result->start_index)
                                                  : place_id(done, KEY_START, 0),
                         job->extension->ends_at_via
                             ? place_id(done, KEY_VIA, result->order[job->via.count - 1])
                         : job->goals.count > 0 ? place_id(done, KEY_GOALS, result->goal_index)
                                                : place_id(done, KEY_GOAL, 0)};
    for (int i = 0; i < 2; i++)
        if (ids[i]) {
            put_key(out, i ? "goal_id" : "start_id");
            put_json_string(out, ids[i]);
        }
}

static void put_legs(buffer *out, const answer *done) {
    const bp_result *result = done->result;
    for (size_t i = 0; i < result->leg_count; i++) {
        put_text(out, i == 0 ? ",\"legs\":[{\"cost\":" : ",{\"cost\":");
        put_cost(out, result->legs[i].cost);
        put_key(out, "length");
        put_distance(out, result->legs[i].length);
        put_key(out, "end");
        put_count(out, writes_path(done) ? result->legs[i].end : result->legs[i].steps);
        put_char(out, '}');
    }
    put_char(out, ']');
}

static void put_along(buffer *out, const bp_result *result) {
    put_text(out, ",\"costs_so_far\":[");
    put_costs(out, result->costs_so_far, result->path.count, "null");
    for (size_t i = 0; result->heights && i < result->path.count; i++) {
        put_text(out, i == 0 ? "],\"heights\":[" : ",");
        put_bytes(out, "-", result->heights[i] <= -0.0005);
        put_distance(out, fabs(result->heights[i]));
    }
    put_char(out, ']');
}

void put_route_reports(buffer *out, const answer *done) {
    unsigned wanted = done->entry->report;
    if (wanted & REPORT_LAYERS)
        put_by_layer(out, done, true);
    if (wanted & REPORT_CLEARANCE)
        put_clearance(out, done);
    if (wanted & REPORT_IDS)
        put_ids(out, done);
    if (wanted & REPORT_LEGS)
        put_legs(out, done);
    if (wanted & REPORT_BREAKDOWN)
        put_by_layer(out, done, false);
    if (wanted & REPORT_ALONG && done->entry->job.path != BP_PATH_NONE)
        put_along(out, done->result);
}
