/* Checking JSON before cJSON sees it: cJSON lets bad text through, and cannot say what is wrong. */
#ifndef JSON_CHECK_H
#define JSON_CHECK_H

#include "base/common.h"

enum { JSON_MAX_DEPTH = 64 };

typedef struct {
    const char *message; /* NULL if the text is sound */
    size_t offset;
} json_fault;

/* Checks that the text is one value, and turns its trailing commas into spaces. */
json_fault json_check(char *text, size_t length);

static inline bool json_is_space(char letter) {
    return letter == ' ' || letter == '\n' || letter == '\r' || letter == '\t';
}

#endif
