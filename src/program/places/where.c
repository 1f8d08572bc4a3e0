/* Choosing places by their properties, to be painted. */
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

static bool matches(const bp_place *place, const cJSON *condition, buffer *scratch) {
    span value = find_property(place_properties(place), condition->string);
    scratch->count = 0;
    if (json_is_string(value))
        put_unquoted(scratch, value);
    else if (value.length > 0)
        put_span(scratch, value);
    else if (place_id(place) && word_matches(condition->string, "id"))
        put_text(scratch, place_id(place));
    put_char(scratch, '\0');
    if (scratch->failed)
        return false;

    if (!cJSON_IsArray(condition))
        return is_equal(scratch->items, condition);
    const cJSON *wanted;
    cJSON_ArrayForEach (wanted, condition)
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

bool choose_places(const reading *in, const cJSON *where, bp_places *places) {
    if (!check_where(in, where))
        return false;
    LIST(bp_place) chosen = {0};
    buffer scratch = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < places->count; i++) {
        const cJSON *condition = where->child;
        while (condition && matches(&places->items[i], condition, &scratch))
            condition = condition->next;
        if (!condition)
            ok = LIST_PUSH(chosen, places->items[i]);
    }
    *places = (bp_places){arena_copy(in->pool, chosen.items, chosen.count * sizeof(bp_place)),
                          chosen.count};
    free(chosen.items);
    free(scratch.items);
    if (!ok || scratch.failed || !places->items)
        return FAIL_MEMORY(in->error);
    return true;
}

bool read_where(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    (void)spec;
    *(const cJSON **)out = value;
    if (!cJSON_IsObject(value))
        return fail_expected(in, "an object of values by property, such as {\"class\": [1, 2]}",
                             value);
    return true;
}
