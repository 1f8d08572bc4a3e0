#include "jobfile/assignment.h"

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

/* JSON, or else a bare word; but what starts as JSON must be valid. Colours such as 808080 and
 * 1e3e5e are words. */
static cJSON *parse_value(char *text, const char *last_step, bp_error *error) {
    json_checker checker = {text, text + strlen(text)};
    if (json_check(&checker) && checker.at[strspn(checker.at, " \t\r\n")])
        checker.fault = "unexpected text after the value";
    span value = {text, (size_t)(checker.at - text)};
    if (checker.fault && *text && strchr("{[\"", *text)) {
        error_set(error, BP_ERROR_INVALID, "character %zu of the value: %s", value.length + 1,
                  checker.fault);
        return NULL;
    }
    if (checker.fault || (word_matches(last_step, "color") && json_is_number(value)))
        return or_fail_memory(cJSON_CreateString(text), error);
    return json_parse(value, error);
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

/* Keys match in any spelling, but the names of profiles, layers and places only exactly. */
static cJSON *find_member(cJSON *object, const char *object_key, const char *step) {
    bool by_name = word_matches(object_key, "profiles") || word_matches(object_key, "layers") ||
                   word_matches(object_key, "places");
    cJSON *member;
    cJSON_ArrayForEach (member, object)
        if (strcmp(member->string, step) == 0 ||
            (!by_name && !key_is_remark(member->string) && word_matches(member->string, step)))
            return member;
    return NULL;
}

/* A place in a tree, which may be empty. The root has no parent. */
typedef struct {
    cJSON **root, *parent, *node;
    const char *key;
} tree_slot;

/* Takes over the value, which is NULL if making it failed. */
static bool replace(tree_slot *slot, cJSON *value, bp_error *error) {
    if (!value)
        return false;
    if (!slot->parent) {
        cJSON_Delete(*slot->root);
        *slot->root = value;
    } else if (cJSON_IsArray(slot->parent)) {
        cJSON_ReplaceItemViaPointer(slot->parent, slot->node, value);
    } else if (cJSON_AddItemToObject(slot->parent, slot->key, value)) {
        cJSON_Delete(cJSON_DetachItemViaPointer(slot->parent, slot->node));
    } else {
        cJSON_Delete(value);
        return FAIL_MEMORY(error);
    }
    slot->node = value;
    return true;
}

/* "elevation": "dem.tif" is short for {"file": "dem.tif"}. */
static bool spell_out(tree_slot *slot, bp_error *error) {
    cJSON *object = cJSON_CreateObject();
    if (object && cJSON_AddStringToObject(object, "file", slot->node->valuestring))
        return replace(slot, object, error);
    cJSON_Delete(object);
    return FAIL_MEMORY(error);
}

static bool step_into(tree_slot *slot, const char *step, bp_error *error) {
    if (!slot->parent && slot->node && cJSON_IsString(slot->node) &&
        strcmp(slot->key, "elevation") == 0 && !spell_out(slot, error))
        return false;
    bool has_default = !slot->parent && !slot->node && strcmp(slot->key, "layers") == 0;
    if ((!slot->node || cJSON_IsNull(slot->node)) &&
        !replace(slot, json_parse(span_of(has_default ? DEFAULT_LAYERS : "{}"), error), error))
        return false;
    cJSON *parent = slot->node;
    if (!cJSON_IsArray(parent) && !cJSON_IsObject(parent))
        return FAIL(error, "%s has nothing inside it", quote(slot->key).text);
    cJSON *node = cJSON_IsArray(parent) ? find_item(parent, step, error)
                                        : find_member(parent, slot->key, step);
    *slot = (tree_slot){slot->root, parent, node, step};
    return node || cJSON_IsObject(parent);
}

static bool assign(tree_slot slot, char *path, bp_error *error) {
    char *text = strchr(path, '='), *rest;
    *text++ = '\0';
    int depth = 0;
    for (const char *step = strtok_r(path, ".[]", &rest); step;
         step = strtok_r(NULL, ".[]", &rest)) {
        depth++;
        if (depth > JSON_MAX_DEPTH)
            return FAIL(error, "nested past the limit of %d levels deep", JSON_MAX_DEPTH);
        if (!step_into(&slot, step, error))
            return false;
    }
    return replace(&slot, parse_value(text + strspn(text, " \t\r\n"), slot.key, error), error);
}

bool assign_inside(cJSON **tree, const char *key, const char *rest, bp_error *error) {
    buffer path = {0};
    put_bytes(&path, rest, strlen(rest) + 1);
    bool ok = path.failed ? FAIL_MEMORY(error)
                          : assign((tree_slot){tree, NULL, *tree, key}, path.items, error);
    free(path.items);
    return ok;
}
