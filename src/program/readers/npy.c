/* NumPy's .npy: a header that is a Python dictionary, and then the array's bytes. */
#include "base/error.h"
#include "readers/readers.h"
#include "readers/samples.h"
#include "json/check.h"

#include <math.h>

#define DAMAGED_HEADER "its header is damaged; save it again with numpy.save"

enum { VERSION_AT = 6, LENGTH_AT = 8, LONGEST_HEADER = 1 << 16 };

typedef struct {
    number_type type;
    bool is_boolean, is_swapped, by_columns;
    double height, width;
    uint64_t offset; /* of the first number */
} npy_array;

static span value_of(span header, const char *key) {
    span value = span_after(span_after(header, key), ":");
    while (value.length > 0 && *value.text == ' ')
        value = (span){value.text + 1, value.length - 1};
    return value;
}

/* Such as '<f8'. */
static bool read_type(span text, npy_array *array, bp_error *error) {
    static const char KINDS[] = {
        [NUMBER_UNSIGNED] = 'u', [NUMBER_SIGNED] = 'i', [NUMBER_FLOAT] = 'f'};
    bool is_plain = text.length > 4 && text.text[4] == text.text[0];
    int size = is_plain ? text.text[3] - '0' : 0, letter = size ? text.text[2] : '?';
    const char *kind = memchr(KINDS + 1, letter == 'b' ? 'u' : letter, sizeof KINDS - 1);
    if (!kind || size < (letter == 'f' ? 2 : 1) || size > 8 || size & (size - 1))
        return FAIL(error,
                    "its array holds %s, not plain numbers; save array.astype(float) instead",
                    text.length < 3                              ? "no known type"
                    : text.text[0] == '['                        ? "records"
                    : text.text[2] == 'O'                        ? "Python objects"
                    : text.text[2] == 'c'                        ? "complex numbers"
                    : text.text[2] == 'U' || text.text[2] == 'S' ? "text"
                                                                 : "another type");
    array->type = (number_type){(int)(kind - KINDS), 8 * size};
    array->is_boolean = letter == 'b';
    array->is_swapped = text.text[1] == (*(const char *)&(uint16_t){1} ? '>' : '<');
    return true;
}

/* Such as (480, 640). */
static bool read_shape(span text, npy_array *array, bp_error *error) {
    double sides[2] = {0, 0};
    size_t count = 0;
    for (size_t i = 1; i < text.length && text.text[i] != ')'; i++)
        if (is_digit(text.text[i]) && !is_digit(text.text[i - 1]))
            sides[count++ % 2] = span_number(span_from(text, i));
    if (count > 0 && memchr(text.text, '-', text.length - span_after(text, ")").length))
        return FAIL(error, DAMAGED_HEADER);
    if (count != 2)
        return FAIL(error, "its array has %zu dimension%s, where a map has 2; save %s instead",
                    count, plural(count),
                    count > 2 ? "one plane, such as array[:, :, 0],"
                              : "array.reshape(height, width)");
    array->height = floor(sides[0]);
    array->width = floor(sides[1]);
    if (!(sides[0] >= 1 && sides[1] >= 1))
        return FAIL(error, "its array is empty");
    return true;
}

static bool read_header(input_file *file, npy_array *array, bp_error *error) {
    const uint8_t *bytes = (const uint8_t *)file->bytes.items;
    if (file->bytes.count < LENGTH_AT + 4)
        return FAIL(error, CUT_SHORT);
    size_t start = LENGTH_AT + (bytes[VERSION_AT] == 1 ? 2 : 4), length = 0;
    for (size_t i = start; i-- > LENGTH_AT;)
        length = length << 8 | bytes[i];
    if (length > LONGEST_HEADER)
        return FAIL(error, DAMAGED_HEADER);
    array->offset = start + length;
    if (!input_fill(file, array->offset, error))
        return false;
    if (file->bytes.count < array->offset)
        return FAIL(error, CUT_SHORT);
    span header = {file->bytes.items + start, length}, order = value_of(header, "fortran_order");
    array->by_columns = order.length > 0 && *order.text == 'T';
    return read_type(value_of(header, "descr"), array, error) &&
           read_shape(value_of(header, "shape"), array, error);
}

static void swap_bytes(uint8_t *bytes, size_t count, size_t size) {
    for (uint8_t *number = bytes; number < bytes + count * size; number += size)
        for (size_t i = 0; i < size / 2; i++) {
            uint8_t first = number[i];
            number[i] = number[size - 1 - i];
            number[size - 1 - i] = first;
        }
}

/* A line is a row or a column, whichever the file has together. */
static bool read_lines(const input_file *file, const npy_array *array, const sample_layout *layout,
                       bp_image *image, bp_error *error) {
    size_t width = image->width, size = array->type.bits / 8;
    size_t count = array->by_columns ? (size_t)image->height : width;
    double *numbers = allocate_zeroed(2 * count, sizeof *numbers);
    bool ok = numbers || FAIL_MEMORY(error);
    for (size_t line = 0; ok && line < image_pixel_count(image) / count; line++) {
        void *bytes = numbers + count;
        ok = input_read_at(file, array->offset + (uint64_t)line * count * size, bytes,
                           count * size) == count * size ||
             FAIL(error, CUT_SHORT);
        if (array->is_swapped)
            swap_bytes(bytes, count, size);
        unpack_numbers(array->type, bytes, count, numbers);
        if (array->by_columns)
            for (size_t y = 0; y < count; y++)
                samples_store(image, layout, y * width + line, 0, numbers + y, 1);
        if (!array->by_columns)
            samples_store(image, layout, line * width, 0, numbers, count);
    }
    free(numbers);
    return ok;
}

/* Booleans are no greys: whether true is a wall is for the layers to say. */
bool read_npy(input_file *file, map_file *map, bp_error *error) {
    npy_array array;
    if (!read_header(file, &array, error) ||
        !samples_check_size(array.width, array.height, error) || !input_allow_seeking(file, error))
        return false;
    if ((double)array.offset + array.width * array.height * array.type.bits / 8 >
        (double)file->size)
        return FAIL(error, CUT_SHORT);
    sample_layout layout = layout_of_numbers(array.type, &map->facts);
    if (array.is_boolean)
        layout.type = SAMPLES_FLOAT;
    map->content = OF_NUMBERS;
    return samples_begin(map, (int)array.width, (int)array.height, &layout, error) &&
           read_lines(file, &array, &layout, &map->image, error);
}
