/* Checking JSON before cJSON sees it: cJSON lets bad text through, and cannot say what is wrong.
 * Comments and trailing commas become spaces, so that places in the text stay true. */
#ifndef JSON_CHECK_H
#define JSON_CHECK_H

#include "base/buffer.h"

enum { JSON_MAX_DEPTH = 64 };

typedef struct {
    span key, value; /* the key has its quotes */
} json_member;

typedef struct {
    json_member *items;
    size_t count, capacity;
    bool failed; /* for lack of memory */
} json_members;

typedef struct {
    char *at, *end;
    bool more_to_come;     /* whether the text may go on past `end` */
    int spare_depth;       /* levels allowed beyond JSON_MAX_DEPTH */
    json_members *members; /* if not NULL, gets those of an outermost object */
    const char *fault;
    bool keeps_comments; /* rather than turn them into spaces */
} json_checker;

/* Moves past one value, or to its first fault. */
bool json_check(json_checker *text);

/* Moves past spaces and comments, but stops before a comment that does not end within the text. */
void json_skip_space(json_checker *text, bool starts_line);

/* Whether such a comment, or the end, is next. */
bool json_is_cut_short(const json_checker *text);

static inline bool is_line_end(char letter) {
    return letter == '\n' || letter == '\r';
}

static inline bool is_digit(int letter) {
    return letter >= '0' && letter <= '9';
}

static inline bool json_is_space(char letter) {
    return letter == ' ' || letter == '\t' || is_line_end(letter);
}

#endif
