/* What the baseline and the compiled peers share. It is both C and C++.
 *
 * usage: SOLVER PENALTIES.png SECONDS < ROUTES
 *
 * The picture is from `blurpath -P`. Each route is four 32-bit numbers: start x and y, goal x and
 * y. Until the routes or the seconds run out, it prints a line for each: its cost, and the seconds
 * of the search alone. */
#ifndef BENCH_HARNESS_H
#define BENCH_HARNESS_H

#include <png.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { BLOCKED = 65535, STRAIGHT = 10, DIAGONAL = 14 };

static int stride, cheapest = BLOCKED;
static size_t cell_count;
static uint16_t *penalty; /* with a blocked ring around the map */

static inline bool can_step(int cell, int dx, int dy) {
    const uint16_t *here = penalty + cell;
    int down = dy * stride;
    return *here != BLOCKED && here[dx + down] != BLOCKED && here[dx] != BLOCKED &&
           here[down] != BLOCKED;
}

static inline int estimate(int dx, int dy) {
    dx = abs(dx);
    dy = abs(dy);
    return (STRAIGHT + cheapest) * (dx > dy ? dx : dy) +
           (DIAGONAL - STRAIGHT) * (dx < dy ? dx : dy);
}

static inline bool load_penalties(const char *path) {
    png_image image;
    memset(&image, 0, sizeof image);
    image.version = PNG_IMAGE_VERSION;
    if (!png_image_begin_read_from_file(&image, path))
        return false;
    image.format = PNG_FORMAT_LINEAR_Y;
    stride = (int)image.width + 2;
    cell_count = (size_t)stride * (image.height + 2);
    penalty = (uint16_t *)malloc(cell_count * sizeof *penalty);
    if (!penalty)
        return false;
    memset(penalty, 0xff, cell_count * sizeof *penalty);
    if (!png_image_finish_read(&image, NULL, penalty + stride + 1, stride, NULL))
        return false;
    for (size_t i = 0; i < cell_count; i++)
        cheapest = penalty[i] < cheapest ? penalty[i] : cheapest;
    return true;
}

static inline int run_solver(int argc, char **argv, void (*prepare)(void),
                             long (*solve)(int, int)) {
    if (argc != 3 || !load_penalties(argv[1]))
        return 2;
    prepare();
    int32_t at[4];
    for (double left = strtod(argv[2], NULL); left > 0 && fread(at, sizeof at, 1, stdin) == 1;) {
        clock_t began = clock();
        long total = solve((at[1] + 1) * stride + at[0] + 1, (at[3] + 1) * stride + at[2] + 1);
        double seconds = (double)(clock() - began) / CLOCKS_PER_SEC;
        printf("%ld %.6f\n", total, seconds);
        left -= seconds;
    }
    return 0;
}

#endif
