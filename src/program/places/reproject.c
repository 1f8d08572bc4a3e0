/* Bringing a list of places to the map's coordinates. GeoJSON that names no CRS may hold degrees or
 * the map's own, so its numbers must show which. */
#include "places/place_files.h"

#include <math.h>

#define OFF_ANY_MAP 1e13

typedef LIST(bp_point) moved_points;

/* Copies all the points of the places to a list, or else back from it. */
static bool copy_points(place_draft *list, moved_points *points, bool back) {
    size_t next = 0;
    for (size_t i = 0; i < list->places.count; i++) {
        bp_place *place = &list->places.items[i];
        bp_part alone = {BP_PART_POINTS, {&place->point, 1}};
        bp_parts parts = place->kind == BP_PLACE_SHAPE ? place->shape : (bp_parts){&alone, 1};
        for (size_t k = 0; !tag_in_draft(list, i)->fault && k < parts.count; k++) {
            bp_point *own = (bp_point *)parts.items[k].points.items;
            size_t count = parts.items[k].points.count;
            if (!back && !LIST_RESERVE(*points, next + count))
                return FAIL_MEMORY(list->in->error);
            for (size_t n = 0; n < count; n++, next++) {
                if (!back)
                    points->items[points->count++] = own[n];
                else if (isfinite(points->items[next].x))
                    own[n] = points->items[next];
                else if (place->kind == BP_PLACE_POINT)
                    own[n] = (bp_point){OFF_ANY_MAP, OFF_ANY_MAP};
                else
                    return FAIL(
                        list->in->error,
                        "a shape reaches where the map's CRS has no points; cut the file down, as "
                        "with `ogr2ogr -clipsrc WEST SOUTH EAST NORTH OUT.gpkg IN`");
            }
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

static bool reproject(place_draft *list, moved_points *points) {
    const map_facts *map = list->map;
    extent box = extent_of(points);
    bool says_degrees = means_degrees(list->crs), is_on_map = meets_map(box, map);
    bool could_be_degrees = MAX(-box.low.x, box.high.x) <= 360 && MAX(-box.low.y, box.high.y) <= 90;
    if (!could_be_degrees && (says_degrees || !list->crs))
        return true;
    if (!map->crs.name && says_degrees && !is_on_map)
        return FAIL(list->in->error, "its points are in degrees, and the map has no CRS to bring "
                                     "them to; name that, as with -D world.crs=EPSG:32633");
    if (!map->crs.name)
        return true;
    if (list->states_crs)
        return transform(list, list->crs, points) && copy_points(list, points, true);

    if (map->crs.units.kind == BP_ANGLES || (is_on_map && (!says_degrees || !map->crs.wkt)))
        return true;
    if (!transform(list, DEGREES, points))
        return false;
    bool is_evident = meets_map(extent_of(points), map) || (says_degrees && !is_on_map);
    return !is_evident || copy_points(list, points, true);
}

bool reproject_places(place_draft *list) {
    moved_points points = {0};
    bool ok = copy_points(list, &points, false) && (points.count == 0 || reproject(list, &points));
    free(points.items);
    return ok;
}
