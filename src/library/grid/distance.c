/* First each cell's distance within its column; then, along each row, the lower envelope of the
 * parabolas that those distances make. Taking a run of one label at a time, with a parabola of
 * height 0 just past either end, serves all labels in one pass. */
#include "grid/distance.h"

#include "base/envelope.h"
#include "base/memory.h"

#include <string.h>

enum { FAR_IN_COLUMN = 1 << 20 };

static void spread_to_row(const label_sheet *sheet, uint32_t *distances, size_t y, size_t from_y) {
    size_t width = sheet->width;
    const uint8_t *labels = sheet->labels + y * width,
                  *from_labels = sheet->labels + from_y * width;
    uint32_t *row = distances + y * width;
    const uint32_t *from = distances + from_y * width;
    for (size_t x = 0; x < width; x++) {
        uint32_t distance = 1 + (labels[x] == from_labels[x]) * from[x];
        row[x] = MIN(row[x], distance);
    }
}

/* Where columns repeat, each sweep goes on across the seam for a second lap. */
static void measure_columns(const label_sheet *sheet, uint32_t *distances) {
    int last = sheet->height - 1, period = sheet->period.y;
    for (size_t i = 0; i < (size_t)sheet->width * sheet->height; i++)
        distances[i] = FAR_IN_COLUMN;
    for (int lap = 0; lap <= (period > 0); lap++) {
        if (lap > 0)
            spread_to_row(sheet, distances, 0, period - 1);
        for (int y = 1; y <= last; y++)
            spread_to_row(sheet, distances, y, y - 1);
    }
    for (int lap = 0; lap <= (period > 0); lap++) {
        if (lap > 0)
            spread_to_row(sheet, distances, last, last + 1 - period);
        for (int y = last - 1; y >= 0; y--)
            spread_to_row(sheet, distances, y, y + 1);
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

bool distance_transform(label_sheet sheet, uint32_t *distances) {
    assert(sheet.width > 0 && sheet.height > 0);
    /* A row that repeats is measured with half a period more at each end. */
    int period = sheet.period.x, more = (period + 1) / 2, length = sheet.width + 2 * more;
    parabola *envelope = allocate_zeroed(length, sizeof *envelope);
    uint8_t *long_labels = allocate_bytes(length);
    uint32_t *long_row = allocate_zeroed(length, sizeof *long_row);
    bool ok = envelope && long_labels && long_row;
    if (ok)
        measure_columns(&sheet, distances);
    for (size_t y = 0; ok && y < (size_t)sheet.height; y++) {
        const uint8_t *labels = sheet.labels + y * sheet.width;
        uint32_t *row = distances + y * sheet.width;
        if (period == 0) {
            measure_row(labels, sheet.ignored, sheet.width, row, envelope);
            continue;
        }
        for (int i = 0, x = period - more; i < length; i++, x = x + 1 < period ? x + 1 : 0) {
            long_labels[i] = labels[x];
            long_row[i] = row[x];
        }
        measure_row(long_labels, sheet.ignored, length, long_row, envelope);
        memcpy(row, long_row + more, sheet.width * sizeof *row);
    }
    free(envelope);
    free(long_labels);
    free(long_row);
    return ok;
}
