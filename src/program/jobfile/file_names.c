#include "jobfile/file_names.h"

#include "system/input.h"

/* The paths that lead to them. An empty step is any member or item. */
static const char *const PATHS[][6] = {
    {"world", "file"},     {"places", ""},        {"elevation"},
    {"elevation", "file"}, {"edits", "", "mask"}, {"profiles", "", "edits", "", "mask"}};

static bool rebase(cJSON *value, const char *base, bp_error *error) {
    if (!base)
        return FAIL(error,
                    "names the file %s, but jobs, and settings on standard input, may name "
                    "none; put it in a file for -s, or give it with -D",
                    quote(value->valuestring).text);
    buffer name = {0};
    put_path_beside(&name, base, value->valuestring);
    bool ok = !name.failed && cJSON_SetValuestring(value, name.items);
    free(name.items);
    return ok || FAIL_MEMORY(error);
}

static bool follow(cJSON *value, const char *const *steps, const char *base, bp_error *error) {
    cJSON *inner;
    if (!*steps)
        return !cJSON_IsString(value) || rebase(value, base, error);
    cJSON_ArrayForEach (inner, value) {
        const char *key = inner->string ? inner->string : "";
        if (!key_is_remark(key) && (!**steps || word_matches(key, *steps)) &&
            !follow(inner, steps + 1, base, error))
            return false;
    }
    return true;
}

bool rebase_file_names(const char *key, cJSON *value, const char *base, bp_error *error) {
    for (size_t i = 0; i < COUNT_OF(PATHS); i++)
        if (strcmp(PATHS[i][0], key) == 0 && !follow(value, PATHS[i] + 1, base, error))
            return FAIL_UNDER(error, "%s", key);
    return true;
}
