/* How results and messages name a job's places. Indexes count them as results do. */
#ifndef RESULTS_PLACES_H
#define RESULTS_PLACES_H

#include "results/results.h"

typedef enum { OF_STARTS, OF_GOALS, OF_VIA, OF_FROM, OF_TO } place_key;

bp_place answer_place(const answer *done, place_key key, size_t index);

/* Whether a job has a list of starts or of goals, or a name that stands for several. */
bool has_several(const answer *done, place_key key);

static inline place_key key_of_columns(const answer *done) {
    return done->result->to.count > 0 ? OF_TO : OF_FROM;
}

/* Whether the place of a matrix's row or column is outside or blocked. */
bool is_misplaced(const answer *done, bool is_column, size_t index);

/* Append a place's id, or else its point, as a JSON string; and a list of the first `count`. */
void put_place_name(buffer *out, const answer *done, place_key key, size_t index);
void put_place_names(buffer *out, const answer *done, place_key key, size_t count);

/* Appends the key, index and any id of that place, and the point of one that is a layer's cell. */
void put_matrix_place(buffer *out, const answer *done, bool is_column, size_t index);

/* Appends the words for the first of a result's misplaced places. */
void put_misplaced(buffer *out, const answer *done);

#endif
