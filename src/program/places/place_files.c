#include "places/place_files.h"

#include "jobfile/csv_jobs.h"
#include "settings/configuration.h"
#include "json/value.h"

#include "json/writer.h"

#include <inttypes.h>
#include <stdio.h>

bool take_corners(place_draft *list, size_t count) {
    if (count > list->corners_left) {
        list->keeps_faults = false;
        return FAIL(list->in->error, "past the limit of %d points and corners in \"places\"",
                    MOST_CORNERS);
    }
    list->corners_left -= count;
    return true;
}

bool share_place(place_draft *list, named_points one) {
    const char *properties = one.properties ? *one.properties : NULL;
    list->has_shapes |= one.shapes && one.shapes->count > 0;
    list->has_properties |= properties != NULL;
    return LIST_PUSH(list->points, *one.points.items) && LIST_PUSH(list->ids, *one.ids) &&
           LIST_PUSH(list->properties, properties) && LIST_PUSH(list->aliases, NULL) &&
           LIST_PUSH(list->faults, NULL) &&
           LIST_PUSH(list->shapes, one.shapes ? *one.shapes : (bp_parts){0});
}

static bool keep_text(arena *pool, span text, const char **copy) {
    *copy = text.length > 0 ? arena_copy_text(pool, text.text, text.length) : NULL;
    return *copy || text.length == 0;
}

bool add_place(place_draft *list, const new_place *place) {
    arena *pool = list->in->pool;
    const char *id, *properties;
    size_t index = list->points.count;
    bool ok =
        keep_text(pool, place->id, &id) && keep_text(pool, place->properties, &properties) &&
        share_place(list, (named_points){{&place->point, 1}, &id, &place->shape, &properties}) &&
        keep_text(pool, place->alias, &list->aliases.items[index]) &&
        keep_text(pool, place->fault, &list->faults.items[index]);
    return ok || FAIL_MEMORY(list->in->error);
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

bool add_parts_as_place(place_draft *list, new_place *place, bool is_read) {
    const bp_part *parts = list->parts.items;
    size_t count = list->parts.count;
    list->parts.count = 0;
    if (!is_read) {
        place->fault = span_of(list->in->error->message);
        return list->keeps_faults && list->in->error->code != BP_ERROR_MEMORY &&
               add_place(list, place);
    }

    bool is_shape = false;
    for (size_t i = 0; i < count; i++)
        is_shape |= parts[i].kind != BP_PART_POINTS;
    if (is_shape) {
        place->point = parts->points.items[0];
        place->shape = (bp_parts){arena_copy(list->in->pool, parts, count * sizeof *parts), count};
        return place->shape.items ? add_place(list, place) : FAIL_MEMORY(list->in->error);
    }
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < parts[i].points.count; k++) {
            place->point = parts[i].points.items[k];
            if (!add_place(list, place))
                return false;
        }
    list->left_out += count == 0;
    return true;
}

/* It moves an array into the pool, if it is wanted. */
static void *keep_array(const place_draft *list, void *items, size_t size, bool wanted, bool *ok) {
    void *copy =
        wanted && *ok ? arena_copy(list->in->pool, items, list->points.count * size) : NULL;
    *ok = *ok && (copy || !wanted || FAIL_MEMORY(list->in->error));
    free(items);
    return copy;
}

bool finish_places(place_draft *list, bool ok, place_list *out) {
    named_points *all = &out->all;
    *out = (place_list){.crs = list->crs};
    all->shapes = keep_array(list, list->shapes.items, sizeof(bp_parts), list->has_shapes, &ok);
    all->properties =
        keep_array(list, list->properties.items, sizeof(char *), list->has_properties, &ok);
    out->aliases = keep_array(list, list->aliases.items, sizeof(char *), true, &ok);
    out->faults = keep_array(list, list->faults.items, sizeof(char *), list->keeps_faults, &ok);
    free(list->parts.items);
    all->ids = keep_array(list, list->ids.items, sizeof(char *), true, &ok);
    all->points.items = keep_array(list, list->points.items, sizeof(bp_point), true, &ok);
    all->points.count = ok ? list->points.count : 0;
    return ok;
}

/* Shapefiles give their properties in capitals. */
span find_property(span object, const char *key) {
    char name[LONGEST_WORD + 1];
    span quoted_name, value;
    for (json_cursor members = json_enter(json_is_object(object) ? object : (span){0});
         json_next_member(&members, &quoted_name, &value);) {
        span own = {quoted_name.text + 1, quoted_name.length - 2};
        size_t length = MIN(own.length, LONGEST_WORD);
        ((char *)memcpy(name, own.text, length))[length] = '\0';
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

/* Of several pairs of columns, the first that is in the map's kind of unit. */
static size_t choose_axes(const csv_row *header, const configuration *config) {
    size_t chosen = COUNT_OF(AXES) - 1;
    bool degrees = config->georeference.crs.kind == CRS_GEOGRAPHIC;
    if (config->axes == AXES_XZ && has_axes(header, chosen))
        return chosen;
    for (int fitting = 0; fitting < 2; fitting++)
        for (size_t i = COUNT_OF(AXES) - 1; i-- > 0;)
            if (has_axes(header, i) && (!fitting || AXES[i].in_degrees == degrees))
                chosen = i;
    return chosen;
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
    put_bytes(others, "}", others->count > 0);
    if (others->failed)
        return FAIL_MEMORY(list->in->error);

    new_place place = {.id = span_of(csv_cell(&reader->row, columns.id)),
                       .properties = buffer_span(others)};
    bool is_read = read_geometry(list, reader, columns);
    if (!is_read)
        error_prepend(list->in->error, "line %" PRIu64 ": ", reader->row.line);
    return add_parts_as_place(list, &place, is_read);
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
        size_t axes = choose_axes(header, list->in->config);
        columns->x = find_column(header, AXES[axes].x);
        columns->y = find_column(header, AXES[axes].y);
        list->crs = AXES[axes].in_degrees ? DEGREES : NULL;
    } else {
        columns->wkt = find_wkt_column(header);
    }
    if (chosen->id && (columns->id = find_column(header, chosen->id)) == SIZE_MAX)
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
    while (ok && (ok = csv_next(reader, true, &state, list->in->error)) && state == ROW_READY)
        ok = add_row(list, reader, columns, &others);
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
            FAIL(error, "must be GeoJSON, or CSV with the columns x and y, lon and lat, easting "
                        "and northing, or WKT; to name other columns, give {\"file\": NAME, \"x\": "
                        "COLUMN, \"y\": COLUMN}. `ogr2ogr OUT.geojson IN` converts other files");
    csv_free(&reader);
    return ok;
}

bool read_place_file(place_draft *list, input_file *file) {
    json_stream stream = {.input.file = *file};
    bool is_json;
    *file = (input_file){file->label};
    bool ok = stream_starts_with_bracket(&stream, &is_json, list->in->error) &&
              (is_json ? read_geojson(list, &stream) : read_csv(list, &stream.input));
    stream_close(&stream);
    return ok || FAIL_WITHIN(list->in->error, "%s: ", file->label);
}
