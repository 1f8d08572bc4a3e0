/* Filling a bp_error. Whatever fails gives false, so that a caller can `return FAIL(...)`. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include "base/common.h"
#include "blurpath.h"

void error_set(bp_error *error, bp_error_code code, const char *format, ...) PRINTF_LIKE(3);
void error_set_memory(bp_error *error);
void error_prepend(bp_error *error, const char *format, ...) PRINTF_LIKE(2);
void error_under_key(bp_error *error, const char *format, ...) PRINTF_LIKE(2);
void error_append(bp_error *error, const char *format, ...) PRINTF_LIKE(2);

#define FAIL(error, ...) (error_set(error, BP_ERROR_INVALID, __VA_ARGS__), false)
#define FAIL_MEMORY(error) (error_set_memory(error), false)

/* Passes on a failure with the place where it happened in front. */
#define FAIL_WITHIN(error, ...) (error_prepend(error, __VA_ARGS__), false)

/* The same for a key or an [index], which joins any path there: "layers[2].penalty: ...". */
#define FAIL_UNDER(error, ...) (error_under_key(error, __VA_ARGS__), false)
#define FAIL_UNDER_ITEM(error, key, index)                                                         \
    (error_under_key(error, "[%zu]", (size_t)(index)), FAIL_UNDER(error, key))

/* A fresh failure under a key. */
#define FAIL_AT(error, key, ...)                                                                   \
    (error_set(error, BP_ERROR_INVALID, __VA_ARGS__), FAIL_UNDER(error, "%s", key))

/* A user's text in quotes, fit for a message: escaped, and cut short if it is long. */
typedef struct {
    char text[160];
} quoted;

quoted quote(const char *text);

/* How much of some UTF-8 text fits `most` bytes without a cut inside a character. */
int whole_characters(const char *text, size_t length, size_t most);

#endif
