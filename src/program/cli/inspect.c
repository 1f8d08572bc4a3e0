#include "cli/inspect.h"

#include "base/error.h"
#include "cli/job_warnings.h"
#include "cli/scene_warnings.h"
#include "cli/starter.h"
#include "image/color.h"
#include "image/pixels.h"
#include "readers/characters.h"
#include "readers/numbers.h"
#include "json/writer.h"

#include <math.h>

enum { COLORS_SHOWN = 16, REGIONS_SHOWN = 5, NAMES_SHOWN = 8, LINES_SAMPLED = 512 };

/* The text of a starter job file, apart from the settings on the stack and its job. */
typedef struct {
    buffer comments;
    bool is_undecided; /* Whether the user must still say what the map's numbers mean. */
} starter_notes;

static bool show(const run_scene *scene, buffer *text, bp_error *error) {
    if (!text->failed)
        say_text(scene->console, buffer_span(text));
    free(text->items);
    return !text->failed || FAIL_MEMORY(error);
}

static bool show_color_list(const run_scene *scene, const color_survey *colors, bp_error *error) {
    bool is_text = scene->file.content == OF_CHARACTERS;
    for (size_t i = 0; i < MIN(colors->count, COLORS_SHOWN); i++) {
        const bp_color_count *entry = &colors->top[i];
        buffer line = {0};
        if (!is_text)
            say_swatch(scene->console, entry->color);
        put_format(&line, "  %-11s %5.1f%% %10u pixel%s, first at %d,%d\n",
                   is_text ? quote_character(entry->color).text : name_color(entry->color).text,
                   100.0 * entry->pixels / colors->pixels, entry->pixels, plural(entry->pixels),
                   entry->first_x, entry->first_y);
        if (!show(scene, &line, error))
            return false;
    }
    buffer text = {0};
    if (colors->distinct > COLORS_SHOWN)
        put_format(&text, "  and %zu more\n", colors->distinct - COLORS_SHOWN);
    if (colors->part_transparent > 0)
        put_format(&text,
                   "%zu pixel%s part-transparent: with alpha under 128 one counts as "
                   "transparent, and else as its colour.\n",
                   colors->part_transparent, colors->part_transparent == 1 ? " is" : "s are");
    if (colors->look == LOOKS_SOFT)
        put_text(&text, "The colours look anti-aliased or lossy, which \"unknown_color\": "
                        "\"nearest\" is for.\n");
    if (colors->look == LOOKS_LABELLED)
        put_text(&text, "Many colours look like labels or other ink, which \"unknown_color\": "
                        "\"surroundings\" is for.\n");
    return show(scene, &text, error);
}

static bool show_colors(const run_scene *scene, const color_survey *colors, bp_error *error) {
    buffer text = {0};
    put_format(&text, "%s: %d x %d pixels, ", scene->map_label, scene->file.image.width,
               scene->file.image.height);
    if (colors->look == LOOKS_LIKE_RASTER) {
        put_format(&text, "%d grey%s from %d to %d\n", colors->grays.distinct,
                   plural(colors->grays.distinct), colors->grays.low, colors->grays.high);
        return show(scene, &text, error);
    }
    put_format(&text, "%zu %s%s\n", colors->distinct,
               scene->file.content == OF_CHARACTERS ? "character" : "colour",
               plural(colors->distinct));
    return show(scene, &text, error) && show_color_list(scene, colors, error);
}

/* The names of the layers that are marked, with commas between them. Returns how many there are. */
static size_t put_layer_names(buffer *text, const char *prefix, const bp_settings *settings,
                              const bool *marked) {
    size_t count = 0;
    for (int i = 0; i < (int)settings->layer_count; i++) {
        label_digits scratch;
        count += marked[i];
        if (marked[i] && count <= NAMES_SHOWN)
            put_format(text, "%s%s", count == 1 ? prefix : ", ",
                       quote(layer_label(settings, i, &scratch)).text);
    }
    if (count > NAMES_SHOWN)
        put_format(text, " and %zu more", count - NAMES_SHOWN);
    return count;
}

static void put_guesses(buffer *text, const bp_settings *settings) {
    bool walls[BP_MAX_LAYERS];
    for (size_t i = 0; i < settings->layer_count; i++)
        walls[i] = !settings->layers[i].ground.walkable;
    put_text(text, "The starter job file guesses the layers");
    if (put_layer_names(text, ", and blocks ", settings, walls) == 0)
        put_text(text, ", and blocks none of them");
    put_text(text, ". Give them your own names and costs.\n");
}

static bool suggest_margins(run_scene *scene, bp_error *error) {
    const bp_settings *settings = &scene->config.settings;
    bool thin[BP_MAX_LAYERS], stated = stack_has(&scene->stack, "blur_mode");
    buffer text = {0};
    find_thin_layers(scene->grid, settings, bp_map_rules(scene->map, BP_UNSET)->blur_radius, 1,
                     thin);
    if (settings->rules.blur_mode == BP_BLUR_MARGINS ||
        put_layer_names(&text, "Too thin for the box blur, which would drown them: ", settings,
                        thin) == 0)
        return true;
    put_format(&text, ".\n%s \"blur_mode\": \"margins\", which keeps thin ground as it is.\n",
               stated ? "Try" : "The starter sets");
    if (!show(scene, &text, error))
        return false;
    return stated || stack_assign(&scene->stack, "blur_mode=margins", error);
}

void note_drowned_layers(const run_scene *scene) {
    const bp_settings *settings = &scene->config.settings;
    const bp_grid_info *grid = bp_grid_describe(scene->grid);
    bool thin[BP_MAX_LAYERS], any_penalty = false;
    buffer text = {0};
    for (size_t i = 0; i < settings->layer_count; i++)
        any_penalty |=
            settings->layers[i].ground.walkable && settings->layers[i].ground.penalty > 0;
    if (!any_penalty || bp_map_rules(scene->map, BP_UNSET)->blur_radius == 0 ||
        stack_states(&scene->stack, "blur_mode"))
        return;
    find_thin_layers(scene->grid, settings, bp_map_rules(scene->map, BP_UNSET)->blur_radius,
                     MAX(grid->width, grid->height) / LINES_SAMPLED + 1, thin);
    if (put_layer_names(&text, "", settings, thin) > 0 && !text.failed)
        say_note(scene->console,
                 "the box blur has averaged away what is thin: %.*s; -D blur_mode=margins keeps it",
                 (int)text.count, text.items);
    free(text.items);
}

static void put_layer_shares(buffer *text, const run_scene *scene, double cells) {
    uint32_t counts[BP_UNKNOWN_LAYER + 1] = {0};
    for (size_t i = 0; i < (size_t)cells; i++)
        counts[bp_grid_layers(scene->grid)[i]]++;
    for (int i = 0; i <= BP_UNKNOWN_LAYER; i++) {
        label_digits scratch;
        if (counts[i] == 0 && i >= (int)scene->config.settings.layer_count)
            continue;
        quoted name = quote(layer_label(&scene->config.settings, i, &scratch));
        put_format(text, "  %-11.*s %5.1f%% %10u cell%s\n", (int)strlen(name.text) - 2,
                   name.text + 1, 100.0 * counts[i] / cells, counts[i], plural(counts[i]));
    }
}

typedef struct {
    bp_region largest[REGIONS_SHOWN];
    size_t count;
} region_list;

static void put_regions(buffer *text, const region_list *regions, double cells) {
    const bp_region *largest = regions->largest;
    size_t count = regions->count, shown = MIN(count, REGIONS_SHOWN);
    put_format(text, "%zu connected region%s%s\n", count, plural(count),
               count > 1 ? "; no path leads from one to another and back" : "");
    for (size_t i = 0; i < shown; i++) {
        put_format(text, "  %17.1f%% %10u cell%s, first at ", 100.0 * largest[i].cells / cells,
                   largest[i].cells, plural(largest[i].cells));
        put_json_points(text, (bp_points){&largest[i].first, 1});
        put_char(text, '\n');
    }
    if (count > shown)
        put_format(text, "  and %zu more\n", count - shown);
}

static bool show_grid(const run_scene *scene, const region_list *regions, bool guessed,
                      bp_error *error) {
    const bp_grid_info *grid = bp_grid_describe(scene->grid);
    double cells = (double)grid->width * grid->height;
    buffer text = {0};
    if (guessed) {
        put_guesses(&text, &scene->config.settings);
        return show(scene, &text, error);
    }
    put_format(&text, "grid: %d x %d cells, penalties %d to %d\n", grid->width, grid->height,
               grid->penalty_min, grid->penalty_max);
    put_layer_shares(&text, scene, cells);
    put_regions(&text, regions, cells);
    return show(scene, &text, error);
}

/* Its job crosses the largest region, so it has a path. */
static bool write_starter(buffer *settings, const region_list *regions, const buffer *comments,
                          output_file *out, bp_error *error) {
    buffer text = {0};
    bp_region largest = regions->largest[0];
    put_text(&text, "{\n");
    put_span(&text, buffer_span(settings));
    put_span(&text, buffer_span(comments));
    text.failed |= settings->failed || comments->failed;
    put_text(&text, "  \"jobs\": [\n");
    if (regions->count > 0) {
        put_text(&text, "    {\"id\":\"example\",\"start\":");
        put_json_points(&text, (bp_points){&largest.first, 1});
        put_text(&text, ",\"goal\":");
        put_json_points(&text, (bp_points){&largest.last, 1});
        put_text(&text, "}\n");
    }
    put_text(&text, "  ]\n}\n");
    return output_take(out, &text, error);
}

static void put_numbers(buffer *text, const number_survey *numbers, double pixels) {
    if (numbers->classes.count > 0)
        put_format(text, "%zu class%s\n", numbers->classes.count,
                   numbers->classes.count == 1 ? "" : "es");
    else if (isnan(numbers->range.low))
        put_text(text, "no numbers\n");
    else
        put_format(text, "numbers from %.9g to %.9g\n", numbers->range.low, numbers->range.high);
    for (size_t i = 0; i <= numbers->classes.count; i++) {
        uint32_t count =
            i < numbers->classes.count ? numbers->classes.items[i].pixels : numbers->no_data;
        if (i < numbers->classes.count)
            put_format(text, "  %-11.0f", numbers->classes.items[i].value);
        else
            put_format(text, "  %-11s", "no-data");
        put_format(text, " %5.1f%% %10u pixel%s\n", 100.0 * count / pixels, count, plural(count));
    }
}

static bool is_black_and_white(const bp_image *image) {
    bool has_black = false, has_white = false;
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++) {
            double number = bp_image_value(image, x, y);
            if (number != 0 && number != UINT8_MAX)
                return false;
            has_black |= bp_image_color(image, x, y) == 0;
            has_white |= bp_image_color(image, x, y) == 0xffffff;
        }
    return has_black && has_white;
}

/* A file that has its own coordinates, or numbers that no grey can show, is data. But one of black
 * and white is what the default layers read. */
static bool holds_numbers(const map_file *file) {
    bool is_data = image_has_floats(&file->image) || file->content == OF_NUMBERS ||
                   (image_is_one_band(&file->image) && file->facts.is_georeferenced);
    return is_data && !is_black_and_white(&file->image);
}

/* No-data must be hidden before the numbers are judged. The settings need not be whole yet. */
static bool hide_no_data(run_scene *scene, bool may_be_heights, bp_error *error) {
    if (!scene_parse(scene, error) && error->code == BP_ERROR_MEMORY)
        return false;
    if (may_be_heights && !scene->config.states_no_data && hide_voids(&scene->file, 1, 0))
        return stack_assign(&scene->stack, "no_data=[null,-9999]", error);
    return apply_alpha_and_no_data(&scene->config, error);
}

static bool survey_text(run_scene *scene, bp_error *error) {
    color_survey colors;
    if (!survey_colors(&colors, &scene->file.image, error))
        return false;
    colors.look = LOOKS_FLAT;
    if (!show_colors(scene, &colors, error))
        return false;
    if (stack_states(&scene->stack, "layers"))
        return true;
    return scene_resolve(scene, error) &&
           guess_text_settings(&scene->stack, &scene->config, &colors, error);
}

static bool survey_and_guess(run_scene *scene, starter_notes *notes, bp_error *error) {
    const bp_image *image = &scene->file.image;
    bool guessed = !stack_has(&scene->stack, "layers") && !stack_has(&scene->stack, "values");
    if (guessed && !stack_has(&scene->stack, "no_data"))
        strip_tile_flags(&scene->file, NULL, 0);
    if (!hide_no_data(scene, guessed && holds_numbers(&scene->file), error))
        return false;
    if (scene->file.content == OF_CHARACTERS)
        return survey_text(scene, error);
    if (!holds_numbers(&scene->file)) {
        color_survey colors;
        if (guessed)
            show_greys(&scene->file);
        if (!survey_colors(&colors, image, error))
            return false;
        if (!show_colors(scene, &colors, error))
            return false;
        notes->is_undecided = guessed && colors.look == LOOKS_LIKE_RASTER;
        if (notes->is_undecided)
            put_gray_readings(&notes->comments, &colors);
        return !guessed || notes->is_undecided ||
               guess_settings(&scene->stack, image, &colors, &notes->comments, error);
    }
    number_survey numbers = survey_numbers(image);
    buffer text = {0};
    put_format(&text, "%s: %d x %d pixels, ", scene->map_label, image->width, image->height);
    put_numbers(&text, &numbers, (double)image->width * image->height);
    if (!show(scene, &text, error))
        return false;
    notes->is_undecided = guessed && !are_plainly_classes(&scene->file, &numbers);
    if (notes->is_undecided)
        put_number_readings(&notes->comments, &scene->stack, &scene->file, &numbers);
    return !guessed || notes->is_undecided ||
           guess_class_settings(&scene->stack, &scene->file, &numbers, &notes->comments, error);
}

static bool show_georeference(const run_scene *scene, bp_error *error) {
    const configuration *config = &scene->config;
    const bp_grid_info *grid = bp_grid_describe(scene->grid);
    const crs_info *crs = &config->georeference.crs;
    if (!config->settings.world)
        return true;
    buffer text = {0};
    bp_error extent = {0};
    append_extent(&extent, scene->map);
    put_format(&text, "extent: %s\ncell: %.9g x %.9g\nCRS: %s", extent.message, grid->step.x,
               fabs(grid->step.y),
               !crs->name               ? "none"
               : strchr(crs->name, '[') ? "one with no code"
                                        : crs->name);
    if (crs->units.kind == BP_ANGLES)
        put_text(&text, ", in degrees");
    else if (crs->units.kind == BP_PROJECTED && crs->units.unit == 1)
        put_text(&text, ", in metres");
    else if (crs->units.kind == BP_PROJECTED)
        put_format(&text, ", in units of %.9g m", crs->units.unit);
    put_text(&text, crs->units.row_scales.count > 0 ? ", which it stretches\n" : "\n");
    return show(scene, &text, error);
}

/* A PNG's points stay pixels unless its world file is named. */
static void mention_world_file(const run_scene *scene) {
    static const char *const EXTENSIONS[] = {"pgw", "pngw", "wld", "PGW"};
    const char *map = scene->options->map;
    if (!scene->config.settings.world)
        for (size_t i = 0; i < COUNT_OF(EXTENSIONS); i++) {
            char name[LONGEST_NAME];
            snprintf(name, sizeof name, "%.*s%s", (int)(strlen(map) - strlen(extension_of(map))),
                     map, EXTENSIONS[i]);
            if (file_exists(name))
                say_note(scene->console,
                         "A world file lies beside it. For points in its coordinates, add -D "
                         "world.file=%s",
                         quote(name).text);
        }
}

/* Until its numbers mean something, all of a map counts as walkable. That is enough to find its
 * extent and the ends of an example job. */
static bool survey_undecided_map(run_scene *scene, bp_error *error) {
    say_text(scene->console,
             span_of("The file does not say what its numbers mean. The starter job file has each "
                     "reading as a comment: choose one, such as \"values\": \"friction\".\n"));
    return stack_assign(&scene->stack,
                        holds_numbers(&scene->file) ? "layers=[{\"value\":[null,null]}]"
                                                    : "layers=[{\"gray\":[null,null]}]",
                        error) &&
           stack_assign(&scene->stack, "unknown_color=blocked", error);
}

bool inspect(run_scene *scene, output_file *out, bp_error *error) {
    bool bare = scene->stack.count == 0;
    starter_notes notes = {0};
    buffer settings = {0};
    region_list regions = {0};
    bool ok = survey_and_guess(scene, &notes, error);
    if (ok && notes.is_undecided) {
        put_stacked_settings(&settings, &scene->stack);
        ok = survey_undecided_map(scene, error);
    }
    ok = ok && scene_build(scene, error) && show_georeference(scene, error) &&
         bp_solver_regions(scene->solver, scene_profile(scene), regions.largest, REGIONS_SHOWN,
                           &regions.count, error);
    if (ok && !notes.is_undecided) {
        ok = show_grid(scene, &regions, bare, error) && suggest_margins(scene, error);
        put_stacked_settings(&settings, &scene->stack);
    }
    ok = ok && write_starter(&settings, &regions, &notes.comments, out, error);
    free(settings.items);
    free(notes.comments.items);
    if (ok)
        mention_world_file(scene);
    return ok;
}
