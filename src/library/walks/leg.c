#include "walks/leg.h"

#include "search/dead_ends.h"
#include "steps/line.h"

/* Takes both ends out of their dead ends until they meet or are out. The one of lower rank goes
 * first, so neither passes the other. The start's cells go on the path, and the goal's on `tail`.
 */
static bool leave_dead_ends(const prepared_grid *space, cell ends[2], uint64_t limit,
                            cell_list *path, cell_list *tail, uint64_t *cost) {
    const bp_grid *grid = space->grid;
    const cost_model rules = space->graph.costs;
    cell start = ends[0], goal = ends[1];
    uint32_t start_way = space->ways_out[map_index(grid->map, start)];
    uint32_t goal_way = space->ways_out[map_index(grid->map, goal)];
    uint64_t spent = 0;
    bool ok = true;
    while (ok && start_way != goal_way && spent <= limit) {
        if (start_way < goal_way) {
            cell next = cell_after(start, start_way % MOVE_COUNT);
            spent += step_value(&rules, start_way % MOVE_COUNT, grid_penalty(grid, start),
                                grid_penalty(grid, next));
            start = next;
            ok = LIST_PUSH(*path, start);
            start_way = space->ways_out[map_index(grid->map, start)];
        } else {
            cell next = cell_after(goal, goal_way % MOVE_COUNT);
            spent += step_value(&rules, goal_way % MOVE_COUNT, grid_penalty(grid, next),
                                grid_penalty(grid, goal));
            ok = LIST_PUSH(*tail, goal);
            goal = next;
            goal_way = space->ways_out[map_index(grid->map, goal)];
        }
    }
    ends[0] = start;
    ends[1] = goal;
    *cost = spent;
    return ok;
}

/* Wraps the path's cells after `first` back on to the grid, and notes a jump at each seam. */
static bool wrap_cells(const bp_grid *grid, const leg_request *leg, size_t first) {
    cell *cells = leg->path->items, last = cells[first];
    if (frame_wraps(&grid->map->frame))
        for (size_t i = first + 1; i < leg->path->count; i++) {
            cell way = {cells[i].x - last.x, cells[i].y - last.y};
            last = cells[i];
            cells[i] = grid_wrap(grid, last);
            if (!same_cell(cells[i], (cell){cells[i - 1].x + way.x, cells[i - 1].y + way.y}) &&
                !LIST_PUSH(*leg->jumps, ((path_jump){.at = i - 1, .way = way})))
                return false;
        }
    return true;
}

/* Ties go by the line from `start` to the nearest copy of `goal`. */
static bool walk(leg_finder *finder, const cheapest_paths *paths, cell start, cell goal,
                 const leg_request *leg) {
    const bp_grid *grid = paths->search->prepared->grid;
    size_t first = leg->path->count - 1;
    cell from = leg->path->items[first];
    cell heading = {axis_shortest(&grid->map->frame.x, goal.x - start.x),
                    axis_shortest(&grid->map->frame.y, goal.y - start.y)};
    goal = (cell){start.x + heading.x, start.y + heading.y};
    return (leg->ties == BP_TIES_LINE
                ? walk_by_line(paths, from, goal, heading, leg->path)
                : walk_fewest_turns(&finder->turns, paths, from, goal, leg->path)) &&
           wrap_cells(grid, leg, first);
}

/* Each stretch between links is walked as a leg of its own. */
static bool walk_stretches(leg_finder *finder, searcher *search, leg_request *leg) {
    for (walk_end end;;) {
        cell start = leg->path->items[leg->path->count - 1];
        if (!find_walk_end(&finder->labels, search, start, &end))
            return false;
        cheapest_paths paths = {search,
                                end.link ? end.link->from : search->sources.items[end.source],
                                finder->labels.labels};
        leg->source = end.source;
        bool ok = walk(finder, &paths, start, paths.end, leg);
        if (!ok || !end.link)
            return ok;
        if (!LIST_PUSH(*leg->jumps, ((path_jump){.at = leg->path->count - 1, .link = end.link})) ||
            !LIST_PUSH(*leg->path, end.link->to))
            return false;
    }
}

static bool search_leg(leg_finder *finder, searcher *search, prepared_grid *prepared, cell goal,
                       leg_request *leg) {
    cell_list *path = leg->path;
    cell start = path->items[path->count - 1], ends[] = {start, goal};
    uint64_t between = 0;
    leg->cost = finder->tail.count = 0;
    if (prepared->ways_out && leg->ties == BP_TIES_LINE &&
        !leave_dead_ends(prepared, ends, leg->limit, path, &finder->tail, &leg->cost))
        return false;
    if (leg->cost <= leg->limit && !same_cell(ends[0], ends[1])) {
        if (!search_begin(search, prepared, &ends[1], 1, TO_SOURCES))
            return false;
        if (!search_reach(search, ends[0], leg->limit - leg->cost, &between))
            return false;
    }
    leg->cost += between;
    if (leg->cost > leg->limit)
        return true;
    if ((between > 0 &&
         !walk(finder, &(cheapest_paths){.search = search, .end = ends[1]}, start, goal, leg)) ||
        !LIST_RESERVE(*path, path->count + finder->tail.count))
        return false;
    while (finder->tail.count > 0)
        path->items[path->count++] = finder->tail.items[--finder->tail.count];
    return true;
}

bool find_leg(leg_finder *finder, searcher *search, prepared_grid *prepared, cell goal,
              leg_request *leg) {
    assert(leg->path->count > 0 && grid_is_open(prepared->grid, goal));
    cell_list *path = leg->path;
    size_t before = path->count;
    cell start = path->items[before - 1];
    if (prepared->graph.links->count > 0)
        return search_begin(search, prepared, &goal, 1, TO_SOURCES) &&
               find_leg_to_sources(finder, search, leg);
    if (!LIST_RESERVE(*path, before + abs(goal.x - start.x) + abs(goal.y - start.y)))
        return false;
    if (search->on_tiles && leg->ties == BP_TIES_LINE)
        path->count +=
            walk_in_the_open(prepared, &finder->reach, start, goal, path->items + before);
    leg->cost = estimate_cost(&prepared->graph.costs, start, goal);
    if (path->count == before && !search_leg(finder, search, prepared, goal, leg))
        return false;
    if (leg->cost > leg->limit) {
        leg->cost = UNREACHED;
        path->count = before;
    }
    return true;
}

bool find_leg_to_sources(leg_finder *finder, searcher *search, leg_request *leg) {
    assert(leg->path->count > 0 && search->sources.count > 0);
    cell start = leg->path->items[leg->path->count - 1];
    if (!search_reach(search, start, leg->limit, &leg->cost))
        return false;
    return leg->cost == UNREACHED || walk_stretches(finder, search, leg);
}

uint64_t leg_time(const leg_request *leg, step_reader *steps) {
    assert(steps->graph->costs.kind == CODED);
    const step_graph *graph = steps->graph;
    const cell *cells = leg->path->items;
    const path_jump *jump = leg->jumps->items;
    uint64_t time = 0;
    for (size_t i = 0, jumps_left = leg->jumps->count; i + 1 < leg->path->count; i++) {
        cell way = {cells[i + 1].x - cells[i].x, cells[i + 1].y - cells[i].y};
        const link_step *link = NULL;
        if (jumps_left > 0 && jump->at == i) {
            way = jump->way;
            link = jump->link;
            jump++;
            jumps_left--;
        }
        if (link) {
            time += link->cost;
            continue;
        }
        /* The cost and the time are rounded separately, so a step at the limit of slope may be
         * barred in only one of them. */
        uint64_t cost = spread_value(steps, cells[i], move_along(way), FROM_SOURCES);
        uint64_t bare = step_time(graph->grid, graph->costs.unit, cells[i], way);
        time += MIN(bare, cost);
    }
    return time;
}

void leg_finder_free(leg_finder *finder) {
    source_labels_free(&finder->labels);
    turn_counter_free(&finder->turns);
    free(finder->tail.items);
    free(finder->reach.items);
}
