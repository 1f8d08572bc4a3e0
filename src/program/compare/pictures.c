/* What has changed in a heatmap or a picture of the penalties. */
#include "compare/differences.h"
#include "image/color.h"

static bool holds_penalties(const bp_image *image) {
    return image->format == BP_PIXELS_GRAY16;
}

static uint32_t value_at(const bp_image *image, int x, int y) {
    return holds_penalties(image) ? (uint32_t)bp_image_value(image, x, y)
                                  : bp_image_color(image, x, y);
}

static void put_pixel(buffer *out, const char *prefix, const bp_image *image, int x, int y) {
    uint32_t value = value_at(image, x, y);
    put_text(out, prefix);
    if (!holds_penalties(image))
        put_text(out, name_color(value).text);
    else if (value == UINT16_MAX)
        put_text(out, "blocked");
    else
        put_format(out, "%u", value);
}

static void put_pixel_changes(buffer *out, const bp_image *before, const bp_image *after,
                              const char *subject, uint8_t *changed) {
    size_t count = 0;
    int first_x = 0, left = after->width, right = 0, top = 0, bottom = 0;
    for (int y = 0; y < after->height; y++)
        for (int x = 0; x < after->width; x++) {
            if (value_at(before, x, y) == value_at(after, x, y))
                continue;
            if (changed)
                changed[(size_t)y * after->width + x] = 1;
            count++;
            if (count == 1) {
                first_x = x;
                top = y;
            }
            left = MIN(left, x);
            right = MAX(right, x);
            bottom = y;
        }
    if (count == 0)
        return;
    put_format(out, "%s changed in %zu cell%s between %d,%d and %d,%d; first at %d,%d", subject,
               count, plural(count), left, top, right, bottom, first_x, top);
    put_pixel(out, ", from ", before, first_x, top);
    put_pixel(out, " to ", after, first_x, top);
}

void describe_picture_change(buffer *out, const bp_image *before, const bp_grid *grid,
                             uint8_t *changed) {
    const char *subject = holds_penalties(before) ? "the penalties" : "the heatmap";
    bp_image after;
    bp_error error;
    if (!(holds_penalties(before) ? bp_render_penalties : bp_render_heatmap)(grid, &after, &error))
        out->failed = true;
    else if (before->width != after.width || before->height != after.height)
        put_format(out, "%s changed size from %d x %d to %d x %d", subject, before->width,
                   before->height, after.width, after.height);
    else
        put_pixel_changes(out, before, &after, subject, changed);
    bp_image_free(&after);
}
