/* Fields, kept until the end of a run to become the bands of a raster. */
#include "results/sink.h"

#include "base/parallel.h"
#include "json/writer.h"

enum { NO_DATA = -1 };

enum { LINK_MOVE = 32 };

#define FIELD_KINDS (KIND_BIT(BP_JOB_FIELD) | KIND_BIT(BP_JOB_CORRIDOR))

typedef enum { BAND_OF_COSTS, BAND_OF_NEAREST, BAND_OF_MOVES, BAND_KINDS } band_kind;

typedef struct {
    band_kind kind;
    kept_field field;
} field_band;

typedef struct {
    size_t bands_admitted;
    bp_grid_info matrix; /* the size of one, which stands in place of the grid */
    LIST(field_band) bands;
    LIST(const char *) names, units;
    LIST(char *) packed;
    arena pool;
} field_stack;

const result_format TIFF_FORMAT = {.name = "tiff",
                                   .other_extension = "tif",
                                   .kinds = FIELD_KINDS,
                                   .holds = "fields",
                                   .drops_meta = true,
                                   .write_raster = write_tiff,
                                   .most_bands = UINT16_MAX};
const result_format ASC_FORMAT = {.name = "asc",
                                  .kinds = FIELD_KINDS,
                                  .holds = "fields",
                                  .drops_meta = true,
                                  .write_raster = write_ascii_grid,
                                  .most_bands = 1};

const result_format NPY_FORMAT = {.name = "npy",
                                  .kinds = FIELD_KINDS | KIND_BIT(BP_JOB_MATRIX),
                                  .holds = "a field or a matrix",
                                  .drops_meta = true,
                                  .write_raster = write_npy,
                                  .most_bands = 1};

/* Its pointers say only what follows it. */
typedef struct {
    _Alignas(bp_cost) kept_field field;
} packed_header;

typedef struct {
    const bp_result *result;
    bool in_floats;
    void *costs;
} field_packer;

static bool pack_rows(void *context, int first, int end) {
    const field_packer *packer = context;
    size_t width = packer->result->table.width;
    bp_cost *row = allocate_large(width, sizeof *row);
    if (row)
        for (size_t y = first; y < (size_t)end; y++) {
            bp_result_row(packer->result, y, row);
            for (size_t x = 0; x < width; x++) {
                double cost = row[x] == BP_NO_COST ? NO_DATA : cost_as_written(row[x]);
                if (packer->in_floats)
                    ((float *)packer->costs)[y * width + x] = (float)cost;
                else
                    ((double *)packer->costs)[y * width + x] = cost;
            }
        }
    free(row);
    return row != NULL;
}

void pack_field(buffer *out, const answer *done, bool in_floats) {
    const bp_result *result = done->result;
    kept_field field = {result->table, in_floats};
    size_t count = field.table.width * field.table.height;
    if (count == 0)
        return;
    if (!(done->entry->report & REPORT_MOVES))
        field.table.moves = NULL;
    size_t cost_bytes = count * (in_floats ? sizeof(float) : sizeof(double));
    size_t nearest_bytes = field.table.nearest ? count * sizeof(int32_t) : 0;
    size_t move_bytes = field.table.moves ? count : 0;
    if (!buffer_reserve(out, sizeof(packed_header) + cost_bytes + nearest_bytes + move_bytes +
                                 sizeof(double)))
        return;
    put_bytes(out, &(packed_header){field}, sizeof(packed_header));
    field_packer packer = {result, in_floats, out->items + out->count};
    out->failed |= !parallel_bands(result->threads, (int)field.table.width, (int)field.table.height,
                                   pack_rows, &packer);
    out->count += cost_bytes;
    put_bytes(out, field.table.nearest, nearest_bytes);
    put_bytes(out, field.table.moves, move_bytes);
}

kept_field unpack_field(span packed) {
    const packed_header *header = (const void *)packed.text;
    if (packed.length == 0)
        return (kept_field){0};
    kept_field field = header->field;
    size_t count = field.table.width * field.table.height;
    const char *end = packed.text + packed.length;
    field.costs = header + 1;
    if (field.table.moves) {
        end -= count;
        field.table.moves = end;
    }
    if (field.table.nearest)
        field.table.nearest = (const void *)(end - count * sizeof(int32_t));
    return field;
}

static bool has_band(const job_entry *entry, int kind) {
    return kind == BAND_OF_COSTS ||
           (kind == BAND_OF_NEAREST ? entry->job.nearest : entry->report & REPORT_MOVES);
}

static int number_of_move(char letter) {
    return letter == '.'   ? NO_DATA
           : letter == '*' ? LINK_MOVE
           : letter <= '9' ? letter - '0'
                           : letter - 'a' + 10;
}

/* Those costs are good to four digits, so a float's seven lose nothing that is real. */
static bool are_all_rounded(const run_facts *run) {
    for (int i = BP_UNSET; i < (int)run->config->settings.profile_count; i++) {
        const bp_rules *rules = bp_map_rules(run->map, i);
        if (rules->cost_model != BP_COST_FRICTION && rules->directions == 8)
            return false;
    }
    return true;
}

static void get_row(const raster_bands *bands, size_t index, int y, double *row) {
    const field_band *band = (const field_band *)bands->context + index;
    const bp_table *window = &band->field.table;
    bool is_inside = y >= window->y && (size_t)(y - window->y) < window->height;
    size_t width = is_inside ? window->width : 0, at = is_inside ? (y - window->y) * width : 0;
    bool of_costs = band->kind == BAND_OF_COSTS;
    if (of_costs)
        for (size_t x = 0; x < width; x++)
            row[window->x + x] = kept_cost(&band->field, at + x);
    if (!of_costs)
        for (size_t x = 0; x < width; x++)
            row[window->x + x] = band->kind == BAND_OF_NEAREST
                                     ? band->field.table.nearest[at + x]
                                     : number_of_move(window->moves[at + x]);
    for (int x = 0; x < window->x; x++)
        row[x] = NO_DATA;
    for (size_t x = window->x + width; x < (size_t)bands->grid->width; x++)
        row[x] = NO_DATA;
}

static bool add_band(field_stack *stack, field_band band, span id, const char *suffix,
                     const char *unit) {
    char *name = arena_allocate(&stack->pool, id.length + strlen(suffix) + 1, 1);
    if (!name)
        return false;
    memcpy((char *)memcpy(name, id.text, id.length) + id.length, suffix, strlen(suffix) + 1);
    return LIST_PUSH(stack->bands, band) && LIST_PUSH(stack->names, name) &&
           LIST_PUSH(stack->units, band.kind == BAND_OF_COSTS ? unit : NULL);
}

static bool admit(output_sink *sink, const job_entry *entry, bp_error *error) {
    const result_format *format = sink->format;
    field_stack *stack = sink->state;
    for (int kind = 0; kind < BAND_KINDS; kind++)
        stack->bands_admitted += has_band(entry, kind);
    if (!check_format_holds(format, entry, false, error))
        return false;
    if (stack->bands_admitted > format->most_bands)
        return FAIL(error,
                    "%s holds at most %zu band%s, and each field and \"nearest\" is one, as are "
                    "reported \"moves\"; %s",
                    format->name, format->most_bands, plural(format->most_bands),
                    format->most_bands == 1 ? "use -f tiff" : "split the jobs, as with -S");
    return true;
}

static void pack(buffer *out, const output_sink *sink, const answer *done) {
    pack_field(out, done, sink->format == &TIFF_FORMAT && are_all_rounded(sink->run));
}

/* Returns NULL unless costs are times. */
static const char *unit_of_costs(const run_facts *run, const job_entry *entry) {
    double seconds = run->config->settings.time_unit;
    if (!bp_map_costs_are_times(run->map, entry->job.profile))
        return NULL;
    return seconds == 1 ? "seconds" : seconds == 60 ? "minutes" : "hours";
}

/* A large field is nearly always alone in its buffer, and need not be copied. */
static bool take(output_sink *sink, const packed_result *packed) {
    field_stack *stack = sink->state;
    const job_entry *entry = packed->entry;
    static const char *const SUFFIXES[] = {"", " nearest", " moves"};
    span bytes = packed->bytes;
    if (packed->holder && packed->holder->count == bytes.length &&
        LIST_PUSH(stack->packed, packed->holder->items))
        *packed->holder = (buffer){0};
    else
        bytes.text = arena_copy(&stack->pool, bytes.text, bytes.length);
    if (!bytes.text)
        return false;
    kept_field field = unpack_field(bytes);
    if (!kind_of(entry)->has_window)
        stack->matrix =
            (bp_grid_info){.width = (int)field.table.width, .height = (int)field.table.height};
    for (int kind = 0; kind < BAND_KINDS; kind++)
        if (has_band(entry, kind) &&
            !add_band(stack, (field_band){(band_kind)kind, field}, entry->id_text, SUFFIXES[kind],
                      unit_of_costs(sink->run, entry)))
            return false;
    return true;
}

/* Floats where they lose nothing, as they take half the space. */
static cell_type choose_type(const field_stack *stack) {
    for (size_t i = 0; i < stack->bands.count; i++) {
        const field_band *band = &stack->bands.items[i];
        const bp_table *window = &band->field.table;
        if (band->kind != BAND_OF_MOVES)
            for (size_t k = 0; k < window->width * window->height; k++) {
                double number =
                    band->kind == BAND_OF_NEAREST ? window->nearest[k] : kept_cost(&band->field, k);
                if (number != floor(number) || number > LARGEST_WHOLE_FLOAT)
                    return CELLS_DOUBLE;
            }
    }
    return CELLS_FLOAT;
}

static bool finish(output_sink *sink, bp_error *error) {
    const field_stack *stack = sink->state;
    const run_facts *run = sink->run;
    if (stack->bands.count == 0)
        return FAIL(error,
                    "%s: a raster needs a field, and there is none; add a job such as "
                    "{\"kind\": \"field\", \"start\": [x, y]}",
                    sink->file->label);
    raster_bands bands = bands_of_grid(run);
    bands.no_data = NO_DATA;
    bands.get_row = get_row;
    bands.context = stack->bands.items;
    bands.type = are_all_rounded(run) ? CELLS_FLOAT : choose_type(stack);
    if (stack->matrix.width > 0)
        bands.grid = &stack->matrix;
    bands.band_count = stack->bands.count;
    bands.names = stack->names.items;
    bands.units = stack->units.items;
    return sink->format->write_raster(sink->file, &bands, error);
}

static void release(output_sink *sink) {
    field_stack *stack = sink->state;
    for (size_t i = 0; i < stack->packed.count; i++)
        free(stack->packed.items[i]);
    free(stack->packed.items);
    free(stack->bands.items);
    free(stack->names.items);
    free(stack->units.items);
    arena_free(&stack->pool);
}

const sink_type RASTER_SINK = {.state_size = sizeof(field_stack),
                               .needs_jobs = true,
                               .admit = admit,
                               .pack = pack,
                               .take = take,
                               .finish = finish,
                               .release = release};
