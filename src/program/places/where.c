/* Choosing places by their properties, to be painted. */
#include "base/points.h"
#include "places/place_files.h"
#include "json/value.h"

/* A cell of CSV is always text, so 1, "1" and "1.0" are equal. Text that is asked for as text, such
 * as "007", must be the same text. */
static bool is_equal(const char *own, const cJSON *wanted) {
    double number;
    if (cJSON_IsNull(wanted))
        return !*own;
    if (cJSON_IsBool(wanted))
        return word_matches(own, cJSON_IsTrue(wanted) ? "true" : "false");
    return cJSON_IsString(wanted) ? strcmp(own, wanted->valuestring) == 0
                                  : parse_number(own, &number) && number == wanted->valuedouble;
}

static bool matches(named_points one, const cJSON *condition, buffer *scratch) {
    span value = find_property(properties_of(one), condition->string);
    scratch->count = 0;
    if (value.length == 0 && *one.ids && word_matches(condition->string, "id"))
        put_text(scratch, *one.ids);
    (json_is_string(value) ? put_unquoted : put_span)(scratch, value);
    put_char(scratch, '\0');
    for (const cJSON *wanted = cJSON_IsArray(condition) ? condition->child : condition;
         wanted && !scratch->failed; wanted = cJSON_IsArray(condition) ? wanted->next : NULL)
        if (is_equal(scratch->items, wanted))
            return true;
    return false;
}

static bool check_where(const reading *in, const cJSON *where) {
    const cJSON *condition, *item;
    cJSON_ArrayForEach (condition, where)
        cJSON_ArrayForEach (item, condition)
            if (cJSON_IsObject(condition) || cJSON_IsArray(item) || cJSON_IsObject(item))
                return FAIL(in->error, "in \"where\", %s must be a value or a list of values",
                            quote(condition->string).text);
    return true;
}

const bp_parts *parts_of_places(const reading *in, named_points places, const cJSON *where) {
    LIST(bp_part) parts = {0};
    buffer scratch = {0};
    bool ok = true;
    if (!check_where(in, where))
        return NULL;
    for (size_t i = 0; ok && i < places.points.count; i++) {
        named_points one = some_places(places, i, 1);
        bp_part point = {BP_PART_POINTS, one.points};
        bp_parts own = one.shapes ? *one.shapes : (bp_parts){&point, 1};
        const cJSON *condition;
        cJSON_ArrayForEach (condition, where)
            own.count *= matches(one, condition, &scratch);
        for (size_t k = 0; ok && k < own.count; k++)
            ok = LIST_PUSH(parts, own.items[k]);
    }
    bp_parts all = {arena_copy(in->pool, parts.items, parts.count * sizeof(bp_part)), parts.count};
    const bp_parts *kept =
        ok && !scratch.failed && all.items ? arena_copy(in->pool, &all, sizeof all) : NULL;
    free(parts.items);
    free(scratch.items);
    return kept || FAIL_MEMORY(in->error) ? kept : NULL;
}
