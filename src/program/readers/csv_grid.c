/* A grid of numbers in CSV, as Tiled, LDtk, NumPy and spreadsheets save one. */
#include "base/error.h"
#include "csv/csv_reader.h"
#include "readers/readers.h"
#include "readers/samples.h"

#include <inttypes.h>
#include <math.h>
#include <strings.h>

typedef struct {
    csv_reader reader;
    size_t width, height; /* so far */
    bp_image *image;      /* NULL while the grid is only measured */
} csv_grid;

static bool has_number(const csv_grid *grid) {
    for (size_t x = 0; x < grid->reader.row.starts.count; x++)
        if (csv_number(&grid->reader, x, &(double){0}, &(bp_error){0}))
            return true;
    return false;
}

static bool read_cell(const csv_grid *grid, size_t x, double *number, bp_error *error) {
    const char *cell = csv_cell(&grid->reader.row, x), *unsigned_cell = cell + (*cell == '-');
    *number = strcasecmp(unsigned_cell, "inf") != 0 ? NAN : *cell == '-' ? -INFINITY : INFINITY;
    if (isinf(*number) || !strcasecmp(unsigned_cell, "nan") || !strcmp(cell, "NA") ||
        csv_number(&grid->reader, x, number, error))
        return true;
    if (!*cell)
        error_append(error, "; for no-data, write nan");
    else if (strchr(cell, ' '))
        error_append(error, "; separate the numbers with commas");
    else if (grid->height > 0 || has_number(grid))
        error_append(error, ". If this is from Tiled, which writes a tile's \"name\" property in "
                            "place of its id, rename that property");
    else
        error_append(error, ". A map in CSV has no header; if these are jobs, the map comes first");
    return false;
}

static bool read_row(csv_grid *grid, bp_error *error) {
    const csv_row *row = &grid->reader.row;
    size_t count = row->starts.count;
    if (row->fault)
        return FAIL(error, "%s", row->fault);
    while (!*csv_cell(row, count - 1))
        count--;
    if (grid->height > 0 && count != grid->width)
        return FAIL(error, "has %zu number%s, where the rows above have %zu%s", count,
                    plural(count), grid->width,
                    count < grid->width && grid->reader.at == grid->reader.input->length
                        ? "; " CUT_SHORT
                        : "; make them all as long");
    grid->width = count;
    for (size_t x = 0; x < count; x++)
        csv_note_number(&grid->reader, x);
    if (grid->image || grid->height == 0)
        for (size_t x = 0; x < count; x++) {
            double number;
            if (!read_cell(grid, x, &number, error))
                return false;
            if (grid->image)
                ((double *)grid->image->pixels)[grid->height * count + x] = number;
        }
    grid->height++;
    return true;
}

/* It is given a copy of the input, with nothing left to read, so that it can be run again. */
static bool read_rows(csv_grid *grid, text_input input, bp_error *error) {
    csv_state state = ROW_READY;
    grid->height = 0;
    csv_begin_without_header(&grid->reader, &input);
    bool ok = csv_next(&grid->reader, true, &state, error);
    while (ok && state == ROW_READY)
        ok = read_row(grid, error)
                 ? csv_next(&grid->reader, true, &state, error)
                 : FAIL_WITHIN(error, "line %" PRIu64 ": ", grid->reader.row.line);
    csv_free(&grid->reader);
    if (!ok)
        return false;
    if (grid->height == 0)
        return FAIL(error, "it has no numbers; export the map again");
    return true;
}

bool read_csv_grid(input_file *file, map_file *map, bp_error *error) {
    text_input input = {*file};
    csv_grid grid = {0};
    bool ok =
        text_read_all(&input, error) && read_rows(&grid, input, error) &&
        samples_check_size((double)grid.width, (double)grid.height, error) &&
        bp_image_create(&map->image, (int)grid.width, (int)grid.height, BP_PIXELS_FLOAT64, error);
    *file = input.file;
    grid.image = &map->image;
    map->content = OF_NUMBERS;
    map->is_made_of_tiles = true;
    return ok && read_rows(&grid, input, error);
}
