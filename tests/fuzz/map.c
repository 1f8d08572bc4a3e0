/* Fuzzes a map from its bytes to a heatmap. It runs once for each kind, from that kind's seeds. */
#include "readers/map_file.h"
#include "support.h"

enum { MOST_PIXELS = 1 << 12, SIGNATURE = 8, CHUNK_FRAME = 12 };

static uint32_t crc_of(const uint8_t *bytes, size_t size) {
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < 8 * size; i++)
        crc = crc >> 1 ^ ((crc ^ bytes[i / 8] >> i % 8) & 1) * 0xedb88320;
    return ~crc;
}

/* Otherwise nearly every mutation would end at a checksum. */
static void mend_checksums(uint8_t *png, size_t size) {
    for (size_t at = SIGNATURE, length; at + CHUNK_FRAME <= size; at += length + CHUNK_FRAME) {
        length = (size_t)png[at] << 24 | png[at + 1] << 16 | png[at + 2] << 8 | png[at + 3];
        if (length > size - at - CHUNK_FRAME)
            return;
        uint32_t crc = crc_of(png + at + 4, length + 4);
        for (size_t i = 0; i < 4; i++)
            png[at + 8 + length + i] = (uint8_t)(crc >> (24 - 8 * i));
    }
}

static void draw_heatmap(const map_file *file, size_t variety) {
    bp_settings settings = bp_default_settings();
    bp_layer layers[] = {settings.layers[0], settings.layers[1], bp_default_layer()};
    layers[0].ground.centering = 10;
    layers[2].gray_low = 100;
    layers[2].gray_high = 200;
    layers[2].ground.penalty = 500;
    layers[2].ground.penalty_at_high = 0;
    settings.layers = layers;
    settings.has_no_data = file->facts.has_no_data;
    settings.world =
        file->facts.is_georeferenced && !file->facts.fault[0] ? &file->facts.world : NULL;
    settings.layer_count = COUNT_OF(layers);
    settings.unknown_color = (bp_unknown_color)(variety / 2 % (BP_UNKNOWN_SURROUNDINGS + 1));
    settings.cell_size = 1 + (int)(variety % 3);
    settings.rules.blur_mode = (bp_blur_mode)(variety / 7 % 2);
    layers[2].ground.barrier = variety / 11 % 2;
    settings.rules.agent_radius = variety % 5 == 0;
    bp_solver_options options = bp_default_solver_options();
    bp_map *map = NULL;
    bp_solver *solver = NULL;
    const bp_grid *grid;
    bp_image heatmap = {0};
    bp_error error;
    if (bp_map_create(&map, &file->image, &settings, &error) &&
        !(bp_solver_create(&solver, map, &options, &error) &&
          bp_solver_grid(solver, BP_UNSET, &grid, &error) &&
          bp_render_heatmap(grid, &heatmap, &error)))
        abort(); /* nothing can be wrong with a map that was made */
    bp_image_free(&heatmap);
    bp_solver_free(solver);
    bp_map_free(map);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *png = memcpy(malloc(size + 1), data, size);
    if (size % 7 != 0 && png[0] == 0x89)
        mend_checksums(png, size);
    input_file input = input_of(png, size, size % 3 ? 0 : size);
    map_file map = {0};
    input.label = getenv("FUZZ_NAME") ? getenv("FUZZ_NAME") : input.label; /* for its extension */
    bp_error error;
    bool may_leave_folder = memchr(data, '/', size) || memchr(data, '\\', size);
    if (has_extension(input.label, "yaml") && may_leave_folder)
        input.label = "/dev/stdin"; /* A stream may name no image. */
    if (read_map(&input, &map, &error) && map.image.width * map.image.height <= MOST_PIXELS)
        draw_heatmap(&map, size);
    map_file_free(&map);
    input_close(&input);
    free(png);
    return 0;
}
