/* Lists of links. The library checks where they end, and their costs against the cost model. */
#include "keys/values.h"
#include "places/names.h"
#include "settings/configuration.h"
#include "json/writer.h"

#include <math.h>

static bool read_link_id(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    const char *text, **name = out;
    buffer both = {0};
    if (!read_id(in, value, spec, &text))
        return false;
    put_bytes(&both, text, strlen(text) + 1);
    (cJSON_IsNumber(value) ? put_text : put_json_string)(&both, text);
    *name = both.failed ? NULL : arena_copy_text(in->pool, both.items, both.count);
    free(both.items);
    return *name || FAIL_MEMORY(in->error);
}

static bool read_link_end(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    bp_link_end *end = out;
    named_points places;
    place_set set;
    end->is_layer = cJSON_IsString(value) &&
                    !find_places(&in->config->places, value->valuestring, &places) &&
                    find_layer(&in->config->settings, value->valuestring, &end->layer, in->error);
    if (!end->is_layer && !read_stop(in, value, spec, &set))
        return false;
    end->point = end->is_layer ? (bp_point){0, 0} : set.point;
    return true;
}

/* To the library, 0 is the default. */
static bool read_link_cost(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    return read_number(in, value, spec, out) &&
           (*(double *)out > 0 ||
            FAIL(in->error, "must be above 0, as paths could circle for nothing otherwise"));
}

const key_spec LINK_KEYS[] = {
    {"id", ANYWHERE, read_link_id, MEMBER(bp_link, name)},
    {"from", ANYWHERE, read_link_end, MEMBER(bp_link, from)},
    {"to", ANYWHERE, read_link_end, MEMBER(bp_link, to)},
    {"cost", ANYWHERE, read_link_cost, MEMBER(bp_link, cost), -INFINITY, INFINITY},
    {"one_way", ANYWHERE, read_flag, MEMBER(bp_link, one_way)},
    {0}};

static bool read_link(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    (void)spec;
    bp_link *link = out;
    *link = (bp_link){.from.point.x = NAN, .to.point.x = NAN};
    if (read_object(in, value, LINK_KEYS, ANYWHERE, link) &&
        (!isnan(link->from.point.x + link->to.point.x) ||
         FAIL(in->error, "a link needs \"from\" and \"to\"")))
        return true;
    if (link->name)
        error_append(in->error, " (the link %s)", quote(link->name).text);
    return false;
}

bool read_links(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    bp_links *links = out;
    if (cJSON_IsArray(value) && cJSON_GetArraySize(value) > BP_MAX_LINKS)
        return FAIL(in->error, "past the limit of %d links", BP_MAX_LINKS);
    return (links->items = read_list(in, value, read_link, spec, sizeof(bp_link), &links->count));
}

const bp_link *link_at(const configuration *config, int profile, size_t index) {
    bp_links common = config->rules.links;
    return index < common.count
               ? &common.items[index]
               : &config->settings.profiles[profile].extension->links.items[index - common.count];
}
