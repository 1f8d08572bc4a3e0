/* Numbers and text as results write them: directly, and the same in every locale. */
#ifndef JSON_WRITER_H
#define JSON_WRITER_H

#include "base/buffer.h"
#include "blurpath.h"

void put_count(buffer *out, uint64_t count);

void put_cost(buffer *out, bp_cost cost);

/* The number that put_cost writes. */
double cost_as_written(bp_cost cost);

/* With at most three decimals. */
void put_distance(buffer *out, double distance);

/* A distance as put_distance rounds it. */
double round_distance(double distance);

/* With at most six decimals. */
void put_angle(buffer *out, double radians);

/* Comma-separated, with a few letters such as "null" for BP_NO_COST. */
void put_costs(buffer *out, const bp_cost *costs, size_t count, const char *none);

/* Comma-separated, as [x,y] or as WKT's x y, with at most nine decimals. */
void put_json_points(buffer *out, bp_points points);
void put_wkt_points(buffer *out, bp_points points);

/* Comma-separated, as {"x":..,"y":..}, or as {"x":..,"y":0,"z":..} for the plane of x and z. */
void put_object_points(buffer *out, bp_points points, bool by_z);

/* A byte that is not UTF-8, as a file's name may have, becomes the replacement character. */
void put_json_string(buffer *out, const char *text);

#endif
