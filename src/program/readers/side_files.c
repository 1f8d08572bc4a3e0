#include "readers/side_files.h"

#include "base/error.h"
#include "readers/tokens.h"

#include <math.h>
#include <stdio.h>

#define TAKE_IN "take it in with `gdal_translate --config GDAL_TIFF_INTERNAL_MASK YES IN OUT.tif`"

enum { BYTES_READ = 1 << 20 }; /* of a side file; tables of attributes come after what we need */

bool read_world_file(input_file *file, map_facts *facts, bp_error *error) {
    token_reader tokens = {.file = file};
    double lines[6];
    bool ok = input_fill_all(file, 1, error);
    for (size_t i = 0; ok && i < COUNT_OF(lines); i++)
        ok = next_token(&tokens, error) &&
             (token_as_number(&tokens, &lines[i]) ||
              FAIL(error, "this is not a world file, which has six numbers, one to a line"));
    if (!ok || !next_token(&tokens, error))
        return false;
    if (tokens.text[0])
        return FAIL(error, "this is not a world file, as it goes on after six numbers");
    bp_point across = {lines[0], lines[1]}, down = {lines[2], lines[3]};
    /* It gives the middle of the first pixel. */
    bp_point corner = {lines[4] - (across.x + down.x) / 2, lines[5] - (across.y + down.y) / 2};
    facts_set_transform(facts, (affine_transform){corner, across, down});
    return true;
}

/* The first that exists of some extensions, which end with NULL, after the map's name or its stem.
 */
static const char *find_beside(buffer *scratch, const char *map_name, bool by_stem,
                               const char *const *extensions) {
    const char *dot = by_stem ? strrchr(map_name + folder_length(map_name), '.') : NULL;
    int kept = (int)(dot ? (size_t)(dot - map_name) : strlen(map_name));
    for (; *extensions; extensions++) {
        scratch->count = 0;
        put_format(scratch, "%.*s.%s%c", kept, map_name, *extensions, '\0');
        if (!scratch->failed && file_exists(scratch->items))
            return scratch->items;
    }
    return NULL;
}

#define EXTENSIONS(...) ((const char *const[]){__VA_ARGS__, NULL})

const char *find_world_file(buffer *scratch, const char *map_name) {
    return find_beside(scratch, map_name, true,
                       EXTENSIONS("pgw", "pngw", "tfw", "tifw", "wld", "PGW", "TFW"));
}

static void warn_of_mask(map_file *map, const char *name, span text) {
    (void)text;
    put_warning(&map->warnings, "no_data", "",
                "%s hides some of it from GDAL, but is not read; " TAKE_IN, name);
}

/* Where nothing else gives a CRS, only one that is not in metres changes a result. */
static void warn_of_crs(map_file *map, const char *name, span text) {
    crs_info crs = crs_of_text(text);
    const crs_info *own =
        map->facts.crs.kind == CRS_UNKNOWN && map->base ? &map->base->crs : &map->facts.crs;
    bool differs = own->kind != CRS_UNKNOWN
                       ? crs_differs(own, &crs)
                       : !map->base && (crs.kind == CRS_GEOGRAPHIC || !crs_gives_metres(&crs));
    char code[32] = "";
    if (!differs)
        return;
    if (crs.epsg > 0)
        snprintf(code, sizeof code, "EPSG:%d", crs.epsg);
    put_warning(&map->warnings, "world.crs", code, "%s gives it a CRS in %s, but is not read%s",
                name, crs_unit_name(&crs), *code ? "" : "; " TAKE_IN);
}

static void warn_of_prj(map_file *map, const char *name, span text) {
    if (map->facts.crs.kind == CRS_UNKNOWN) /* else it is that of a shapefile with the same name */
        warn_of_crs(map, name, text);
}

static bool moves_map(const map_file *map, span transform) {
    const map_facts *own = !map->facts.is_georeferenced && map->base ? map->base : &map->facts;
    double terms[6];
    for (size_t i = 0; i < COUNT_OF(terms); i++, transform = span_after(transform, ","))
        terms[i] = span_number(transform);
    map_facts other = map->facts;
    facts_set_transform(
        &other,
        (affine_transform){{terms[0], terms[3]}, {terms[1], terms[4]}, {terms[2], terms[5]}});
    return own->is_georeferenced ? !facts_cover_same_ground(own, &other) : !map->base;
}

static void warn_of_aux_xml(map_file *map, const char *name, span text) {
    span transform = span_after(text, "<GeoTransform>");
    double none = span_number(span_after(span_after(text, "<NoDataValue"), ">"));
    char value[32];
    snprintf(value, sizeof value, "%.15g", none);
    bool is_clear = image_has_palette(&map->image) && none >= 0 && none <= UINT8_MAX &&
                    map->image.palette[(int)none] == BP_TRANSPARENT;
    if (isfinite(none) && !facts_mean_no_data(&map->facts, none) && !is_clear)
        put_warning(&map->warnings, "no_data", value, "%s gives it no-data, but is not read", name);
    if (transform.text && moves_map(map, transform))
        put_warning(&map->warnings, "world", "",
                    "%s gives it a position, but is not read; " TAKE_IN, name);
    else
        warn_of_crs(map, name, span_after(text, "<SRS"));
}

void warn_of_side_files(map_file *map, const char *map_name) {
    const struct {
        const char *const *extensions;
        bool by_stem;
        void (*input_warning)(map_file *map, const char *name, span text);
    } KINDS[] = {{EXTENSIONS("msk", "MSK"), false, warn_of_mask},
                 {EXTENSIONS("aux.xml"), false, warn_of_aux_xml},
                 {EXTENSIONS("prj", "PRJ"), true, warn_of_prj}};
    buffer name = {0};
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        input_file file = {0};
        bp_error error = {0};
        if (find_beside(&name, map_name, KINDS[i].by_stem, KINDS[i].extensions) &&
            input_open(&file, name.items, &error) && input_fill(&file, BYTES_READ, &error))
            KINDS[i].input_warning(map, name.items, buffer_span(&file.bytes));
        map->warnings.failed |= name.failed || error.code == BP_ERROR_MEMORY;
        input_close(&file);
    }
    free(name.items);
}

void forget_raster(const char *name) {
    char side[LONGEST_NAME + 16];
    snprintf(side, sizeof side, "%s.aux.xml", name);
    file_remove(side);
}
