#include "json/words.h"

#include "base/error.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

typedef struct {
    char text[LONGEST_WORD + 16];
    int length;
} plain_word;

static plain_word simplify(const char *word) {
    static const char *const SPELLINGS[][2] = {{"colour", "color"},
                                               {"grey", "gray"},
                                               {"centring", "centering"},
                                               {"centre", "center"},
                                               {"metres", "meters"}};
    plain_word plain = {0};
    for (; *word && plain.length < LONGEST_WORD; word++) {
        if (!strchr("_- ", *word))
            plain.text[plain.length++] = (char)tolower((unsigned char)*word);
    }
    for (size_t i = 0; i < COUNT_OF(SPELLINGS); i++) {
        char *found = strstr(plain.text, SPELLINGS[i][0]);
        if (!found)
            continue;
        size_t british = strlen(SPELLINGS[i][0]), american = strlen(SPELLINGS[i][1]);
        memmove(found + american, found + british, strlen(found + british) + 1);
        memcpy(found, SPELLINGS[i][1], american);
    }
    plain.length = (int)strlen(plain.text);
    return plain;
}

bool word_matches(const char *given, const char *known) {
    /* Keys are matched for every job, and the first letter settles nearly all of that. */
    int first = *given | ('a' - 'A');
    if (first >= 'a' && first <= 'z' && first != (*known | ('a' - 'A')))
        return false;
    return strcmp(given, known) == 0 || strcmp(simplify(given).text, simplify(known).text) == 0;
}

bool key_is_remark(const char *key) {
    return *key == '_' || *key == '$' ||
           ((*key == 'c' || *key == 'C') && strcasecmp(key, "comment") == 0);
}

/* Insertions, deletions, replacements and swaps of neighbours. */
static int edit_distance(const plain_word *a, const plain_word *b) {
    uint8_t table[sizeof a->text][sizeof b->text];
    for (int i = 0; i <= a->length; i++)
        for (int k = 0; k <= b->length; k++) {
            int least = i + k;
            if (i > 0 && k > 0)
                least = MIN(MIN(table[i - 1][k], table[i][k - 1]) + 1,
                            table[i - 1][k - 1] + (a->text[i - 1] != b->text[k - 1]));
            if (i > 1 && k > 1 && a->text[i - 1] == b->text[k - 2] &&
                a->text[i - 2] == b->text[k - 1])
                least = MIN(least, table[i - 2][k - 2] + 1);
            table[i][k] = (uint8_t)least;
        }
    return table[a->length][b->length];
}

void guess_consider(guess *best, const char *known) {
    plain_word a = simplify(best->given), b = simplify(known);
    int distance = edit_distance(&a, &b), shorter = MIN(a.length, b.length);
    bool part = shorter >= 3 && (strstr(a.text, b.text) || strstr(b.text, a.text));
    if (part) /* of several words that hold it, the first is the best known */
        distance = MIN(distance, 4);
    if ((part || distance <= (shorter + 2) / 3) && (!best->meant || distance < best->distance))
        *best = (guess){best->given, known, distance, distance <= (shorter >= 3) + (shorter >= 7)};
}

bool append_guess(bp_error *error, const guess *best) {
    if (best->meant)
        error_append(error, "; did you mean %s?", quote(best->meant).text);
    return best->meant != NULL;
}

bool choose_word(const char *given, const char *const *words, int *index, bp_error *error) {
    guess best = {given};
    for (*index = 0; words[*index]; ++*index)
        if (word_matches(given, words[*index]))
            return true;
    error_set(error, BP_ERROR_INVALID, "%s is not one of", quote(given).text);
    for (int i = 0; words[i]; i++) {
        error_append(error, "%s \"%s\"", i > 0 ? "," : "", words[i]);
        guess_consider(&best, words[i]);
    }
    append_guess(error, &best);
    return false;
}
