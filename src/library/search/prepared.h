/* A grid with all that searches on it need. One is created for each profile that jobs use. For
 * jobs' edits, a copy of that is patched, which first restores what the last edits changed.
 *
 * Threads share one. What they may add to it while they search is behind its lock. */
#ifndef SEARCH_PREPARED_H
#define SEARCH_PREPARED_H

#include "base/buffer.h"
#include "base/parallel.h"
#include "grid/layer_points.h"
#include "search/ground_bits.h"
#include "search/landmarks.h"
#include "steps/reach.h"

typedef enum {
    OPEN_CELLS_OF_LAYER,
    ALL_CELLS_OF_LAYER,
    MIDDLES_OF_LAYER,
    LAYER_QUESTIONS
} layer_question;

/* The answer to one such question. Its cells are counted first, as they may be too many to list. */
typedef struct {
    bool is_counted;
    point_list points; /* Its items are NULL until they are listed. */
} layer_answer;

typedef struct prepared_grid {
    bp_grid *grid;
    step_graph graph;
    link_index links; /* a copy uses its base's, unless its edits have moved an end */
    const bp_point *middles;
    struct prepared_grid *base; /* The grid that a copy was made from, or NULL. */
    buffer edits_key;           /* of the edits that it holds */

    /* The members below only make searches faster. The solver adds them between searches. */
    landmark_set landmarks;
    ground_bits ground;
    uint32_t *ways_out; /* Each cell's way out of its dead end. */

    thread_lock lock;
    _Atomic(reach_map *) parts;
    layer_answer layers[LAYER_SLOTS][LAYER_QUESTIONS];
} prepared_grid;

/* Both return NULL for lack of memory. A copy must be freed before its base. `middles` is as for
 * link_index_create. */
prepared_grid *prepared_create(const bp_map *map, int profile, code_filler *fill,
                               const bp_point *middles);
prepared_grid *prepared_copy(prepared_grid *base);
void prepared_free(prepared_grid *prepared);

static inline bool prepared_holds(const prepared_grid *copy, const prepared_grid *base, span key) {
    return copy && copy->base == base && span_equals(buffer_span(&copy->edits_key), key);
}

/* The version must be one that no grid has had. After a failure, which is for lack of memory, it
 * can only be freed. */
bool prepared_patch(prepared_grid *copy, bp_edits edits, span key, uint64_t version);

/* Frees all that only makes searches faster. Returns whether there was any. */
bool prepared_lighten(prepared_grid *prepared);

/* Returns the grid's own landmarks, or its base's if no step has become cheaper, or NULL. */
const landmark_set *prepared_landmarks(const prepared_grid *prepared);

/* Gives the grid's parts, which it finds if they are not just its regions; or NULL for lack of
 * memory. It may be called during searches. */
const region_set *prepared_regions(prepared_grid *prepared, step_reader *steps);

/* Counts some of a layer's points, and lists them if asked to. It too may be called during
 * searches, and fails for lack of memory. */
bool prepared_layer(prepared_grid *prepared, int layer, layer_question asked, bool lists,
                    bp_points *points);

#endif
