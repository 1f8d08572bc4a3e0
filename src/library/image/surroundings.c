/* A feature transform, after Felzenszwalb and Huttenlocher: first the nearest pixel in each column,
 * and then along each row the lower envelope of their parabolas. Pixels are compared by their
 * squared distance x RANKS + the rank of their layer, which settles ties exactly. */
#include "image/surroundings.h"

#include "base/envelope.h"
#include "base/memory.h"

#include <string.h>

enum { RANKS = 256, ROOT_OF_RANKS = 16 };
enum { NOT_IN_COLUMN = 1 << 30 };

typedef struct {
    const map_frame *frame;
    uint8_t *layers;
    uint32_t ranks[RANKS]; /* by layer; NOT_IN_COLUMN for what is no layer */
    uint8_t layers_by_rank[RANKS];
    uint32_t *nearest; /* for each pixel: the distance in its column x RANKS + the rank */
    parabola *envelope;
} feature_transform;

static void rank_layers(feature_transform *transform, const bp_settings *settings) {
    uint32_t rank = 0;
    for (size_t i = 0; i < RANKS; i++)
        transform->ranks[i] = NOT_IN_COLUMN;
    for (int walkable = 0; walkable <= 1; walkable++)
        for (size_t i = 0; i < settings->layer_count; i++)
            if (settings->layers[i].ground.walkable == walkable) {
                transform->layers_by_rank[rank] = (uint8_t)i;
                transform->ranks[i] = rank++;
            }
}

static void pass_between_rows(const feature_transform *transform, int from, int to) {
    size_t width = transform->frame->x.pixels, height = transform->frame->y.pixels;
    const uint32_t *source = transform->nearest + from % height * width;
    uint32_t *target = transform->nearest + to % height * width;
    for (size_t x = 0; x < width; x++)
        target[x] = MIN(target[x], source[x] + RANKS);
}

static void search_columns(const feature_transform *transform) {
    const map_frame *frame = transform->frame;
    int rows = frame->y.wraps ? 2 * frame->y.pixels : frame->y.pixels;
    for (size_t i = 0; i < (size_t)frame->x.pixels * frame->y.pixels; i++)
        transform->nearest[i] = transform->ranks[transform->layers[i]];
    for (int y = 1; y < rows; y++)
        pass_between_rows(transform, y - 1, y);
    for (int y = rows - 1; y > 0; y--)
        pass_between_rows(transform, y, y - 1);
}

/* A wrapped row is laid out three times, and read in the middle. */
static void search_row(const feature_transform *transform, size_t y) {
    int64_t width = transform->frame->x.pixels, start = transform->frame->x.wraps ? width : 0;
    const uint32_t *nearest = transform->nearest + y * width;
    uint8_t *layers = transform->layers + y * width;
    size_t count = 0;
    for (int64_t x = 0; x < 2 * start + width; x++) {
        int64_t rows = nearest[x % width] / RANKS, rank = nearest[x % width] % RANKS;
        parabola curve = {.x = x * ROOT_OF_RANKS, .height = rows * rows * RANKS + rank};
        if (nearest[x % width] < NOT_IN_COLUMN)
            count = envelope_add(transform->envelope, count, curve);
    }
    for (int64_t x = width - 1; x >= 0 && count > 0; x--) {
        while (transform->envelope[count - 1].from > (start + x) * ROOT_OF_RANKS)
            count--;
        if (layers[x] == BP_UNKNOWN_LAYER)
            layers[x] = transform->layers_by_rank[transform->envelope[count - 1].height % RANKS];
    }
}

bool assign_surrounding_layers(const map_frame *frame, const bp_settings *settings,
                               uint8_t *layers) {
    size_t width = frame->x.pixels, height = frame->y.pixels;
    feature_transform transform = {.frame = frame,
                                   .layers = layers,
                                   .nearest = allocate_large(width * height, sizeof(uint32_t)),
                                   .envelope = allocate_zeroed(3 * width, sizeof(parabola))};
    bool ok = transform.nearest && transform.envelope;
    if (ok) {
        rank_layers(&transform, settings);
        search_columns(&transform);
        for (size_t y = 0; y < height; y++)
            if (memchr(layers + y * width, BP_UNKNOWN_LAYER, width))
                search_row(&transform, y);
    }
    free(transform.nearest);
    free(transform.envelope);
    return ok;
}
