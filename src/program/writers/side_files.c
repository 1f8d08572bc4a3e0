/* Statistics, overviews, masks and positions that lie beside a raster would be taken for those of
 * the new one. */
#include "writers/raster_output.h"

#include "system/input.h"
#include "system/temporaries.h"

#include <stdio.h>

typedef struct {
    char text[LONGEST_NAME + 16];
} side_name;

/* The raster's name up to some length, and then an ending. */
static side_name beside(const char *name, size_t length, const char *ending) {
    side_name side;
    snprintf(side.text, sizeof side.text, "%.*s%s", (int)length, name, ending);
    return side;
}

void remove_side_files(const char *name) {
    static const char *const ENDINGS[] = {".aux.xml", ".aux",     ".ovr",        ".ovr.aux.xml",
                                          ".msk",     ".msk.ovr", ".msk.aux.xml"};
    static const char *const OTHERS_WITH_A_PRJ[] = {"shp", "bil",  "bip", "bsq",
                                                    "flt", "sdat", "csv", "txt"};
    size_t stem = strlen(name) - strlen(extension_of(name));
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++)
        file_remove(beside(name, strlen(name), ENDINGS[i]).text);
    if (has_extension(name, "tif") || has_extension(name, "tiff"))
        file_remove(beside(name, stem, "tfw").text);

    bool owns_prj = has_extension(name, "asc");
    for (size_t i = 0; i < COUNT_OF(OTHERS_WITH_A_PRJ); i++)
        owns_prj = owns_prj && !file_exists(beside(name, stem, OTHERS_WITH_A_PRJ[i]).text);
    if (owns_prj)
        file_remove(beside(name, stem, "prj").text);
}

bool write_aux_xml(const output_file *raster, bp_error *error) {
    if (raster->aux_xml.count == 0 || !raster->target.name[0])
        return true;
    side_name name = beside(raster->label, strlen(raster->label), ".aux.xml");
    output_file side = {0};
    temporaries_remove();
    bool ok = output_open(&side, name.text, error);
    if (ok)
        output_write(&side, buffer_span(&raster->aux_xml));
    ok = ok && outputs_commit(&side, 1, error);
    outputs_close(&side, 1);
    return ok;
}
