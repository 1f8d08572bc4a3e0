#include "keys/keys.h"

#include "keys/values.h"

#include <string.h>

const key_spec *find_key(const key_spec *table, unsigned scope, const char *key) {
    for (const key_spec *spec = table; spec->key; spec++)
        if (spec->scopes & scope && word_matches(key, spec->key))
            return spec;
    return NULL;
}

void guess_key(guess *best, const key_spec *table, unsigned scope) {
    for (const key_spec *spec = table; spec->key; spec++)
        if (spec->scopes & scope)
            guess_consider(best, spec->key);
}

bool fail_unknown_key(bp_error *error, const guess *best) {
    error_set(error, BP_ERROR_INVALID, "unknown key %s", quote(best->given).text);
    if (!append_guess(error, best))
        error_append(error,
                     "; `man 5 blurpath` lists the keys, and any that starts with _ is ignored");
    return false;
}

bool fail_repeated_key(bp_error *error, const char *key) {
    return FAIL(error, "the key %s is given twice, which is ambiguous; keep one", quote(key).text);
}

bool read_keys(const reading *in, const key_spec *table, const key_values *given, const void *blank,
               void *out) {
    for (const key_spec *spec = table; spec->key; spec++) {
        const cJSON *value = given->values[spec - table];
        if (!value)
            continue;
        if (cJSON_IsNull(value))
            memmove((char *)out + spec->offset, (const char *)blank + spec->offset, spec->size);
        else if (!spec->read(in, value, spec, (char *)out + spec->offset))
            return FAIL_UNDER(in->error, "%s", spec->key);
    }
    return true;
}

static bool refuse_key(const reading *in, const key_spec *table, unsigned scope, const char *key) {
    if (find_key(table, ANYWHERE, key))
        return FAIL(in->error, "a profile cannot change %s", quote(key).text);
    guess best = {key};
    guess_key(&best, table, scope);
    return fail_unknown_key(in->error, &best);
}

/* Unity writes "" and [] for what is not set. */
static bool is_left_empty(const reading *in, const cJSON *value) {
    int layer;
    if (cJSON_IsString(value))
        return !*value->valuestring && !find_layer(in->settings, "", &layer, in->error);
    return cJSON_IsArray(value) && !value->child;
}

bool read_object(const reading *in, const cJSON *object, const key_spec *table, unsigned scope,
                 void *out) {
    const cJSON *member;
    key_values given = {0};
    if (!cJSON_IsObject(object))
        return fail_expected(in, "an object", object);
    cJSON_ArrayForEach (member, object) {
        if (key_is_remark(member->string))
            continue;
        const key_spec *spec = find_key(table, scope, member->string);
        if (!spec)
            return refuse_key(in, table, scope, member->string);
        if (given.values[spec - table])
            return fail_repeated_key(in->error, spec->key);
        given.values[spec - table] = in->in_job && is_left_empty(in, member) ? NULL : member;
    }
    return read_keys(in, table, &given, out, out);
}
