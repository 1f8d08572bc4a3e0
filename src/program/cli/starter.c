#include "cli/starter.h"

#include "base/color.h"
#include "base/error.h"

enum {
    NOISE = 24 * 24, /* squared distance within which two colours are one, in a soft picture */
    ON_BLEND = 8 * 8,
    DARK = 64,
    MOST_SOFT_LAYERS = 16,
    FEWEST_BLENDS = 3,
    RASTER_GRAYS = 24
};

#define MAJOR_SHARE 0.02
#define SPECK_SHARE 0.0005
#define FLAT_SHARE 0.6 /* that the four commonest colours have of a drawn map */

static double share_of(const color_survey *colors, size_t index) {
    return colors->top[index].pixels / colors->pixels;
}

/* Whether a colour is near a mix of two in the list, or near one of them. */
static bool is_blend(bp_color color, const bp_color *list, size_t count, int slack) {
    for (size_t i = 0; i < count && color != BP_TRANSPARENT; i++)
        for (size_t k = 0; k <= i; k++)
            if (list[i] != BP_TRANSPARENT && list[k] != BP_TRANSPARENT &&
                rgb_gap_to_blend(color_split(color), color_split(list[i]), color_split(list[k])) <=
                    (i == k ? NOISE : slack))
                return true;
    return false;
}

/* The colours that a soft picture was drawn in. Returns their count. */
static size_t pick_main_colors(const color_survey *colors, bp_color *picked, size_t *blends) {
    size_t count = 0;
    *blends = 0;
    for (size_t i = 0; i < colors->count; i++) {
        bp_color color = colors->top[i].color;
        int slack = share_of(colors, i) >= MAJOR_SHARE ? -1
                    : colors->distinct > colors->count ? NOISE
                                                       : ON_BLEND;
        if (is_blend(color, picked, count, slack))
            *blends += share_of(colors, i) < MAJOR_SHARE;
        else if (count < MOST_SOFT_LAYERS && color != BP_TRANSPARENT &&
                 (count < 2 || share_of(colors, i) >= SPECK_SHARE))
            picked[count++] = color;
    }
    return count;
}

static bool is_raster(const color_survey *colors) {
    double commonest = 0;
    for (size_t i = 0; i < colors->count; i++) {
        bp_color color = colors->top[i].color;
        if (color != BP_TRANSPARENT && color != (color & 255) * 0x010101)
            return false;
        commonest += i < 4 ? share_of(colors, i) : 0;
    }
    return colors->gray16 ||
           (colors->distinct >= RASTER_GRAYS && commonest < FLAT_SHARE && colors->distinct <= 257);
}

bool survey_colors(color_survey *colors, const bp_image *image, bp_error *error) {
    if (!bp_image_count_colors(image, colors->top, COUNT_OF(colors->top), &colors->distinct, error))
        return false;
    colors->count = MIN(colors->distinct, COUNT_OF(colors->top));
    colors->pixels = (double)image->width * image->height;
    colors->gray16 = image->format == BP_PIXELS_GRAY16 || image->format == BP_PIXELS_GRAY_ALPHA16;
    /* It may also be among the colours that were too rare to list. */
    colors->may_be_transparent = colors->distinct > colors->count && image->format != BP_PIXELS_RGB;
    for (size_t i = 0; i < colors->count; i++)
        colors->may_be_transparent |= colors->top[i].color == BP_TRANSPARENT;
    bp_color picked[MOST_SOFT_LAYERS];
    size_t blends;
    pick_main_colors(colors, picked, &blends);
    bool soft = colors->distinct > BP_MAX_LAYERS ||
                (blends >= FEWEST_BLENDS && 2 * blends >= colors->distinct);
    colors->look = is_raster(colors) ? LOOKS_LIKE_RASTER : soft ? LOOKS_SOFT : LOOKS_FLAT;
    return true;
}

static const char *common_name(bp_color color) {
    static const struct {
        const char *name;
        bp_color color;
    } NAMES[] = {{"black", 0x000000},  {"white", 0xffffff},  {"grey", 0x666666},
                 {"grey", 0xbbbbbb},   {"red", 0xd03030},    {"green", 0x50b050},
                 {"green", 0x206020},  {"blue", 0x3060d0},   {"blue", 0x90c0f0},
                 {"yellow", 0xf0e050}, {"orange", 0xf09030}, {"brown", 0x806030},
                 {"purple", 0x9040b0}, {"beige", 0xe0d0a0},  {"black", 0x282828}};
    size_t best = 0;
    for (size_t i = 1; i < COUNT_OF(NAMES); i++)
        if (rgb_gap(color_split(color), color_split(NAMES[i].color)) <
            rgb_gap(color_split(color), color_split(NAMES[best].color)))
            best = i;
    return color == BP_TRANSPARENT ? "transparent" : NAMES[best].name;
}

static bool is_dark(bp_color color) {
    rgb parts = color_split(color);
    return color != BP_TRANSPARENT && MAX(parts.r, MAX(parts.g, parts.b)) < DARK;
}

/* Dark colours are walls. So is transparency, unless dark lines are all that is drawn on it. */
static void put_color_layers(buffer *out, const bp_color *list, size_t count) {
    bool has_ground = false, has_clear = false;
    for (size_t i = 0; i < count; i++) {
        has_clear |= list[i] == BP_TRANSPARENT;
        has_ground |= list[i] != BP_TRANSPARENT && !is_dark(list[i]);
    }
    for (size_t i = 0; i < count; i++) {
        size_t namesakes = 0;
        for (size_t k = 0; k < i; k++)
            namesakes += strcmp(common_name(list[k]), common_name(list[i])) == 0;
        bool wall =
            list[i] == BP_TRANSPARENT ? has_ground : is_dark(list[i]) && (has_ground || has_clear);
        put_format(out, "{\"name\":\"%s", common_name(list[i]));
        if (namesakes > 0)
            put_format(out, "%zu", namesakes + 1);
        put_format(out, "\",\"color\":\"%s\",%s},", name_color(list[i]).text,
                   wall ? "\"walkable\":false" : "\"penalty\":0");
    }
}

static void put_layers(buffer *out, const color_survey *colors) {
    bp_color list[COUNT_OF(colors->top)];
    size_t count = 0, blends;
    if (colors->look == LOOKS_LIKE_RASTER) {
        put_format(out, "{\"name\":\"ground\",\"gray\":[0,%d],\"penalty\":[100,0]},",
                   colors->gray16 ? UINT16_MAX : UINT8_MAX);
        put_text(out,
                 colors->may_be_transparent
                     ? "{\"name\":\"transparent\",\"color\":\"transparent\",\"walkable\":false}"
                     : "");
        return;
    }
    if (colors->look == LOOKS_SOFT)
        count = pick_main_colors(colors, list, &blends);
    if (colors->look == LOOKS_SOFT && colors->may_be_transparent)
        list[count++] = BP_TRANSPARENT;
    for (; colors->look == LOOKS_FLAT && count < colors->count; count++)
        list[count] = colors->top[count].color;
    put_color_layers(out, list, count);
}

bool guess_settings(settings_stack *stack, const color_survey *colors, bp_error *error) {
    buffer assignment = {0};
    put_text(&assignment, "layers=[");
    put_layers(&assignment, colors);
    put_bytes(&assignment, "]", 2);
    bool ok = assignment.failed ? FAIL_MEMORY(error) : stack_assign(stack, assignment.items, error);
    free(assignment.items);
    return ok &&
           (colors->look != LOOKS_SOFT || stack_has(stack, "unknown_color") ||
            stack_assign(stack, "unknown_color=nearest", error)) &&
           (stack_has(stack, "blur_radius") || stack_assign(stack, "blur_radius=3", error));
}
