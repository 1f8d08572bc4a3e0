/* Fields, kept until the end of a run to become the bands of a raster. */
#include "results/sink.h"

#include "json/writer.h"

enum { NO_DATA = -1 };

enum { LINK_MOVE = 32 };

#define FIELD_KINDS (KIND_BIT(BP_JOB_FIELD) | KIND_BIT(BP_JOB_CORRIDOR))

typedef enum { BAND_OF_COSTS, BAND_OF_NEAREST, BAND_OF_MOVES, BAND_KINDS } band_kind;

typedef struct {
    band_kind kind;
    kept_field field;
    const bp_result *result; /* in place of the field's costs; or NULL */
} field_band;

typedef struct {
    size_t bands_admitted;
    bp_grid_info matrix; /* the size of one, which stands in place of the grid */
    LIST(field_band) bands;
    LIST(const char *) names;
    LIST(span) compressed;
    LIST(char *) packed;
    arena pool;
} field_stack;

const result_format TIFF_FORMAT = {.name = "tiff",
                                   .other_extension = "tif",
                                   .kinds = FIELD_KINDS,
                                   .holds = "fields",
                                   .drops_meta = true,
                                   .put_raster = put_tiff,
                                   .most_bands = UINT16_MAX};
const result_format ASC_FORMAT = {.name = "asc",
                                  .kinds = FIELD_KINDS,
                                  .holds = "fields",
                                  .drops_meta = true,
                                  .put_raster = put_ascii_grid,
                                  .most_bands = 1};

const result_format NPY_FORMAT = {.name = "npy",
                                  .kinds = FIELD_KINDS | KIND_BIT(BP_JOB_MATRIX),
                                  .holds = "a field or a matrix",
                                  .drops_meta = true,
                                  .put_raster = put_npy,
                                  .most_bands = 1};

/* Its pointers say only what follows it. */
typedef struct {
    _Alignas(bp_cost) kept_field field;
} packed_header;

void pack_field(buffer *out, const answer *done) {
    const bp_result *result = done->result;
    kept_field field = {result->table};
    size_t count = field.table.width * field.table.height;
    if (count == 0)
        return;
    if (!(done->entry->report & REPORT_MOVES))
        field.table.moves = NULL;
    size_t sizes[] = {field.table.nearest ? count * sizeof(int32_t) : 0,
                      field.table.moves ? count : 0};
    buffer_reserve(out,
                   sizeof(packed_header) + (count + 1) * sizeof(bp_cost) + sizes[0] + sizes[1]);
    put_bytes(out, &(packed_header){field}, sizeof(packed_header));
    for (size_t y = 0; !out->failed && y < field.table.height; y++) {
        bp_result_row(result, y, (void *)(out->items + out->count));
        out->count += field.table.width * sizeof(bp_cost);
    }
    put_bytes(out, field.table.nearest, sizes[0]);
    put_bytes(out, field.table.moves, sizes[1]);
}

kept_field unpack_field(span packed) {
    const packed_header *header = (const void *)packed.text;
    if (packed.length == 0)
        return (kept_field){0};
    kept_field field = header->field;
    size_t count = field.table.width * field.table.height;
    field.costs = (const void *)(header + 1);
    field.table.nearest = field.table.nearest ? (const void *)(field.costs + count) : NULL;
    field.table.moves = field.table.moves ? packed.text + packed.length - count : NULL;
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

/* If the type is known from the start, a field goes straight from the search into its strips. */
static bool is_compressed_at_once(const output_sink *sink) {
    return sink->format == &TIFF_FORMAT && are_all_rounded(sink->run);
}

static void get_row(const raster_bands *bands, size_t index, int y, double *row) {
    const field_band *band = (const field_band *)bands->context + index;
    const bp_table *window = &band->field.table;
    bool is_inside = y >= window->y && (size_t)(y - window->y) < window->height;
    size_t width = is_inside ? window->width : 0, at = is_inside ? (y - window->y) * width : 0;
    bool of_costs = band->kind == BAND_OF_COSTS;
    if (is_inside && of_costs && band->result)
        bp_result_row(band->result, y - window->y, row + window->x);
    else if (is_inside && of_costs)
        memcpy(row + window->x, band->field.costs + at, width * sizeof *row);
    for (size_t x = window->x; of_costs && x < window->x + width; x++)
        row[x] = row[x] == BP_NO_COST ? NO_DATA : cost_as_written(row[x]);
    for (size_t x = 0; !of_costs && x < width; x++)
        row[window->x + x] = band->kind == BAND_OF_NEAREST ? band->field.table.nearest[at + x]
                                                           : number_of_move(window->moves[at + x]);
    for (int x = 0; x < window->x; x++)
        row[x] = NO_DATA;
    for (size_t x = window->x + width; x < (size_t)bands->grid->width; x++)
        row[x] = NO_DATA;
}

static raster_bands bands_of_fields(const run_facts *run, const field_band *fields) {
    raster_bands bands = bands_of_grid(run);
    bands.type = CELLS_FLOAT;
    bands.no_data = NO_DATA;
    bands.get_row = get_row;
    bands.context = fields;
    return bands;
}

static bool add_band(field_stack *stack, field_band band, span compressed, span id,
                     const char *suffix) {
    char *name = arena_allocate(&stack->pool, id.length + strlen(suffix) + 1, 1);
    if (!name)
        return false;
    memcpy((char *)memcpy(name, id.text, id.length) + id.length, suffix, strlen(suffix) + 1);
    return LIST_PUSH(stack->bands, band) && LIST_PUSH(stack->names, name) &&
           LIST_PUSH(stack->compressed, compressed);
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
    const bp_result *result = done->result;
    if (!is_compressed_at_once(sink)) {
        pack_field(out, done);
        return;
    }
    for (int kind = 0; kind < BAND_KINDS; kind++) { /* each ends with its length */
        field_band band = {(band_kind)kind, {result->table}, result};
        raster_bands bands = bands_of_fields(sink->run, &band);
        if (!has_band(done->entry, kind))
            continue;
        size_t start = out->count;
        bands.threads = result->threads;
        out->failed |= !compress_band(out, &bands, 0, &(bp_error){0});
        put_bytes(out, &(size_t){out->count - start}, sizeof(size_t));
    }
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
    else if (!(bytes.text = arena_copy(&stack->pool, bytes.text, bytes.length)))
        return false;
    span compressed[BAND_KINDS] = {0};
    for (int i = BAND_KINDS - 1; is_compressed_at_once(sink) && i >= 0; i--) {
        if (!has_band(entry, i))
            continue;
        memcpy(&compressed[i].length, bytes.text + bytes.length - sizeof(size_t), sizeof(size_t));
        bytes.length -= compressed[i].length + sizeof(size_t);
        compressed[i].text = bytes.text + bytes.length;
    }
    kept_field field = unpack_field(bytes);
    if (!kind_of(entry)->has_window)
        stack->matrix =
            (bp_grid_info){.width = (int)field.table.width, .height = (int)field.table.height};
    for (int kind = 0; kind < BAND_KINDS; kind++)
        if (has_band(entry, kind) && !add_band(stack, (field_band){(band_kind)kind, field},
                                               compressed[kind], entry->id_text, SUFFIXES[kind]))
            return false;
    return true;
}

/* Floats where they lose nothing, as they take half the room. */
static cell_type choose_type(const field_stack *stack) {
    for (size_t i = 0; i < stack->bands.count; i++) {
        const field_band *band = &stack->bands.items[i];
        const bp_table *window = &band->field.table;
        for (size_t k = 0; band->kind != BAND_OF_MOVES && k < window->width * window->height; k++) {
            bp_cost cost = band->kind == BAND_OF_NEAREST
                               ? (bp_cost)band->field.table.nearest[k] * BP_COST_SCALE
                               : band->field.costs[k];
            if (cost > 0 && (cost / BP_COST_SCALE != floor(cost / BP_COST_SCALE) ||
                             cost / BP_COST_SCALE > LARGEST_WHOLE_FLOAT))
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
    raster_bands bands = bands_of_fields(run, stack->bands.items);
    bands.type = are_all_rounded(run) ? CELLS_FLOAT : choose_type(stack);
    if (stack->matrix.width > 0)
        bands.grid = &stack->matrix;
    bands.band_count = stack->bands.count;
    bands.names = stack->names.items;
    bands.compressed = stack->compressed.items;
    return write_bands(sink, &bands, error);
}

static void release(output_sink *sink) {
    field_stack *stack = sink->state;
    for (size_t i = 0; i < stack->packed.count; i++)
        free(stack->packed.items[i]);
    free(stack->packed.items);
    free(stack->bands.items);
    free(stack->names.items);
    free(stack->compressed.items);
    arena_free(&stack->pool);
}

const sink_type RASTER_SINK = {.state_size = sizeof(field_stack),
                               .needs_jobs = true,
                               .admit = admit,
                               .pack = pack,
                               .take = take,
                               .finish = finish,
                               .release = release};
