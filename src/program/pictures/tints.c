#include "pictures/tints.h"

#include "pictures/backdrop.h"

static bool is_tinted(const overlay *picture, tint_kind kind, int x, int y) {
    const run_facts *run = picture->run;
    if (kind == TINT_ZONE)
        return bp_grid_is_zoned(run->cells, x, y);
    const uint8_t *cells =
        kind == TINT_REACHED ? picture->reached : run->differences->changed_cells;
    return cells && cells[(size_t)y * run->grid->width + x];
}

/* BP_UNSET if it covers none. */
static int commonest_layer_under(const overlay *picture, tint_kind kind) {
    const run_facts *run = picture->run;
    const uint8_t *layer = bp_grid_layers(run->cells);
    size_t counts[UINT8_MAX + 1] = {0};
    for (int y = 0; y < run->grid->height; y++)
        for (int x = 0; x < run->grid->width; x++)
            counts[*layer++] += is_tinted(picture, kind, x, y);
    int commonest = 0;
    for (int i = 1; i <= UINT8_MAX; i++)
        if (counts[i] > counts[commonest])
            commonest = i;
    return counts[commonest] > 0 ? commonest : BP_UNSET;
}

static bp_color look_of_layer(const run_facts *run, int layer) {
    enum { MIDDLE_GREY = 0x808080 };
    bool is_listed = layer < (int)run->config->settings.layer_count;
    int64_t color = is_listed ? color_of_layer(run, layer) : BP_UNSET;
    if (color == BP_UNSET)
        return MIDDLE_GREY;
    return color == BP_TRANSPARENT ? WHITE : (bp_color)color;
}

tint_key key_of_tint(const overlay *picture, tint_kind kind) {
    static const tint_key KEYS[TINT_COUNT] = {
        [TINT_REACHED] = {"what a start with no path can reach", REACHED_COLOR},
        [TINT_CHANGED] = {"changed cell", CHANGED_COLOR},
        [TINT_ZONE] = {"zone", ZONE_COLOR},
        [TINT_OUTLINE] = {"a job's own shape", OUTLINE_COLOR}};
    if (kind == TINT_OUTLINE)
        return picture->outlines ? KEYS[kind] : (tint_key){0};
    int layer = commonest_layer_under(picture, kind);
    if (layer == BP_UNSET)
        return (tint_key){0};
    int opacities[] = {[TINT_REACHED] = REACHED_OPACITY,
                       [TINT_CHANGED] = opacity_of_changes(picture->run),
                       [TINT_ZONE] = ZONE_OPACITY};
    bp_color ground = look_of_layer(picture->run, layer);
    ground = kind == TINT_CHANGED ? grey_of(ground) : ground;
    return (tint_key){KEYS[kind].meaning, blend(ground, KEYS[kind].color, opacities[kind], 100)};
}
