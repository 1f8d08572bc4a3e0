#include "writers/side_files.h"

#include "base/error.h"
#include "geo/projections.h"
#include "system/input.h"

#include <stdio.h>

/* Each follows the raster's whole name, so it cannot belong to another file. */
static const char *const ENDINGS[] = {".aux.xml", ".aux",     ".ovr",        ".ovr.aux.xml",
                                      ".msk",     ".msk.ovr", ".msk.aux.xml"};

static file_name with_ending(const char *name, const char *ending) {
    file_name side;
    snprintf(side.text, sizeof side.text, "%s%s", name, ending);
    return side;
}

static bool is_in_a_folder(const output_file *raster) {
    return raster->target.name[0] != '\0';
}

bool side_files_include(const char *raster, const char *input) {
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++)
        if (would_overwrite(with_ending(raster, ENDINGS[i]).text, input))
            return true;
    return false;
}

bool remove_side_files(const output_file *raster, bp_error *error) {
    if (!is_in_a_folder(raster) || !file_exists(raster->target.name))
        return true;
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++)
        if (!output_remove(with_ending(raster->label, ENDINGS[i]).text, error))
            return false;
    return true;
}

bool write_aux_xml(const output_file *raster, span xml, bp_error *error) {
    if (!is_in_a_folder(raster))
        return true;
    return output_write_whole(with_ending(raster->label, ".aux.xml").text, xml, error);
}

static bool check_old_prj(const char *name, const crs_info *crs, bp_error *error) {
    input_file file;
    bool is_read = input_open(&file, name, error) && input_fill_all(&file, 1, error);
    put_char(&file.bytes, '\0');
    if (is_read && file.bytes.failed)
        is_read = FAIL_MEMORY(error);
    bool agrees = is_read && crs && prj_means(file.bytes.items, crs);
    input_close(&file);
    if (!is_read)
        return FAIL_WITHIN(error, "%s: ", name);
    if (!agrees)
        return FAIL(error,
                    "%s: would be taken for the CRS of the new grid, but %s; write the grid under "
                    "another name, or remove this file if nothing else uses it",
                    name, crs ? "it is not the map's" : "the map has none");
    return true;
}

bool write_prj(const output_file *raster, const crs_info *crs, bp_error *error) {
    if (!is_in_a_folder(raster))
        return true;
    const crs_info *known = crs && crs->wkt ? crs : NULL;
    const file_name names[] = {with_extension(raster->label, "prj"),
                               with_extension(raster->label, "PRJ")};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (file_exists(names[i].text))
            return check_old_prj(names[i].text, known, error);
    if (!known)
        return true;
    buffer text = {0};
    put_prj(&text, known);
    bool ok = text.failed ? FAIL_MEMORY(error)
                          : output_write_whole(names[0].text, buffer_span(&text), error);
    free(text.items);
    return ok;
}
