/* Bringing a list of places to the map's coordinates. GeoJSON that names no CRS may hold degrees or
 * the map's own, so its numbers must show which. */
#include "coordinates/segment.h"
#include "places/place_files.h"

#include <math.h>

#define OFF_ANY_MAP 1e13
#define EDGE_TOLERANCE 0.001 /* How many pixels a reprojected edge may lie off its true course. */

enum { MOST_PIECES = 4096 }; /* An edge is cut into at most this many. */

typedef LIST(bp_point) moved_points;
typedef LIST(bp_part *) part_list;

/* The parts of all the places that could be read. A point is a part of its own. */
static bool list_parts(place_draft *list, part_list *parts) {
    for (size_t i = 0; i < list->places.count; i++) {
        bp_place *place = &list->places.items[i];
        bp_parts own = place->shape;
        if (tag_in_draft(list, i)->fault)
            continue;
        if (place->kind == BP_PLACE_POINT) {
            bp_part alone = {BP_PART_POINTS, {&place->point, 1}};
            own = (bp_parts){arena_copy(list->in->pool, &alone, sizeof alone), 1};
        }
        for (size_t k = 0; k < own.count; k++)
            // NOLINTNEXTLINE(bugprone-sizeof-expression): the list does hold pointers.
            if (!own.items || !LIST_PUSH(*parts, (bp_part *)&own.items[k]))
                return FAIL_MEMORY(list->in->error);
    }
    return true;
}

/* Lists, for each point, the point some share of the way along the edge that leaves it. */
static bool gather_points(const place_draft *list, part_list parts, double share,
                          moved_points *points) {
    points->count = 0;
    for (size_t i = 0; i < parts.count; i++) {
        bp_points own = parts.items[i]->points;
        if (!LIST_RESERVE(*points, points->count + own.count))
            return FAIL_MEMORY(list->in->error);
        for (size_t k = 0; k < own.count; k++)
            points->items[points->count++] =
                point_between(own.items[k], own.items[MIN(k + 1, own.count - 1)], share);
    }
    return true;
}

static bool put_points_back(const place_draft *list, part_list parts, const bp_point *next) {
    for (size_t i = 0; i < parts.count; i++) {
        bp_point *own = (bp_point *)parts.items[i]->points.items;
        for (size_t k = 0; k < parts.items[i]->points.count; k++, next++) {
            if (!isfinite(next->x) && parts.items[i]->kind != BP_PART_POINTS)
                return FAIL(list->in->error,
                            "a shape reaches where the map's CRS has no points; cut the file down, "
                            "as with `ogr2ogr -clipsrc WEST SOUTH EAST NORTH OUT.gpkg IN`");
            own[k] = isfinite(next->x) ? *next : (bp_point){OFF_ANY_MAP, OFF_ANY_MAP};
        }
    }
    return true;
}

typedef struct {
    bp_point low, high;
} extent;

static extent extent_of(const moved_points *points) {
    extent box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (const bp_point *at = points->items; at != points->items + points->count; at++)
        if (isfinite(at->x))
            box = (extent){{MIN(box.low.x, at->x), MIN(box.low.y, at->y)},
                           {MAX(box.high.x, at->x), MAX(box.high.y, at->y)}};
    return box;
}

static bool meets_map(extent box, const map_facts *map) {
    bp_point low = {0, 0}, high = {map->width, map->height};
    if (map->is_georeferenced) {
        low = facts_low_corner(map);
        high = facts_far_corner(map);
    }
    return box.low.x <= high.x && box.high.x >= low.x && box.low.y <= high.y && box.high.y >= low.y;
}

/* What follows the last colon, so that a URN has the code of its short form. */
static const char *code_of(const char *name) {
    const char *colon = strrchr(name, ':');
    return colon ? colon + 1 : name;
}

static bool means_degrees(const char *name) {
    return name && (strcmp(code_of(name), "CRS84") == 0 || strcmp(code_of(name), "4326") == 0);
}

/* Leaves the points as they are if the system is the map's. */
static bool transform(const place_draft *list, const char *name, moved_points *points) {
    const crs_info *map = &list->map->crs;
    crs_info own;
    if (strcmp(code_of(name), code_of(map->name)) == 0 ||
        (means_degrees(name) && means_degrees(map->name)))
        return true;
    if (!crs_from_name(name, list->in->pool, &own, list->in->error))
        return false;
    return !crs_differs(&own, map) ||
           reproject_points(&own, map, points->items, points->count, list->in->error);
}

/* ---- Long edges ---- */

/* An edge is straight in its own CRS, and bowed in the map's. Its bow is measured a third of the
 * way along, where even an S shows, and shrinks with the square of the number of pieces. */
static size_t count_pieces(const place_draft *list, const bp_part *part, size_t index,
                           const bp_point *moved, const bp_point *thirds) {
    const bp_point *own = &part->points.items[index];
    if (part->kind == BP_PART_POINTS || index + 1 == part->points.count)
        return 1;
    bool crosses_date_line = fabs(own[1].x - own[0].x) > 180 && fabs(own[1].x - own[0].x) < 360 &&
                             (!list->crs || means_degrees(list->crs));
    double bow =
        sqrt(segment_squared_distance((segment){moved[index], moved[index + 1]}, thirds[index]));
    double pixels = bow / facts_pixel_size(list->map).x;
    if (crosses_date_line || !isfinite(pixels))
        return 1;
    return (size_t)CLAMP(ceil(sqrt(pixels / EDGE_TOLERANCE)), 1, MOST_PIECES);
}

static bool cut_edges(place_draft *list, bp_part *part, const bp_point *moved,
                      const bp_point *thirds) {
    bp_points own = part->points;
    size_t count = 0;
    for (size_t i = 0; i < own.count; i++)
        count += count_pieces(list, part, i, moved, thirds);
    if (count == own.count)
        return true;
    if (!take_corners(list, count - own.count))
        return false;
    bp_point *points = arena_allocate(list->in->pool, count, sizeof *points), *next = points;
    if (!points)
        return FAIL_MEMORY(list->in->error);
    for (size_t i = 0; i < own.count; i++) {
        size_t pieces = count_pieces(list, part, i, moved, thirds);
        for (size_t k = 0; k < pieces; k++)
            *next++ = point_between(own.items[i], own.items[MIN(i + 1, own.count - 1)],
                                    (double)k / (double)pieces);
    }
    part->points = (bp_points){points, count};
    return true;
}

/* `moved` has the places' points in the map's CRS. Edges that need more points get them first. */
static bool move_places(place_draft *list, const char *name, part_list parts, moved_points *moved) {
    moved_points thirds = {0};
    size_t corners_left = list->corners_left;
    bool has_edges = moved->count > parts.count;
    bool ok = !has_edges ||
              (gather_points(list, parts, 1.0 / 3, &thirds) && transform(list, name, &thirds));
    if (has_edges)
        for (size_t i = 0, first = 0; ok && i < parts.count; i++) {
            size_t count = parts.items[i]->points.count;
            ok = cut_edges(list, parts.items[i], moved->items + first, thirds.items + first);
            first += count;
        }
    free(thirds.items);
    if (ok && list->corners_left < corners_left)
        ok = gather_points(list, parts, 0, moved) && transform(list, name, moved);
    return ok && put_points_back(list, parts, moved->items);
}

/* ---- Which CRS ---- */

static bool could_be_degrees(bp_point point) {
    return fabs(point.x) <= 360 && fabs(point.y) <= 90;
}

static bool reproject(place_draft *list, part_list parts, moved_points *points) {
    const map_facts *map = list->map;
    bool says_degrees = means_degrees(list->crs);
    if (list->crs && !says_degrees)
        return !map->crs.name ||
               (transform(list, list->crs, points) && move_places(list, list->crs, parts, points));

    size_t fitting = 0;
    bool is_on_map = meets_map(extent_of(points), map);
    for (bp_point *at = points->items; at < points->items + points->count; at++) {
        fitting += could_be_degrees(*at);
        *at = could_be_degrees(*at) ? *at : (bp_point){INFINITY, INFINITY};
    }
    if (fitting <= (says_degrees ? 0 : points->count / 2))
        return true;
    is_on_map = meets_map(extent_of(points), map) || (is_on_map && !map->crs.name);
    if (!map->crs.name && says_degrees && !is_on_map)
        return FAIL(list->in->error, "its points are in degrees, and the map has no CRS to bring "
                                     "them to; name that, as with -D world.crs=EPSG:32633");
    if (!map->crs.name)
        return true;
    if (list->states_crs)
        return transform(list, list->crs, points) && move_places(list, list->crs, parts, points);
    if (map->crs.units.kind == BP_ANGLES)
        return put_points_back(list, parts, points->items);
    if (is_on_map && (!says_degrees || !map->crs.wkt))
        return true;
    if (!transform(list, DEGREES, points))
        return false;
    bool is_evident = meets_map(extent_of(points), map) || (says_degrees && !is_on_map);
    return !is_evident || move_places(list, DEGREES, parts, points);
}

bool reproject_places(place_draft *list) {
    part_list parts = {0};
    moved_points points = {0};
    bool ok = list_parts(list, &parts) && gather_points(list, parts, 0, &points) &&
              (points.count == 0 || reproject(list, parts, &points));
    free(parts.items);
    free(points.items);
    return ok;
}
