/* What jobs add under their lines: fields, what can be reached, and the outlines of shapes. */
#include "pictures/markup.h"
#include "pictures/overlay.h"

/* What a page keeps apart, at most. */
enum { MOST_FIELDS = 32, MOST_FIELD_CELLS = 20 << 20, MOST_AREAS = 256, MOST_RUNS = 1 << 20 };

static bool merge_costs(overlay *picture, kept_field field) {
    size_t width = picture->run->grid->width, count = width * picture->run->grid->height;
    if (!picture->costs) {
        picture->costs = allocate_large(count, sizeof *picture->costs);
        if (!picture->costs)
            return false;
        for (size_t i = 0; i < count; i++)
            picture->costs[i] = OUTSIDE_ALL_FIELDS;
        picture->costs_are_times = true;
    }
    picture->costs_are_times &= last_figure(&picture->sheet)->cost_is_time;
    for (size_t y = 0; y < field.table.height; y++)
        for (size_t x = 0; x < field.table.width; x++) {
            double *least = &picture->costs[(field.table.y + y) * width + field.table.x + x];
            double cost = kept_cost(&field, y * field.table.width + x);
            if (cost >= 0 && (*least < 0 || cost < *least))
                *least = cost;
            else if (*least < 0)
                *least = NOT_REACHED;
        }
    return true;
}

static bool keep_field(overlay *picture, kept_field field) {
    size_t count = field.table.width * field.table.height;
    if (picture->fields.count == MOST_FIELDS ||
        (picture->fields.count > 0 && picture->field_cells + count > MOST_FIELD_CELLS)) {
        last_figure(&picture->sheet)->limit =
            "Its costs are not shown, as a page keeps 32 fields and 20 "
            "million cells at most. Run this job alone to see them.";
        return true;
    }
    page_field kept = {{field.table.x, field.table.y, field.table.width, field.table.height},
                       NO_COSTS};
    float *costs = allocate_large(count, sizeof *costs);
    buffer text = {.failed = !costs};
    if (costs)
        for (size_t i = 0; i < count; i++) {
            costs[i] = (float)kept_cost(&field, i);
            widen_range(&kept.range, costs[i]);
        }
    put_key(&text, "costs");
    if (costs)
        put_array(&text, costs, count, sizeof *costs);
    if (field.table.nearest) {
        put_key(&text, "nearest");
        put_array(&text, field.table.nearest, count, sizeof *field.table.nearest);
    }
    kept.arrays =
        (span){text.failed ? NULL : arena_copy(&picture->pool, text.items, text.count), text.count};
    free(costs);
    free(text.items);
    picture->field_cells += count;
    last_figure(&picture->sheet)->field = (int)picture->fields.count;
    return kept.arrays.text && LIST_PUSH(picture->fields, kept);
}

bool overlay_add_field(overlay *picture, kept_field field) {
    return picture->format == AS_PAGE ? keep_field(picture, field) : merge_costs(picture, field);
}

/* Many routes start in the same region. */
bool overlay_add_reach(overlay *picture, cell_area area) {
    const bp_grid_info *grid = picture->run->grid;
    size_t bytes = area.count * sizeof *area.runs;
    for (size_t i = 0; i < picture->areas.count; i++)
        if (picture->areas.items[i].count == area.count &&
            memcmp(picture->areas.items[i].runs, area.runs, bytes) == 0) {
            last_figure(&picture->sheet)->reach = (int)i;
            return true;
        }
    if (!picture->reached)
        picture->reached = allocate_zeroed(grid->height, grid->width);
    if (!picture->reached)
        return false;
    for (const bp_run *run = area.runs; run < area.runs + area.count; run++)
        memset(picture->reached + (size_t)run->y * grid->width + run->first, 1,
               (size_t)run->last - run->first + 1);
    picture->runs_kept += area.count;
    if (picture->areas.count == MOST_AREAS || picture->runs_kept > MOST_RUNS) {
        last_figure(&picture->sheet)->limit =
            "What it can reach is not shown apart, as a page keeps 256 "
            "such areas at most. Run this job alone to see it.";
        return true;
    }
    last_figure(&picture->sheet)->reach = (int)picture->areas.count;
    area.runs = arena_copy(&picture->pool, area.runs, bytes);
    return area.runs && LIST_PUSH(picture->areas, area);
}

/* A shape is covered three times: to mark its pixels, to find where they end, and to unmark them.
 */
enum { INSIDE = OUTLINE_SIDES + 1 };

static void mark_span(void *context, int y, int first, int last) {
    const overlay *picture = context;
    for (int x = first; x <= last; x++)
        picture->outlines[(size_t)y * picture->run->image->width + x] |= INSIDE;
}

/* The sides of a marked pixel on which the shape ends. */
static unsigned ending_sides(const overlay *picture, int x, int y) {
    ptrdiff_t width = picture->run->image->width;
    const uint8_t *at = &picture->outlines[y * width + x];
    bool goes_on[] = {x > 0 && at[-1] & INSIDE, x + 1 < width && at[1] & INSIDE,
                      y > 0 && at[-width] & INSIDE,
                      y + 1 < picture->run->image->height && at[width] & INSIDE};
    unsigned sides = 0;
    for (size_t side = 0; side < COUNT_OF(goes_on); side++)
        sides |= goes_on[side] ? 0 : 1U << side;
    return sides;
}

static void outline_span(void *context, int y, int first, int last) {
    const overlay *picture = context;
    for (int x = first; x <= last; x++)
        picture->outlines[(size_t)y * picture->run->image->width + x] |=
            (uint8_t)ending_sides(picture, x, y);
}

static void list_outline_of_span(void *context, int y, int first, int last) {
    overlay *picture = context;
    buffer *runs = &picture->edit_runs;
    for (int x = first; x <= last; x++) {
        int start = x;
        while (x <= last && ending_sides(picture, x, y))
            x++;
        if (x > start)
            put_format(runs, "%s%d,%d,%d", runs->count > 0 ? "," : "", y, start, x - 1);
    }
}

static void unmark_span(void *context, int y, int first, int last) {
    const overlay *picture = context;
    for (int x = first; x <= last; x++)
        picture->outlines[(size_t)y * picture->run->image->width + x] &= OUTLINE_SIDES;
}

static bool add_outline(overlay *picture, int profile, const bp_edit *shape,
                        bp_span_callback *outline) {
    bp_span_callback *const passes[] = {mark_span, outline, unmark_span};
    const bp_image *image = picture->run->image;
    if (!picture->outlines)
        picture->outlines = allocate_zeroed(image->height, image->width);
    bool ok = picture->outlines != NULL;
    for (size_t i = 0; ok && i < COUNT_OF(passes); i++)
        ok = bp_map_cover(picture->run->map, profile, shape, passes[i], picture, &(bp_error){0});
    return ok;
}

/* Many jobs name the same lists, which are the settings' own and so are outlined once. */
static bool add_places(overlay *picture, int profile, bp_places places) {
    for (size_t i = 0; i < places.count; i++) {
        const bp_place *place = &places.items[i];
        bp_edit shape = {.shape = BP_SHAPE_PLACES, .places = {place, 1}};
        if (place->kind == BP_PLACE_SHAPE && !add_outline(picture, profile, &shape, outline_span))
            return false;
        if (place->kind != BP_PLACE_LIST)
            continue;
        const bp_place **known = &picture->outlined[(uintptr_t)place->list.items / sizeof *place %
                                                    COUNT_OF(picture->outlined)];
        if (*known != place->list.items && !add_places(picture, profile, place->list))
            return false;
        *known = place->list.items;
    }
    return true;
}

bool overlay_add_shapes(overlay *picture, const job_entry *entry) {
    const bp_job *job = &entry->job;
    /* A page keeps each job's edits apart, to show only those of the chosen job. */
    bp_span_callback *outline = picture->format == AS_PAGE ? list_outline_of_span : outline_span;
    buffer *runs = &picture->edit_runs;
    runs->count = 0;
    for (size_t i = 0; i < job->edits.count; i++)
        if (!add_outline(picture, job->profile, &job->edits.items[i], outline))
            return false;
    if (runs->count > 0)
        last_figure(&picture->sheet)->edits =
            arena_copy_text(&picture->pool, runs->items, runs->count);
    if (runs->failed || (runs->count > 0 && !last_figure(&picture->sheet)->edits))
        return false;
    return add_places(picture, job->profile, job->starts) &&
           add_places(picture, job->profile, job->goals);
}
