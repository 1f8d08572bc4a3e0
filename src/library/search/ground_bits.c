#include "search/ground_bits.h"

bool ground_bits_create(ground_bits *bits, const bp_grid *grid) {
    size_t width = grid->info.width, height = grid->info.height;
    *bits = (ground_bits){.pitch = {height / 64 + 2, width / 64 + 2}};
    size_t in_columns = bits->pitch[0] * width + 1;
    bits->words[0] = allocate_zeroed(in_columns + bits->pitch[1] * height + 1, sizeof(ground_word));
    if (!bits->words[0])
        return false;
    bits->words[1] = bits->words[0] + in_columns;
    for (size_t y = 0; y < height; y++) {
        const uint16_t *penalties = grid_row(grid, (int)y);
        ground_word *row = bits->words[1] + y * bits->pitch[1] + 1;
        ground_word *column = bits->words[0] + y / 64 + 1;
        ground_word word = {0};
        for (size_t x = 0; x < width; x++, column += bits->pitch[0]) {
            uint64_t open = penalties[x] != BLOCKED;
            uint64_t cheapest = penalties[x] == grid->info.penalty_min;
            word = x % 64 ? word : (ground_word){0};
            row[x / 64] = word =
                (ground_word){word.open | open << x % 64, word.cheapest | cheapest << x % 64};
            *column =
                (ground_word){column->open | open << y % 64, column->cheapest | cheapest << y % 64};
        }
    }
    return true;
}
