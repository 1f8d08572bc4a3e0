/* The layers of a map that is drawn in text. The library knows its characters only as colours, so
 * what can be wrong with them is put into words here. */
#include "readers/characters.h"
#include "settings/readers.h"

enum { LISTED = 10 };

bool read_layer_characters(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    (void)spec;
    bp_layer *layer = out;
    if (!cJSON_IsString(value) || !*value->valuestring)
        return fail_expected(in, "the layer's characters in quotes, such as \"~\"", value);
    if (in->map->content != OF_CHARACTERS)
        return FAIL(in->error, "is for a map drawn in text, named .txt or .map; use \"color\" or "
                               "\"value\" for this one");
    span text = span_of(value->valuestring);
    bp_color *colors = arena_allocate(in->pool, text.length, sizeof *colors);
    layer->colors = colors;
    layer->color_count = 0;
    for (uint32_t code; colors && text.length > 0 && take_utf8(&text, &code);)
        if (code != EMOJI_SELECTOR)
            colors[layer->color_count++] = color_of_character(code);
    return colors || FAIL_MEMORY(in->error);
}

int layer_of_color(const bp_settings *settings, bp_color color) {
    for (size_t i = 0; i < settings->layer_count; i++)
        for (size_t k = 0; k < settings->layers[i].color_count; k++)
            if (settings->layers[i].colors[k] == color)
                return (int)i;
    return BP_UNSET;
}

bool check_layer_characters(const bp_settings *settings, bp_error *error) {
    size_t total = 0; /* past the limit, which is the library's to tell of, this would be slow */
    for (size_t i = 0; i < settings->layer_count; i++)
        for (size_t k = 0; k < settings->layers[i].color_count && total < BP_MAX_COLORS;
             k++, total++) {
            bp_color color = settings->layers[i].colors[k];
            int first = layer_of_color(settings, color);
            if (first == (int)i)
                continue;
            error_set(error, BP_ERROR_INVALID,
                      "the character %s is in layers[%d] too; keep it in one",
                      quote_character(color).text, first);
            return FAIL_UNDER(error, "[%zu]", i);
        }
    return true;
}

void explain_unknown_characters(const configuration *config, bp_error *error) {
    const bp_image *image = &config->map->image;
    bp_color listed[LISTED], last = BP_TRANSPARENT;
    size_t count = 0;
    error_set(error, BP_ERROR_UNKNOWN_COLOR, "it has characters that no layer names:");
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width && count < LISTED; x++) {
            bp_color color = bp_image_color(image, x, y);
            bool is_new = color != last;
            for (size_t i = 0; is_new && i < count; i++)
                is_new = listed[i] != color;
            if (is_new && layer_of_color(&config->settings, color) == BP_UNSET)
                error_append(error, "\n  %s, first at %d,%d",
                             quote_character(listed[count++] = color).text, x, y);
            last = color;
        }
    error_append(error,
                 "\nGive each a layer with that \"char\", as blurpath -i does, or set "
                 "\"unknown_color\" to \"walkable\" or \"blocked\". A grid of numbers must be "
                 "named .csv.");
}
