/* What the options, taken together, say about the files that are read and written. */
#include "cli/options.h"

static const char *remedy_for_extension(const char *name) {
    static const char *const VECTORS[] = {"gpkg", "shp", "kml", "gpx"};
    for (size_t i = 0; i < COUNT_OF(VECTORS); i++)
        if (has_extension(name, VECTORS[i]))
            return "write paths.geojson, and convert that with `ogr2ogr OUT paths.geojson`";
    return has_extension(name, "png") ? "-O draws the results as a picture" : NULL;
}

static bool settle_inputs(run_options *options, bp_error *error) {
    bool asked = options->routes.count || options->goldens.count || options->inspect;
    FOR_EACH_SINK (sink, &options->outputs)
        asked |= !sink->type->needs_jobs;
    if (!options->map)
        return FAIL(error, "no map is named; usage: " USAGE "\nblurpath -h shows examples");
    if (!options->jobs && !asked && file_is_terminal(STANDARD_INPUT))
        return FAIL(error,
                    "no jobs: name a job file, give a route with -r X,Y:X,Y, or start with -i");
    if (!options->jobs && !asked)
        options->jobs = "-";
    int readers = is_standard_stream(options->map) + is_standard_stream(options->jobs) +
                  is_standard_stream(options->settings);
    for (size_t i = 0; i < options->goldens.count; i++)
        readers += is_standard_stream(options->goldens.items[i]);
    options->reads_standard_input = readers > 0;
    if (readers > 1)
        return FAIL(error, "only one file can come from standard input; name the others");
    return true;
}

static bool settle_outputs(run_options *options, bp_error *error) {
    output_sink *results = options->outputs.items;
    int writers = options->goldens.count > 0;
    FOR_EACH_SINK (sink, &options->outputs) {
        options->draws_map |= sink->type->draws_map;
        writers += is_standard_stream(sink->name);
        sink->format = format_of_name(sink->name);
    }
    if (options->inspect && (options->routes.count || options->goldens.count || options->shard ||
                             options->format || options->draws_map))
        return FAIL(error, "-i runs no jobs, so it does not go with -r, -c, -S, -f, -O or -T");
    options->unwritten_extension = remedy_for_extension(results->name);
    if (!options->format)
        options->format = options->inspect ? &JSON_FORMAT : results->format;
    results->format = options->format;
    results->type = results->format->write_raster ? &RASTER_SINK : &TEXT_SINK;
    if (results->format == &JUNIT_FORMAT)
        results->type = &JUNIT_SINK;
    bool has_results = options->jobs || options->routes.count || options->inspect;
    if (!results->name && !options->goldens.count && (has_results || writers == 0)) {
        results->name = "-";
        writers++;
    }
    if (writers > 1)
        return FAIL(error, "only one of the results, a picture and -c can use standard "
                           "output; name a file for the others, as with -o");
    return true;
}

bool options_settle_files(run_options *options, bp_error *error) {
    return settle_inputs(options, error) && settle_outputs(options, error);
}
