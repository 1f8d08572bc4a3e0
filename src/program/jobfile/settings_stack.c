#include "jobfile/settings_stack.h"

#include "jobfile/assignment.h"
#include "system/input.h"
#include "json/utf8.h"
#include "json/value.h"

#include <stdio.h>

const key_spec *find_setting(const char *key) {
    const key_spec *spec = find_key(SETTING_KEYS, IN_SETTINGS, key);
    return spec ? spec : find_key(JOB_KEYS, IN_SETTINGS, key);
}

bool refuse_setting(const char *key, bp_error *error) {
    if (find_key(JOB_KEYS, IN_JOB, key))
        return FAIL(error, "%s belongs in a job, not among the settings", quote(key).text);
    guess best = {key};
    guess_key(&best, SETTING_KEYS, IN_SETTINGS);
    guess_key(&best, JOB_KEYS, ANYWHERE);
    guess_consider(&best, "jobs");
    return fail_unknown_key(error, &best);
}

/* The index of a key, or the count if it is not there. */
static size_t index_of(const settings_stack *stack, const char *key) {
    size_t i = 0;
    while (i < stack->count && strcmp(stack->settings[i].key, key) != 0)
        i++;
    return i;
}

bool stack_has(const settings_stack *stack, const char *key) {
    return index_of(stack, key) < stack->count;
}

bool stack_states(const settings_stack *stack, const char *key) {
    const char *inner = strchr(key, '.');
    const cJSON *member;
    for (const stacked_setting *at = stack->settings; at < stack->settings + stack->count; at++) {
        if (at->is_maps_own || !span_equals(span_of(at->key), (span){key, strcspn(key, ".")}))
            continue;
        cJSON_ArrayForEach (member, at->value)
            if (inner && member->string && word_matches(member->string, inner + 1))
                return true;
        return !inner;
    }
    return false;
}

static stacked_setting *find_or_add(settings_stack *stack, const char *key, const char *source) {
    if (!stack_has(stack, key))
        stack->settings[stack->count++] = (stacked_setting){key, source};
    return &stack->settings[index_of(stack, key)];
}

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

static bool rebase_names(cJSON *value, const key_spec *spec, bool is_item, const char *base,
                         bp_error *error) {
    bool has_items = spec->form & FOR_EACH && !is_item;
    cJSON *inner;
    if (cJSON_IsString(value))
        return has_items || !(spec->form & AS_FILE) || rebase(value, base, error);
    cJSON_ArrayForEach (inner, value) {
        const char *key = inner->string ? inner->string : "";
        bool is_of_files = spec->form & AS_FILE && !spec->inner;
        const key_spec *next = has_items || is_of_files ? spec
                               : spec->inner            ? find_key(spec->inner, ANYWHERE, key)
                                                        : NULL;
        if (next && !key_is_remark(key) && !rebase_names(inner, next, has_items, base, error))
            return false;
    }
    return true;
}

bool stack_set(settings_stack *stack, const key_spec *spec, span json, const char *source,
               bool has_folder, bp_error *error) {
    stacked_setting *setting = find_or_add(stack, spec->key, source);
    cJSON_Delete(setting->value);
    *setting =
        (stacked_setting){.key = spec->key, .source = source, .value = json_parse(json, error)};
    if (!setting->value ||
        !rebase_names(setting->value, spec, false, has_folder ? source : NULL, error))
        return FAIL_UNDER(error, "%s", spec->key);
    return true;
}

bool stack_assign(settings_stack *stack, const char *assignment, bp_error *error) {
    char key[sizeof(quoted)];
    size_t length = strcspn(assignment, ".[=");
    if (!is_utf8(span_of(assignment)))
        return FAIL(error, NOT_UTF8);
    if (!strchr(assignment, '='))
        return FAIL(error, "must be KEY=VALUE, such as blur_radius=5");
    snprintf(key, sizeof key, "%.*s", (int)MIN(length, sizeof key), assignment);
    const key_spec *spec = find_setting(key);
    if (!spec)
        return refuse_setting(key, error);
    stacked_setting *setting = find_or_add(stack, spec->key, "-D");
    setting->is_maps_own = false;
    if (assignment[length] == '=')
        setting->source = "-D";
    setting->edited = strcmp(setting->source, "-D") != 0;
    return assign_inside(&setting->value, spec->key, assignment + length, error);
}

key_values stack_values(const settings_stack *stack, const key_spec *table) {
    key_values values = {0};
    for (const key_spec *spec = table; spec->key; spec++)
        if (spec->scopes & IN_SETTINGS && stack_has(stack, spec->key))
            values.values[spec - table] = stack->settings[index_of(stack, spec->key)].value;
    return values;
}

bool stack_blame(const settings_stack *stack, bp_error *error) {
    if (!stack_has(stack, error->key))
        return false;
    const stacked_setting *setting = &stack->settings[index_of(stack, error->key)];
    error_prepend(error, "%s%s: ", setting->source, setting->edited ? " with -D" : "");
    return true;
}

static void put_tree(buffer *out, const char *before, const cJSON *value) {
    char *text = cJSON_PrintUnformatted(value);
    out->failed |= !text;
    put_format(out, "%s%s", before, text ? text : "");
    cJSON_free(text);
}

void put_stacked_settings(buffer *out, const settings_stack *stack) {
    for (size_t i = 0; i < stack->count; i++) {
        const cJSON *value = stack->settings[i].value, *item;
        put_format(out, "  \"%s\": ", stack->settings[i].key);
        if (cJSON_IsArray(value)) {
            cJSON_ArrayForEach (item, value)
                put_tree(out, item == value->child ? "[\n    " : ",\n    ", item);
            put_text(out, "\n  ]");
        } else {
            put_tree(out, "", value);
        }
        put_text(out, ",\n");
    }
}

void stack_free(settings_stack *stack) {
    for (size_t i = 0; i < stack->count; i++)
        cJSON_Delete(stack->settings[i].value);
}
