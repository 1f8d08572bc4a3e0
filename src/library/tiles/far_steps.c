#include "tiles/far_steps.h"

static cell_box cells_of(const bp_grid *grid, cell corner) {
    return grid_widen(grid, (cell_box){corner, {corner.x + TILE - 1, corner.y + TILE - 1}}, 0, 0);
}

bool has_far_steps(const step_graph *graph, uint32_t index, cell corner, travel way) {
    cell_box box = cells_of(graph->grid, corner);
    link_range links = links_in_tile(graph->links, index, way);
    return links.first < links.end || is_near_seam(graph->grid, box.first) ||
           is_near_seam(graph->grid, box.last);
}

static bool offer(tile_engine *engine, cell to, uint64_t value) {
    if (value > engine->costs->most_cost || value >= tiles_value(engine, to))
        return true;
    uint64_t estimate =
        engine->guide.aimed ? estimate_cost(engine->costs, to, engine->guide.target) : 0;
    return tiles_lower(engine, to, value, value + MIN(estimate, engine->guide.cap));
}

static bool offer_across_seams(tile_engine *engine, cell from) {
    const bp_grid *grid = engine->graph->grid;
    uint64_t value = tiles_value(engine, from);
    if (value < UNREACHED)
        for (int move = 0; move < engine->costs->directions; move++) {
            cell to;
            if (!grid_holds(grid, cell_after(from, move)) && grid_step(grid, from, move, &to) &&
                !offer(engine, to, value + seam_value(engine->steps, from, move, engine->way)))
                return false;
        }
    return true;
}

bool offer_far_steps(tile_engine *engine, const tile_state *tile) {
    const bp_grid *grid = engine->graph->grid;
    link_range links = links_in_tile(engine->graph->links, tile->index, engine->way);
    cell_box box = cells_of(grid, tile->corner);
    bool ok = true, has_seam = is_near_seam(grid, box.first) || is_near_seam(grid, box.last);
    for (const link_step *step = links.first; ok && step < links.end; step++) {
        /* Most links lead nowhere new, which their cost alone may show. */
        uint64_t value = tiles_value(engine, step->from);
        ok = value >= UNREACHED || value + step->cost >= tiles_value(engine, step->to) ||
             offer(engine, step->to, value + link_value(grid, engine->costs, step, step->to));
    }
    if (has_seam)
        for (cell at = box.first; at.y <= box.last.y; at.y++)
            for (at.x = box.first.x; ok && at.x <= box.last.x; at.x++)
                ok = !is_near_seam(grid, at) || offer_across_seams(engine, at);
    return ok;
}
