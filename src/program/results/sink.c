#include "results/sink.h"

#include "base/error.h"

const result_format *format_of_name(const char *name) {
    for (size_t i = 0; i < COUNT_OF(RESULT_FORMATS); i++)
        if (has_extension(name, RESULT_FORMATS[i]->name) ||
            has_extension(name, RESULT_FORMATS[i]->other_extension))
            return RESULT_FORMATS[i];
    return &JSON_FORMAT;
}

bool check_format_holds(const result_format *format, const job_entry *entry, bool is_other_kind,
                        bp_error *error) {
    if (!entry->fault && format->kinds &&
        !(format->kinds & KIND_BIT(entry->job.kind) && !is_other_kind))
        return FAIL(error, "%s holds only %s, and this is a %s; use -f json or -f jsonl%s",
                    format->name, format->holds, kind_of(entry)->name,
                    kind_of(entry)->has_window ? ", or -f tiff for fields alone" : "");
    return true;
}

raster_bands bands_of_grid(const run_facts *run) {
    return (raster_bands){.grid = run->grid,
                          .crs =
                              run->config->settings.world ? &run->config->georeference.crs : NULL,
                          .band_count = 1,
                          .threads = run->threads};
}
