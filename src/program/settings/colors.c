/* Every spelling of a colour. */
#include "settings/readers.h"
#include "json/value.h"

#include <string.h>

static bool parse_color(const char *text, bp_color *color) {
    *color = BP_TRANSPARENT;
    if (word_matches(text, "transparent"))
        return true;
    text += strspn(text, " ");
    text += *text == '#';
    size_t digits = strspn(text, "0123456789abcdefABCDEF");
    if ((digits != 3 && digits != 6) || text[digits + strspn(text + digits, " ")])
        return false;
    *color = (bp_color)strtoul(text, NULL, 16);
    if (digits == 3)
        *color = ((*color & 0xf00) << 8 | (*color & 0xf0) << 4 | (*color & 0xf)) * 0x11;
    return true;
}

static bool read_color(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    (void)spec;
    static const key_spec CHANNEL = {.high = 255};
    int channels[3] = {0};
    if (cJSON_IsString(value) && parse_color(value->valuestring, out))
        return true;
    if (!cJSON_IsArray(value) || cJSON_GetArraySize(value) != 3)
        return fail_expected(in, "a colour: \"#rrggbb\", \"#rgb\", [r, g, b] or \"transparent\"",
                             value);
    if (!read_items(in, value, read_whole, &CHANNEL, channels, sizeof *channels))
        return false;
    *(bp_color *)out = (bp_color)(channels[0] << 16 | channels[1] << 8 | channels[2]);
    return true;
}

static int count_channels(const cJSON *array) {
    const cJSON *item;
    int count = 0;
    cJSON_ArrayForEach (item, array) {
        double number;
        count +=
            cJSON_IsNumber(item) || (cJSON_IsString(item) && strlen(item->valuestring) < 6 &&
                                     parse_number(item->valuestring, &number) && number <= 255);
    }
    return count;
}

static int count_short_colors(const cJSON *array) {
    const cJSON *item;
    int count = 0;
    cJSON_ArrayForEach (item, array) {
        bp_color color;
        count += cJSON_IsString(item) && parse_color(item->valuestring, &color);
    }
    return count;
}

bool read_layer_colors(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    bp_layer *layer = out;
    bool list = cJSON_IsArray(value) && !cJSON_IsNumber(value->child);
    if (list && cJSON_GetArraySize(value) == 3 && count_channels(value) == 3) {
        if (count_short_colors(value) == 3)
            return FAIL(
                in->error,
                "this could be [r, g, b] or three colours; drop the quotes, or put # before each");
        list = false;
    }
    layer->colors =
        read_one_or_list(in, value, list, read_color, spec, sizeof(bp_color), &layer->color_count);
    return layer->colors != NULL;
}
