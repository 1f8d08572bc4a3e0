/* Replacing stretches of a route by straight lines. */
#ifndef LINES_SMOOTH_H
#define LINES_SMOOTH_H

#include "lines/promises.h"

/* One thread's memory. Zero it to start. */
typedef struct {
    LIST(size_t) kept; /* The answer: the indexes of the vertices that stay, with every stop. */
    LIST(struct path_vertex) vertices;
    LIST(uint8_t) layers; /* The layers that the route passes, one for each change. */
} path_smoother;

/* The route has been measured. Fails for lack of memory. */
bool smooth_route(path_smoother *smoother, const route_stretch *route);

void smoother_free(path_smoother *smoother);

#endif
