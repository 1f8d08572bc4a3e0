/* What the options, taken together, say about the files that are read and written. */
#include "cli/options.h"

#include "base/error.h"

#include <strings.h>

/* Without the dot; empty if there is none. */
static const char *extension_of(const char *name) {
    const char *dot = name ? strrchr(name + folder_length(name), '.') : NULL;
    return dot ? dot + 1 : "";
}

static bool has_extension(const char *name, const char *extension) {
    return extension && strcasecmp(extension_of(name), extension) == 0;
}

const result_format *format_of_name(const char *name) {
    for (size_t i = 0; i < COUNT_OF(RESULT_FORMATS); i++)
        if (has_extension(name, RESULT_FORMATS[i]->name) ||
            has_extension(name, RESULT_FORMATS[i]->other_extension))
            return RESULT_FORMATS[i];
    return &JSON_FORMAT;
}

static const char *advice_on_extension(const char *name) {
    static const char *const VECTORS[] = {"gpkg", "shp", "kml", "gpx"};
    for (size_t i = 0; i < COUNT_OF(VECTORS); i++)
        if (has_extension(name, VECTORS[i]))
            return "write paths.geojson, and convert that with `ogr2ogr OUT paths.geojson`";
    return has_extension(name, "png") ? "-O draws the results as a picture" : NULL;
}

static bool settle_inputs(run_options *options, bp_error *error) {
    const char *const *outputs = options->outputs;
    bool asked = options->route_count || options->goldens.count || options->inspect ||
                 outputs[OUT_HEATMAP] || outputs[OUT_PENALTIES] || outputs[OUT_OVERLAY];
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
    return readers <= 1 ||
           FAIL(error, "only one file can come from standard input; name the others");
}

static bool settle_outputs(run_options *options, bp_error *error) {
    const char **outputs = options->outputs, *overlay = outputs[OUT_OVERLAY];
    if (options->inspect && (options->route_count || options->goldens.count || options->shard ||
                             options->format || overlay || outputs[OUT_TRAFFIC]))
        return FAIL(error, "-i runs no jobs, so it does not go with -r, -c, -S, -f, -O or -T");
    options->overlay_is_svg = has_extension(overlay, "svg");
    if (*extension_of(overlay) && !options->overlay_is_svg && !has_extension(overlay, "png"))
        return FAIL(error, "-O: the name must end in .png or .svg");
    const char *traffic = outputs[OUT_TRAFFIC];
    if (*extension_of(traffic) && !has_extension(traffic, "png") &&
        !format_of_name(traffic)->put_raster)
        return FAIL(error, "-T: the name must end in .png, .tif, .tiff or .asc");
    if (format_of_name(outputs[OUT_HEATMAP]) == &ASC_FORMAT)
        return FAIL(error, "-H: an ASCII grid cannot hold colours; -P writes the penalties as one");
    options->unwritten_extension = advice_on_extension(outputs[OUT_RESULTS]);
    if (!options->format)
        options->format = options->inspect ? &JSON_FORMAT : format_of_name(outputs[OUT_RESULTS]);
    int writers = options->goldens.count > 0;
    for (int role = 0; role < OUTPUT_COUNT; role++)
        writers += is_standard_stream(outputs[role]);
    bool has_results = options->jobs || options->route_count || options->inspect;
    if (!outputs[OUT_RESULTS] && !options->goldens.count && (has_results || writers == 0)) {
        outputs[OUT_RESULTS] = "-";
        writers++;
    }
    return writers <= 1 || FAIL(error, "only one of the results, a picture and -c can use standard "
                                       "output; name a file for the others, as with -o");
}

bool options_settle_files(run_options *options, bp_error *error) {
    return settle_inputs(options, error) && settle_outputs(options, error);
}
