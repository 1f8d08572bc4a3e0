/* Numbers and text as results write them: directly, and the same in every locale. */
#ifndef JSON_WRITER_H
#define JSON_WRITER_H

#include "base/buffer.h"
#include "blurpath.h"

void put_count(buffer *out, uint64_t count);

/* With at most three decimals. */
void put_cost(buffer *out, bp_cost cost);
void put_distance(buffer *out, double distance);

/* A distance as put_distance rounds it. */
double round_distance(double distance);

/* Comma-separated, with null for BP_NO_COST. */
void put_costs(buffer *out, const bp_cost *costs, size_t count);

/* Comma-separated, as [x,y] or as WKT's x y, with at most nine decimals. */
void put_json_points(buffer *out, bp_points points);
void put_wkt_points(buffer *out, bp_points points);

/* Bytes that are not UTF-8 never get this far. */
void put_json_string(buffer *out, const char *text);

#endif
