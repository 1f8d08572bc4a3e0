/* A ROS map, read as Nav2's map server reads it. Each pixel becomes its occupancy, from 0 to 100 or
 * UNEXPLORED, in the grey that the map saver would give it. */
#include "base/error.h"
#include "image/color.h"
#include "readers/numbers.h"
#include "readers/readers.h"
#include "readers/yaml.h"
#include "json/value.h"

#include <math.h>
#include <strings.h>

enum { FREE = 0, OCCUPIED = 100, UNEXPLORED = 255, UNEXPLORED_GRAY = 205 };
enum { IMAGE, RESOLUTION, X, Y, YAW, NEGATE, OCCUPIED_THRESH, FREE_THRESH, MODE, VALUE_COUNT };
typedef enum { TRINARY, SCALE, RAW } ros_mode;

static const char *const KEYS[VALUE_COUNT] = {"image",           "resolution",  "origin",
                                              "origin",          "origin",      "negate",
                                              "occupied_thresh", "free_thresh", "mode"};

#define TRINARY_LAYERS                                                                             \
    "{\"name\":\"free\",\"value\":0},"                                                             \
    "{\"name\":\"occupied\",\"value\":100,\"walkable\":false},"                                    \
    "{\"name\":\"unexplored\",\"value\":255,\"walkable\":false}"
#define COSTLY_LAYER "{\"name\":\"costly\",\"value\":[1,99],\"penalty\":[1,99]}"

typedef struct {
    const char *texts[VALUE_COUNT];
    double numbers[VALUE_COUNT];
    ros_mode mode;
    arena *pool;
    bp_error *error;
} ros_settings;

/* Whether the word is there with a colon after it, perhaps behind a quote or a space. */
static bool has_key(span text, const char *key) {
    size_t length = strlen(key);
    for (size_t at = 0; at + length + 1 < text.length; at++)
        if (memcmp(text.text + at, key, length) == 0 && strchr(": \"'", text.text[at + length]) &&
            memchr(text.text + at + length, ':', 2))
            return true;
    return false;
}

bool starts_like_ros_map(span start) {
    return !memchr(start.text, 0, start.length) &&
           has_key(start, "image") + has_key(start, "resolution") + has_key(start, "free_thresh") >=
               2;
}

static bool keep_value(void *context, const char *key, size_t index, const char *value) {
    ros_settings *ros = context;
    size_t first = 0;
    while (first < VALUE_COUNT && strcmp(KEYS[first], key) != 0)
        first++;
    if (first == VALUE_COUNT)
        return true;
    if (index >= (first == X ? 3U : 1U))
        return FAIL_AT(ros->error, key, "has too many values");
    if (ros->texts[first + index])
        return FAIL_AT(ros->error, key, "is given twice, which is ambiguous; keep one");
    ros->texts[first + index] = arena_copy_text(ros->pool, value, strlen(value));
    return ros->texts[first + index] || FAIL_MEMORY(ros->error);
}

static bool find_word(const char *text, const char *const *words, size_t count, size_t *index) {
    for (*index = 0; *index < count; ++*index)
        if (strcasecmp(text, words[*index]) == 0)
            return true;
    return false;
}

static bool read_values(ros_settings *ros) {
    static const char *const MODES[] = {"trinary", "scale", "raw"};
    static const char *const FLAGS[] = {"false", "true", "no", "yes", "off", "on"};
    size_t word = TRINARY;
    for (int i = IMAGE; i < MODE; i++) {
        if (!ros->texts[i] || !ros->texts[i][0])
            return FAIL(ros->error, "a ROS map needs \"%s\"%s", KEYS[i],
                        i >= X && i <= YAW ? ", as [x, y, yaw]" : "");
        if (i == NEGATE && find_word(ros->texts[i], FLAGS, COUNT_OF(FLAGS), &word))
            ros->numbers[i] = (double)(word % 2);
        else if (i != IMAGE && !parse_number(ros->texts[i], &ros->numbers[i]))
            return FAIL_AT(ros->error, KEYS[i], "must be a number, not %s",
                           quote(ros->texts[i]).text);
    }
    if (!find_word(ros->texts[MODE] ? ros->texts[MODE] : MODES[TRINARY], MODES, COUNT_OF(MODES),
                   &word))
        return FAIL_AT(ros->error, "mode", "must be trinary, scale or raw, not %s",
                       quote(ros->texts[MODE]).text);
    ros->mode = (ros_mode)word;
    return ros->numbers[RESOLUTION] > 0 || FAIL_AT(ros->error, "resolution", "must be above 0");
}

/* In floats, as the map server has it: a grey that meets a threshold goes the same way. */
static uint8_t occupancy_of(const ros_settings *ros, int gray) {
    float shade = (float)gray / 255, chance = ros->numbers[NEGATE] != 0 ? shade : 1 - shade;
    double low = ros->numbers[FREE_THRESH], high = ros->numbers[OCCUPIED_THRESH];
    if (ros->mode == RAW)
        return gray <= OCCUPIED ? (uint8_t)gray : UNEXPLORED;
    if (chance <= (float)low || chance >= (float)high)
        return chance <= (float)low ? FREE : OCCUPIED;
    float share = (chance - (float)low) / (float)(high - low);
    return ros->mode == SCALE ? (uint8_t)roundf(fmaxf(fminf(share, 1), 0) * OCCUPIED) : UNEXPLORED;
}

/* -1 for a pixel that is not opaque. */
static int gray_at(map_file *picture, int x, int y) {
    const bp_image *image = &picture->image;
    uint8_t *alpha = image_alpha(image, (size_t)y * image->width + x);
    if (alpha)
        *alpha = *alpha >= least_alpha(picture) ? UINT8_MAX : 0;
    bp_color color = bp_image_color(image, x, y);
    if (color == BP_TRANSPARENT)
        return -1;
    if (image->format == BP_PIXELS_GRAY16 && picture->white > 0)
        return (int)(bp_image_value(image, x, y) * 255 / picture->white + 0.5);
    return rgb_dot(color_split(color), (rgb){306, 601, 117}) / 1024; /* its luma */
}

static bool convert(const ros_settings *ros, map_file *picture, map_file *map) {
    bp_image *image = &map->image;
    show_greys(picture);
    uint8_t occupancies[256];
    if (!bp_image_create(image, picture->image.width, picture->image.height, BP_PIXELS_INDEXED,
                         ros->error))
        return false;
    for (int i = 0; i < 256; i++) {
        occupancies[i] = occupancy_of(ros, i);
        image->palette[i] =
            (i > OCCUPIED ? UNEXPLORED_GRAY : 254 * (OCCUPIED - i) / OCCUPIED) * GRAY_STEP;
    }
    if (ros->mode == TRINARY && occupancies[UNEXPLORED_GRAY] == FREE)
        occupancies[UNEXPLORED_GRAY] =
            UNEXPLORED; /* the map saver's own free_thresh would lose it */
    uint8_t *out = image->pixels;
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++) {
            int gray = gray_at(picture, x, y);
            *out++ = gray < 0 ? UNEXPLORED : occupancies[gray];
        }
    return true;
}

static bool read_image(const ros_settings *ros, const char *yaml_name, map_file *map) {
    buffer name = {0};
    put_path_beside(&name, yaml_name, ros->texts[IMAGE]);
    map->image_name = name.failed ? NULL : arena_copy_text(&map->pool, name.items, name.count);
    free(name.items);
    map_file picture = {.alpha = ros->mode == RAW ? ALPHA_IGNORED : ALPHA_STRICT};
    bool ok = map->image_name ? read_named_map(map->image_name, &picture, ros->error) &&
                                    convert(ros, &picture, map)
                              : FAIL_MEMORY(ros->error);
    map_file_free(&picture);
    return ok || FAIL_WITHIN(ros->error, "its image, ");
}

bool read_ros_map(input_file *file, map_file *map, bp_error *error) {
    ros_settings ros = {.pool = &map->pool, .error = error};
    if (map->alpha != ALPHA_USUAL)
        return FAIL(error, "this is YAML again, where an image is needed");
    if (!input_fill_all(file, 1, error) ||
        !yaml_visit(buffer_span(&file->bytes), keep_value, &ros, error) || !read_values(&ros))
        return false;
    if (!input_has_folder(file))
        return FAIL(error, "a ROS map names its image, which a stream may not do; give the YAML "
                           "file's name");
    map->layers =
        ros.mode == TRINARY ? "[" TRINARY_LAYERS "]" : "[" TRINARY_LAYERS "," COSTLY_LAYER "]";
    map->facts.is_georeferenced = map->facts.is_in_metres = true;
    map->facts.world = (bp_world){.resolution = ros.numbers[RESOLUTION],
                                  .anchor = {ros.numbers[X], ros.numbers[Y]}};
    if (ros.numbers[YAW] != 0)
        facts_set_fault(
            &map->facts,
            "its origin has a yaw, and a rotated map cannot be used; save it with a yaw of 0");
    return read_image(&ros, file->label, map);
}
