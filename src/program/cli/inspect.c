#include "cli/inspect.h"

#include "base/color.h"
#include "base/error.h"
#include "cli/starter.h"
#include "format/text_output.h"

enum { COLORS_SHOWN = 16, REGIONS_SHOWN = 5 };

static bool show(const scene *stage, buffer *text, bp_error *error) {
    clear_progress(stage->messages);
    if (!text->failed)
        write_safely(stderr, buffer_span(text));
    free(text->items);
    return !text->failed || FAIL_MEMORY(error);
}

static bool show_colors(const scene *stage, const color_survey *colors, bp_error *error) {
    buffer text = {0};
    put_format(&text, "%s: %d x %d pixels, %zu colour%s\n", input_label(stage->given->map),
               stage->image.width, stage->image.height, colors->distinct, plural(colors->distinct));
    for (size_t i = 0; i < MIN(colors->count, COLORS_SHOWN); i++) {
        const bp_color_count *entry = &colors->top[i];
        put_format(&text, "  %-11s %5.1f%% %10u pixel%s, first at %d,%d\n",
                   name_color(entry->color).text, 100.0 * entry->pixels / colors->pixels,
                   entry->pixels, plural(entry->pixels), entry->first_x, entry->first_y);
    }
    if (colors->distinct > COLORS_SHOWN)
        put_format(&text, "  and %zu more\n", colors->distinct - COLORS_SHOWN);
    if (colors->look == LOOKS_SOFT)
        put_text(&text, "The colours look anti-aliased or lossy, which \"unknown_color\": "
                        "\"nearest\" is for.\n");
    if (colors->look == LOOKS_LIKE_RASTER)
        put_text(
            &text,
            "The greys look like a cost raster, which a layer with \"gray\" reads as a ramp.\n");
    return show(stage, &text, error);
}

static void put_layer_shares(buffer *text, const scene *stage, double cells) {
    uint32_t counts[BP_UNKNOWN_LAYER + 1];
    bp_map_count_layers(stage->map, counts);
    for (int i = 0; i <= BP_UNKNOWN_LAYER; i++) {
        label_room room;
        if (counts[i] > 0 || i < (int)stage->config.settings.layer_count)
            put_format(text, "  %-11s %5.1f%% %10u cell%s\n",
                       layer_label(&stage->config.settings, i, &room), 100.0 * counts[i] / cells,
                       counts[i], plural(counts[i]));
    }
}

static void put_regions(buffer *text, const bp_grid *grid, double cells) {
    bp_region largest[REGIONS_SHOWN];
    size_t count = bp_grid_describe(grid)->region_count,
           shown = bp_grid_largest_regions(grid, largest, REGIONS_SHOWN);
    put_format(text, "%zu connected region%s%s\n", count, plural(count),
               count > 1 ? "; no path leads from one to another" : "");
    for (size_t i = 0; i < shown; i++) {
        put_format(text, "  %17.1f%% %10u cell%s, first at ", 100.0 * largest[i].cells / cells,
                   largest[i].cells, plural(largest[i].cells));
        put_json_points(text, (bp_points){&largest[i].first, 1});
        put_char(text, '\n');
    }
    if (count > shown)
        put_format(text, "  and %zu more\n", count - shown);
}

static bool show_grid(const scene *stage, bool guessed, bp_error *error) {
    const bp_grid_info *grid = bp_grid_describe(stage->grid);
    double cells = (double)grid->width * grid->height;
    buffer text = {0};
    if (guessed) {
        put_text(&text, "The starter job file guesses the layers, with dark as blocked. Give them "
                        "their names and penalties.\n");
        return show(stage, &text, error);
    }
    put_format(&text, "grid: %d x %d cells, penalties %d to %d\n", grid->width, grid->height,
               grid->penalty_min, grid->penalty_max);
    put_layer_shares(&text, stage, cells);
    put_regions(&text, stage->grid, cells);
    return show(stage, &text, error);
}

/* Its job crosses the largest region, so it has a path. */
static bool write_starter(const scene *stage, const output *out, bp_error *error) {
    buffer text = {0};
    bp_region largest;
    put_text(&text, "{\n");
    put_stacked_settings(&text, &stage->stack);
    put_text(&text, "  \"jobs\": [\n");
    if (bp_grid_largest_regions(stage->grid, &largest, 1) > 0) {
        put_text(&text, "    {\"id\":\"example\",\"start\":");
        put_json_points(&text, (bp_points){&largest.first, 1});
        put_text(&text, ",\"goal\":");
        put_json_points(&text, (bp_points){&largest.last, 1});
        put_text(&text, "}\n");
    }
    put_text(&text, "  ]\n}\n");
    return output_take(out, &text, error);
}

bool inspect(scene *stage, const output *out, bp_error *error) {
    color_survey colors;
    bool guessed = !stack_has(&stage->stack, "layers"), bare = stage->stack.settings.count == 0;
    return survey_colors(&colors, &stage->image, error) && show_colors(stage, &colors, error) &&
           (!guessed || guess_settings(&stage->stack, &colors, error)) &&
           scene_build(stage, error) && show_grid(stage, bare, error) &&
           write_starter(stage, out, error);
}
