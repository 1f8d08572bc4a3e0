#include "image/swatches.h"

#include "image/image.h"

enum { MEMO_BITS = 16 };

/* Blends that miss a colour by less than this squared distance explain it equally well. */
enum { BLEND_NOISE = 12 * 12 };

struct remembered_swatch {
    bp_color color;
    const swatch *nearest;
};

static bool add(swatches *set, const bp_settings *settings, size_t layer, bp_color color) {
    bool walkable = settings->layers[layer].ground.walkable;
    swatch fresh = {color_split(color), (uint8_t)layer, walkable, (int)set->all.count};
    return color == BP_TRANSPARENT || LIST_PUSH(set->all, fresh);
}

static bool add_layer(swatches *set, const bp_settings *settings, size_t index, bool gray16) {
    const bp_layer *layer = &settings->layers[index];
    bool ok = true;
    for (size_t i = 0; ok && i < layer->color_count; i++)
        ok = add(set, settings, index, layer->colors[i]);
    if (!layer_is_gray(layer))
        return ok;
    int low = gray16 ? gray16_to_8(layer->gray_low) : layer->gray_low;
    int high = gray16 ? gray16_to_8(layer->gray_high) : layer->gray_high;
    for (int gray = low; ok && gray <= high; gray++)
        ok = add(set, settings, index, (bp_color)gray * GRAY_STEP);
    return ok;
}

static int channel(rgb color, int axis) {
    return axis == 0 ? color.r : axis == 1 ? color.g : color.b;
}

static int by_key(const void *left, const void *right) {
    return COMPARE(((const swatch *)left)->key, ((const swatch *)right)->key);
}

/* Makes a k-d tree of a range: its middle swatch is the root, and holds the range's bounds. */
static void build_tree(swatch *all, size_t count) {
    if (count == 0)
        return;
    rgb low = all[0].color, high = low;
    for (size_t i = 1; i < count; i++) {
        rgb c = all[i].color;
        low = (rgb){MIN(low.r, c.r), MIN(low.g, c.g), MIN(low.b, c.b)};
        high = (rgb){MAX(high.r, c.r), MAX(high.g, c.g), MAX(high.b, c.b)};
    }
    rgb size = rgb_minus(high, low);
    int axis = size.r >= MAX(size.g, size.b) ? 0 : size.g >= size.b ? 1 : 2;
    for (size_t i = 0; i < count; i++)
        all[i].key = channel(all[i].color, axis);
    qsort(all, count, sizeof *all, by_key);
    all[count / 2].low = low;
    all[count / 2].high = high;
    all[count / 2].axis = (uint8_t)axis;
    build_tree(all, count / 2);
    build_tree(all + count / 2 + 1, (count - 1) / 2);
}

bool swatches_create(swatches *set, const bp_settings *settings, bool gray16) {
    *set = (swatches){.memo = allocate_zeroed(1 << MEMO_BITS, sizeof *set->memo)};
    bool ok = set->memo != NULL;
    for (size_t i = 0; ok && i < settings->layer_count; i++)
        ok = add_layer(set, settings, i, gray16);
    if (ok)
        build_tree(set->all.items, set->all.count);
    return ok;
}

void swatches_free(swatches *set) {
    free(set->all.items);
    free(set->memo);
}

const swatch *swatch_nearer(rgb color, const swatch *a, const swatch *b) {
    int to_a = rgb_gap(color, a->color), to_b = rgb_gap(color, b->color);
    if (to_a != to_b)
        return to_a < to_b ? a : b;
    return (a->walkable != b->walkable ? b->walkable : a->rank < b->rank) ? a : b;
}

/* The best swatch has the least miss, and of those is the nearest. */
typedef struct {
    rgb color;
    const swatch *background; /* NULL to take each swatch unmixed, so that all miss alike */
    const swatch *best;
    int least_miss;
} swatch_search;

static int gap_to_box(rgb color, const swatch *root) {
    return rgb_gap(color, (rgb){CLAMP(color.r, root->low.r, root->high.r),
                                CLAMP(color.g, root->low.g, root->high.g),
                                CLAMP(color.b, root->low.b, root->high.b)});
}

/* A lower bound on the miss of any blend with a colour in the box. Those blends all lie behind a
 * plane that faces the colour, and it faces best from the nearest blend with the box's middle. */
static int least_miss_in_box(rgb color, rgb background, const swatch *root) {
    rgb low = rgb_minus(root->low, background), high = rgb_minus(root->high, background);
    rgb aim = rgb_minus(color, background);
    rgb middle = {(low.r + high.r) / 2, (low.g + high.g) / 2, (low.b + high.b) / 2};
    double share = CLAMP(rgb_dot(aim, middle) / (rgb_dot(middle, middle) + 1e-9), 0, 1);
    double ahead = 0, box_ahead = 0, norm = 1e-9;
    for (int axis = 0; axis < 3; axis++) {
        double facing = channel(aim, axis) - share * channel(middle, axis);
        ahead += facing * channel(aim, axis);
        box_ahead += facing * channel(facing > 0 ? high : low, axis);
        norm += facing * facing;
    }
    ahead = MAX(ahead - MAX(box_ahead, 0), 0);
    return MAX((int)(ahead * ahead / norm + 0.999), BLEND_NOISE);
}

static bool may_hold_better(const swatch_search *search, const swatch *root) {
    int miss =
        search->background ? least_miss_in_box(search->color, search->background->color, root) : 0;
    return miss < search->least_miss ||
           (miss == search->least_miss &&
            gap_to_box(search->color, root) <= rgb_gap(search->color, search->best->color));
}

static void search_tree(swatch_search *search, const swatch *all, size_t count) {
    const swatch *root = all + count / 2;
    if (count == 0 || !may_hold_better(search, root))
        return;
    int miss = search->background
                   ? MAX(rgb_gap_to_blend(search->color, search->background->color, root->color),
                         BLEND_NOISE)
                   : 0;
    if (miss <= search->least_miss)
        search->best =
            miss < search->least_miss ? root : swatch_nearer(search->color, search->best, root);
    search->least_miss = MIN(search->least_miss, miss);
    bool above = channel(search->color, root->axis) >= channel(root->color, root->axis);
    for (int i = 0; i < 2; i++, above = !above)
        search_tree(search, above ? root + 1 : all, (count - above) / 2);
}

const swatch *swatch_nearest(swatches *set, bp_color color) {
    struct remembered_swatch *entry = &set->memo[color * 0x9e3779b1U >> (32 - MEMO_BITS)];
    if (!entry->nearest || entry->color != color) {
        swatch_search search = {color_split(color), NULL, set->all.items, 0};
        search_tree(&search, set->all.items, set->all.count);
        *entry = (struct remembered_swatch){color, search.best};
    }
    return entry->nearest;
}

const swatch *swatch_thinned_to(const swatches *set, rgb color, const swatch *background) {
    swatch_search search = {color, background, background,
                            MAX(rgb_gap(color, background->color), BLEND_NOISE)};
    search_tree(&search, set->all.items, set->all.count);
    return search.best;
}
