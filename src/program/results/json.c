#include "results/result_keys.h"

void put_answer_json(buffer *out, const answer *done) {
    for (const result_key *key = RESULT_KEYS; key->key; key++) {
        if (!has_key(done, key))
            continue;
        put_text(out, key == RESULT_KEYS ? "{\"" : ",\"");
        put_text(out, key->key);
        put_text(out, "\":");
        key->put(out, done);
    }
    put_char(out, '}');
}

void put_grid_json(buffer *out, const bp_grid_info *grid) {
    put_format(out, "{\"width\":%d,\"height\":%d,\"penalty_min\":%d,\"penalty_max\":%d}",
               grid->width, grid->height, grid->penalty_min, grid->penalty_max);
}

static void put_header(buffer *out, const run_facts *run, bp_job_kind kind) {
    (void)kind;
    put_text(out, "{\"format\":1,\"grid\":");
    put_grid_json(out, run->grid);
    put_text(out, ",\"results\":[");
}

const result_format JSON_FORMAT = {.name = "json",
                                   .put_header = put_header,
                                   .put_answer = put_answer_json,
                                   .before_first = "\n",
                                   .before_next = ",\n",
                                   .footer = "\n]}\n"};
const result_format JSONL_FORMAT = {.name = "jsonl",
                                    .other_extension = "ndjson",
                                    .put_answer = put_answer_json,
                                    .after_each = "\n"};
