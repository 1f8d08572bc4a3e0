/* What results are asked to hold: "report" and "columns". */
#include "keys/values.h"
#include "settings/configuration.h"

const char *const REPORT_WORDS[] = {"layers",    "clearance", "ids",   "legs",
                                    "breakdown", "along",     "moves", NULL};

static bool read_report_word(const reading *in, const cJSON *value, const key_spec *spec,
                             void *out) {
    (void)spec;
    int word;
    if (!read_choice(in, value, &(key_spec){.words = REPORT_WORDS}, &word))
        return false;
    *(unsigned *)out |= 1U << word;
    return true;
}

bool read_report(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    unsigned *words = out;
    bool flag = false;
    *words = 0;
    if (cJSON_IsArray(value))
        return read_items(in, value, read_report_word, spec, out, 0);
    if (!read_flag(in, value, spec, &flag))
        return read_report_word(in, value, spec, out) ||
               fail_expected(in, "true or false, or a list such as [\"legs\", \"breakdown\"]",
                             value);
    *words = flag ? REPORT_LAYERS | REPORT_CLEARANCE : 0;
    return true;
}

/* Each key that a result can have, and the report that gives it. */
static const struct {
    const char *key;
    unsigned report;
} RESULT_KEYS[] = {{"id"},
                   {"meta"},
                   {"status"},
                   {"error"},
                   {"failed"},
                   {"cost"},
                   {"length"},
                   {"steps"},
                   {"path"},
                   {"start"},
                   {"goal"},
                   {"start_index"},
                   {"goal_index"},
                   {"order"},
                   {"proven"},
                   {"links"},
                   {"from"},
                   {"to"},
                   {"layers", REPORT_LAYERS},
                   {"clearance", REPORT_CLEARANCE},
                   {"ascent", REPORT_CLEARANCE},
                   {"descent", REPORT_CLEARANCE},
                   {"start_id", REPORT_IDS},
                   {"goal_id", REPORT_IDS},
                   {"legs", REPORT_LEGS},
                   {"breakdown", REPORT_BREAKDOWN},
                   {"costs_so_far", REPORT_ALONG},
                   {"heights", REPORT_ALONG}};

static bool note_column(configuration *config, const char *name, bp_error *error) {
    span key = {name, strcspn(name, ".")};
    guess best = {name};
    for (size_t i = 0; i < COUNT_OF(RESULT_KEYS); i++) {
        if (span_equals(key, span_of(RESULT_KEYS[i].key))) {
            config->columns.reports |= RESULT_KEYS[i].report;
            config->columns.reports |=
                span_equals(key, span_of("links")) && span_after(span_of(name), "cost").text
                    ? REPORT_BREAKDOWN
                    : 0;
            return true;
        }
        guess_consider(&best, RESULT_KEYS[i].key);
    }
    return FAIL(error, "no result has %s; did you mean \"%s%s\"?", quote(name).text,
                best.meant ? best.meant : "meta.", best.meant ? "" : name);
}

bool read_columns(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    configuration *config = out;
    config->columns.names =
        read_list(in, value, read_text, spec, sizeof(char *), &config->columns.count);
    for (size_t i = 0; config->columns.names && i < config->columns.count; i++) {
        for (size_t k = 0; k < i; k++)
            if (strcmp(config->columns.names[k], config->columns.names[i]) == 0)
                return FAIL(in->error, "%s is there twice", quote(config->columns.names[i]).text);
        if (!note_column(config, config->columns.names[i], in->error))
            return false;
    }
    return config->columns.names != NULL;
}
