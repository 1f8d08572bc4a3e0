#include "places/place_files.h"

#include "json/value.h"

#include "csv/columns.h"
#include "json/writer.h"

#include <inttypes.h>
#include <math.h>

bool take_corners(place_draft *list, size_t count) {
    if (count > list->corners_left) {
        list->keeps_faults = false;
        return FAIL(list->in->error, "past the limit of %d points and corners in \"places\"",
                    MOST_CORNERS);
    }
    list->corners_left -= count;
    return true;
}

static bool keep_text(arena *pool, span text, const char **copy) {
    *copy = text.length > 0 ? arena_copy_text(pool, text.text, text.length) : NULL;
    return *copy || text.length == 0;
}

bool add_place(place_draft *list, bp_place place, place_text text) {
    arena *pool = list->in->pool;
    place_tag *tag = arena_allocate(pool, 1, sizeof *tag);
    place.tag = tag;
    if (!tag || !keep_text(pool, text.id, &tag->id) || !keep_text(pool, text.alias, &tag->alias) ||
        !keep_text(pool, text.properties, &tag->properties) ||
        !keep_text(pool, text.fault, &tag->fault) || !LIST_PUSH(list->places, place))
        return FAIL_MEMORY(list->in->error);
    return true;
}

bp_point *add_part(place_draft *list, bp_part_kind kind, size_t count) {
    size_t fewest = kind == BP_PART_POINTS ? 1 : kind == BP_PART_LINE ? 2 : 3;
    if (count < fewest) {
        error_set(list->in->error, BP_ERROR_INVALID, "a %s needs at least %zu points",
                  kind == BP_PART_LINE ? "line" : "ring", fewest);
        return NULL;
    }
    if (!take_corners(list, count))
        return NULL;
    bp_point *points = arena_allocate(list->in->pool, count, sizeof *points);
    if (points && LIST_PUSH(list->parts, ((bp_part){kind, {points, count}})))
        return points;
    error_set_memory(list->in->error);
    return NULL;
}

bool add_parts_as_place(place_draft *list, place_text text, bool is_read) {
    const bp_part *parts = list->parts.items;
    size_t count = list->parts.count;
    list->parts.count = 0;
    if (!is_read) {
        if (!list->keeps_faults || list->in->error->code == BP_ERROR_MEMORY)
            return false;
        text.fault = span_of(list->in->error->message);
        return add_place(list, (bp_place){0}, text);
    }

    bool is_shape = false;
    for (size_t i = 0; i < count; i++)
        is_shape |= parts[i].kind != BP_PART_POINTS;
    if (is_shape) {
        bp_parts shape = {arena_copy(list->in->pool, parts, count * sizeof *parts), count};
        if (!shape.items)
            return FAIL_MEMORY(list->in->error);
        return add_place(list, (bp_place){.kind = BP_PLACE_SHAPE, .shape = shape}, text);
    }
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < parts[i].points.count; k++)
            if (!add_place(list, (bp_place){.point = parts[i].points.items[k]}, text))
                return false;
    list->left_out += count == 0;
    return true;
}

bool finish_places(place_draft *list, bool ok, named_list *out) {
    *out = (named_list){0};
    if (ok && settle_ids(list)) {
        out->places.items =
            arena_copy(list->in->pool, list->places.items, list->places.count * sizeof(bp_place));
        if (out->places.items)
            out->places.count = list->places.count;
        else
            error_set_memory(list->in->error);
    }
    free(list->places.items);
    free(list->parts.items);
    return out->places.items &&
           (!list->where || choose_places(list->in, list->where, &out->places));
}

/* ---- In the settings ---- */

typedef struct {
    double xyz[3];
    const char *id, *name;
} inline_place;

#define COORDINATE(key, index)                                                                     \
    key, ANYWHERE, read_number, MEMBER(inline_place, xyz[index]), -INFINITY, INFINITY

const key_spec PLACE_KEYS[] = {{COORDINATE("x", 0)},
                               {COORDINATE("y", 1)},
                               {COORDINATE("z", 2)},
                               {"id", ANYWHERE, read_id, MEMBER(inline_place, id)},
                               {"name", ANYWHERE, read_id, MEMBER(inline_place, name)},
                               {0}};

static bool read_inline_place(const reading *in, const cJSON *value, const key_spec *spec,
                              void *out) {
    inline_place given = {{NAN, NAN, NAN}, NULL, ""};
    bp_place place = {0};
    if (cJSON_IsObject(value)) {
        if (!read_object(in, value, PLACE_KEYS, ANYWHERE, &given) ||
            !point_by_axes(in, given.xyz, false, &place.point))
            return false;
    } else if (!read_point(in, value, spec, &place.point)) {
        return false;
    }
    place_text text = {.id = span_of(given.id ? given.id : given.name)};
    return take_corners(out, 1) && add_place(out, place, text);
}

bool read_inline_places(place_draft *list, const cJSON *array) {
    return read_items(list->in, array, read_inline_place, NULL, list, 0);
}

/* ---- Properties ---- */

/* Shapefiles give their properties in capitals. */
span find_property(span object, const char *key) {
    char name[LONGEST_WORD + 1];
    span quoted_name, value;
    for (json_cursor members = json_enter(json_is_object(object) ? object : (span){0});
         json_next_member(&members, &quoted_name, &value);) {
        span own = {quoted_name.text + 1, quoted_name.length - 2};
        size_t length = MIN(own.length, LONGEST_WORD);
        memcpy(name, own.text, length);
        name[length] = '\0';
        if ((span_equals(own, span_of(key)) ||
             (own.length < LONGEST_WORD && word_matches(name, key))) &&
            !json_is_null(value))
            return value;
    }
    return (span){0};
}

span property_text(span value, buffer *scratch) {
    scratch->count = 0;
    if (json_is_string(value))
        put_unquoted(scratch, value);
    return json_is_number(value) ? value : buffer_span(scratch);
}

span find_id_property(span properties, buffer *scratch) {
    span id = find_property(properties, "id"), name = find_property(properties, "name");
    if (property_text(id, scratch).length > 0)
        return id;
    return property_text(name, scratch).length > 0 ? name : (span){0};
}

bool add_parts_as_feature(place_draft *list, span properties, span own_id, bool is_read) {
    buffer scratch = {0};
    span id = list->columns.id ? find_property(properties, list->columns.id)
                               : find_id_property(properties, &scratch);
    place_text text = {.id = list->has_row_numbers ? (span){0} : own_id, .properties = properties};
    if (id.text)
        text.id = property_text(id, &scratch);
    if (!span_equals(text.id, own_id))
        text.alias = own_id;
    list->has_chosen_ids |= id.text != NULL;
    if (!is_read)
        error_prepend(list->in->error, "feature %zu: ", list->features);
    list->features++;
    bool ok =
        scratch.failed ? FAIL_MEMORY(list->in->error) : add_parts_as_place(list, text, is_read);
    free(scratch.items);
    return ok;
}

bool check_chosen_ids(const place_draft *list) {
    if (list->columns.x)
        return FAIL(list->in->error,
                    "is not CSV, and so has no columns for \"x\" and \"y\"; remove those");
    if (list->columns.id && list->features > 0 && !list->has_chosen_ids)
        return FAIL(list->in->error, "has no property %s, which \"id\" names",
                    quote(list->columns.id).text);
    return true;
}

/* ---- CSV ---- */

static const struct {
    const char *x, *y;
    bool in_degrees;
} AXES[] = {{"x", "y"},
            {"easting", "northing"},
            {"point_x", "point_y"},
            {"x_coord", "y_coord"},
            {"lon", "lat", true},
            {"lng", "lat", true},
            {"long", "lat", true},
            {"longitude", "latitude", true},
            {"@lon", "@lat", true},
            {"x", "z"}};

/* The columns that make a place. It has either `wkt`, or x and y; the others are SIZE_MAX. */
typedef struct {
    size_t x, y, wkt, id;
} column_numbers;

static size_t find_any_column(const csv_row *header, const char *const *names) {
    size_t column = SIZE_MAX;
    for (; *names && column == SIZE_MAX; names++)
        column = find_column(header, *names);
    return column;
}

static size_t find_wkt_column(const csv_row *header) {
    return find_any_column(
        header, (const char *[]){"wkt", "geometry", "geom", "the_geom", "wkt_geom", NULL});
}

static bool has_axes(const csv_row *row, size_t index) {
    return MAX(find_column(row, AXES[index].x), find_column(row, AXES[index].y)) != SIZE_MAX;
}

static bool has_any_axes(const csv_row *row) {
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(AXES); i++)
        found |= has_axes(row, i);
    return found;
}

bool is_place_header(const csv_row *row) {
    return has_any_axes(row) || find_wkt_column(row) != SIZE_MAX;
}

/* Of several pairs of columns, the first that is in the map's kind of unit, or else the first. */
static size_t choose_axes(const csv_row *header, const place_draft *list) {
    const size_t x_and_z = COUNT_OF(AXES) - 1;
    if (list->in->axes == AXES_XZ && has_axes(header, x_and_z))
        return x_and_z;
    for (size_t i = 0; i < x_and_z; i++)
        if (has_axes(header, i) && AXES[i].in_degrees == (list->map->crs.units.kind == BP_ANGLES))
            return i;
    size_t first = 0;
    while (!has_axes(header, first))
        first++;
    return first;
}

static bool read_geometry(place_draft *list, csv_reader *reader, column_numbers columns) {
    bp_error *error = list->in->error;
    if (reader->row.fault)
        return FAIL(error, "%s", reader->row.fault);
    if (columns.wkt != SIZE_MAX)
        return read_wkt(list, csv_cell(&reader->row, columns.wkt));
    csv_note_number(reader, columns.x);
    csv_note_number(reader, columns.y);
    bp_point *point = add_part(list, BP_PART_POINTS, 1);
    return point && csv_number(reader, columns.x, &point->x, error) &&
           csv_number(reader, columns.y, &point->y, error);
}

/* The columns of its geometry are no properties. */
static bool add_row(place_draft *list, csv_reader *reader, column_numbers columns, buffer *others) {
    others->count = 0;
    for (size_t i = 0; i < reader->header.starts.count; i++)
        if (i != columns.x && i != columns.y && i != columns.wkt)
            put_cell_as_member(others, reader, i, others->count == 0);
    if (others->count > 0)
        put_char(others, '}');
    if (others->failed)
        return FAIL_MEMORY(list->in->error);

    place_text text = {.id = span_of(csv_cell(&reader->row, columns.id)),
                       .properties = buffer_span(others)};
    bool is_read = read_geometry(list, reader, columns);
    if (!is_read)
        error_prepend(list->in->error, "line %" PRIu64 ": ", reader->row.line);
    return add_parts_as_place(list, text, is_read);
}

static bool choose_columns(place_draft *list, const csv_row *header, column_numbers *columns) {
    const place_columns *chosen = &list->columns;
    *columns =
        (column_numbers){SIZE_MAX, SIZE_MAX, SIZE_MAX,
                         find_any_column(header, (const char *[]){"id", "@id", "name", NULL})};
    if (chosen->x) {
        columns->x = find_column(header, chosen->x);
        columns->y = find_column(header, chosen->y);
    } else if (has_any_axes(header)) {
        size_t axes = choose_axes(header, list);
        columns->x = find_column(header, AXES[axes].x);
        columns->y = find_column(header, AXES[axes].y);
        list->crs = AXES[axes].in_degrees ? DEGREES : NULL;
    } else {
        columns->wkt = find_wkt_column(header);
    }
    if (chosen->id)
        columns->id = find_column(header, chosen->id);
    if (chosen->id && columns->id == SIZE_MAX)
        return FAIL(list->in->error, "has no column %s, which \"id\" names",
                    quote(chosen->id).text);

    const size_t used[] = {columns->x, columns->y, columns->wkt, columns->id};
    for (size_t i = 0; i < COUNT_OF(used); i++)
        if (!check_column_is_alone(header, used[i], list->in->error))
            return false;
    return true;
}

bool read_place_rows(place_draft *list, csv_reader *reader) {
    column_numbers columns;
    csv_state state;
    buffer others = {0};
    bool ok = choose_columns(list, &reader->header, &columns);
    while (ok) {
        ok = csv_next(reader, true, &state, list->in->error);
        if (!ok || state != ROW_READY)
            break;
        ok = add_row(list, reader, columns, &others);
    }
    free(others.items);
    return ok;
}

static bool has_wanted_columns(const csv_row *row, const void *context) {
    const place_columns *chosen = context;
    if (!chosen->x)
        return is_place_header(row);
    return find_column(row, chosen->x) != SIZE_MAX && find_column(row, chosen->y) != SIZE_MAX;
}

static bool read_csv(place_draft *list, text_input *input) {
    const place_columns *chosen = &list->columns;
    bp_error *error = list->in->error;
    csv_reader reader = {input};
    bool found;
    bool ok = csv_find_header(&reader, has_wanted_columns, chosen, &found, error);
    if (ok && found)
        ok = read_place_rows(list, &reader);
    else if (ok && chosen->x)
        ok = FAIL(error, "has no header with the columns %s and %s", quote(chosen->x).text,
                  quote(chosen->y).text);
    else if (ok)
        ok =
            FAIL(error, "must be GeoJSON, a GeoPackage, a shapefile, or CSV with the columns x and "
                        "y, lon and lat, easting "
                        "and northing, or WKT; to name other columns, give {\"file\": NAME, \"x\": "
                        "COLUMN, \"y\": COLUMN}. `ogr2ogr OUT.geojson IN` converts other files");
    csv_free(&reader);
    return ok;
}

bool needs_gdal_for_places(const input_file *file) {
    static const char *const EXTENSIONS[] = {"shp", "gpkg", "fgb", "kml", "gpx"};
    for (size_t i = 0; i < COUNT_OF(EXTENSIONS); i++)
        if (has_extension(file->label, EXTENSIONS[i]))
            return true;
    return file->bytes.count > 15 && memcmp(file->bytes.items, "SQLite format 3", 15) == 0;
}

static bool read_text_of_places(place_draft *list, input_file *file) {
    json_stream stream = {.input.file = *file};
    bool is_json;
    *file = (input_file){file->label};
    bool ok = stream_starts_with_bracket(&stream, &is_json, list->in->error) &&
              (is_json ? read_geojson(list, &stream) : read_csv(list, &stream.input));
    stream_close(&stream);
    return ok;
}

bool read_place_file(place_draft *list, input_file *file) {
    bp_error *error = list->in->error;
    bool ok = input_fill(file, 2, error);
    if (ok && needs_gdal_for_places(file))
        ok = read_places_with_gdal(list, file);
    else if (ok && list->columns.layer)
        ok = FAIL(error, "has no layers; remove \"layer\"");
    else if (ok)
        ok = read_text_of_places(list, file);
    if (list->columns.crs) {
        list->crs = list->columns.crs;
        list->states_crs = true;
    }
    return (ok && reproject_places(list)) || FAIL_WITHIN(error, "%s: ", file->label);
}
