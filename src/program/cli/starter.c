#include "cli/starter.h"

#include "base/error.h"
#include "image/color.h"
#include "image/pixels.h"
#include "readers/characters.h"
#include "readers/numbers.h"
#include "survey/main_colors.h"

#include <math.h>

enum {
    DARK = 80,
    DIM = 128,
    LIGHT = 180,
    MOST_PLAIN_CLASSES = 12,
    LARGEST_PLAIN_COST = 1000 /* Greys up to this are offered as penalties, as they are. */
};

#define MARKERS_SHARE 0.05 /* of a picture */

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

/* A grey, or nearly one. */
static bool is_dull(hue_and_value look) {
    return look.chroma < 12 || (look.value < DIM ? 6 : 12) * look.chroma < look.value;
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
    if (is_ink(color) || is_dull(look))
        return look.value < 64 ? "black" : look.value < 230 ? "grey" : "white";
    bool earthy = look.hue >= 15 && look.hue < 55;
    if (earthy && look.value < LIGHT)
        return "brown";
    if (earthy && 5 * look.chroma < 2 * look.value)
        return "beige";
    size_t i = 0;
    while (look.hue >= HUES[i].below)
        i++;
    return HUES[i].name;
}

/* Black makes walls. So does transparency, unless only black and a few markers are drawn on it. */
static void mark_walls(const color_list *list, bool *walls) {
    double colored_share = 0;
    bool has_ink = false;
    for (size_t i = 0; i < list->count; i++) {
        has_ink |= is_ink(list->items[i]);
        if (!is_ink(list->items[i]) && list->items[i] != BP_TRANSPARENT)
            colored_share += list->shares[i];
    }
    bool floor_is_clear = colored_share == 0 || (has_ink && colored_share <= MARKERS_SHARE);
    bool is_all_ink = true;
    for (size_t i = 0; i < list->count; i++)
        is_all_ink &= is_ink(list->items[i]);
    for (size_t i = 0; i < list->count; i++)
        walls[i] = list->items[i] == BP_TRANSPARENT ? !floor_is_clear
                                                    : is_ink(list->items[i]) && !is_all_ink;
}

/* A layer for each colour; or, if there are too many for that, for each name. */
static void put_color_layers(buffer *out, const color_list *list) {
    const char *names[MOST_SURVEYED];
    bool walls[MOST_SURVEYED], listed[MOST_SURVEYED] = {false},
                               starts_layer[MOST_SURVEYED] = {false};
    bool grouped = list->count > BP_MAX_LAYERS;
    mark_walls(list, walls);
    for (size_t i = 0; i < list->count; i++)
        names[i] = common_name(list->items[i]);
    for (size_t i = 0; i < list->count; i++) {
        size_t namesakes = 0;
        if (listed[i])
            continue;
        starts_layer[i] = true;
        for (size_t k = 0; k < i; k++)
            namesakes += starts_layer[k] && strcmp(names[k], names[i]) == 0;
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

/* Ends the list that "layers=[" began, and frees the text. */
static bool assign_layers(settings_stack *stack, buffer *assignment, bp_error *error) {
    put_bytes(assignment, "]", 2);
    bool ok =
        assignment->failed ? FAIL_MEMORY(error) : stack_assign(stack, assignment->items, error);
    free(assignment->items);
    return ok;
}

static bool suggest(settings_stack *stack, const char *key, const char *value, bp_error *error) {
    return stack_has(stack, key) ||
           stack_set(stack, find_setting(key), span_of(value), "-i", false, error);
}

bool guess_settings(settings_stack *stack, const bp_image *image, const color_survey *colors,
                    buffer *comments, bp_error *error) {
    color_list list = {0};
    bool is_soft = colors->look == LOOKS_SOFT, has_too_many = colors->look != LOOKS_FLAT;
    assert(colors->look != LOOKS_LIKE_RASTER);
    if (has_too_many && !find_main_colors(image, colors, &list, error))
        return false;
    for (; !has_too_many && list.count < colors->count; list.count++) {
        list.items[list.count] = colors->top[list.count].color;
        list.shares[list.count] = colors->top[list.count].pixels / colors->pixels;
    }

    buffer assignment = {0};
    put_text(&assignment, "layers=[");
    put_color_layers(&assignment, &list);
    if (!assign_layers(stack, &assignment, error))
        return false;

    /* The hint is a member that the settings ignore, so that the file stays plain JSON. */
    if (has_too_many && !stack_has(stack, "unknown_color"))
        put_format(comments, "  \"_unknown_color\": \"If the other colours are %s.\",\n",
                   is_soft ? "labels or grid lines, use 'surroundings'"
                           : "shades of these, use 'nearest'");
    if (has_too_many &&
        !suggest(stack, "unknown_color", is_soft ? "\"nearest\"" : "\"surroundings\"", error))
        return false;
    return image_has_floats(image) || suggest(stack, "blur_radius", "3", error);
}

bool guess_text_settings(settings_stack *stack, const configuration *config,
                         const color_survey *colors, bp_error *error) {
    const char *own = config->map->layers;
    buffer assignment = {0};
    put_format(&assignment, "layers=%.*s", (int)strlen(own) - 1, own);
    for (size_t i = 0, count = config->settings.layer_count; i < colors->count; i++) {
        quoted letter = quote_character(colors->top[i].color);
        bool is_new = layer_of_color(&config->settings, colors->top[i].color) == BP_UNSET;
        count += is_new;
        if (is_new && count <= BP_MAX_LAYERS)
            put_format(&assignment, ",{\"name\":%s,\"char\":%s,\"penalty\":0}", letter.text,
                       letter.text);
    }
    return assign_layers(stack, &assignment, error);
}

/* ---- Maps of numbers ---- */

/* A palette of colours says so. So do a few numbers in a grid of tiles, or a few that count up from
 * 0 or 1. Any others might as well be costs or heights. */
bool are_plainly_classes(const map_file *file, const number_survey *numbers) {
    size_t count = numbers->classes.count;
    if (count == 0 || file->facts.scale != 0 || file->facts.height_unit > 0)
        return false;
    bool count_up = numbers->range.low >= 0 && numbers->range.high <= (double)count;
    return !image_is_plain_numbers(&file->image) || count == 1 ||
           (count <= MOST_PLAIN_CLASSES && (file->content == OF_NUMBERS || count_up));
}

static void put_class_layers(buffer *out, const settings_stack *stack, const map_file *file,
                             const number_survey *numbers) {
    bool by_penalty = file->content == OF_NUMBERS || stack_has(stack, "cost_model");
    for (size_t i = 0; i < numbers->classes.count; i++)
        put_format(out, "%s{\"name\":\"class%.0f\",\"value\":%.0f,%s}", i > 0 ? "," : "",
                   numbers->classes.items[i].value, numbers->classes.items[i].value,
                   by_penalty ? "\"penalty\":0" : "\"friction\":1");
}

static void put_value_readings(buffer *comments, bool may_be_costs, const char *advice) {
    static const char *const READINGS[][2] = {{"elevation", "heights"},
                                              {"friction", "costs for a unit of length"},
                                              {"speed", "speeds in km/h"}};
    for (size_t i = 0; i < (may_be_costs ? COUNT_OF(READINGS) : 1); i++)
        put_format(comments,
                   "  // If the numbers are %s, use the next line%s.\n  // \"values\": \"%s\",\n",
                   READINGS[i][1], advice, READINGS[i][0]);
}

bool guess_class_settings(settings_stack *stack, const map_file *file, const number_survey *numbers,
                          buffer *comments, bp_error *error) {
    buffer assignment = {0};
    put_value_readings(comments, numbers->range.low >= 0, " in place of \"layers\"");
    put_text(&assignment, "layers=[");
    put_class_layers(&assignment, stack, file, numbers);
    return assign_layers(stack, &assignment, error) &&
           (file->content != OF_NUMBERS || suggest(stack, "blur_radius", "0", error));
}

void put_number_readings(buffer *comments, const settings_stack *stack, const map_file *file,
                         const number_survey *numbers) {
    put_value_readings(comments, numbers->range.low >= 0, "");
    if (numbers->classes.count == 0)
        return;
    put_text(comments, "  // If the numbers are classes, use the next line.\n  // \"layers\": [");
    put_class_layers(comments, stack, file, numbers);
    put_text(comments, "],\n");
}

void put_gray_readings(buffer *comments, const color_survey *colors) {
    int low = colors->grays.low, high = colors->grays.high;
    bool as_stored = high <= LARGEST_PLAIN_COST;
    put_value_readings(comments, true, "");
    put_format(comments,
               "  // If lighter greys are dearer ground, use the next line.\n"
               "  // \"layers\": [{\"name\":\"ground\",\"gray\":[%d,%d],\"penalty\":[%d,%d]}%s],\n",
               low, high, as_stored ? low : 0, as_stored ? high : 100,
               colors->may_be_transparent
                   ? ",{\"name\":\"transparent\",\"color\":\"transparent\",\"walkable\":false}"
                   : "");
}
