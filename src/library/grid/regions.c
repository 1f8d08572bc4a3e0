#include "grid/regions.h"

bool regions_begin(region_set *regions, int height) {
    *regions = (region_set){.height = height,
                            .row_starts = allocate_zeroed((size_t)height + 1, sizeof(uint32_t))};
    return regions->row_starts && LIST_RESERVE(regions->runs, (size_t)height);
}

/* Until they are numbered, a run's `region` is the index of an earlier run of its region, or its
 * own.
 */
bool regions_add_run(region_set *regions, int first, int last) {
    assert(first >= 0 && first <= last);
    open_run run = {(uint16_t)first, (uint16_t)last, (uint32_t)regions->runs.count};
    return LIST_PUSH(regions->runs, run);
}

uint32_t regions_root(region_set *regions, uint32_t run) {
    open_run *runs = regions->runs.items;
    while (runs[run].region != run)
        run = runs[run].region = runs[runs[run].region].region;
    return run;
}

void regions_unite(region_set *regions, uint32_t a, uint32_t b) {
    assert(a < regions->runs.count && b < regions->runs.count);
    a = regions_root(regions, a);
    b = regions_root(regions, b);
    regions->runs.items[MAX(a, b)].region = MIN(a, b);
}

void regions_join_to_row_above(region_set *regions, int y, bool at_corners) {
    open_run *runs = regions->runs.items;
    uint32_t above = regions->row_starts[y - 1], here = regions->row_starts[y];
    while (above < regions->row_starts[y] && here < regions->row_starts[y + 1]) {
        if (runs[above].first <= runs[here].last + at_corners &&
            runs[here].first <= runs[above].last + at_corners)
            regions_unite(regions, above, here);
        if (runs[above].last < runs[here].last)
            above++;
        else
            here++;
    }
}

bool regions_number(region_set *regions) {
    open_run *runs = regions->runs.items;
    for (uint32_t i = 0; i < regions->runs.count; i++)
        runs[i].region =
            runs[i].region == i ? (uint32_t)regions->count++ : runs[runs[i].region].region;
    regions->summaries = allocate_zeroed(regions->count, sizeof *regions->summaries);
    if (regions->summaries)
        for (int y = 0; y < regions->height; y++)
            for (uint32_t i = regions->row_starts[y]; i < regions->row_starts[y + 1]; i++) {
                region_summary *summary = &regions->summaries[runs[i].region];
                if (summary->cells == 0)
                    summary->first = (cell){runs[i].first, y};
                summary->last = (cell){runs[i].last, y};
                summary->cells += runs[i].last - runs[i].first + 1;
            }
    return regions->summaries != NULL;
}

void regions_free(region_set *regions) {
    free(regions->runs.items);
    free(regions->row_starts);
    free(regions->summaries);
    *regions = (region_set){0};
}

uint32_t regions_run_from(const region_set *regions, cell at) {
    assert(at.y >= 0 && at.y < regions->height);
    return (uint32_t)FIRST_WHERE(i, regions->row_starts[at.y], regions->row_starts[at.y + 1],
                                 regions->runs.items[i].last >= at.x);
}

size_t regions_largest(const region_set *regions, const map_frame *frame, bp_region *top,
                       size_t capacity) {
    size_t count = 0;
    for (size_t i = 0; i < regions->count; i++) {
        const region_summary *region = &regions->summaries[i];
        size_t at = count;
        for (; at > 0 && top[at - 1].cells < region->cells; at--)
            if (at < capacity)
                top[at] = top[at - 1];
        if (at < capacity)
            top[at] = (bp_region){region->cells, frame_point(frame, region->first),
                                  frame_point(frame, region->last)};
        count = MIN(count + 1, capacity);
    }
    return count;
}

typedef struct {
    const region_choice *choice;
    cell at;
    cell_shape shape;
    uint64_t reach; /* shrinks to the least distance found */
    cell_list *nearest;
} nearest_query;

/* Looks along row y for the region's first run to the left (way -1) or to the right (way 1). */
static bool scan_row(nearest_query *query, int y, int way) {
    const region_set *regions = query->choice->regions;
    int64_t i = (int64_t)regions_run_from(regions, (cell){query->at.x, y}) - (way < 0);
    for (; i >= regions->row_starts[y] && i < regions->row_starts[y + 1]; i += way) {
        const open_run *run = &regions->runs.items[i];
        cell candidate = {CLAMP(query->at.x, run->first, run->last), y};
        uint64_t distance = distance_rank(query->shape, candidate, query->at);
        if (distance > query->reach)
            break;
        if (!is_chosen(query->choice, run->region))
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

void cells_sort(cell_list *cells, size_t first) {
    assert(first <= cells->count);
    size_t end = first, ordered = first + 1;
    while (ordered < cells->count &&
           in_reading_order(&cells->items[ordered - 1], &cells->items[ordered]) < 0)
        ordered++;
    if (ordered >= cells->count)
        return;
    qsort(cells->items + first, cells->count - first, sizeof(cell), in_reading_order);
    for (size_t i = first; i < cells->count; i++)
        if (end == first || !same_cell(cells->items[i], cells->items[end - 1]))
            cells->items[end++] = cells->items[i];
    cells->count = end;
}

/* Outwards, above and below in turn. */
static bool scan_rows(nearest_query *query) {
    int height = query->choice->regions->height, middle = CLAMP(query->at.y, 0, height - 1);
    for (int i = 0; i < 2 * height; i++) {
        int y = middle + (i % 2 ? (i + 1) / 2 : -i / 2);
        if (y < 0 || y >= height)
            continue;
        if (distance_rank(query->shape, (cell){query->at.x, y}, query->at) > query->reach)
            break;
        if (!scan_row(query, y, -1) || !scan_row(query, y, 1))
            return false;
    }
    return true;
}

bool regions_nearest_cells(const region_choice *choice, const map_frame *frame, cell at,
                           cell_shape shape, uint64_t reach, cell_list *nearest) {
    static const int TURNS[] = {0, -1, 1};
    nearest_query query = {.choice = choice, .shape = shape, .reach = reach, .nearest = nearest};
    nearest->count = 0;
    at = frame_wrap(frame, at);
    for (int down = 0; down < (frame->y.wraps ? 3 : 1); down++)
        for (int across = 0; across < (frame->x.wraps ? 3 : 1); across++) {
            query.at =
                (cell){at.x + TURNS[across] * frame->x.cells, at.y + TURNS[down] * frame->y.cells};
            if (!scan_rows(&query))
                return false;
        }
    cells_sort(nearest, 0);
    return true;
}
