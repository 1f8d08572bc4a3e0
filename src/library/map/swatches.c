#include "map/swatches.h"

#include "map/settings.h"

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

static int by_red(const void *left, const void *right) {
    const swatch *a = left, *b = right;
    return a->color.r != b->color.r ? a->color.r - b->color.r : a->rank - b->rank;
}

bool swatches_create(swatches *set, const bp_settings *settings, bool gray16) {
    *set = (swatches){.memo = allocate_zeroed(1 << MEMO_BITS, sizeof *set->memo)};
    bool ok = set->memo != NULL;
    for (size_t i = 0; ok && i < settings->layer_count; i++)
        ok = add_layer(set, settings, i, gray16);
    if (ok && set->all.count > 1)
        qsort(set->all.items, set->all.count, sizeof(swatch), by_red);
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

/* Scans outwards from the colour's red, until red alone puts the rest too far away. */
static const swatch *search_nearest(const swatches *set, rgb color) {
    const swatch *all = set->all.items;
    ptrdiff_t count = (ptrdiff_t)set->all.count, low = 0;
    for (ptrdiff_t high = count - 1; low < high;) {
        ptrdiff_t middle = (low + high) / 2;
        if (all[middle].color.r < color.r)
            low = middle + 1;
        else
            high = middle;
    }
    const swatch *best = &all[low];
    for (int way = -1; way <= 1; way += 2)
        for (ptrdiff_t i = low + way; i >= 0 && i < count; i += way) {
            int red = all[i].color.r - color.r;
            if (red * red > rgb_gap(color, best->color))
                break;
            best = swatch_nearer(color, best, &all[i]);
        }
    return best;
}

const swatch *swatch_nearest(swatches *set, bp_color color) {
    struct remembered_swatch *entry = &set->memo[color * 0x9e3779b1U >> (32 - MEMO_BITS)];
    if (!entry->nearest || entry->color != color)
        *entry = (struct remembered_swatch){color, search_nearest(set, color_split(color))};
    return entry->nearest;
}

const swatch *swatch_thinned_to(const swatches *set, rgb color, const swatch *background) {
    const swatch *best = background;
    int least = MAX(rgb_gap(color, background->color), BLEND_NOISE);
    for (size_t i = 0; i < set->all.count; i++) {
        const swatch *other = &set->all.items[i];
        int miss = rgb_gap_to_blend(color, background->color, other->color);
        miss = MAX(miss, BLEND_NOISE);
        if (miss <= least)
            best = miss < least ? other : swatch_nearer(color, best, other);
        least = MIN(least, miss);
    }
    return best;
}
