#include "pictures/markup.h"

#include "writers/png_file.h"
#include "json/utf8.h"

void put_xml_text(buffer *out, span text, size_t most_letters) {
    bool is_unicode = is_utf8(text);
    const char *end = text.text + text.length;
    size_t letters = 0;
    for (const char *at = text.text; at < end; at++) {
        unsigned char byte = (unsigned char)*at;
        letters += (byte & 0xc0) != 0x80;
        if (letters > most_letters) {
            put_text(out, "...");
            return;
        }
        bool is_barred =
            end - at >= 3 && (!memcmp(at, "\xef\xbf\xbe", 3) || !memcmp(at, "\xef\xbf\xbf", 3));
        if (byte && strchr("<>&\"'\t\n", byte))
            put_format(out, "&#%d;", byte);
        else if (is_barred || byte < ' ' || (byte > 127 && !is_unicode))
            put_text(out, "&#xfffd;");
        else
            put_char(out, *at);
        at += is_barred ? 2 : 0;
    }
}

static void put_base64(buffer *out, span bytes) {
    static const char DIGITS[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=";
    for (size_t at = 0; at < bytes.length; at += 3) {
        size_t count = MIN(bytes.length - at, 3);
        uint32_t group = 0;
        for (size_t i = 0; i < count; i++)
            group |= (uint32_t)(unsigned char)bytes.text[at + i] << (16 - 8 * i);
        for (size_t i = 0; i < 4; i++)
            put_char(out, DIGITS[i <= count ? group >> (18 - 6 * i) & 63 : 64]);
    }
}

void put_png_address(buffer *out, const bp_image *image, int threads) {
    buffer png = {0};
    put_png(&png, image, threads);
    put_text(out, "data:image/png;base64,");
    put_base64(out, buffer_span(&png));
    out->failed |= png.failed;
    free(png.items);
}

/* Items of several bytes are split into planes, the least significant first, which shrink more. */
void put_array(buffer *out, const void *items, size_t count, size_t size) {
    uint8_t *planes = allocate_large(count, size);
    buffer packed = {.failed = !planes};
    if (planes)
        for (size_t plane = 0; plane < size; plane++) {
            size_t byte = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? plane : size - 1 - plane;
            for (size_t i = 0; i < count; i++)
                planes[plane * count + i] = ((const uint8_t *)items)[i * size + byte];
        }
    put_deflated(&packed, (span){(const char *)planes, count * size});
    put_char(out, '"');
    put_base64(out, buffer_span(&packed));
    put_char(out, '"');
    out->failed |= packed.failed;
    free(planes);
    free(packed.items);
}
