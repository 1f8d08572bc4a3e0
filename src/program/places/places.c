#include "places/places.h"

#include "places/place_files.h"
#include "settings/configuration.h"

#include <math.h>
#include <stdio.h>

/* ---- Reading ---- */

typedef struct {
    double xyz[3];
    const char *id, *name;
} inline_place;

bool read_id(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    char digits[32];
    if (!cJSON_IsNumber(value))
        return read_text(in, value, spec, out);
    if (fabs(value->valuedouble) >= 1e15)
        return FAIL(in->error, "a number this long would lose digits; put it in quotes");
    snprintf(digits, sizeof digits, "%.15g", value->valuedouble);
    return (*(const char **)out = arena_copy_text(in->pool, digits, strlen(digits))) ||
           FAIL_MEMORY(in->error);
}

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
    inline_place place = {{NAN, NAN, NAN}, NULL, ""};
    bp_point point;
    return (cJSON_IsObject(value) ? read_object(in, value, PLACE_KEYS, ANYWHERE, &place) &&
                                        point_by_axes(in, place.xyz, false, &point)
                                  : read_point(in, value, spec, &point)) &&
           take_corners(out, 1) &&
           add_place(out,
                     &(new_place){.point = point, .id = span_of(place.id ? place.id : place.name)});
}

typedef struct {
    const cJSON *file;
    place_columns columns;
} place_source;

static bool keep_value(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    (void)in, (void)spec;
    *(const cJSON **)out = value;
    return true;
}

const key_spec PLACE_FILE_KEYS[] = {
    {"file", ANYWHERE, keep_value, POINTER_MEMBER(place_source, file), .form = AS_FILE},
    {"id", ANYWHERE, read_text, MEMBER(place_source, columns.id)},
    {"x", ANYWHERE, read_text, MEMBER(place_source, columns.x)},
    {"y", ANYWHERE, read_text, MEMBER(place_source, columns.y)},
    {0}};

static bool fill_draft(place_draft *draft, const cJSON *value) {
    if (cJSON_IsArray(value) && !cJSON_IsNumber(value->child))
        return read_items(draft->in, value, read_inline_place, NULL, draft, 0);
    place_source source = {value};
    if (cJSON_IsObject(value) && cJSON_HasObjectItem(value, "file") &&
        !read_object(draft->in, value, PLACE_FILE_KEYS, ANYWHERE, &source))
        return false;
    if (!cJSON_IsString(source.file))
        return fail_expected(draft->in,
                             "a file's name, {\"file\": NAME}, or a list of points, [[x, y], ...]",
                             value);
    if (!source.columns.x != !source.columns.y)
        return FAIL(draft->in->error, "name both columns, \"x\" and \"y\", or neither");
    draft->columns = source.columns;
    input_file file;
    bool ok = open_setting_file(draft->in, source.file, &file) && read_place_file(draft, &file);
    input_close(&file);
    return ok;
}

static bool read_list_of_places(const reading *in, const cJSON *value, size_t *corners_left,
                                place_list *list) {
    place_draft draft = {in, *corners_left};
    bool ok = finish_places(&draft, fill_draft(&draft, value) && settle_ids(&draft), list);
    *corners_left = draft.corners_left;
    if (!ok)
        return FAIL_UNDER(in->error, "[%s]", quote(value->string).text);
    return (list->name = arena_copy_text(in->pool, value->string, strlen(value->string))) ||
           FAIL_MEMORY(in->error);
}

typedef struct {
    const char *id;
    const place_list *list;
    size_t index;
} id_entry;

static int by_id(const void *left, const void *right) {
    const id_entry *a = left, *b = right;
    int order = strcmp(a->id, b->id);
    return order != 0           ? order
           : a->list != b->list ? COMPARE(a->list, b->list)
                                : COMPARE(a->index, b->index);
}

static bool index_ids(place_book *book, const reading *in) {
    LIST(id_entry) entries = {0};
    bool ok = true;
    for (const place_list *list = book->lists; list < book->lists + book->count; list++)
        for (size_t i = 0; i < list->all.points.count; i++) {
            if (list->all.ids[i])
                ok &= LIST_PUSH(entries, ((id_entry){list->all.ids[i], list, i}));
            if (list->aliases && list->aliases[i])
                ok &= LIST_PUSH(entries, ((id_entry){list->aliases[i], list, i}));
        }
    if (entries.count > 1)
        qsort(entries.items, entries.count, sizeof *entries.items, by_id);

    place_draft draft = {in};
    const char **keys = arena_allocate(in->pool, entries.count, sizeof *keys);
    for (size_t i = 0; ok && keys && i < entries.count; i++) {
        keys[i] = entries.items[i].id;
        ok =
            share_place(&draft, some_places(entries.items[i].list->all, entries.items[i].index, 1));
    }
    free(entries.items);
    place_list sorted;
    ok = finish_places(&draft, ok && keys, &sorted);
    book->by_id = sorted.all;
    book->keys = keys;
    return ok || FAIL_MEMORY(in->error);
}

bool read_places(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    (void)spec;
    place_book *book = &((configuration *)out)->places;
    const cJSON *member;
    size_t corners_left = MOST_CORNERS;
    if (!cJSON_IsObject(value))
        return fail_expected(
            in, "an object of lists by name, such as {\"clinics\": \"clinics.csv\"}", value);
    place_list *lists = arena_allocate(in->pool, (size_t)cJSON_GetArraySize(value), sizeof *lists);
    if (!(book->lists = lists))
        return FAIL_MEMORY(in->error);
    cJSON_ArrayForEach (member, value) {
        if (key_is_remark(member->string) || cJSON_IsNull(member))
            continue;
        if (is_repeated(value, member))
            return fail_repeated_key(in->error, member->string);
        if (!read_list_of_places(in, member, &corners_left, &lists[book->count++]))
            return false;
    }
    return index_ids(book, in);
}

/* ---- Using ---- */

named_points some_places(named_points all, size_t first, size_t count) {
    named_points some = {.points = {all.points.items + first, count},
                         .ids = all.ids ? all.ids + first : NULL,
                         .properties = all.properties ? all.properties + first : NULL};
    for (size_t i = first; !some.shapes && all.shapes && i < first + count; i++)
        some.shapes = all.shapes[i].count > 0 ? all.shapes + first : NULL;
    return some;
}

/* The first place in the index whose id is not below the name, or with `past` is above it. */
static size_t search_ids(const place_book *book, const char *name, bool past) {
    size_t first = 0;
    for (size_t end = book->by_id.points.count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (strcmp(book->keys[middle], name) < (int)past)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

bool find_places(const place_book *book, const char *name, named_points *found) {
    for (size_t i = 0; i < book->count; i++)
        if (strcmp(book->lists[i].name, name) == 0)
            return (*found = book->lists[i].all), true;
    size_t first = search_ids(book, name, false), end = search_ids(book, name, true);
    if (first < end)
        *found = some_places(book->by_id, first, end - first);
    return first < end;
}

/* A file that only implies degrees may hold anything, so its numbers must bear that out. One that
 * says nothing is in degrees if its numbers could be, and all miss a projected map. */
static bool is_in_wrong_degrees(const place_list *list, const crs_info *crs, const bp_map *map) {
    bool could_be = true, has_any = false, on_map = false;
    for (size_t i = 0; could_be && i < list->all.points.count; i++) {
        bp_point point = list->all.points.items[i];
        int x, y;
        if (list->faults && list->faults[i])
            continue;
        could_be = fabs(point.x) <= 360 && fabs(point.y) <= 90;
        has_any = true;
        on_map = on_map || bp_map_locate(map, point, &x, &y);
    }
    bool said = list->crs && crs_named(list->crs).kind == CRS_GEOGRAPHIC;
    return has_any && could_be && crs->kind != CRS_GEOGRAPHIC &&
           said + !on_map + (crs->kind == CRS_PROJECTED) >= 2;
}

static bool is_in_other_projection(const place_list *list, const crs_info *crs) {
    if (!list->crs || crs_named(list->crs).kind != CRS_PROJECTED)
        return false;
    crs_info own = crs_named(list->crs);
    return crs_differs(&own, crs);
}

bool check_place_list(const place_list *list, const crs_info *crs, const bp_map *map,
                      bp_error *error) {
    bool degrees = is_in_wrong_degrees(list, crs, map);
    return (!degrees && !is_in_other_projection(list, crs)) ||
           FAIL(error,
                "its points are in %s, and the map is not. Nothing is reprojected; convert them, "
                "as with `ogr2ogr -s_srs %s -t_srs %s OUT.geojson IN`, and for CSV add `-oo "
                "X_POSSIBLE_NAMES=lon -oo Y_POSSIBLE_NAMES=lat`",
                degrees ? "degrees" : list->crs, degrees ? "EPSG:4326" : list->crs,
                crs->name ? crs->name : "THE_MAP'S_CRS");
}

bool check_places(const place_book *book, const crs_info *crs, const bp_map *map, bp_error *error) {
    for (size_t i = 0; i < book->count; i++)
        if (!check_place_list(&book->lists[i], crs, map, error)) {
            error_under_key(error, "[%s]", quote(book->lists[i].name).text);
            return FAIL_UNDER(error, "places");
        }
    return true;
}
