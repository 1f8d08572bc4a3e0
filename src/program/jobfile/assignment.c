#include "jobfile/assignment.h"

#include "json/check.h"
#include "json/value.h"

/* What the default layers are in JSON, so that a path can reach into them. */
static const char DEFAULT_LAYERS[] =
    "[{\"name\":\"white\",\"color\":\"#ffffff\"},"
    "{\"name\":\"black\",\"color\":\"#000000\",\"walkable\":false}]";

static cJSON *or_fail_memory(cJSON *made, bp_error *error) {
    if (!made)
        (void)FAIL_MEMORY(error);
    return made;
}

/* JSON, or else a bare word; but what starts as JSON must be sound. Colours such as 808080 and
 * 1e3e5e are words. */
static cJSON *parse_value(char *text, const char *last_step, bp_error *error) {
    json_fault fault = json_check(text, strlen(text));
    if (fault.message && *text && strchr("{[\"", *text)) {
        error_set(error, BP_ERROR_INVALID, "character %zu of the value: %s", fault.offset + 1,
                  fault.message);
        return NULL;
    }
    if (fault.message || (word_matches(last_step, "color") && json_is_number(span_of(text))))
        return or_fail_memory(cJSON_CreateString(text), error);
    return json_parse(span_of(text), error);
}

static const char *name_of(const cJSON *item) {
    const cJSON *name = cJSON_IsObject(item) ? cJSON_GetObjectItem(item, "name") : NULL;
    return name && cJSON_IsString(name) ? name->valuestring : "";
}

static cJSON *find_item(cJSON *list, const char *step, bp_error *error) {
    guess best = {step};
    cJSON *item;
    cJSON_ArrayForEach (item, list) {
        if (strcmp(name_of(item), step) == 0)
            return item;
        if (*name_of(item))
            guess_consider(&best, name_of(item));
    }
    bool is_index = strlen(step) < 6 && !step[strspn(step, "0123456789")];
    item = is_index ? cJSON_GetArrayItem(list, (int)strtol(step, NULL, 10)) : NULL;
    if (!item) {
        error_set(error, BP_ERROR_INVALID, "nothing in the list has the name or index %s",
                  quote(step).text);
        append_guess(error, &best);
    }
    return item;
}

/* Keys match in any spelling, but the names of profiles and layers only exactly. */
static cJSON *find_or_add_member(cJSON *object, const char *step, bool by_name, bp_error *error) {
    cJSON *member;
    cJSON_ArrayForEach (member, object)
        if (strcmp(member->string, step) == 0 ||
            (!by_name && !key_is_remark(member->string) && word_matches(member->string, step)))
            return member;
    return or_fail_memory(cJSON_AddObjectToObject(object, step), error);
}

static cJSON *step_into(cJSON *parent, const char *parent_key, const char *step, bp_error *error) {
    if (cJSON_IsNull(parent))
        parent->type = cJSON_Object;
    if (cJSON_IsArray(parent))
        return find_item(parent, step, error);
    if (cJSON_IsObject(parent))
        return find_or_add_member(
            parent, step,
            word_matches(parent_key, "profiles") || word_matches(parent_key, "layers"), error);
    error_set(error, BP_ERROR_INVALID, "%s has nothing inside it", quote(parent_key).text);
    return NULL;
}

/* Gives a node another's value, and keeps its key and its place among its siblings. */
static void take_over(cJSON *node, cJSON *value) {
    cJSON before = *node, after = *value;
    *node = (cJSON){before.next,       before.prev,    after.child,       after.type,
                    after.valuestring, after.valueint, after.valuedouble, before.string};
    *value = (cJSON){.child = before.child, .type = before.type, .valuestring = before.valuestring};
    cJSON_Delete(value);
}

static bool assign(cJSON *node, const char *key, char *path, bp_error *error) {
    char *text = strchr(path, '='), *rest;
    *text++ = '\0';
    int depth = 0;
    for (const char *step = strtok_r(path, ".[]", &rest); step;
         step = strtok_r(NULL, ".[]", &rest)) {
        if (++depth > JSON_MAX_DEPTH)
            return FAIL(error, "nested past the limit of %d levels deep", JSON_MAX_DEPTH);
        node = step_into(node, key, step, error);
        if (!node)
            return false;
        key = step;
    }
    cJSON *value = parse_value(text + strspn(text, " \t\r\n"), key, error);
    if (value)
        take_over(node, value);
    return value != NULL;
}

bool assign_inside(cJSON **tree, const char *key, const char *rest, bp_error *error) {
    if (!*tree)
        *tree = json_parse(span_of(strcmp(key, "layers") == 0 ? DEFAULT_LAYERS : "{}"), error);
    buffer path = {0};
    put_bytes(&path, rest, strlen(rest) + 1);
    bool ok = *tree && !path.failed ? assign(*tree, key, path.items, error) : FAIL_MEMORY(error);
    free(path.items);
    return ok;
}
