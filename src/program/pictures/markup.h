/* Text, pictures and numbers, written to lie inside XML or a page. */
#ifndef PICTURES_MARKUP_H
#define PICTURES_MARKUP_H

#include "base/buffer.h"
#include "blurpath.h"

/* Appends text for an element or an attribute. What XML cannot hold becomes U+FFFD. */
void put_xml_text(buffer *out, span text, size_t most_letters);

/* A "data:" address. */
void put_png_address(buffer *out, const bp_image *image, int threads);

/* A JSON string, which the page's readArray decodes. */
void put_array(buffer *out, const void *items, size_t count, size_t size);

#endif
