#include "image/census.h"

#include "base/error.h"

bool census_add(census *counts, const pixel_run *run) {
    if (!LIST_RESERVE(counts->colors, counts->colors.count + 1))
        return false;
    int index = hash_table_find(&counts->index, run->value);
    if (index != NOT_FOUND) {
        counts->colors.items[index].pixels += run->length;
        return true;
    }
    index = (int)counts->colors.count++;
    counts->colors.items[index] = (bp_color_count){run->value, run->length, run->x, run->y};
    return hash_table_add(&counts->index, run->value, index);
}

static int by_falling_area(const void *left, const void *right) {
    const bp_color_count *a = left, *b = right;
    return a->pixels != b->pixels ? COMPARE(b->pixels, a->pixels) : COMPARE(a->color, b->color);
}

void census_sort(census *counts) {
    LIST_SORT(counts->colors, by_falling_area);
}

void census_free(census *counts) {
    free(counts->colors.items);
    hash_table_free(&counts->index);
}

bool bp_image_count_colors(const bp_image *image, bp_color_count *top, size_t capacity,
                           size_t *distinct, bp_error *error) {
    if (!image_check(image, error))
        return false;
    census counts = {0};
    bool ok = true;
    for (pixel_run run = {0}; ok && image_next_run(image, &run);) {
        run.value = pixel_color(run.value);
        ok = census_add(&counts, &run);
    }
    census_sort(&counts);
    *distinct = counts.colors.count;
    for (size_t i = 0; i < MIN(capacity, counts.colors.count); i++)
        top[i] = counts.colors.items[i];
    census_free(&counts);
    return ok || FAIL_MEMORY(error);
}
