/* The results as a JUnit report, with a test case for each job. The cases are held until the end,
 * because the report begins with their counts. */
#include "pictures/markup.h"
#include "results/sink.h"

typedef enum { CASE_PASSED, CASE_FAILED, CASE_INVALID, CASE_SKIPPED, VERDICTS } verdict;

typedef struct {
    buffer cases, message;
    size_t counts[VERDICTS];
} junit_report;

const result_format JUNIT_FORMAT = {.name = "junit", .other_extension = "xml"};

/* A job is packed as its verdict, and then its messages, each of which ends in a zero byte. */
static void pack(buffer *out, const output_sink *sink, const answer *done) {
    (void)sink;
    const bp_result *result = done->result;
    if (result->status == BP_INVALID) {
        put_format(out, "%c%s%c", CASE_INVALID, result->error, '\0');
    } else if (result->status == BP_SKIPPED) {
        put_format(out, "%cthe job is optional, and a place that it names is absent%c",
                   CASE_SKIPPED, '\0');
    } else {
        put_char(out, done->failed.length > 0 ? CASE_FAILED : CASE_PASSED);
        put_span(out, done->failed);
    }
}

static void add_message(junit_report *report, const char *text) {
    if (report->message.count > 0)
        put_text(&report->message, "&#10;");
    put_xml_text(&report->message, span_of(text), SIZE_MAX);
}

/* The case takes the messages that were added since the last one. */
static void add_case(const output_sink *sink, span name, verdict outcome) {
    static const char *const ELEMENTS[] = {NULL, "failure", "error", "skipped"};
    junit_report *report = sink->state;
    buffer *out = &report->cases;
    int length = (int)report->message.count;
    put_text(out, "    <testcase classname=\"");
    put_xml_text(out, span_of(sink->run->map_label), SIZE_MAX);
    put_text(out, "\" name=\"");
    put_xml_text(out, name, SIZE_MAX);
    out->failed |= report->message.failed;
    if (outcome == CASE_PASSED || out->failed)
        put_text(out, "\"/>\n");
    else
        put_format(out, "\">\n      <%s message=\"%.*s\">%.*s</%s>\n    </testcase>\n",
                   ELEMENTS[outcome], length, report->message.items, length, report->message.items,
                   ELEMENTS[outcome]);
    report->counts[outcome]++;
    report->message.count = 0;
}

static bool take(output_sink *sink, const packed_result *packed) {
    junit_report *report = sink->state;
    const golden_report *differences = sink->run->differences;
    span bytes = packed->bytes;
    verdict outcome = (verdict)bytes.text[0];
    for (size_t at = 1; at < bytes.length; at += strlen(bytes.text + at) + 1)
        add_message(report, bytes.text + at);
    for (size_t i = 0; i < differences->changes.count; i++)
        add_message(report, differences->changes.items[i].said);
    if (differences->changes.count > 0 && outcome != CASE_INVALID)
        outcome = CASE_FAILED;
    add_case(sink, packed->entry->id_text, outcome);
    return !report->cases.failed;
}

/* What differs from a golden file and belongs to no job of the run is a failed case too. */
static bool finish(output_sink *sink, bp_error *error) {
    junit_report *report = sink->state;
    const golden_report *differences = sink->run->differences;
    for (size_t i = 0; i < differences->changes.count; i++) {
        add_message(report, differences->changes.items[i].said);
        add_case(sink, span_of(differences->changes.items[i].id), CASE_FAILED);
    }
    if (differences->of_the_map.count > 0) {
        put_xml_text(&report->message,
                     (span){differences->of_the_map.items, differences->of_the_map.count - 1},
                     SIZE_MAX);
        add_case(sink, span_of("the map"), CASE_FAILED);
    }

    const size_t *counts = report->counts;
    buffer out = {.failed = report->cases.failed};
    put_text(&out,
             "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite name=\"");
    put_xml_text(&out, span_of(sink->run->map_label), SIZE_MAX);
    put_format(&out, "\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\">\n",
               counts[CASE_PASSED] + counts[CASE_FAILED] + counts[CASE_INVALID] +
                   counts[CASE_SKIPPED],
               counts[CASE_FAILED], counts[CASE_INVALID], counts[CASE_SKIPPED]);
    put_span(&out, buffer_span(&report->cases));
    put_text(&out, "  </testsuite>\n</testsuites>\n");
    return output_take(sink->file, &out, error);
}

static void release(output_sink *sink) {
    junit_report *report = sink->state;
    free(report->cases.items);
    free(report->message.items);
}

const sink_type JUNIT_SINK = {.state_size = sizeof(junit_report),
                              .needs_jobs = true,
                              .is_text = true,
                              .shows_differences = true,
                              .pack = pack,
                              .take = take,
                              .finish = finish,
                              .release = release};
