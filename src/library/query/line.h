/* What is done with a route's whole line, once all its legs have their points. */
#ifndef QUERY_LINE_H
#define QUERY_LINE_H

#include "query/query.h"

/* Whether its reports describe a line at any angle, and not its steps. */
static inline bool is_drawn_freely(const bp_job *job) {
    return job->path == BP_PATH_SMOOTH || job->path == BP_PATH_CURVE;
}

/* Draws the smooth line or the curve that the job may ask for, and adds the reports that go by it.
 */
bool finish_line(const job_query *query, uint64_t cost);

/* Makes the reports of a line at any angle, from the workspace's `line`. It is defined in
 * line_reports.c. */
bool report_line(const job_query *query, uint64_t cost);

/* Whether a jump leaves from a point. `jump` counts those so far, so ask for each point in turn. */
static inline bool jumps_from(const query_workspace *workspace, size_t index, size_t *jump) {
    if (*jump == workspace->jumps.count || workspace->jumps.items[*jump].at != index)
        return false;
    ++*jump;
    return true;
}

#endif
