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
    FEWEST_HEIGHTS = 12, /* distinct ones */
    LOWEST_HILL = 20,
    DEAREST_OVER_CHEAPEST = 20, /* at least, in a raster of resistances */
    LARGEST_PLAIN_COST = 1000   /* a raster's numbers up to this are taken as penalties */
};

#define SMOOTH 0.25        /* roughness, under which numbers change as heights do */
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

/* Grey, brown or brick, as walls are painted. */
static bool is_masonry(bp_color color) {
    hue_and_value look = to_hue(color);
    return is_ink(color) ||
           (look.value < LIGHT && (is_dull(look) || look.hue < 55 || look.hue > 345));
}

/* Ink makes walls, and so does any dim grey on a plan that is mostly white paper. Transparency is a
 * wall too, unless what is drawn on it is only walls and a few markers. */
static void mark_walls(const color_list *list, bool *walls) {
    size_t masonry = 0;
    double other_share = 0;
    bool has_ground = false, has_clear = false, has_ink = false;
    for (size_t i = 0; i < list->count; i++) {
        bp_color color = list->items[i];
        if (color == BP_TRANSPARENT) {
            has_clear = true;
            continue;
        }
        has_ink |= is_ink(color);
        has_ground |= !is_ink(color);
        masonry += is_masonry(color) && !is_ink(color);
        other_share += is_masonry(color) ? 0 : list->shares[i];
    }
    bool has_walls = has_ink || masonry > 0;
    bool clear_floor =
        has_clear && (!has_ground || (has_walls && masonry <= 2 && other_share <= MARKERS_SHARE));
    bool on_paper = list->count > 0 && !has_ink && !strcmp(common_name(list->items[0]), "white");
    for (size_t i = 0; i < list->count; i++) {
        bp_color color = list->items[i];
        hue_and_value look = to_hue(color);
        if (color == BP_TRANSPARENT)
            walls[i] = !clear_floor;
        else if (clear_floor)
            walls[i] = is_masonry(color);
        else
            walls[i] =
                (is_ink(color) && has_ground) || (on_paper && look.value < DIM && is_dull(look));
    }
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

static void put_ramp(buffer *out, const color_survey *colors) {
    int low = colors->grays.low, high = colors->grays.high;
    bool as_stored = high <= LARGEST_PLAIN_COST;
    put_format(out, "{\"name\":\"ground\",\"gray\":[%d,%d],\"penalty\":[%d,%d]},", low, high,
               as_stored ? low : 0, as_stored ? high : 100);
    if (colors->may_be_transparent)
        put_text(out, "{\"name\":\"transparent\",\"color\":\"transparent\",\"walkable\":false}");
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

void put_remark(buffer *out, const char *key, span text) {
    put_format(out, "  \"_%s\": \"", key);
    for (size_t i = 0; i < text.length; i++) {
        put_bytes(out, "\\", text.text[i] == '"' || text.text[i] == '\\');
        put_char(out, text.text[i]);
    }
    put_text(out, "\",\n");
}

bool guess_settings(settings_stack *stack, const bp_image *image, const color_survey *colors,
                    buffer *comments, bp_error *error) {
    color_list list = {0};
    bool has_too_many = colors->look == LOOKS_SOFT || colors->look == LOOKS_LABELLED;
    if (has_too_many && !find_main_colors(image, colors, &list, error))
        return false;
    for (; colors->look == LOOKS_FLAT && list.count < colors->count; list.count++) {
        list.items[list.count] = colors->top[list.count].color;
        list.shares[list.count] = colors->top[list.count].pixels / colors->pixels;
    }

    buffer assignment = {0};
    put_text(&assignment, "layers=[");
    if (colors->look == LOOKS_LIKE_RASTER)
        put_ramp(&assignment, colors);
    put_color_layers(&assignment, &list);
    if (!assign_layers(stack, &assignment, error))
        return false;

    bool is_soft = colors->look == LOOKS_SOFT;
    if (has_too_many && !stack_has(stack, "unknown_color")) {
        put_remark(
            comments, "unknown_color",
            is_soft ? span_of("If the other colours are labels or grid lines, use 'surroundings'.")
                    : span_of("If the other colours are shades of these, use 'nearest'."));
        if (!suggest(stack, "unknown_color", is_soft ? "\"nearest\"" : "\"surroundings\"", error))
            return false;
    }
    return image_has_floats(image) || suggest(stack, "blur_radius", "3", error);
}

/* Only what is the colour of a road is offered, and not a river or a hedge. */
bool may_be_road_color(bp_color color) {
    hue_and_value look = to_hue(color);
    return look.chroma < 32 || look.hue < 70 || look.hue >= 315;
}

bool guess_text_settings(settings_stack *stack, const configuration *config,
                         const color_survey *colors, bp_error *error) {
    const char *own = config->map->layers;
    buffer assignment = {0};
    put_format(&assignment, "layers=%.*s", (int)strlen(own) - 1, own);
    for (size_t i = 0, count = config->settings.layer_count; i < colors->count; i++) {
        quoted letter = quote_character(colors->top[i].color);
        if (layer_of_color(&config->settings, colors->top[i].color) == BP_UNSET &&
            count++ < BP_MAX_LAYERS)
            put_format(&assignment, ",{\"name\":%s,\"char\":%s,\"penalty\":0}", letter.text,
                       letter.text);
    }
    return assign_layers(stack, &assignment, error);
}

/* ---- Maps of numbers ---- */

typedef enum { AS_CLASSES, AS_FRICTIONS, AS_HEIGHTS, READING_COUNT } number_reading;

/* People give resistances as round numbers over a wide range, and number classes one by one. */
static bool look_like_resistances(const number_survey *numbers) {
    for (size_t i = 0; i < numbers->class_count; i++)
        if (numbers->classes[i].value > 10 && fmod(numbers->classes[i].value, 5) != 0)
            return false;
    double cheapest = numbers->classes[numbers->classes[0].value == 0].value;
    return numbers->class_count > 2 && numbers->range.high >= DEAREST_OVER_CHEAPEST * cheapest;
}

/* Heights change little from cell to cell. Costs are patchy, never negative, and somewhere small.
 */
static number_reading likeliest_reading(const map_file *file, const number_survey *numbers) {
    bool few = numbers->class_count > 0 && file->facts.scale == 0;
    bool hilly = numbers->roughness < SMOOTH && numbers->range.high > LOWEST_HILL &&
                 (!few || numbers->class_count >= FEWEST_HEIGHTS);
    if (few && !image_is_plain_numbers(&file->image))
        return AS_CLASSES;
    if (hilly || file->facts.height_unit > 0)
        return AS_HEIGHTS;
    if (few)
        return numbers->range.low >= 0 && look_like_resistances(numbers) ? AS_FRICTIONS
                                                                         : AS_CLASSES;
    return numbers->range.low < 0 || numbers->range.low > UINT8_MAX ? AS_HEIGHTS : AS_FRICTIONS;
}

static void put_reading(buffer *out, bool by_penalty, const number_survey *numbers,
                        number_reading chosen) {
    put_text(out, chosen == AS_CLASSES     ? "["
                  : chosen == AS_FRICTIONS ? "\"friction\""
                                           : "\"elevation\"");
    for (size_t i = 0; chosen == AS_CLASSES && i < numbers->class_count; i++)
        put_format(out, "{\"name\":\"class%.0f\",\"value\":%.0f,%s}%c", numbers->classes[i].value,
                   numbers->classes[i].value, by_penalty ? "\"penalty\":0" : "\"friction\":1",
                   i + 1 < numbers->class_count ? ',' : ']');
}

/* What a run would ask to be told, at its likeliest. */
static bool suggest_for_numbers(settings_stack *stack, const map_file *file, number_reading chosen,
                                bp_error *error) {
    const bp_crs *units = &file->facts.crs.units;
    char scale[64];
    snprintf(scale, sizeof scale, "{\"scale\":%.12g}",
             units->unit * (file->facts.scale != 0 ? file->facts.scale : 1));
    if (chosen == AS_HEIGHTS && file->facts.height_unit == 0 &&
        is_projected_in_feet(&file->facts.crs))
        return suggest(stack, "elevation", scale, error);
    if (chosen == AS_FRICTIONS && units->kind != BP_NO_CRS && edge_holds(&file->image, 0))
        return suggest(stack, "no_data", "0", error);
    return chosen != AS_CLASSES || file->content != OF_NUMBERS ||
           suggest(stack, "blur_radius", "0", error);
}

bool guess_number_settings(settings_stack *stack, const map_file *file,
                           const number_survey *numbers, buffer *comments, bp_error *error) {
    static const char *const KEYS[] = {"layers", "values", "values"};
    static const char *const MEANINGS[] = {"classes", "costs for a unit of length", "heights"};
    number_reading best = likeliest_reading(file, numbers);
    bool are_tiles = file->content == OF_NUMBERS;
    bool by_penalty = are_tiles || stack_has(stack, "cost_model");
    for (int other = 0; other < READING_COUNT; other++) {
        if (other == (int)best || (other == AS_CLASSES && numbers->class_count == 0) ||
            (other == AS_FRICTIONS && numbers->range.low < 0))
            continue;
        put_format(
            comments,
            "  // If the numbers are %s, use the next line in place of \"%s\"%s.\n  // \"%s\": ",
            MEANINGS[other], KEYS[best], best == AS_HEIGHTS ? " and any \"elevation\"" : "",
            KEYS[other]);
        put_reading(comments, by_penalty, numbers, (number_reading)other);
        put_text(comments, ",\n");
    }
    buffer value = {0};
    put_reading(&value, by_penalty, numbers, best);
    bool ok = value.failed ? FAIL_MEMORY(error)
                           : stack_set(stack, find_setting(KEYS[best]), buffer_span(&value), "-i",
                                       false, error);
    free(value.items);
    if (!ok)
        return false;
    return suggest_for_numbers(stack, file, best, error);
}
