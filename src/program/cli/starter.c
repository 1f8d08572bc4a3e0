#include "cli/starter.h"

#include "base/color.h"
#include "base/error.h"

enum {
    NOISE = 24 * 24, /* squared distance within which two colours are one, in a soft picture */
    ON_BLEND = 8 * 8,
    MOST_LOOSE_LAYERS = 16,
    MOST_SOFT_LAYERS = 64,
    DARK = 80,
    LARGEST_PLAIN_COST = 1000 /* a raster's numbers up to this are taken as penalties */
};

#define MAJOR_SHARE 0.02
#define SPECK_SHARE 0.0005

typedef struct {
    bp_color items[MOST_SURVEYED];
    size_t count;
} color_list;

/* Whether a colour is near one in the list, or within `slack` of a mix of two. */
static bool is_explained(bp_color color, const color_list *list, int slack) {
    for (size_t i = 0; i < list->count; i++)
        for (size_t k = 0; k <= i; k++)
            if (rgb_gap_to_blend(color_split(color), color_split(list->items[i]),
                                 color_split(list->items[k])) <= (i == k ? NOISE : slack))
                return true;
    return false;
}

/* The colours that a soft picture was drawn in. A solid or common one is no mere mix. */
static void pick_main_colors(const color_survey *colors, color_list *picked) {
    for (size_t i = 0; i < colors->count; i++) {
        bp_color color = colors->top[i].color;
        double share = colors->top[i].pixels / colors->pixels;
        bool solid = colors->solid[i];
        int slack = colors->distinct > BP_MAX_LAYERS ? NOISE : ON_BLEND;
        if (color != BP_TRANSPARENT && (picked->count < 2 || share >= SPECK_SHARE) &&
            picked->count < (solid ? MOST_SOFT_LAYERS : MOST_LOOSE_LAYERS) &&
            !is_explained(color, picked, solid || share >= MAJOR_SHARE ? -1 : slack))
            picked->items[picked->count++] = color;
    }
    if (colors->may_be_transparent)
        picked->items[picked->count++] = BP_TRANSPARENT;
}

typedef struct {
    int hue; /* in degrees */
    int value, chroma;
} hue_and_value;

static hue_and_value to_hue(bp_color color) {
    rgb c = color_split(color);
    int value = MAX(c.r, MAX(c.g, c.b)), chroma = value - MIN(c.r, MIN(c.g, c.b));
    int sixths = value == c.r   ? 6 * chroma + c.g - c.b
                 : value == c.g ? 2 * chroma + c.b - c.r
                                : 4 * chroma + c.r - c.g;
    return (hue_and_value){60 * sixths / MAX(chroma, 1) % 360, value, chroma};
}

/* Black, or so dark and dull that it passes for black. */
static bool is_ink(bp_color color) {
    hue_and_value look = to_hue(color);
    return color != BP_TRANSPARENT && look.value < DARK &&
           (look.chroma < 16 || 10 * look.chroma < 3 * look.value);
}

static const char *common_name(bp_color color) {
    static const struct {
        int below; /* degrees */
        const char *name;
    } HUES[] = {{15, "red"},   {42, "orange"},  {70, "yellow"}, {165, "green"}, {185, "teal"},
                {260, "blue"}, {315, "purple"}, {345, "pink"},  {360, "red"}};
    hue_and_value look = to_hue(color);
    if (color == BP_TRANSPARENT)
        return "transparent";
    if (is_ink(color) || look.chroma < 12 || 12 * look.chroma < look.value)
        return look.value < 64 ? "black" : look.value < 230 ? "grey" : "white";
    bool earthy = look.hue >= 15 && look.hue < 55;
    if (earthy && look.value < 180)
        return "brown";
    if (earthy && 5 * look.chroma < 2 * look.value)
        return "beige";
    size_t i = 0;
    while (look.hue >= HUES[i].below)
        i++;
    return HUES[i].name;
}

/* Ink makes walls. So does transparency, unless ink is all that is drawn on it. */
static void mark_walls(const color_list *list, bool *walls) {
    bool has_ground = false, has_clear = false;
    for (size_t i = 0; i < list->count; i++) {
        has_clear |= list->items[i] == BP_TRANSPARENT;
        has_ground |= list->items[i] != BP_TRANSPARENT && !is_ink(list->items[i]);
    }
    for (size_t i = 0; i < list->count; i++)
        walls[i] = list->items[i] == BP_TRANSPARENT
                       ? has_ground
                       : is_ink(list->items[i]) && (has_ground || has_clear);
}

/* A layer for each colour; or, if there are too many for that, for each name. */
static void put_color_layers(buffer *out, const color_list *list) {
    const char *names[MOST_SURVEYED];
    bool walls[MOST_SURVEYED], listed[MOST_SURVEYED] = {false}, leads[MOST_SURVEYED] = {false};
    bool grouped = list->count > BP_MAX_LAYERS;
    mark_walls(list, walls);
    for (size_t i = 0; i < list->count; i++)
        names[i] = common_name(list->items[i]);
    for (size_t i = 0; i < list->count; i++) {
        size_t namesakes = 0;
        if (!(leads[i] = !listed[i]))
            continue;
        for (size_t k = 0; k < i; k++)
            namesakes += leads[k] && strcmp(names[k], names[i]) == 0;
        put_format(out, "{\"name\":\"%s%.0zu\",\"color\":%s", names[i],
                   namesakes ? namesakes + 1 : 0, grouped ? "[" : "");
        for (size_t k = i; k < (grouped ? list->count : i + 1); k++)
            if (walls[k] == walls[i] && strcmp(names[k], names[i]) == 0) {
                put_format(out, "\"%s\"%s", name_color(list->items[k]).text, grouped ? "," : "");
                listed[k] = true;
            }
        put_format(out, "%s,%s},", grouped ? "]" : "",
                   walls[i] ? "\"walkable\":false" : "\"penalty\":0");
    }
}

static void put_ramp(buffer *out, const color_survey *colors) {
    int low = colors->grays.low, high = colors->grays.high;
    bool as_stored = high <= LARGEST_PLAIN_COST;
    put_format(out, "{\"name\":\"ground\",\"gray\":[%d,%d],\"penalty\":[%d,%d]},", low, high,
               as_stored ? low : 0, as_stored ? high : 100);
    if (colors->may_be_transparent)
        put_text(out, "{\"name\":\"transparent\",\"color\":\"transparent\",\"walkable\":false}");
}

static void put_layers(buffer *out, const color_survey *colors) {
    color_list list = {0};
    if (colors->look == LOOKS_LIKE_RASTER)
        put_ramp(out, colors);
    else if (colors->look == LOOKS_SOFT)
        pick_main_colors(colors, &list);
    else
        for (; list.count < colors->count; list.count++)
            list.items[list.count] = colors->top[list.count].color;
    put_color_layers(out, &list);
}

/* Ends the list that "layers=[" began, and frees the text. */
static bool assign_layers(settings_stack *stack, buffer *assignment, bp_error *error) {
    put_bytes(assignment, "]", 2);
    bool ok =
        assignment->failed ? FAIL_MEMORY(error) : stack_assign(stack, assignment->items, error);
    free(assignment->items);
    return ok;
}

static bool suggest(settings_stack *stack, const char *key, const char *value, bp_error *error) {
    return stack_has(stack, key) || stack_set(stack, key, span_of(value), "-i", false, error);
}

bool guess_settings(settings_stack *stack, const color_survey *colors, bp_error *error) {
    buffer assignment = {0};
    put_text(&assignment, "layers=[");
    put_layers(&assignment, colors);
    return assign_layers(stack, &assignment, error) &&
           (colors->look != LOOKS_SOFT || suggest(stack, "unknown_color", "\"nearest\"", error)) &&
           suggest(stack, "blur_radius", "3", error);
}

/* Frictions are never negative, and seldom as large as heights in metres. */
bool guess_number_settings(settings_stack *stack, const number_survey *numbers, bp_error *error) {
    if (numbers->class_count == 0) {
        bool heights = numbers->range.low < 0 || numbers->range.high > UINT8_MAX;
        return suggest(stack, "values", heights ? "\"elevation\"" : "\"friction\"", error);
    }
    buffer assignment = {0};
    put_text(&assignment, "layers=[");
    for (size_t i = 0; i < numbers->class_count; i++)
        put_format(&assignment, "{\"name\":\"class%.0f\",\"value\":%.0f,%s},",
                   numbers->classes[i].value, numbers->classes[i].value,
                   stack_has(stack, "cost_model") ? "\"penalty\":0" : "\"friction\":1");
    return assign_layers(stack, &assignment, error);
}
