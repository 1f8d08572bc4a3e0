/* Places from GeoJSON. Only one feature's text is held at a time. */
#include "places/place_files.h"
#include "json/value.h"

#include <inttypes.h>
#include <math.h>

typedef struct {
    place_draft *list;
    json_stream *stream;
    bp_error *error;
    buffer scratch, properties, head;
} geojson_reader;

/* The depth is that of the lists around a part's own. */
static const struct geometry_type {
    const char *name;
    bp_part_kind kind;
    int depth;
} TYPES[] = {{"\"Point\"", BP_PART_POINTS, -1},   {"\"MultiPoint\"", BP_PART_POINTS, 0},
             {"\"LineString\"", BP_PART_LINE, 0}, {"\"MultiLineString\"", BP_PART_LINE, 1},
             {"\"Polygon\"", BP_PART_RING, 1},    {"\"MultiPolygon\"", BP_PART_RING, 2}};

static bool has_type(span object, const char *quoted_type) {
    return span_equals(find_property(object, "type"), span_of(quoted_type));
}

static bool read_position(const geojson_reader *reader, span position, bp_point *point) {
    span x = {0}, y = {0};
    json_cursor numbers = json_enter(position);
    json_next_member(&numbers, &x, &y);
    *point = (bp_point){json_number(x), json_number(y)};
    if (!json_is_array(position) || !isfinite(point->x + point->y))
        return FAIL(reader->error, "its coordinates must be numbers, nested as its type needs");
    return true;
}

/* It is a list of positions, unless it is `alone`. An empty one is no part. */
static bool read_part(geojson_reader *reader, bp_part_kind kind, span list, bool alone) {
    size_t count = json_count_items(list);
    if (count == 0)
        return true;
    bp_point *points = add_part(reader->list, kind, alone ? 1 : count);
    if (!points || alone)
        return points && read_position(reader, list, points);
    span position;
    for (json_cursor positions = json_enter(list); json_next_item(&positions, &position); points++)
        if (!read_position(reader, position, points))
            return false;
    return true;
}

/* A polygon's rings after the first are holes. */
static bool add_parts(geojson_reader *reader, bp_part_kind kind, int depth, span list) {
    span item;
    if (!json_is_array(list))
        return FAIL(reader->error, "its coordinates must be numbers, nested as its type needs");
    if (depth <= 0)
        return read_part(reader, kind, list, depth < 0);
    size_t before = reader->list->parts.count;
    for (json_cursor items = json_enter(list); json_next_item(&items, &item);) {
        bool is_hole = kind == BP_PART_RING && depth == 1 && reader->list->parts.count > before;
        if (!add_parts(reader, is_hole ? BP_PART_HOLE : kind, depth - 1, item))
            return false;
    }
    return true;
}

static bool add_geometry(geojson_reader *reader, span geometry) {
    span member;
    for (const struct geometry_type *type = TYPES; type < TYPES + COUNT_OF(TYPES); type++)
        if (has_type(geometry, type->name))
            return add_parts(reader, type->kind, type->depth,
                             find_property(geometry, "coordinates"));
    bool ok = has_type(geometry, "\"GeometryCollection\"") ||
              FAIL(reader->error, "is not a point, a line or a polygon, as GeoJSON writes them");
    for (json_cursor members = json_enter(find_property(geometry, "geometries"));
         ok && json_next_item(&members, &member);)
        ok = add_geometry(reader, member);
    return ok;
}

static bool add_feature(geojson_reader *reader, span feature) {
    bool is_bare = !has_type(feature, "\"Feature\"");
    span geometry = is_bare ? feature : find_property(feature, "geometry");
    span properties = find_property(feature, "properties");
    span own_id = property_text(find_property(feature, "id"), &reader->scratch);
    char *compact = buffer_reserve(&reader->properties, properties.length);
    if (!compact || reader->scratch.failed)
        return FAIL_MEMORY(reader->error);
    properties =
        json_is_object(properties) ? (span){compact, json_compact(compact, properties)} : (span){0};
    bool is_read = !geometry.text || add_geometry(reader, geometry);
    return add_parts_as_feature(reader->list, properties, own_id, is_read);
}

/* ---- Stepping through the text ---- */

static bool next_value(geojson_reader *reader, span *value) {
    json_item item;
    if (!stream_next(reader->stream, true, &item, reader->error))
        return false;
    *value = item.text;
    return item.state == ITEM_READY || FAIL(reader->error, "the file is cut off");
}

static bool read_features(geojson_reader *reader) {
    span feature;
    for (bool ended; stream_take(reader->stream, ']', &ended, reader->error);) {
        if (ended)
            return true;
        if (!next_value(reader, &feature) || !add_feature(reader, feature))
            break;
    }
    return false;
}

/* Features are taken at once. Any other member is kept in the reader's head. */
static bool read_member(geojson_reader *reader, bool *is_collection) {
    span key, value = span_of("[]");
    bool has_colon, has_features = false;
    if (!next_value(reader, &key))
        return false;
    bool is_key = json_is_string(key);
    bool may_have_features = span_equals(key, span_of("\"features\""));
    put_bytes(&reader->head, ",", reader->head.count > 1);
    put_span(&reader->head, key);
    if (!stream_take(reader->stream, ':', &has_colon, reader->error))
        return false;
    if (may_have_features && !stream_take(reader->stream, '[', &has_features, reader->error))
        return false;
    if (!is_key || !has_colon)
        return FAIL(reader->error, "line %" PRIu64 ": expected a key in quotes and a colon",
                    text_locate(&reader->stream->input, reader->stream->at).line);
    *is_collection |= has_features;
    if (!(has_features ? read_features(reader) : next_value(reader, &value)))
        return false;
    put_char(&reader->head, ':');
    put_span(&reader->head, value);
    return true;
}

static bool read_top_object(geojson_reader *reader) {
    bool is_collection = false, ended = false, ok = true;
    reader->head.count = 0;
    put_char(&reader->head, '{');
    while (ok && !ended)
        ok = stream_take(reader->stream, '}', &ended, reader->error) &&
             (ended || read_member(reader, &is_collection));
    put_char(&reader->head, '}');
    if (!ok)
        return false;
    if (reader->head.failed)
        return FAIL_MEMORY(reader->error);
    span head = buffer_span(&reader->head);
    span crs = find_property(find_property(find_property(head, "crs"), "properties"), "name");
    if (json_is_string(crs)) {
        if (!json_decode(&reader->scratch, crs))
            return FAIL_MEMORY(reader->error);
        reader->list->crs =
            arena_copy_text(reader->list->in->pool, reader->scratch.items, reader->scratch.count);
        reader->list->states_crs = true;
        if (!reader->list->crs)
            return FAIL_MEMORY(reader->error);
    }
    return is_collection || add_feature(reader, head);
}

bool read_geojson(place_draft *list, json_stream *stream) {
    geojson_reader reader = {.list = list, .stream = stream, .error = list->in->error};
    json_item rest;
    bool ok = true;
    list->crs = DEGREES;
    for (bool found = true; ok && found;)
        ok = stream_take(stream, '{', &found, reader.error) && (!found || read_top_object(&reader));
    ok = ok && check_chosen_ids(list);
    free(reader.scratch.items);
    free(reader.properties.items);
    free(reader.head.items);
    if (!ok)
        return false;
    if (!stream_next(stream, true, &rest, reader.error))
        return false;
    if (rest.state != ITEM_NONE_LEFT)
        return FAIL(reader.error, "line %" PRIu64 ": this is no GeoJSON, which has objects in { }",
                    rest.position.line);
    return true;
}
