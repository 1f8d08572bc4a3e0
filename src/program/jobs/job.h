/* A job as a file gives it. */
#ifndef JOBS_JOB_H
#define JOBS_JOB_H

#include "base/buffer.h"
#include "keys/keys.h"

#include <math.h>

typedef struct {
    bp_status status;
    bp_range cost, time, length, steps, clearance, turn_radius; /* NAN where they are not stated */
    const int *avoids;                                          /* layers */
    size_t avoid_count;
    bp_places passes;
    const char *const *pass_names; /* as messages give them */
} expectation;

/* The words of "report", in their order. */
enum {
    REPORT_LAYERS = 1,
    REPORT_CLEARANCE = 2,
    REPORT_IDS = 4,
    REPORT_LEGS = 8,
    REPORT_BREAKDOWN = 16,
    REPORT_ALONG = 32,
    REPORT_HEADINGS = 64,
    REPORT_MOVES = 128,
    REPORT_TURN_RADIUS = 256
};

extern const char *const REPORT_WORDS[];
extern const key_spec JOB_KEYS[], EXPECT_KEYS[];

/* What the results of one kind of job hold. The library says which keys it takes. */
typedef struct {
    const char *name;
    bool has_path, has_window, has_cost;
} job_kind;

enum { MOST_KINDS = 8, MOST_STATUSES = 16 };

/* By bp_job_kind; a NULL name ends it. */
extern const job_kind JOB_KINDS[MOST_KINDS];

typedef struct {
    bp_job job;
    bool lists_starts, lists_goals; /* Whether it has the key "starts", and the key "goals". */
    span id, meta;                  /* as compact JSON; the latter may be empty */
    span id_text;                   /* the id without JSON's quotes and escapes */
    unsigned report;
    const expectation *expect; /* or NULL */
    const char *fault;         /* why it is invalid, or NULL */
    span warnings;             /* each ends in a zero byte */
    uint64_t index;            /* among the run's jobs, and so its default id */
    uint64_t line;             /* in its file, or 0 */
} job_entry;

/* What a job's keys are read into. */
typedef struct {
    job_entry entry;
    bp_place start, goal; /* Each has the point NAN until it is stated. */
    double snap;          /* It is NAN until it is stated. */
    bool partial;
} job_form;

static inline const job_kind *kind_of(const job_entry *entry) {
    return &JOB_KINDS[entry->job.kind];
}

static inline bool is_stated(const bp_place *end) {
    return end->kind != BP_PLACE_POINT || !isnan(end->point.x);
}

static inline job_form blank_job(void) {
    return (job_form){.entry.job = bp_default_job(),
                      .start.point = {NAN, NAN},
                      .goal.point = {NAN, NAN},
                      .snap = NAN};
}

#endif
