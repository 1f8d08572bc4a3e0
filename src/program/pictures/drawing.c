#include "pictures/drawing.h"

enum { SOME_FIGURES = 40, MANY_FIGURES = 250, CROWD = 1000 };

const line_look LOOKS[LOOK_COUNT] = {[LOOK_ROUTE] = {1.6, 2.8, BLACK},
                                     [LOOK_LINK] = {1.2, 2.2, BLACK, .is_dashed = true},
                                     [LOOK_GOLDEN] = {1.6, 2.8, WHITE, .is_dashed = true}};

const glyph_line GLYPHS[MARK_COUNT][MOST_GLYPH_LINES] = {
    [MARK_START] = {{.radius = 7.2, .color = BLACK}, {.radius = 6, .color = OWN_COLOR}},
    [MARK_GOAL] = {{.radius = 7.2, .color = BLACK},
                   {.radius = 6, .color = OWN_COLOR},
                   {.radius = 4.2, .color = WHITE},
                   {.radius = 2.4, .color = BLACK}},
    [MARK_FAILED] = {{{-6, -6}, {6, 6}, 2.8, WHITE},
                     {{-6, 6}, {6, -6}, 2.8, WHITE},
                     {{-6, -6}, {6, 6}, 1.6, FAILED_COLOR},
                     {{-6, 6}, {6, -6}, 1.6, FAILED_COLOR}},
    [MARK_VIA] = {{{-1, 0}, {1, 0}, 9.2, BLACK}, {{-1, 0}, {1, 0}, 8, WHITE}},
    [MARK_ARROW] = {{{-4, -5}, {3, 0}, 2.5, BLACK},
                    {{-4, 5}, {3, 0}, 2.5, BLACK},
                    {{-4, -5}, {3, 0}, 1.3, OWN_COLOR},
                    {{-4, 5}, {3, 0}, 1.3, OWN_COLOR}}};

const char *const MARK_MEANINGS[MARK_COUNT] = {[MARK_START] = "start",
                                               [MARK_GOAL] = "goal",
                                               [MARK_FAILED] = "blocked, cut off or too tight",
                                               [MARK_VIA] = "via point"};

const char *const LOOK_MEANINGS[LOOK_COUNT] = {
    [LOOK_LINK] = "link", [LOOK_GOLDEN] = "golden route"};

emphasis emphasis_of(const drawing *sheet, const figure *job) {
    size_t count = sheet->figures_in_all;
    double scale = count > MANY_FIGURES ? 0.35 : count > SOME_FIGURES ? 0.6 : 1;
    if (job->has_changed || (job->has_failed && !sheet->is_compared))
        return (emphasis){.scale = MAX(scale, 0.6), .has_arrows = true};
    bool is_faint = sheet->is_compared && !job->has_failed;
    return (emphasis){.scale = scale,
                      .is_bare = is_faint || (count > CROWD && !job->has_failed),
                      .is_faint = is_faint,
                      .has_arrows = count <= SOME_FIGURES};
}

/* ---- Making one ---- */

bool drawing_add_figure(drawing *sheet, figure job) {
    job.first_stroke = job.end_stroke = sheet->strokes.count;
    job.first_mark = job.end_mark = sheet->marks.count;
    sheet->figures_in_all++;
    return LIST_PUSH(sheet->figures, job);
}

bool drawing_add_stroke(drawing *sheet, look_kind look, bp_color color) {
    last_figure(sheet)->end_stroke++;
    return LIST_PUSH(sheet->strokes, ((stroke){look, color, .first = sheet->points.count}));
}

/* One that only goes on straight takes the place of the last. */
bool drawing_add_point(drawing *sheet, bp_point point) {
    stroke *line = &sheet->strokes.items[sheet->strokes.count - 1];
    if (line->count >= 2) {
        const bp_point *last = &sheet->points.items[sheet->points.count - 1];
        bp_point before = {last->x - last[-1].x, last->y - last[-1].y};
        bp_point after = {point.x - last->x, point.y - last->y};
        bool goes_on =
            before.x * after.y == before.y * after.x && before.x * after.x + before.y * after.y > 0;
        sheet->points.count -= goes_on;
        line->count -= goes_on;
    }
    line->count++;
    return LIST_PUSH(sheet->points, point);
}

bool drawing_add_mark(drawing *sheet, mark sign) {
    last_figure(sheet)->end_mark++;
    return LIST_PUSH(sheet->marks, sign);
}

void drawing_clear(drawing *sheet) {
    sheet->figures.count = sheet->strokes.count = sheet->points.count = sheet->marks.count = 0;
    arena_free(&sheet->pool);
}

void drawing_free(drawing *sheet) {
    free(sheet->figures.items);
    free(sheet->strokes.items);
    free(sheet->points.items);
    free(sheet->marks.items);
    arena_free(&sheet->pool);
}

/* ---- Drawing one ---- */

void draw_line(const pen *out, bp_points points, look_kind look, bp_color color) {
    const line_look *sizes = &LOOKS[look];
    out->line(out, points, sizes->casing * out->dot, sizes->casing_color, sizes->is_dashed);
    out->line(out, points, sizes->radius * out->dot, color, sizes->is_dashed);
}

static bp_point glyph_point(const pen *out, const mark *sign, bp_point offset) {
    bp_point along = sign->heading;
    double dot = out->dot / out->zoom;
    return (bp_point){sign->at.x + (offset.x * along.x - offset.y * along.y) * dot,
                      sign->at.y + (offset.x * along.y + offset.y * along.x) * dot};
}

void draw_mark(const pen *out, const mark *sign) {
    for (const glyph_line *part = GLYPHS[sign->shape]; part->radius > 0; part++) {
        bp_point ends[] = {glyph_point(out, sign, part->from), glyph_point(out, sign, part->to)};
        out->line(out, (bp_points){ends, 2}, part->radius * out->dot,
                  part->color == OWN_COLOR ? sign->color : part->color, false);
    }
    if (sign->number > 0)
        out->number(out, sign->at, sign->number);
    if (out->label && sign->label && *sign->label)
        out->label(out, sign->at, sign->label);
}

void draw_strokes(const pen *out, const drawing *sheet, const figure *job) {
    emphasis weight = emphasis_of(sheet, job);
    pen own = *out;
    own.dot *= weight.scale;
    for (size_t i = job->first_stroke; i < job->end_stroke; i++) {
        const stroke *line = &sheet->strokes.items[i];
        bp_points points = {sheet->points.items + line->first, line->count};
        if (weight.is_bare)
            out->line(&own, points, MAX(own.dot, 0.6), weight.is_faint ? FAINT_COLOR : line->color,
                      LOOKS[line->look].is_dashed);
        else
            draw_line(&own, points, line->look, line->color);
    }
}

/* Numbers keep their size, so that they can be read. */
void draw_marks(const pen *out, const drawing *sheet, const figure *job) {
    emphasis weight = emphasis_of(sheet, job);
    pen own = *out;
    own.dot *= weight.scale;
    if (!weight.is_bare)
        for (size_t i = job->first_mark; i < job->end_mark; i++) {
            const mark *sign = &sheet->marks.items[i];
            if (sign->shape != MARK_ARROW || weight.has_arrows)
                draw_mark(sign->number > 0 ? out : &own, sign);
        }
}
