/* How many routes pass each cell. */
#include "pictures/backdrop.h"
#include "results/sink.h"

typedef struct {
    uint32_t *counts, most;
    uint8_t *seen; /* by the route that is being counted */
} traffic_map;

static bool begin(output_sink *sink, bp_error *error) {
    traffic_map *traffic = sink->state;
    size_t cells = (size_t)sink->run->grid->width * sink->run->grid->height;
    traffic->counts = allocate_zeroed(cells, sizeof(uint32_t));
    traffic->seen = allocate_zeroed(cells, 1);
    return (traffic->counts && traffic->seen) || FAIL_MEMORY(error);
}

static void pack(buffer *out, const output_sink *sink, const answer *done) {
    (void)sink;
    if (has_path(done))
        put_bytes(out, done->result->report.cells,
                  done->result->report.cell_count * sizeof(uint32_t));
}

/* A route that comes back to a cell counts there once. */
static bool take(output_sink *sink, const packed_result *packed) {
    traffic_map *traffic = sink->state;
    const uint32_t *cells = (const void *)packed->bytes.text;
    size_t count = packed->bytes.length / sizeof *cells;
    for (size_t i = 0; i < count; i++) {
        uint32_t *routes = &traffic->counts[cells[i]];
        *routes += !traffic->seen[cells[i]] && *routes < UINT32_MAX;
        traffic->seen[cells[i]] = 1;
        traffic->most = MAX(traffic->most, *routes);
    }
    for (size_t i = 0; i < count; i++)
        traffic->seen[cells[i]] = 0;
    return true;
}

static void get_row(const raster_bands *bands, size_t band, int y, double *row) {
    const uint32_t *counts = (const uint32_t *)bands->context + (size_t)y * bands->grid->width;
    (void)band;
    for (int x = 0; x < bands->grid->width; x++)
        row[x] = counts[x];
}

/* Every cell has a count, so none is no-data. */
static bool finish(output_sink *sink, bp_error *error) {
    const traffic_map *traffic = sink->state;
    raster_bands bands = bands_of_grid(sink->run);
    bands.type = traffic->most <= LARGEST_WHOLE_FLOAT ? CELLS_FLOAT : CELLS_DOUBLE;
    bands.no_data = -1;
    bands.get_row = get_row;
    bands.context = traffic->counts;
    return sink->format->write_raster
               ? sink->format->write_raster(sink->file, &bands, error)
               : write_traffic_png(sink->file, traffic->counts, traffic->most, sink->run, error);
}

static void release(output_sink *sink) {
    traffic_map *traffic = sink->state;
    free(traffic->counts);
    free(traffic->seen);
}

const sink_type TRAFFIC_SINK = {.state_size = sizeof(traffic_map),
                                .needs_jobs = true,
                                .draws_map = true,
                                .check_name = check_raster_name,
                                .begin = begin,
                                .needs = NEEDS_CELLS,
                                .pack = pack,
                                .take = take,
                                .finish = finish,
                                .release = release};
