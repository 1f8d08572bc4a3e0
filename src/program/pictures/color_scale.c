#include "pictures/color_scale.h"

#include "base/common.h"
#include "image/color.h"

#include <math.h>

color_scale scale_between(double lowest, double highest, double finest) {
    int64_t steps = 1;
    for (int i = 0;; i++) {
        double width = (double)steps * finest, low = floor(lowest / width) * width;
        if (low + width * MOST_BANDS >= highest)
            return (color_scale){low, width,
                                 (int)CLAMP(ceil((highest - low) / width), 1, MOST_BANDS)};
        steps = i % 3 == 1 ? steps / 2 * 5 : steps * 2;
    }
}

static int mix(int from, int to, int share, int whole) {
    return (from * (whole - share) + to * share + whole / 2) / whole;
}

bp_color blend(bp_color from, bp_color to, int share, int whole) {
    rgb a = color_split(from), b = color_split(to);
    return (bp_color)(mix(a.r, b.r, share, whole) << 16 | mix(a.g, b.g, share, whole) << 8 |
                      mix(a.b, b.b, share, whole));
}

/* From van der Walt and Smith's viridis. It darkens steadily, so it reads under any kind of colour
 * blindness. */
bp_color band_color(color_scale scale, int band) {
    static const bp_color STOPS[] = {0xfde725, 0x5ec962, 0x21918c, 0x3b528b, 0x440154, 0x440154};
    int last = MAX(scale.count - 1, 1), along = band * 4;
    return blend(STOPS[along / last], STOPS[along / last + 1], along % last, last);
}
