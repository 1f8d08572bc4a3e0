#include "grid/regions.h"

#include <string.h>

/* While labelling, a run's `region` is the index of an earlier run of its region, or its own. */
static uint32_t find_root(open_run *runs, uint32_t index) {
    while (runs[index].region != index)
        index = runs[index].region = runs[runs[index].region].region;
    return index;
}

static void unite(open_run *runs, uint32_t a, uint32_t b) {
    a = find_root(runs, a);
    b = find_root(runs, b);
    runs[MAX(a, b)].region = MIN(a, b);
}

static bool add_runs(region_set *regions, const uint8_t *row, int width) {
    const uint8_t *end = row + width;
    for (const uint8_t *at = row; at < end && (at = memchr(at, 0, end - at));) {
        const uint8_t *wall = memchr(at, 1, end - at), *stop = wall ? wall : end;
        open_run run = {(uint16_t)(at - row), (uint16_t)(stop - row - 1),
                        (uint32_t)regions->runs.count};
        if (!LIST_PUSH(regions->runs, run))
            return false;
        at = stop;
    }
    return true;
}

static void join_to_row_above(region_set *regions, int y, int slack) {
    open_run *runs = regions->runs.items;
    uint32_t above = regions->row_starts[y - 1], here = regions->row_starts[y];
    while (above < regions->row_starts[y] && here < regions->row_starts[y + 1]) {
        if (runs[above].first <= runs[here].last + slack &&
            runs[here].first <= runs[above].last + slack)
            unite(runs, above, here);
        if (runs[above].last < runs[here].last)
            above++;
        else
            here++;
    }
}

static bool number_regions(region_set *regions) {
    open_run *runs = regions->runs.items;
    for (uint32_t i = 0; i < regions->runs.count; i++)
        runs[i].region =
            runs[i].region == i ? (uint32_t)regions->count++ : runs[runs[i].region].region;
    regions->summaries = allocate_zeroed(regions->count, sizeof *regions->summaries);
    for (int y = 0; regions->summaries && y < regions->height; y++)
        for (uint32_t i = regions->row_starts[y]; i < regions->row_starts[y + 1]; i++) {
            region_summary *summary = &regions->summaries[runs[i].region];
            if (summary->cells == 0)
                summary->first = (cell){runs[i].first, y};
            summary->last = (cell){runs[i].last, y};
            summary->cells += runs[i].last - runs[i].first + 1;
        }
    return regions->summaries != NULL;
}

static bool copy_runs(region_set *regions, const region_set *from, int y) {
    if (!LIST_RESERVE(regions->runs,
                      regions->runs.count + from->row_starts[y + 1] - from->row_starts[y]))
        return false;
    for (uint32_t i = from->row_starts[y]; i < from->row_starts[y + 1]; i++, regions->runs.count++)
        regions->runs.items[regions->runs.count] = (open_run){
            from->runs.items[i].first, from->runs.items[i].last, (uint32_t)regions->runs.count};
    return true;
}

bool regions_label_rows(region_set *regions, const region_rows *rows) {
    size_t expected = rows->like ? rows->like->runs.count + rows->height : (size_t)rows->height;
    *regions =
        (region_set){.height = rows->height,
                     .row_starts = allocate_zeroed((size_t)rows->height + 1, sizeof(uint32_t))};
    if (!regions->row_starts || !LIST_RESERVE(regions->runs, expected))
        return false;
    for (int y = 0; y < rows->height; y++) {
        const uint8_t *blocked = rows->get(rows, y);
        if (!(blocked ? add_runs(regions, blocked, rows->width)
                      : rows->like && copy_runs(regions, rows->like, y)))
            return false;
        regions->row_starts[y + 1] = (uint32_t)regions->runs.count;
        if (y > 0)
            join_to_row_above(regions, y, rows->corners_connect);
    }
    return number_regions(regions);
}

static const uint8_t *row_of_array(const region_rows *rows, int y) {
    return (const uint8_t *)rows->context + (size_t)y * rows->width;
}

bool regions_label(region_set *regions, const uint8_t *blocked, int width, int height,
                   bool corners_connect) {
    return regions_label_rows(
        regions, &(region_rows){width, height, corners_connect, row_of_array, blocked});
}

void regions_free(region_set *regions) {
    free(regions->runs.items);
    free(regions->row_starts);
    free(regions->summaries);
}

/* The index of the first run in the cell's row that does not end before it. */
static uint32_t run_from(const region_set *regions, cell place) {
    uint32_t low = regions->row_starts[place.y], high = regions->row_starts[place.y + 1];
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (regions->runs.items[middle].last < place.x)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t region_at(const region_set *regions, cell place) {
    return regions->runs.items[run_from(regions, place)].region;
}

bool region_holds(const region_set *regions, uint32_t region, cell place) {
    uint32_t index = run_from(regions, place);
    if (index == regions->row_starts[place.y + 1])
        return false;
    const open_run *run = &regions->runs.items[index];
    return run->first <= place.x && (region == ANY_REGION || run->region == region);
}

typedef struct {
    const region_set *regions;
    uint32_t region;
    cell place;
    cell_shape shape;
    uint64_t reach; /* shrinks to the least distance found */
    cell_list *nearest;
} nearest_query;

/* Looks along row y for the region's first run to the left (way -1) or to the right (way 1). */
static bool scan_row(nearest_query *query, int y, int way) {
    const region_set *regions = query->regions;
    int64_t i = (int64_t)run_from(regions, (cell){query->place.x, y}) - (way < 0);
    for (; i >= regions->row_starts[y] && i < regions->row_starts[y + 1]; i += way) {
        const open_run *run = &regions->runs.items[i];
        cell candidate = {CLAMP(query->place.x, run->first, run->last), y};
        uint64_t distance = distance_rank(query->shape, candidate, query->place);
        if (distance > query->reach)
            break;
        if (query->region != ANY_REGION && run->region != query->region)
            continue;
        if (distance < query->reach)
            query->nearest->count = 0;
        query->reach = distance;
        return LIST_PUSH(*query->nearest, candidate);
    }
    return true;
}

static int in_reading_order(const void *left, const void *right) {
    const cell *a = left, *b = right;
    return a->y != b->y ? a->y - b->y : a->x - b->x;
}

bool regions_nearest_cells(const region_set *regions, uint32_t region, cell place, cell_shape shape,
                           uint64_t reach, cell_list *nearest) {
    nearest_query query = {regions, region, place, shape, reach, nearest};
    nearest->count = 0;
    int middle = CLAMP(place.y, 0, regions->height - 1);
    for (int i = 0; i < 2 * regions->height; i++) { /* outwards, above and below in turn */
        int y = middle + (i % 2 ? (i + 1) / 2 : -i / 2);
        if (y < 0 || y >= regions->height)
            continue;
        if (distance_rank(shape, (cell){place.x, y}, place) > query.reach)
            break;
        if (!scan_row(&query, y, -1) || !scan_row(&query, y, 1))
            return false;
    }
    if (nearest->count > 1)
        qsort(nearest->items, nearest->count, sizeof(cell), in_reading_order);
    return true;
}
