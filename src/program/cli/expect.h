/* Holding a result to its job's "expect". */
#ifndef CLI_EXPECT_H
#define CLI_EXPECT_H

#include "format/results.h"

/* Appends a message, ending in a zero byte, for each expectation that does not hold. */
void put_failed_expectations(buffer *out, const answer *done);

#endif
