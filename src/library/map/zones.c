/* A shape may cover a pixel several times, as where a line bends. So its spans are gathered first,
 * and each row then takes every pixel once, at its least share of the way along any ramp. */
#include "map/zones.h"

#include "base/memory.h"
#include "map/shapes.h"

#define MOST_FACTOR 1e30 /* or its inverse; a float holds both */

typedef struct {
    int y, first, last;
    shape_core core;
} covered_span;

typedef struct {
    shape_core core; /* of the spans that are coming */
    LIST(covered_span) spans;
    bool failed;
} span_gatherer;

zone_stack zones_with(zone_stack stack, const zone_sheet *sheet) {
    assert(stack.count < (int)COUNT_OF(stack.sheets));
    if (!sheet->has_adds && !sheet->has_factors)
        return stack;
    stack.sheets[stack.count++] = sheet;
    stack.has_adds |= sheet->has_adds;
    stack.most_add = MAX(stack.most_add, sheet->most_add);
    if (sheet->has_factors) {
        stack.has_factors = true;
        stack.slowest = MIN(stack.slowest, sheet->slowest);
        stack.fastest = MAX(stack.fastest, sheet->fastest);
    }
    return stack;
}

static void gather(void *context, int y, int first, int last) {
    span_gatherer *gatherer = context;
    covered_span covered = {y, first, last, gatherer->core};
    gatherer->failed |= !LIST_PUSH(gatherer->spans, covered);
}

static int by_row(const void *left, const void *right) {
    return COMPARE(((const covered_span *)left)->y, ((const covered_span *)right)->y);
}

static double share_at(const bp_edit *edit, const covered_span *covered, int x) {
    if (!edit->is_ramp)
        return 0;
    if (edit->shape == BP_SHAPE_MASK)
        return CLAMP(bp_image_value(edit->mask, x, covered->y), 0, 1);
    return share_from_core(&covered->core, x, covered->y);
}

static void apply(zone_sheet *sheet, const zone_stack *under, const bp_edit *edit, size_t pixel,
                  double share) {
    double amount = edit->amount * (1 - share) + (share > 0 ? edit->last_amount * share : 0);
    if (edit->kind == BP_EDIT_ADD) {
        /* The billionth lifts a half that the double falls just short of. */
        int sum = MIN(sheet->adds[pixel] + (int)(amount + 0.5 + 1e-9), MOST_PENALTY_WITH_ZONES);
        sheet->adds[pixel] = (uint16_t)sum;
        sum = MIN(sum + zones_add(under, pixel), MOST_PENALTY_WITH_ZONES);
        sheet->most_add = MAX(sheet->most_add, sum);
        return;
    }
    float before = sheet->factors[pixel];
    if (amount == 0 || before < 0) {
        sheet->factors[pixel] = -1;
        return;
    }
    double product = before > 0 ? before * amount : amount;
    sheet->factors[pixel] = (float)CLAMP(product, 1 / MOST_FACTOR, MOST_FACTOR);
    product = sheet->factors[pixel] * zones_factor(under, pixel);
    if (product > 0)
        sheet->slowest = MIN(sheet->slowest, product);
    sheet->fastest = MAX(sheet->fastest, product);
}

/* The spans are those of one row. `shares` is 0 where none has been noted, and else 1 + the share.
 */
static void paint_row(zone_sheet *sheet, const bp_edit *edit, const zone_target *target,
                      const covered_span *spans, size_t count, size_t width, double *shares) {
    for (const covered_span *covered = spans; covered < spans + count; covered++)
        for (int x = covered->first; x <= covered->last; x++) {
            double noted = 1 + share_at(edit, covered, x);
            if (shares[x] == 0 || noted < shares[x])
                shares[x] = noted;
        }
    for (const covered_span *covered = spans; covered < spans + count; covered++) {
        for (int x = covered->first; x <= covered->last; x++) {
            size_t pixel = covered->y * width + x;
            if (shares[x] > 0 && target->may_cover[target->layers[pixel]])
                apply(sheet, &target->under, edit, pixel, shares[x] - 1);
            shares[x] = 0;
        }
        target->on_span(target->context, covered->y, covered->first, covered->last);
    }
}

static bool make_ready(zone_sheet *sheet, bp_edit_kind kind, size_t pixels) {
    if (kind == BP_EDIT_ADD) {
        if (!sheet->adds)
            sheet->adds = allocate_zeroed(pixels, sizeof *sheet->adds);
        sheet->has_adds = sheet->adds != NULL;
        return sheet->has_adds;
    }
    if (!sheet->factors)
        sheet->factors = allocate_zeroed(pixels, sizeof *sheet->factors);
    if (!sheet->has_factors)
        sheet->slowest = sheet->fastest = 1;
    sheet->has_factors = sheet->factors != NULL;
    return sheet->has_factors;
}

bool zone_paint(zone_sheet *sheet, const bp_edit *edit, const resolved_profile *profile,
                const zone_target *target) {
    assert(edit->kind != BP_EDIT_LAYER);
    const map_frame *frame = profile->metric.frame;
    size_t width = frame->x.pixels;
    span_gatherer gatherer = {0};
    double *shares = allocate_zeroed(width, sizeof *shares);
    bool ok = shares && make_ready(sheet, edit->kind, width * frame->y.pixels) &&
              cover_shape_with_cores(profile, edit, &gatherer.core, gather, &gatherer) &&
              !gatherer.failed;
    covered_span *spans = gatherer.spans.items;
    size_t count = ok ? gatherer.spans.count : 0;
    if (count > 1)
        qsort(spans, count, sizeof *spans, by_row);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && spans[end].y == spans[first].y)
            end++;
        paint_row(sheet, edit, target, spans + first, end - first, width, shares);
    }
    free(spans);
    free(shares);
    return ok;
}

void zone_sheet_wipe(zone_sheet *sheet, const map_frame *frame, cell_box pixels) {
    size_t count = (size_t)pixels.last.x - pixels.first.x + 1;
    for (int y = pixels.first.y; y <= pixels.last.y; y++) {
        size_t first = (size_t)y * frame->x.pixels + pixels.first.x;
        if (sheet->has_adds)
            memset(sheet->adds + first, 0, count * sizeof *sheet->adds);
        if (sheet->has_factors)
            memset(sheet->factors + first, 0, count * sizeof *sheet->factors);
    }
}

void zone_sheet_free(zone_sheet *sheet) {
    free(sheet->adds);
    free(sheet->factors);
}
