/* The page: its files, and the drawing as JSON. page/data.js describes that. */
#include "image/color.h"
#include "image/pixels.h"
#include "pictures/backdrop.h"
#include "pictures/markup.h"
#include "pictures/page_files.h"
#include "pictures/tints.h"
#include "json/writer.h"

#include <math.h>

static void put_color(buffer *out, bp_color color) {
    put_json_string(out, color == OWN_COLOR ? "" : name_color(color).text);
}

static void put_text_member(buffer *out, const char *key, const char *text) {
    put_key(out, key);
    put_json_string(out, text);
}

static void put_amount(buffer *out, const char *key, double amount) {
    put_key(out, key);
    if (isnan(amount))
        put_text(out, "null");
    else
        put_distance(out, amount);
}

static const char *comma(size_t index) {
    return index > 0 ? "," : "";
}

/* ---- The map ---- */

/* A pixel's point is given by that of the first, and the step to the next. */
static void put_frame(buffer *out, const run_facts *run) {
    const bp_image *image = run->image;
    bp_point low, high, first = {0, 0}, step = {1, 1};
    bp_map_extent(run->map, &low, &high);
    if (run->config->settings.world) {
        bool is_y_down = bp_map_to_image(run->map, low).y < bp_map_to_image(run->map, high).y;
        step = (bp_point){(high.x - low.x) / image->width,
                          (is_y_down ? 1 : -1) * (high.y - low.y) / image->height};
        first = (bp_point){low.x + step.x / 2, (is_y_down ? low.y : high.y) + step.y / 2};
    }
    bp_point corner = cell_on_canvas(run, 1, 0, 0);
    bp_point far = cell_on_canvas(run, 1, run->grid->width, run->grid->height);
    put_format(out, ",\"width\":%d,\"height\":%d,\"first\":[%.17g,%.17g],\"step\":[%.17g,%.17g]",
               image->width, image->height, first.x, first.y, step.x, step.y);
    put_format(out, ",\"grid\":{\"width\":%d,\"height\":%d,\"box\":[%.9g,%.9g,%.9g,%.9g]}",
               run->grid->width, run->grid->height, corner.x, corner.y, far.x, far.y);
}

/* It frees the image. */
static void put_picture(buffer *out, const char *key, bool is_made, bp_image *image, int threads) {
    put_key(out, key);
    put_char(out, '"');
    out->failed |= !is_made;
    if (is_made)
        put_png_address(out, image, threads);
    put_char(out, '"');
    bp_image_free(image);
}

/* The picture of the penalties has each one's high byte first. */
static void put_penalties(buffer *out, const run_facts *run) {
    bp_image image;
    bp_error error;
    if (!bp_render_penalties(run->cells, &image, &error)) {
        out->failed = true;
        return;
    }
    size_t cells = image_pixel_count(&image);
    for (uint8_t *at = image.pixels; at < image.pixels + 2 * cells; at += 2) {
        uint16_t penalty = (uint16_t)(at[0] << 8 | at[1]);
        memcpy(at, &penalty, sizeof penalty);
    }
    put_key(out, "penalties");
    put_array(out, image.pixels, cells, sizeof(uint16_t));
    bp_image_free(&image);
}

static void put_numbers(buffer *out, const char *name, const char *unit, const bp_image *image,
                        double scale) {
    float *numbers = allocate_large(image_pixel_count(image), sizeof *numbers);
    out->failed |= !numbers;
    if (!numbers)
        return;
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            numbers[(size_t)y * image->width + x] = (float)(bp_image_value(image, x, y) * scale);
    put_format(out, "{\"name\":\"%s\",\"unit\":\"%s\",\"values\":", name, unit);
    put_array(out, numbers, image_pixel_count(image), sizeof *numbers);
    put_char(out, '}');
    free(numbers);
}

/* The pixels' speeds or frictions, and their heights. */
static void put_measures(buffer *out, const run_facts *run) {
    const bp_elevation *heights = &run->config->settings.elevation;
    values_meaning values = run->config->values;
    bool has_own = values == VALUES_SPEED || values == VALUES_FRICTION;
    put_text(out, ",\"measures\":[");
    if (values == VALUES_SPEED)
        put_numbers(out, "speed", "km/h", run->image, 1);
    if (values == VALUES_FRICTION)
        put_numbers(out, "friction", "", run->image, 1);
    if (heights->image) {
        put_text(out, comma(has_own));
        if (isnan(heights->scale))
            put_numbers(out, "height", "m", heights->image, heights->unit > 0 ? heights->unit : 1);
        else
            put_numbers(out, "height", "", heights->image, heights->scale);
    }
    put_char(out, ']');
}

static void put_ground(buffer *out, const run_facts *run) {
    const bp_settings *settings = &run->config->settings;
    bp_image image = {0};
    bp_error error;
    put_picture(out, "terrain", render_map(run, 1, &image), &image, run->threads);
    put_picture(out, "heatmap", bp_render_heatmap(run->cells, &image, &error), &image,
                run->threads);
    put_key(out, "cellLayers");
    put_array(out, bp_grid_layers(run->cells), (size_t)run->grid->width * run->grid->height, 1);
    put_penalties(out, run);
    put_measures(out, run);
    put_format(out, ",\"hasFrictions\":%d",
               bp_map_rules(run->map, run->profile)->cost_model == BP_COST_FRICTION);

    put_text(out, ",\"layers\":[");
    for (int i = 0; i <= (int)settings->layer_count; i++) {
        label_digits scratch;
        put_format(out, "%s[", comma((size_t)i));
        put_json_string(out, layer_label(settings, i, &scratch));
        put_text(out, ",\"");
        if (i < (int)settings->layer_count)
            put_layer_meaning(out, "", run, i);
        put_text(out, "\"]");
    }
    put_char(out, ']');
}

static void put_fields(buffer *out, const overlay *picture) {
    put_text(out, ",\"fields\":[");
    for (size_t i = 0; i < picture->fields.count; i++) {
        const page_field *field = &picture->fields.items[i];
        color_scale scale = scale_of(field->range);
        put_format(out, "%s{\"window\":[%d,%d,%zu,%zu],\"low\":%.12g,\"band\":%.12g,\"bands\":%d",
                   comma(i), field->window.x, field->window.y, field->window.width,
                   field->window.height, scale.low, scale.width, scale.count);
        put_span(out, field->arrays);
        put_char(out, '}');
    }
    put_char(out, ']');
}

/* The runs of the entries that are not 0. */
static void put_runs_of(buffer *out, const char *key, const uint8_t *entries, int width,
                        int height) {
    size_t count = 0;
    put_key(out, key);
    put_char(out, '[');
    for (int y = 0; entries && y < height; y++, entries += width)
        for (int x = 0, first; x < width; x++) {
            for (first = x; x < width && entries[x];)
                x++;
            if (x > first)
                put_format(out, "%s%d,%d,%d", comma(count++), y, first, x - 1);
        }
    put_char(out, ']');
}

static void put_thin_wall(void *context, bp_point from, bp_point to) {
    buffer *out = context;
    bool is_first = out->failed || out->items[out->count - 1] == '[';
    put_format(out, "%s[%.7g,%.7g,%.7g,%.7g]", is_first ? "" : ",", from.x, from.y, to.x, to.y);
}

static void put_areas(buffer *out, const overlay *picture) {
    const run_facts *run = picture->run;
    put_text(out, ",\"thinWalls\":[");
    trace_thin_walls(run, 1, put_thin_wall, out);
    put_char(out, ']');
    put_runs_of(out, "reached", picture->reached, run->grid->width, run->grid->height);
    put_runs_of(out, "changed", run->differences->changed_cells, run->grid->width,
                run->grid->height);
    put_runs_of(out, "outlines", picture->outlines, run->image->width, run->image->height);
    put_format(out, ",\"changedOpacity\":%g,\"areas\":[", opacity_of_changes(run) / 100.0);
    for (size_t i = 0; i < picture->areas.count; i++) {
        const bp_run *runs = picture->areas.items[i].runs;
        put_format(out, "%s[", comma(i));
        for (size_t k = 0; k < picture->areas.items[i].count; k++)
            put_format(out, "%s%d,%d,%d", comma(k), runs[k].y, runs[k].first, runs[k].last);
        put_char(out, ']');
    }
    put_char(out, ']');
}

/* ---- The drawing ---- */

static void put_texts(buffer *out, const char *key, const char *const *texts, size_t count) {
    put_key(out, key);
    for (size_t i = 0; i < count; i++) {
        put_char(out, i == 0 ? '[' : ',');
        put_json_string(out, texts[i] ? texts[i] : "");
    }
    put_char(out, ']');
}

static const char *length_unit_of(const run_facts *run) {
    const bp_world *world = run->config->settings.world;
    if (!world)
        return "px";
    bool is_metric = run->config->georeference.is_in_metres || world->crs.kind == BP_ANGLES ||
                     (world->crs.kind == BP_PROJECTED && world->crs.unit == 1);
    return is_metric || run->config->settings.units == BP_UNITS_METRES ? "m" : "map units";
}

static void put_legend(buffer *out, const overlay *picture) {
    put_text_member(out, "timeUnit", time_unit_of(picture->run));
    put_text_member(out, "lengthUnit", length_unit_of(picture->run));
    put_texts(out, "markMeanings", MARK_MEANINGS, MARK_COUNT);
    put_texts(out, "lookMeanings", LOOK_MEANINGS, LOOK_COUNT);
    put_text(out, ",\"tints\":[");
    for (size_t kind = 0; kind < TINT_COUNT; kind++) {
        tint_key tint = key_of_tint(picture, (tint_kind)kind);
        put_format(out, "%s{\"color\":\"%s\"", comma(kind), name_color(tint.color).text);
        put_text_member(out, "meaning", tint.meaning ? tint.meaning : "");
        put_char(out, '}');
    }
    put_text(out, "],\"bandColors\":[");
    for (int count = 1; count <= MOST_BANDS; count++) {
        put_text(out, count > 1 ? ",[" : "[");
        for (int band = 0; band < count; band++)
            put_format(out, "%s%u", comma((size_t)band),
                       (unsigned)band_color((color_scale){.count = count}, band));
        put_char(out, ']');
    }
    put_char(out, ']');
}

static void put_styles(buffer *out) {
    put_format(out, ",\"dash\":[%d,%d],\"reachOpacity\":%g,\"bandOpacity\":%g", DASH, DASH_GAP,
               REACHED_OPACITY / 100.0, BAND_OPACITY / 100.0);
    put_text_member(out, "faintColor", name_color(FAINT_COLOR).text);
    put_text_member(out, "reachedColor", name_color(REACHED_COLOR).text);
    put_text_member(out, "changedColor", name_color(CHANGED_COLOR).text);
    put_text_member(out, "outlineColor", name_color(OUTLINE_COLOR).text);
    put_text(out, ",\"looks\":[");
    for (size_t i = 0; i < LOOK_COUNT; i++)
        put_format(out, "%s{\"radius\":%g,\"casing\":%g,\"casingColor\":\"%s\",\"isDashed\":%d}",
                   comma(i), LOOKS[i].radius, LOOKS[i].casing,
                   name_color(LOOKS[i].casing_color).text, LOOKS[i].is_dashed);
    put_text(out, "],\"glyphs\":[");
    for (size_t i = 0; i < MARK_COUNT; i++) {
        put_format(out, "%s[", comma(i));
        for (const glyph_line *part = GLYPHS[i]; part->radius > 0; part++) {
            put_format(out, "%s[%g,%g,%g,%g,%g,", comma(part > GLYPHS[i]), part->from.x,
                       part->from.y, part->to.x, part->to.y, part->radius);
            put_color(out, part->color);
            put_char(out, ']');
        }
        put_char(out, ']');
    }
    put_char(out, ']');
}

/* Each point is in sixteenths of a pixel from the last, which keeps the text short. */
static void put_stroke(buffer *out, const drawing *sheet, const stroke *line) {
    long last[2] = {0, 0};
    put_format(out, "{\"look\":%d,\"color\":\"%s\",\"points\":[", line->look,
               name_color(line->color).text);
    for (size_t i = 0; i < 2 * line->count; i++) {
        bp_point point = sheet->points.items[line->first + i / 2];
        long now = lround(16 * (i % 2 ? point.y : point.x));
        if (i > 0)
            put_char(out, ',');
        if (now < last[i % 2])
            put_char(out, '-');
        put_count(out, (uint64_t)labs(now - last[i % 2]));
        last[i % 2] = now;
    }
    put_text(out, "]}");
}

static void put_figure(buffer *out, const drawing *sheet, const figure *job) {
    emphasis weight = emphasis_of(sheet, job);
    put_format(out, "{\"hasFailed\":%d,\"hasChanged\":%d,\"reach\":%d,\"field\":%d",
               job->has_failed, job->has_changed, job->reach, job->field);
    put_format(out, ",\"emphasis\":{\"scale\":%g,\"isBare\":%d,\"isFaint\":%d,\"hasArrows\":%d}",
               weight.scale, weight.is_bare, weight.is_faint, weight.has_arrows);
    put_text_member(out, "id", job->id);
    put_text_member(out, "meta", job->meta);
    put_text_member(out, "kind", job->kind);
    put_text_member(out, "status", job->status);
    put_text_member(out, "notes", job->notes);
    put_text_member(out, "limit", job->limit ? job->limit : "");
    put_text_member(out, "profile", job->profile ? job->profile : "");
    put_format(out, ",\"line\":%zu,\"edits\":[%s]", (size_t)job->line,
               job->edits ? job->edits : "");
    put_text(out, job->details);
    put_format(out, ",\"costIsTime\":%d,\"time\":", job->cost_is_time);
    put_cost(out, isnan(job->time) ? BP_NO_COST : job->time);
    put_key(out, "cost");
    put_cost(out, isnan(job->cost) ? BP_NO_COST : job->cost);
    put_amount(out, "length", job->length);
    put_text(out, ",\"strokes\":[");
    for (size_t i = job->first_stroke; i < job->end_stroke; i++) {
        put_text(out, comma(i - job->first_stroke));
        put_stroke(out, sheet, &sheet->strokes.items[i]);
    }
    put_text(out, "],\"marks\":[");
    for (size_t i = job->first_mark; i < job->end_mark; i++) {
        const mark *sign = &sheet->marks.items[i];
        put_format(out, "%s[%d,\"%s\",%.7g,%.7g,%.2g,%.2g,%zu,", comma(i - job->first_mark),
                   sign->shape, name_color(sign->color).text, sign->at.x, sign->at.y,
                   sign->heading.x, sign->heading.y, sign->number);
        put_json_string(out, sign->label ? sign->label : "");
        put_char(out, ']');
    }
    put_text(out, "]}");
}

static void put_data(buffer *out, const overlay *picture) {
    const golden_report *differences = picture->run->differences;
    put_format(out, "{\"leftOut\":%zu,\"arrow\":%d", picture->left_out, MARK_ARROW);
    put_text_member(out, "title", picture->run->map_label);
    put_text_member(out, "notes",
                    differences->of_the_map.count > 0 ? differences->of_the_map.items : "");
    put_frame(out, picture->run);
    put_ground(out, picture->run);
    put_fields(out, picture);
    put_areas(out, picture);
    put_styles(out);
    put_legend(out, picture);
    put_text(out, ",\"jobs\":[");
    for (size_t i = 0; i < picture->sheet.figures.count; i++) {
        put_text(out, i > 0 ? ",\n" : "\n");
        put_figure(out, &picture->sheet, &picture->sheet.figures.items[i]);
    }
    put_text(out, "]}");
}

/* JSON has a "<" only in its strings, so with those escaped no text can end the element. */
static void put_data_element(buffer *out, const overlay *picture) {
    buffer json = {0};
    put_data(&json, picture);
    put_text(out, "<script id=\"data\" type=\"application/json\">");
    for (size_t at = 0; !json.failed && at < json.count;) {
        const char *bracket = memchr(json.items + at, '<', json.count - at);
        size_t end = bracket ? (size_t)(bracket - json.items) : json.count;
        put_bytes(out, json.items + at, end - at);
        put_text(out, bracket ? "\\u003c" : "");
        at = end + 1;
    }
    put_text(out, "</script>\n");
    out->failed |= json.failed;
    free(json.items);
}

void put_overlay_page(buffer *out, const overlay *picture) {
    const char *head_end = strstr(PAGE_HTML, "</head>"), *body_end = strstr(PAGE_HTML, "</body>");
    put_bytes(out, PAGE_HTML, (size_t)(head_end - PAGE_HTML));
    put_format(out, "<style>\n%s</style>\n", PAGE_STYLE);
    put_bytes(out, head_end, (size_t)(body_end - head_end));
    put_data_element(out, picture);
    put_format(out, "<script>\n%s</script>\n%s", PAGE_SCRIPT, body_end);
}
