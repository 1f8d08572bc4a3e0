/* A map of characters is held as an image, in which each character has a colour of its own. */
#ifndef READERS_CHARACTERS_H
#define READERS_CHARACTERS_H

#include "base/error.h"
#include "image/color.h"
#include "json/utf8.h"

enum { CHARACTER_COUNT = 1 << 21, EMOJI_SELECTOR = 0xfe0f /* which takes no room */ };

/* The product of these is 1, modulo CHARACTER_COUNT. */
enum { CHARACTER_MIX = 0x13779b, CHARACTER_UNMIX = 0x111693 };

/* The usual floor and wall are white and black, and all else is scattered among the middle tones.
 */
static inline bp_color color_of_character(uint32_t code) {
    uint32_t mixed = code * CHARACTER_MIX % CHARACTER_COUNT;
    return code == '.'   ? 0xffffff
           : code == '#' ? 0
                         : 0x606060 + (mixed >> 14 << 16 | (mixed >> 7 & 127) << 8 | (mixed & 127));
}

static inline uint32_t character_of_color(bp_color color) {
    rgb part = color_split(color - 0x606060);
    return color == 0xffffff ? '.'
           : color == 0      ? '#'
                             : (uint32_t)(part.r << 14 | part.g << 7 | part.b) * CHARACTER_UNMIX %
                              CHARACTER_COUNT;
}

/* In quotes, as JSON has it too. */
static inline quoted quote_character(bp_color color) {
    unsigned char text[5] = {0};
    encode_utf8(text, character_of_color(color));
    return quote((const char *)text);
}

#endif
