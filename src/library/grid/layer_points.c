#include "grid/layer_points.h"

#include "base/error.h"
#include "map/edits.h"

#include <math.h>

enum { SMALLEST_PATCH = 10 }; /* times smaller than the largest */

static bool is_of_layer(const bp_grid *grid, cell at, int layer, bool as_point) {
    size_t index = map_index(grid->map, at);
    return grid->layers[index] == layer &&
           (as_point ? !grid_is_wall(grid, at) : grid_is_open(grid, at));
}

/* The first column of a row that has the layer, or else the width. */
static int first_column_of(const bp_grid *grid, int y, int layer) {
    const uint8_t *layers = grid->layers + map_index(grid->map, (cell){0, y});
    const uint8_t *first = memchr(layers, layer, grid->info.width);
    return first ? (int)(first - layers) : grid->info.width;
}

size_t grid_list_layer(const bp_grid *grid, int layer, bool only_open, bp_point *points) {
    size_t count = 0;
    for (cell at = {0, 0}; at.y < grid->info.height; at.y++)
        for (at.x = first_column_of(grid, at.y, layer); at.x < grid->info.width; at.x++) {
            bool counts = grid_layer(grid, at) == layer && (!only_open || grid_is_open(grid, at));
            if (counts && points)
                points[count] = frame_point(&grid->map->frame, at);
            count += counts;
        }
    return count;
}

static bool find_runs(const bp_grid *grid, int layer, bool as_point, region_set *patches) {
    for (int y = 0; y < grid->info.height; y++) {
        for (int x = first_column_of(grid, y, layer); x < grid->info.width; x++) {
            int first = x;
            while (x < grid->info.width && is_of_layer(grid, (cell){x, y}, layer, as_point))
                x++;
            if (x > first && !regions_add_run(patches, first, x - 1))
                return false;
        }
        patches->row_starts[y + 1] = (uint32_t)patches->runs.count;
        if (y > 0)
            regions_join_to_row_above(patches, y, true);
    }
    return true;
}

/* Unites the runs that touch across a seam, and marks them. */
static void join_across_seams(const bp_grid *grid, int layer, bool as_point, region_set *patches,
                              bool *crosses) {
    for (cell at = {0, 0}; at.y < grid->info.height; at.y++) {
        int stride = at.y == 0 ? 1 : grid->info.width;
        for (at.x = 0; at.x < grid->info.width; at.x += stride)
            if (is_of_layer(grid, at, layer, as_point))
                for (int move = 0; move < MOVE_COUNT; move++) {
                    cell beyond = cell_after(at, move), next = grid_wrap(grid, beyond);
                    if (same_cell(next, beyond) || !grid_holds(grid, next) ||
                        !is_of_layer(grid, next, layer, as_point))
                        continue;
                    uint32_t run = regions_run_from(patches, at);
                    regions_unite(patches, run, regions_run_from(patches, next));
                    crosses[run] = true;
                }
    }
}

/* The middle of a patch is the first of its cells that are nearest to their mean. */
typedef struct {
    bool crosses_seam;
    bp_point sum; /* of its points' offsets from the first */
    double least_distance;
    cell middle;
} patch_survey;

/* From a patch's first cell to another, the short way if the patch crosses a seam. */
static bp_point offset_in_patch(const map_frame *frame, cell first, cell at, bool crosses_seam) {
    bp_point from = frame_point(frame, first), to = frame_point(frame, at);
    if (!crosses_seam)
        return (bp_point){to.x - from.x, to.y - from.y};
    cell offset = frame_offset(frame, first, at);
    return (bp_point){offset.x * frame->resolution, offset.y * frame->resolution};
}

/* Distances near a point that differ by no more than this are a tie. */
static double rounding_noise(bp_point point) {
    return 4e-9 + 4e-14 * (fabs(point.x) + fabs(point.y));
}

/* It is run twice: to sum the points, and then to find those nearest to the means. */
static void survey_patches(const map_frame *frame, const region_set *patches, patch_survey *surveys,
                           bool has_sums) {
    for (int y = 0; y < patches->height; y++)
        for (uint32_t i = patches->row_starts[y]; i < patches->row_starts[y + 1]; i++) {
            const open_run *run = &patches->runs.items[i];
            const region_summary *patch = &patches->summaries[run->region];
            patch_survey *survey = &surveys[run->region];
            double noise = rounding_noise(frame_point(frame, patch->first));
            for (cell at = {run->first, y}; at.x <= run->last; at.x++) {
                bp_point offset = offset_in_patch(frame, patch->first, at, survey->crosses_seam);
                if (!has_sums) {
                    survey->sum = (bp_point){survey->sum.x + offset.x, survey->sum.y + offset.y};
                    continue;
                }
                double dx = offset.x - survey->sum.x / patch->cells;
                double dy = offset.y - survey->sum.y / patch->cells;
                double distance = sqrt(dx * dx + dy * dy);
                if (same_cell(at, patch->first) || distance < survey->least_distance - noise) {
                    survey->least_distance = distance;
                    survey->middle = at;
                }
            }
        }
}

static bool list_middles(const map_frame *frame, const region_set *patches, const bool *crosses,
                         point_list *middles) {
    patch_survey *surveys = allocate_zeroed(patches->count, sizeof *surveys);
    if (!surveys)
        return false;
    for (size_t i = 0; i < patches->runs.count; i++)
        surveys[patches->runs.items[i].region].crosses_seam |= crosses[i];
    survey_patches(frame, patches, surveys, false);
    survey_patches(frame, patches, surveys, true);

    uint64_t largest = 0;
    for (size_t i = 0; i < patches->count; i++)
        largest = MAX(largest, patches->summaries[i].cells);
    bool ok = true;
    for (size_t i = 0; ok && i < patches->count; i++)
        if ((uint64_t)patches->summaries[i].cells * SMALLEST_PATCH >= largest)
            ok = LIST_PUSH(*middles, frame_point(frame, surveys[i].middle));
    free(surveys);
    return ok;
}

bool grid_layer_middles(const bp_grid *grid, int layer, bool as_point, point_list *middles) {
    region_set patches;
    bool *crosses = NULL; /* for each run */
    if (regions_begin(&patches, grid->info.height) && find_runs(grid, layer, as_point, &patches))
        crosses = allocate_zeroed(patches.runs.count, sizeof *crosses);
    if (crosses)
        join_across_seams(grid, layer, as_point, &patches, crosses);
    bool ok = crosses && regions_number(&patches) &&
              list_middles(&grid->map->frame, &patches, crosses, middles);
    free(crosses);
    regions_free(&patches);
    return ok;
}

bool bp_grid_layer_points(const bp_grid *grid, int layer, bool as_middles, bp_point **points,
                          size_t *count, bp_error *error) {
    point_list list = {0};
    bool ok = LIST_RESERVE(list, as_middles ? 1 : grid_list_layer(grid, layer, true, NULL) + 1);
    if (ok && as_middles)
        ok = grid_layer_middles(grid, layer, false, &list);
    else if (ok)
        list.count = grid_list_layer(grid, layer, true, list.items);
    if (!ok) {
        free(list.items);
        return FAIL_MEMORY(error);
    }
    *points = list.items;
    *count = list.count;
    return true;
}

bool bp_map_layer_points(const bp_map *map, int profile, int layer, bool as_middles,
                         bp_point **points, size_t *count, bp_error *error) {
    if (!map_check_profile(map, profile, error))
        return false;
    bp_grid *grid =
        grid_build_penalties(map, &map->profiles[profile + 1], bp_map_pixel_layers(map, profile));
    bool ok = grid ? bp_grid_layer_points(grid, layer, as_middles, points, count, error)
                   : FAIL_MEMORY(error);
    grid_free(grid);
    return ok;
}
