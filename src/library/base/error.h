/* Filling a bp_error. Whatever fails gives false, so that a caller can `return FAIL(...)`. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include "base/common.h"
#include "blurpath.h"

void error_set(bp_error *error, bp_error_code code, const char *format, ...) PRINTF_LIKE(3);
void error_prepend(bp_error *error, const char *format, ...) PRINTF_LIKE(2);
void error_under_key(bp_error *error, const char *format, ...) PRINTF_LIKE(2);
void error_append(bp_error *error, const char *format, ...) PRINTF_LIKE(2);

#define FAIL(error, ...) (error_set(error, BP_ERROR_INVALID, __VA_ARGS__), false)
#define FAIL_MEMORY(error) (error_set(error, BP_ERROR_MEMORY, "out of memory"), false)

/* Passes on a failure with the place where it happened in front. */
#define FAIL_WITHIN(error, ...) (error_prepend(error, __VA_ARGS__), false)

/* The same for a key or an [index], which joins any path there: "layers[2].penalty: ...". */
#define FAIL_UNDER(error, ...) (error_under_key(error, __VA_ARGS__), false)

/* A user's text in quotes, fit for a message: escaped, and cut short if it is long. */
typedef struct {
    char text[160];
} quoted;

quoted quote(const char *text);

#endif
