/* The k-d tree of the layers' colours against a look at every one. */
#include "support.h"

#include "image/swatches.h"

enum { COLORS = 60, BLEND_NOISE = 12 * 12 };

/* Some channels are the same in all colours, and few values make many ties. */
static bp_color random_color(uint64_t *random, uint64_t seed) {
    bp_color color = 0;
    for (int channel = 0; channel < 3; channel++)
        color = color << 8 | (seed >> channel & 1 ? 40
                              : seed & 8          ? random_between(random, 0, 5) * 50
                                                  : random_between(random, 0, 255));
    return color;
}

static int miss_of(const swatch *candidate, rgb color, const swatch *background) {
    return MAX(rgb_gap_to_blend(color, background->color, candidate->color), BLEND_NOISE);
}

static void check_color(swatches *set, bp_color color, const swatch *background) {
    rgb split = color_split(color);
    const swatch *nearest = set->all.items, *thinned = background;
    for (const swatch *each = set->all.items; each < set->all.items + set->all.count; each++) {
        int order = miss_of(each, split, background) - miss_of(thinned, split, background);
        nearest = swatch_nearer(split, nearest, each);
        thinned = order < 0 ? each : order == 0 ? swatch_nearer(split, thinned, each) : thinned;
    }
    assert_ptr_equal(swatch_nearest(set, color), nearest);
    assert_ptr_equal(swatch_thinned_to(set, split, background), thinned);
}

static void the_tree_finds_what_a_full_search_does(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 32; seed++) {
        uint64_t random = seed;
        bp_color colors[COLORS];
        bp_layer layers[COLORS];
        bp_settings settings = {.layers = layers, .layer_count = COLORS};
        for (int i = 0; i < COLORS; i++) {
            colors[i] = random_color(&random, seed);
            layers[i] = bp_default_layer();
            layers[i].colors = &colors[i];
            layers[i].color_count = 1;
            layers[i].ground.walkable = i % 3 > 0;
        }
        swatches set;
        assert_true(swatches_create(&set, &settings, false));
        for (int i = 0; i < 300; i++)
            check_color(&set, random_color(&random, i), &set.all.items[i % COLORS]);
        swatches_free(&set);
    }
}

int run_swatch_tests(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_tree_finds_what_a_full_search_does)};
    return cmocka_run_group_tests_name("swatches", tests, NULL, NULL);
}
