/* Lists of links. The library checks where they end, and their costs against the cost model. */
#include "settings/readers.h"
#include "json/writer.h"

#include <math.h>

static bool read_link_id(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    bp_link *link = out;
    if (!read_id(in, value, spec, &link->name))
        return false;
    if (cJSON_IsNumber(value)) {
        link->tag = link->name;
        return true;
    }
    buffer json = {0};
    put_json_string(&json, link->name);
    link->tag = json.failed ? NULL : arena_copy_text(in->pool, json.items, json.count);
    free(json.items);
    return link->tag || FAIL_MEMORY(in->error);
}

/* To the library, 0 is the default. */
static bool read_link_cost(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    if (!read_number(in, value, spec, out))
        return false;
    if (!(*(double *)out > 0))
        return FAIL(in->error, "must be above 0, as paths could circle for nothing otherwise");
    return true;
}

const key_spec LINK_KEYS[] = {
    {"id", ANYWHERE, read_link_id},
    {"from", ANYWHERE, read_link_end, MEMBER(bp_link, from)},
    {"to", ANYWHERE, read_link_end, MEMBER(bp_link, to)},
    {"cost", ANYWHERE, read_link_cost, MEMBER(bp_link, cost), -INFINITY, INFINITY},
    {"one_way", ANYWHERE, read_flag, MEMBER(bp_link, one_way)},
    {0}};

static bool read_link(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    (void)spec;
    bp_link *link = out;
    *link = (bp_link){.from.point.x = NAN, .to.point.x = NAN};
    bool ok = read_object(in, value, LINK_KEYS, ANYWHERE, link);
    if (ok && (isnan(link->from.point.x) || isnan(link->to.point.x)))
        ok = FAIL(in->error, "a link needs \"from\" and \"to\"");
    if (!ok && link->name)
        error_append(in->error, " (the link %s)", quote(link->name).text);
    return ok;
}

bool read_links(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    bp_links *links = out;
    if (cJSON_IsArray(value) && cJSON_GetArraySize(value) > BP_MAX_LINKS)
        return FAIL(in->error, "past the limit of %d links", BP_MAX_LINKS);
    links->items = read_list(in, value, read_link, spec, sizeof(bp_link), &links->count);
    return links->items != NULL;
}

const bp_link *link_at(const bp_settings *settings, int profile, size_t index) {
    if (index < settings->links.count)
        return &settings->links.items[index];
    return &settings->profiles[profile].links.items[index - settings->links.count];
}
