/* A result that is read back from its JSON: a golden one, or the run's own. Both are read in the
 * same way, whichever form their points and tables have. These functions may run on any thread. */
#ifndef COMPARE_RECORD_H
#define COMPARE_RECORD_H

#include "results/results.h"
#include "json/value.h"

typedef struct {
    span x, y;       /* The numbers as they are written. */
    int column, row; /* The cell that the point lies in. */
    bool is_cell;    /* Whether it is that cell's own point, and not a job's or a curve's. */
    bool by_link;    /* Whether a link leads to the point. */
} written_point;

typedef struct {
    json_members members; /* Their keys have no quotes. */

    /* These are empty until record_read_path is called. */
    LIST(written_point) written;
    cut_path path; /* It ends before the first point that is off the map. */
    arena pool;
} record;

/* The text must outlast the record, and may be empty. Both fail for lack of memory. */
bool record_read(record *result, span text);
bool record_read_path(record *result, const run_facts *run);

void record_free(record *result);

/* Returns an empty span if there is no such member. */
span record_find(const record *result, span key);

static inline span record_get(const record *result, const char *key) {
    return record_find(result, span_of(key));
}

/* Reads a point that is an array or an object. The numbers of anything else are empty. */
written_point read_written_point(span point);

#endif
