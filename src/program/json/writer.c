#include "json/writer.h"

#include "base/digits.h"
#include "json/utf8.h"

#include <math.h>
#include <stdio.h>

enum {
    NUMBER_BYTES = 32, /* Any number fits in this many. */
    BATCH = 4096,      /* This many numbers are written between checks of capacity. */
    BILLION = 1000000000
};

static const char PAIRS[] =
    "00010203040506070809101112131415161718192021222324252627282930313233343536373839"
    "40414243444546474849505152535455565758596061626364656667686970717273747576777879"
    "8081828384858687888990919293949596979899";

INLINE char *write_pair(char *at, size_t pair) {
    memcpy(at, &PAIRS[2 * pair], 2);
    return at + 2;
}

/* One or two digits. It may write one byte more than it counts. */
INLINE char *write_leading(char *at, size_t pair) {
    memcpy(at, &PAIRS[2 * pair + (pair < 10)], 2);
    return at + 2 - (pair < 10);
}

static char *write_long(char *at, uint64_t number);

INLINE char *write_whole(char *at, uint64_t number) {
    if (number >= 10000)
        return write_long(at, number);
    uint32_t small = (uint32_t)number;
    return small < 100 ? write_leading(at, small)
                       : write_pair(write_leading(at, small / 100), small % 100);
}

static char *write_long(char *at, uint64_t number) {
    return write_pair(write_pair(write_whole(at, number / 10000), number / 100 % 100),
                      number % 100);
}

/* Where the scale is a constant, this takes no division. */
INLINE char *write_fraction(char *at, uint64_t fraction, uint64_t scale) {
    if (fraction > 0)
        *at++ = '.';
    for (; fraction > 0; fraction = fraction * 10 % scale)
        *at++ = (char)('0' + fraction * 10 / scale);
    return at;
}

/* The same for the commonest scale, with no branch. It may write four bytes. */
INLINE char *write_thousandths(char *at, uint32_t count) {
    at[0] = '.';
    at[1] = (char)('0' + count / 100);
    write_pair(at + 2, count % 100);
    return at + 2 * (count > 0) + (count % 100 > 0) + (count % 10 > 0);
}

/* One that is not whole, and so has four significant digits. */
static char *write_small_cost(char *at, bp_cost cost) {
    enum { MOST_DECIMALS = 18 };
    four_digits rounded = to_four_digits(cost / BP_COST_SCALE);
    uint64_t digits = (uint64_t)rounded.digits, scale = (uint64_t)MIN(rounded.scale, 1e18);
    if (rounded.decimals > MOST_DECIMALS)
        return at + snprintf(at, NUMBER_BYTES, "%ue-%d", (unsigned)digits, rounded.decimals);
    return write_fraction(write_whole(at, digits / scale), digits % scale, scale);
}

INLINE char *write_cost(char *at, bp_cost cost) {
    int64_t whole = (int64_t)cost;
    if ((double)whole != cost && whole < BP_COST_SCALE)
        return write_small_cost(at, cost);
    at = write_whole(at, (uint64_t)whole / BP_COST_SCALE);
    return whole % BP_COST_SCALE ? write_thousandths(at, (uint32_t)(whole % BP_COST_SCALE)) : at;
}

double cost_as_written(bp_cost cost) {
    if (cost >= BP_COST_SCALE || cost == floor(cost))
        return cost / BP_COST_SCALE;
    four_digits rounded = to_four_digits(cost / BP_COST_SCALE);
    return rounded.digits / rounded.scale;
}

/* The unit of a large number's last decimal, in billionths. A double holds fifteen digits for sure.
 * If those name it exactly, the rest would be noise. */
static int64_t last_decimal(double magnitude) {
    double scale = BILLION;
    while (magnitude * scale >= 1e15 && scale > 1)
        scale /= 10;
    return round(magnitude * scale) / scale == magnitude ? (int64_t)(BILLION / scale) : 1;
}

/* The millionth lifts a decimal half that the double falls just short of. */
static char *write_fractional(char *at, double number) {
    double magnitude = fabs(number);
    int64_t whole = (int64_t)magnitude, unit = magnitude < 1e6 ? 1 : last_decimal(magnitude);
    double scale = unit == 1 ? BILLION : BILLION / (double)unit;
    uint64_t fraction = (int64_t)((magnitude - (double)whole) * scale + 0.500001) * unit;
    if (number < 0 && whole + fraction > 0)
        *at++ = '-';
    return write_fraction(write_whole(at, whole + fraction / BILLION), fraction % BILLION, BILLION);
}

/* Coordinates in results lie on the map, and so within 64 bits. Most are whole, and most of a
 * curve's are thousandths. */
INLINE char *write_coordinate(char *at, double number) {
    int64_t whole = (int64_t)number;
    if ((double)whole == number && whole >= 0)
        return write_whole(at, (uint64_t)whole);
    uint32_t count = number > 0 && number < 1e5 ? (uint32_t)(number * 1000 + 0.5) : 0;
    if (fabs(number * 1000 - count) > 1e-7)
        return write_fractional(at, number);
    return write_thousandths(write_whole(at, count / 1000), count % 1000);
}

static void commit(buffer *out, const char *end) {
    out->count = (size_t)(end - out->items);
}

void put_count(buffer *out, uint64_t count) {
    char *at = buffer_reserve(out, NUMBER_BYTES);
    if (at)
        commit(out, write_whole(at, count));
}

void put_cost(buffer *out, bp_cost cost) {
    put_costs(out, &cost, 1, "null");
}

/* The millionth lifts a decimal half that the double falls just short of. */
static double thousandths(double distance) {
    return floor(distance * BP_COST_SCALE + 0.500001);
}

double round_distance(double distance) {
    return thousandths(distance) / BP_COST_SCALE;
}

void put_distance(buffer *out, double distance) {
    if (distance < 1e15)
        put_cost(out, (bp_cost)thousandths(distance));
    else
        put_format(out, "%.0f", distance);
}

void put_angle(buffer *out, double radians) {
    char *at = buffer_reserve(out, NUMBER_BYTES);
    if (at)
        commit(out, write_coordinate(at, round(radians * 1e6) / 1e6));
}

void put_costs(buffer *out, const bp_cost *costs, size_t count, const char *none) {
    char word[8] = {0};
    size_t length = strlen(strncpy(word, none, sizeof word - 1));
    for (size_t i = 0; i < count;) {
        char *at = buffer_reserve(out, MIN(count, BATCH) * NUMBER_BYTES);
        if (!at)
            return;
        for (size_t end = MIN(i + BATCH, count); i < end; i++) {
            at = costs[i] == BP_NO_COST ? (char *)memcpy(at, word, sizeof word) + length
                                        : write_cost(at, costs[i]);
            *at++ = ',';
        }
        commit(out, at - (i == count));
    }
}

INLINE void put_points(buffer *out, bp_points points, bool json) {
    for (size_t i = 0; i < points.count;) {
        char *at = buffer_reserve(out, MIN(points.count, BATCH) * 2 * NUMBER_BYTES);
        if (!at)
            return;
        for (size_t end = MIN(i + BATCH, points.count); i < end; i++) {
            if (json)
                *at++ = '[';
            at = write_coordinate(at, points.items[i].x);
            *at++ = json ? ',' : ' ';
            at = write_coordinate(at, points.items[i].y);
            if (json)
                *at++ = ']';
            *at++ = ',';
        }
        commit(out, at - (i == points.count));
    }
}

void put_json_points(buffer *out, bp_points points) {
    put_points(out, points, true);
}

void put_wkt_points(buffer *out, bp_points points) {
    put_points(out, points, false);
}

INLINE char *write_text(char *at, const char *text) {
    return (char *)memcpy(at, text, strlen(text) + 1) + strlen(text);
}

void put_object_points(buffer *out, bp_points points, bool by_z) {
    for (size_t i = 0; i < points.count; i++) {
        char *at = buffer_reserve(out, 3 * (size_t)NUMBER_BYTES);
        if (!at)
            return;
        at = write_coordinate(write_text(at, i > 0 ? ",{\"x\":" : "{\"x\":"), points.items[i].x);
        at = write_coordinate(write_text(at, by_z ? ",\"y\":0,\"z\":" : ",\"y\":"),
                              points.items[i].y);
        commit(out, write_text(at, "}"));
    }
}

void put_json_string(buffer *out, const char *text) {
    put_char(out, '"');
    for (span rest = span_of(text); rest.length > 0;) {
        size_t length = utf8_length(rest);
        if (*rest.text == '"' || *rest.text == '\\')
            put_char(out, '\\');
        if (length == 0)
            put_text(out, "\\ufffd");
        else if ((unsigned char)*rest.text < ' ')
            put_format(out, "\\u%04x", *rest.text);
        else
            put_bytes(out, rest.text, length);
        rest = span_from(rest, MAX(length, 1));
    }
    put_char(out, '"');
}
