/* First each cell's distance within its column; then, along each row, the lower envelope of the
 * parabolas that those distances make. Taking a run of one label at a time, with a parabola of
 * height 0 just past either end, serves all labels in one pass. */
#include "grid/distance.h"

#include "base/envelope.h"
#include "base/memory.h"

#include <string.h>

enum { FAR_IN_COLUMN = 1 << 20 };

static void measure_columns(const uint8_t *labels, size_t width, size_t count,
                            uint32_t *distances) {
    for (size_t i = 0; i < width; i++)
        distances[i] = FAR_IN_COLUMN;
    for (size_t row = width; row < count; row += width)
        for (size_t i = row; i < row + width; i++)
            distances[i] = 1 + (labels[i] == labels[i - width]) * distances[i - width];
    for (size_t row = count - width; row > 0; row -= width)
        for (size_t i = row - width; i < row; i++) {
            uint32_t from_below = 1 + (labels[i] == labels[i + width]) * distances[i + width];
            distances[i] = MIN(distances[i], from_below);
        }
}

static void measure_run(uint32_t *row, int first, int end, int width, parabola *envelope) {
    size_t count = 0;
    for (int x = MAX(first - 1, 0); x < MIN(end + 1, width); x++) {
        int64_t in_column = x >= first && x < end ? row[x] : 0;
        if (in_column < FAR_IN_COLUMN)
            count = envelope_add(envelope, count, (parabola){x, in_column * in_column, first});
    }
    for (int x = end - 1; x >= first; x--) {
        while (count > 0 && envelope[count - 1].from > x)
            count--;
        row[x] = count == 0 ? NO_DISTANCE
                            : (uint32_t)MIN(parabola_at(&envelope[count - 1], x), NO_DISTANCE - 1);
    }
}

static void measure_row(const uint8_t *labels, uint8_t ignored, int width, uint32_t *row,
                        parabola *envelope) {
    for (int first = 0, end = 0; first < width; first = end) {
        while (end < width && labels[end] == labels[first])
            end++;
        if (labels[first] == ignored)
            memset(row + first, 0, (size_t)(end - first) * sizeof *row);
        else
            measure_run(row, first, end, width, envelope);
    }
}

bool distance_transform(const uint8_t *labels, uint8_t ignored, int width, int height,
                        uint32_t *distances) {
    assert(width > 0 && height > 0);
    size_t count = (size_t)width * height;
    parabola *envelope = allocate_zeroed(width, sizeof *envelope);
    if (!envelope)
        return false;
    measure_columns(labels, width, count, distances);
    for (size_t row = 0; row < count; row += width)
        measure_row(labels + row, ignored, width, distances + row, envelope);
    free(envelope);
    return true;
}
