#include "image/color.h"
#include "pictures/backdrop.h"
#include "pictures/markup.h"
#include "pictures/tints.h"
#include "json/writer.h"

#include <math.h>

enum { LEGEND_WIDTH = 300, LEGEND_ROW = 22, LEGEND_LIST = 24, LABEL_LETTERS = 20 };

/* libxml2 refuses an attribute over 10 MB, and as much in long ones with no run of text between. */
enum { STRIP_PIXELS = 1 << 21, STROKE_POINTS = 1 << 16, PARSER_LOOKAHEAD = 4096 };

static void put_strip(buffer *out, const bp_image *canvas, int top, int rows) {
    bp_image strip = *canvas;
    strip.pixels += (size_t)top * canvas->width * bp_pixel_size(canvas->format);
    strip.height = MIN(rows, canvas->height - top);
    put_format(out,
               "<image y=\"%d\" width=\"%d\" height=\"%d\" style=\"image-rendering:pixelated\" "
               "xlink:href=\"",
               top, strip.width, strip.height);
    put_png_address(out, &strip, 1);
    put_format(out, "\"/>%*s\n", strip.height < canvas->height ? PARSER_LOOKAHEAD : 0, "");
}

/* Enlarged here, because not every viewer can be told to keep pixels sharp. Strips overlap, so that
 * no seam shows when they are scaled. */
static void put_map(buffer *out, const overlay *picture) {
    bp_image canvas;
    out->failed |= !render_backdrop(picture, &canvas);
    if (canvas.pixels)
        for (int top = 0; top < canvas.height; top += STRIP_PIXELS / canvas.width)
            put_strip(out, &canvas, top, STRIP_PIXELS / canvas.width + 2);
    bp_image_free(&canvas);
}

static void put_line(const pen *self, bp_points line, double radius, bp_color color,
                     bool is_dashed) {
    buffer *out = self->surface;
    if (line.count == 2 && line.items[0].x == line.items[1].x &&
        line.items[0].y == line.items[1].y) {
        put_format(out, "<circle cx=\"%.7g\" cy=\"%.7g\" r=\"%.1f\" fill=\"%s\"/>",
                   line.items->x * self->zoom, line.items->y * self->zoom, radius,
                   name_color(color).text);
        return;
    }
    for (size_t first = 0; first + 1 < line.count; first += STROKE_POINTS) {
        put_format(out, "<polyline stroke=\"%s\" stroke-width=\"%.1f\" ", name_color(color).text,
                   2 * radius);
        if (is_dashed)
            put_format(out, "stroke-dasharray=\"%.1f %.1f\" ", DASH * self->dot,
                       DASH_GAP * self->dot);
        for (size_t i = first; i < MIN(first + STROKE_POINTS + 1, line.count); i++)
            put_format(out, "%s%.7g,%.7g", i > first ? " " : "points=\"",
                       line.items[i].x * self->zoom, line.items[i].y * self->zoom);
        put_format(out, "\"/>%*s", line.count > STROKE_POINTS ? PARSER_LOOKAHEAD : 0, "");
    }
}

static void put_number(const pen *self, bp_point middle, size_t number) {
    put_format(self->surface,
               "<text x=\"%.7g\" y=\"%.7g\" font-size=\"%.1f\" text-anchor=\"middle\" "
               "fill=\"#000\">%zu</text>",
               middle.x * self->zoom, middle.y * self->zoom + 4.2 * self->dot, 12 * self->dot,
               number);
}

/* Twice, the first time as a halo, since not every viewer knows paint-order. */
static void put_label(const pen *self, bp_point beside, const char *text) {
    static const char *const PAINTS[] = {"stroke=\"#fff\" stroke-width=\"3\"", "fill=\"#000\""};
    bool goes_left = beside.x > self->map_width / 2;
    double x = beside.x * self->zoom + (goes_left ? -10 : 10) * self->dot;
    double y = beside.y * self->zoom + 4.2 * self->dot;
    for (size_t i = 0; i < COUNT_OF(PAINTS); i++) {
        put_format(self->surface,
                   "<text x=\"%.7g\" y=\"%.7g\" font-size=\"%.1f\" text-anchor=\"%s\" %s>", x, y,
                   12 * self->dot, goes_left ? "end" : "start", PAINTS[i]);
        put_xml_text(self->surface, span_of(text), LABEL_LETTERS);
        put_text(self->surface, "</text>");
    }
}

static pen svg_pen(buffer *out, overlay_scale scale) {
    return (pen){.line = put_line,
                 .number = put_number,
                 .label = put_label,
                 .surface = out,
                 .zoom = scale.zoom,
                 .dot = scale.dot};
}

/* Their lines, and then their marks on top. */
static void put_figures(buffer *out, const overlay *picture, bool standing_out) {
    const drawing *sheet = &picture->sheet;
    pen ink = svg_pen(out, overlay_scale_of(picture->run->image));
    ink.map_width = picture->run->image->width;
    for (size_t i = 0; i < sheet->figures.count; i++) {
        const figure *job = &sheet->figures.items[i];
        if (stands_out(job) != standing_out || job->end_stroke == job->first_stroke)
            continue;
        put_text(out, "<g><title>");
        put_xml_text(out, span_of(job->id), SIZE_MAX);
        put_text(out, "</title>");
        draw_strokes(&ink, sheet, job);
        put_text(out, "</g>\n");
    }
    for (size_t i = 0; i < sheet->figures.count; i++) {
        const figure *job = &sheet->figures.items[i];
        if (stands_out(job) != standing_out || job->end_mark == job->first_mark)
            continue;
        put_text(out, "<g>");
        draw_marks(&ink, sheet, job);
        put_text(out, "</g>\n");
    }
}

typedef struct {
    buffer text;
    int y; /* of the present row's middle */
    const char *time_unit;
} legend;

/* The caller finishes the row's text, and then draws its symbol. */
static void begin_row(legend *key, const char *label) {
    key->y += LEGEND_ROW;
    put_format(&key->text, "<text x=\"44\" y=\"%d\" fill=\"#000\">", key->y + 5);
    put_xml_text(&key->text, span_of(label), LABEL_LETTERS);
}

static void begin_own_row(legend *key, const char *words) {
    begin_row(key, "");
    put_xml_text(&key->text, span_of(words), SIZE_MAX);
}

static void put_unit(legend *key, bool is_time) {
    if (is_time)
        put_format(&key->text, " %s", key->time_unit);
}

static void end_list(legend *key, size_t count) {
    if (count > LEGEND_LIST) {
        begin_row(key, "and");
        put_format(&key->text, " %zu more</text>\n", count - LEGEND_LIST);
    }
    key->y += LEGEND_ROW / 2;
}

static void end_with_mark(legend *key, mark_shape shape) {
    pen ink = svg_pen(&key->text, (overlay_scale){1, 1});
    put_text(&key->text, "</text>");
    draw_mark(&ink, &(mark){shape, WHITE, {24, key->y}, {1, 0}, shape == MARK_VIA});
}

static void end_with_line(legend *key, look_kind look, bp_color color) {
    pen ink = svg_pen(&key->text, (overlay_scale){1, 1});
    put_text(&key->text, "</text>");
    draw_line(&ink, (bp_points){(bp_point[]){{14, key->y}, {34, key->y}}, 2}, look, color);
}

static void add_job_row(legend *key, const figure *job) {
    begin_row(key, job->id);
    if (strcmp(job->status, "ok") == 0 && job->has_failed) {
        put_text(&key->text, ": not as expected");
    } else if (strcmp(job->status, "ok") == 0 && !isnan(job->cost)) {
        put_text(&key->text, ": cost ");
        put_cost(&key->text, job->cost);
        put_unit(key, job->cost_is_time);
    } else {
        put_format(&key->text, ": %s", job->status);
    }
    put_text(&key->text, job->has_changed ? ", changed" : "");
    if (!isnan(job->length))
        end_with_line(key, LOOK_ROUTE, job->color);
    else
        end_with_mark(key, job->has_failed ? MARK_FAILED : MARK_START);
}

/* Those that stand out come first, and those that are faint not at all. */
static void add_job_rows(legend *key, const drawing *sheet) {
    size_t count = 0;
    for (int first = 1; first >= 0; first--)
        for (size_t i = 0; i < sheet->figures.count; i++) {
            const figure *job = &sheet->figures.items[i];
            bool is_listed =
                stands_out(job) == first && (first || (!isnan(job->length) && !sheet->is_compared));
            count += is_listed;
            if (is_listed && count <= LEGEND_LIST)
                add_job_row(key, job);
        }
    end_list(key, count);
}

static void end_with_swatch(legend *key, const char *fill) {
    put_format(
        &key->text,
        "</text><rect x=\"16\" y=\"%d\" width=\"16\" height=\"14\" stroke=\"#000\" fill=\"%s\"/>\n",
        key->y - 7, fill);
}

static void add_scale_rows(legend *key, const overlay *picture) {
    color_scale scale = scale_of_costs(picture);
    for (int band = 0; band < scale.count; band++) {
        begin_row(key, "cost");
        put_format(&key->text, " %.12g to %.12g", scale.low + band * scale.width,
                   scale.low + (band + 1) * scale.width);
        put_unit(key, picture->costs_are_times);
        end_with_swatch(key, name_color(band_color(scale, band)).text);
    }
    key->y += scale.count > 0 ? LEGEND_ROW / 2 : 0;
}

static void add_layer_row(legend *key, const overlay *picture, int index) {
    const configuration *config = picture->run->config;
    label_digits scratch;
    begin_row(key, layer_label(&config->settings, index, &scratch));
    put_layer_meaning(&key->text, ": ", picture->run, index);
    int64_t color = color_of_layer(picture->run, index);
    end_with_swatch(key, color == BP_UNSET         ? "url(#ramp)"
                         : color == BP_TRANSPARENT ? "none"
                                                   : name_color((bp_color)color).text);
}

static void add_symbol_rows(legend *key, const overlay *picture) {
    const drawing *sheet = &picture->sheet;
    unsigned shapes = 1 << MARK_START | 1 << MARK_GOAL, looks = 0;
    for (size_t i = 0; i < sheet->marks.count; i++)
        shapes |= 1U << sheet->marks.items[i].shape;
    for (size_t i = 0; i < sheet->strokes.count; i++)
        looks |= 1U << sheet->strokes.items[i].look;
    for (int shape = 0; shape < MARK_COUNT; shape++)
        if (MARK_MEANINGS[shape] && shapes >> shape & 1) {
            begin_own_row(key, MARK_MEANINGS[shape]);
            end_with_mark(key, (mark_shape)shape);
        }
    for (int look = 0; look < LOOK_COUNT; look++)
        if (LOOK_MEANINGS[look] && looks >> look & 1) {
            begin_own_row(key, LOOK_MEANINGS[look]);
            end_with_line(key, (look_kind)look, look == LOOK_GOLDEN ? BLACK : WHITE);
        }
}

static void add_tint_rows(legend *key, const overlay *picture) {
    for (int kind = 0; kind < TINT_COUNT; kind++) {
        tint_key tint = key_of_tint(picture, (tint_kind)kind);
        if (!tint.meaning)
            continue;
        begin_own_row(key, tint.meaning);
        end_with_swatch(key, name_color(tint.color).text);
    }
}

static void fill_legend(legend *key, const overlay *picture) {
    add_symbol_rows(key, picture);
    add_tint_rows(key, picture);
    end_list(key, 0);
    add_scale_rows(key, picture);
    add_job_rows(key, &picture->sheet);
    for (size_t i = 0; i < MIN(picture->run->config->settings.layer_count, LEGEND_LIST); i++)
        add_layer_row(key, picture, (int)i);
    end_list(key, picture->run->config->settings.layer_count);
}

void put_overlay_svg(buffer *out, const overlay *picture) {
    overlay_scale style = overlay_scale_of(picture->run->image);
    legend key = {.time_unit = time_unit_of(picture->run)};
    fill_legend(&key, picture);
    double scale = style.dot;
    int map_width = picture->run->image->width * style.zoom;
    int width = map_width + (int)(LEGEND_WIDTH * scale);
    int height = MAX(picture->run->image->height * style.zoom, (int)((key.y + LEGEND_ROW) * scale));
    put_format(
        out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" "
        "width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" fill=\"none\" stroke-linecap=\"round\" "
        "stroke-linejoin=\"round\" font-family=\"sans-serif\">\n"
        "<linearGradient id=\"ramp\"><stop/><stop offset=\"1\" "
        "stop-color=\"#fff\"/></linearGradient>\n"
        "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
        width, height, width, height);
    put_map(out, picture);
    put_figures(out, picture, false);
    put_figures(out, picture, true);
    put_format(out,
               "<g id=\"legend\" transform=\"translate(%d) scale(%.3f)\" "
               "font-size=\"13\">\n",
               map_width, scale);
    put_span(out, buffer_span(&key.text));
    put_text(out, "</g>\n</svg>\n");
    out->failed |= key.text.failed;
    free(key.text.items);
}
