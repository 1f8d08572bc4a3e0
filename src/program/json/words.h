/* Matching keys and words however they are spelt, and guessing what a wrong one meant. */
#ifndef JSON_WORDS_H
#define JSON_WORDS_H

#include "base/common.h"
#include "blurpath.h"

enum { LONGEST_WORD = 40 }; /* more than any known word, so cutting there makes no false match */

/* Letter case, separators between words and British spellings make no difference. */
bool word_matches(const char *given, const char *known);

/* Keys that only a person reads. */
bool key_is_remark(const char *key);

/* The likeliest meaning among the words that it has been shown. Start with only `given` set. */
typedef struct {
    const char *given;
    const char *meant; /* NULL if none is likely */
    int distance;
    bool near_miss; /* so close that it can hardly be anything else */
} guess;

void guess_consider(guess *best, const char *known);

/* Appends "did you mean" to a message if there is a guess, and returns whether there is. */
bool append_guess(bp_error *error, const guess *best);

/* Finds a word in a list that ends with NULL, or fails with the choices. */
bool choose_word(const char *given, const char *const *words, int *index, bp_error *error);

#endif
