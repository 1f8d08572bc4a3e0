/* Holding a result to its job's "expect". */
#ifndef RESULTS_EXPECT_H
#define RESULTS_EXPECT_H

#include "results/results.h"

/* Appends a message, ending in a zero byte, for each expectation that does not hold. */
void put_failed_expectations(buffer *out, const answer *done);

#endif
