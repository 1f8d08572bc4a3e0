/* A map drawn in characters, with or without the header of the Moving AI benchmarks. */
#include "readers/characters.h"
#include "readers/readers.h"
#include "readers/samples.h"
#include "json/check.h"
#include "json/text_input.h"

#include <math.h>

static const char PLAIN_LAYERS[] = "[{\"name\":\"floor\",\"char\":\".\",\"penalty\":0},"
                                   "{\"name\":\"wall\",\"char\":\"# \",\"walkable\":false}]";
#define MOVING_AI_LAYERS(water)                                                                    \
    "[{\"name\":\"ground\",\"char\":\".G\",\"penalty\":0},"                                        \
    "{\"name\":\"swamp\",\"char\":\"S\",\"penalty\":0},"                                           \
    "{\"name\":\"water\",\"char\":\"W\"," water "},"                                               \
    "{\"name\":\"trees\",\"char\":\"T\",\"walkable\":false},"                                      \
    "{\"name\":\"outside\",\"char\":\"@O\",\"walkable\":false}]"

/* Short rows may be padded to this many cells, or else to this many for each character. */
enum { PADDED_CELLS = 1 << 22, PADDING_FACTOR = 16 };

typedef struct {
    span rest;
    size_t line;          /* the last that was taken, from 1 */
    double width, height; /* that a header states; or 0 */
} grid_text;

bool starts_like_moving_ai(span start) {
    return span_after((span){start.text, MIN(start.length, 14)}, "type octile").text;
}

static span take_line(grid_text *text) {
    span line = {text->rest.text, 0}, rest = text->rest;
    while (line.length < rest.length && !is_line_end(line.text[line.length]))
        line.length++;
    size_t used = MIN(line.length + 1, rest.length);
    used += used < rest.length && rest.text[used - 1] == '\r' && rest.text[used] == '\n';
    text->rest = (span){rest.text + used, rest.length - used};
    text->line++;
    return line;
}

static bool take_header(grid_text *text, bp_error *error) {
    span header = text->rest, last = {0};
    while (text->line < 4)
        last = take_line(text);
    header.length -= text->rest.length;
    text->width = span_number(span_after(header, "width "));
    text->height = span_number(span_after(header, "height "));
    if (!(text->width >= 1 && text->height >= 1 && span_after(last, "map").text))
        return FAIL(error,
                    "lines 2 to 4 of its header must be \"height H\", \"width W\" and \"map\"");
    return true;
}

/* Counts a line's characters. Unless `row` is NULL, it gets their colours. */
static bool scan_row(span line, uint8_t *row, size_t *count, bp_error *error) {
    for (*count = 0; line.length > 0;) {
        uint32_t code;
        if (!take_utf8(&line, &code))
            return FAIL(error, "this is not UTF-8 text; save it again as that");
        if (code < ' ' || code == 0x7f)
            return FAIL(error, code == '\t' ? "a tab has no one width; use spaces, or for numbers "
                                              "name the file .tsv"
                                            : "it holds a control character, so it is not a map "
                                              "drawn in text");
        rgb color = color_split(color_of_character(code));
        if (row && code != EMOJI_SELECTOR)
            memcpy(row + 3 * *count, (uint8_t[]){color.r, color.g, color.b}, 3);
        *count += code != EMOJI_SELECTOR;
    }
    return true;
}

static span without_last_spaces(span text, const char *spaces) {
    while (text.length > 0 && text.text[text.length - 1] &&
           strchr(spaces, text.text[text.length - 1]))
        text.length--;
    return text;
}

/* Spaces at the ends of rows count only if they make all rows equally long. */
static bool measure(grid_text text, size_t *width, size_t *height, bp_error *error) {
    size_t shortest = SIZE_MAX, longest = 0, widest = 0, widest_line = 0, characters = 0;
    for (*height = 0; text.rest.length > 0; ++*height) {
        span line = take_line(&text);
        size_t count;
        if (!scan_row(line, NULL, &count, error))
            return FAIL_WITHIN(error, "line %zu: ", text.line);
        if (text.width > 0 && (double)count != text.width)
            return FAIL(error, "line %zu: has %zu characters, where the header says %.0f%s",
                        text.line, count, text.width, text.rest.length > 0 ? "" : "; " CUT_SHORT);
        size_t drawn = count - (line.length - without_last_spaces(line, " ").length);
        if (drawn > widest) {
            widest = drawn;
            widest_line = text.line;
        }
        shortest = MIN(shortest, count);
        longest = MAX(longest, count);
        characters += count;
    }
    *width = shortest == longest ? longest : widest;

    if (text.height > 0 && (double)*height != text.height)
        return FAIL(error, "line %zu: the map ends after %zu rows, where the header says %.0f%s",
                    text.line, *height, text.height,
                    (double)*height < text.height ? "; " CUT_SHORT : "");
    if (*width == 0)
        return FAIL(error, "it has no rows; draw the map with . and #");
    if (!samples_check_size((double)*width, (double)*height, error))
        return false;
    if (*width * *height > MAX(PADDED_CELLS, PADDING_FACTOR * characters))
        return FAIL(error,
                    "line %zu: has %zu characters, and the other rows far fewer, so the map would "
                    "be nearly all spaces; break that line, or make all rows as long",
                    widest_line, *width);
    return true;
}

static bool read_rows(grid_text text, map_file *map, bp_error *error) {
    size_t width, height, count;
    if (!measure(text, &width, &height, error) ||
        !bp_image_create(&map->image, (int)width, (int)height, BP_PIXELS_RGB, error))
        return false;
    for (size_t y = 0; y < height; y++) {
        uint8_t *row = map->image.pixels + 3 * y * width;
        scan_row(without_last_spaces(take_line(&text), " "), row, &count, error);
        for (size_t x = count; x < width; x++)
            scan_row(span_of(" "), row + 3 * x, &count, error);
    }
    return true;
}

bool read_text_grid(input_file *file, map_file *map, bp_error *error) {
    text_input input = {*file};
    bool ok = text_read_all(&input, error);
    *file = input.file;
    grid_text text = {{file->bytes.items, input.length}};
    size_t mark = byte_order_mark_length(text.rest);
    text.rest = (span){text.rest.text + mark, text.rest.length - mark};
    size_t end = without_last_spaces(text.rest, " \r\n\x1a").length;
    while (end > 0 && end < text.rest.length && text.rest.text[end] == ' ')
        end++;
    text.rest.length = end;
    bool has_header = starts_like_moving_ai(text.rest);
    map->content = OF_CHARACTERS;
    map->is_made_of_tiles = true;
    map->layers = PLAIN_LAYERS;
    if (has_header) /* isolated ground slows searches, so only a map with water gets it */
        map->layers = memchr(text.rest.text, 'W', text.rest.length)
                          ? MOVING_AI_LAYERS("\"isolated\":true")
                          : MOVING_AI_LAYERS("\"walkable\":false");
    if (!ok)
        return false;
    if (has_header && !take_header(&text, error))
        return false;
    return read_rows(text, map, error);
}
