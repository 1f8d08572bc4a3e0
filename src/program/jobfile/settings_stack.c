#include "jobfile/settings_stack.h"

#include "jobfile/assignment.h"
#include "jobfile/job_reader.h"
#include "jobfile/values.h"

#include <stdio.h>

static stacked_setting *find_setting(const settings_stack *stack, span key) {
    for (size_t i = 0; i < stack->settings.count; i++)
        if (span_equals(span_of(stack->settings.items[i].key), key))
            return &stack->settings.items[i];
    return NULL;
}

bool stack_has(const settings_stack *stack, const char *key) {
    return find_setting(stack, span_of(key)) != NULL;
}

static stacked_setting *find_or_add(settings_stack *stack, const char *key, const char *source) {
    if (!stack_has(stack, key) &&
        !LIST_PUSH(stack->settings, ((stacked_setting){key, NULL, source})))
        return NULL;
    return find_setting(stack, span_of(key));
}

static const field *find_setting_field(const char *key) {
    const field *spec = find_field(SETTING_FIELDS, IN_SETTINGS, key);
    return spec ? spec : find_field(JOB_FIELDS, IN_SETTINGS, key);
}

static bool refuse_key(const char *key, bp_error *error) {
    if (find_field(JOB_FIELDS, IN_ANY_JOB, key))
        return FAIL(error,
                    "%s belongs in a job, not among the settings; a job has \"start\" or \"kind\"",
                    quote(key).text);
    guess best = {key};
    guess_field(&best, SETTING_FIELDS, IN_SETTINGS);
    guess_field(&best, JOB_FIELDS, ANYWHERE);
    guess_consider(&best, "jobs");
    return fail_unknown_key(error, &best);
}

typedef struct {
    settings_stack *stack;
    json_stream *stream;
    const char *source;
    bool is_job, has_jobs;
    buffer key;
} head_reader;

static bool take_setting(head_reader *head, const field *spec, span text, bp_error *error) {
    stacked_setting *setting = find_or_add(head->stack, spec->key, head->source);
    if (!setting)
        return FAIL_MEMORY(error);
    if (setting->file == head->stack->files)
        return fail_repeated_key(error, spec->key);
    cJSON_Delete(setting->value);
    *setting =
        (stacked_setting){spec->key, json_parse(text, error), head->source, head->stack->files};
    return setting->value || FAIL_UNDER(error, "%s", spec->key);
}

/* PowerShell writes a list of one job as that job alone. */
static bool take_jobs(head_reader *head, span jobs, bp_error *error) {
    if (head->has_jobs)
        return fail_repeated_key(error, "jobs");
    if (head->is_job)
        return FAIL(
            error,
            "an object with \"start\" or \"kind\" is itself a job, and cannot hold \"jobs\"");
    head->has_jobs = true;
    if (json_is_array(jobs))
        head->stream->list = json_enter(jobs);
    else if (json_is_object(jobs))
        head->stream->head_as_item = jobs;
    else if (!span_equals(jobs, span_of("null")))
        return FAIL(error, "jobs: must be a list of jobs in [ ]");
    return true;
}

static bool take_member(head_reader *head, const char *key, span value, bp_error *error) {
    if (key_is_remark(key) || (head->is_job && find_field(JOB_FIELDS, IN_ANY_JOB, key)))
        return true;
    if (word_matches(key, "jobs"))
        return take_jobs(head, value, error);
    const field *spec = find_setting_field(key);
    if (spec && !(head->is_job && spec->places & LATER))
        return take_setting(head, spec, value, error);
    guess best = {key};
    guess_first_field(&best, SETTING_FIELDS, IN_SETTINGS);
    return (head->is_job && !best.near_miss) || refuse_key(key, error);
}

static bool take_head(head_reader *head, span object, bp_error *error) {
    span name, value;
    for (json_cursor members = json_enter(object); json_next_member(&members, &name, &value);) {
        const char *key = decode_string(&head->key, name);
        head->is_job |=
            key && !key_is_remark(key) && (word_matches(key, "start") || word_matches(key, "kind"));
    }
    if (head->is_job)
        head->stream->head_as_item = object;
    for (json_cursor members = json_enter(object); json_next_member(&members, &name, &value);) {
        const char *key = decode_string(&head->key, name);
        if (key ? !take_member(head, key, value, error) : !FAIL_MEMORY(error))
            return false;
    }
    return true;
}

bool stack_add_file(settings_stack *stack, json_stream *stream, const char *source,
                    bp_error *error) {
    if (json_is_array(stream->head))
        stream->list = json_enter(stream->head);
    if (json_is_array(stream->head) || stream->head.length == 0)
        return true;
    if (!json_is_object(stream->head))
        return FAIL(error, "must hold an object, a list of jobs or JSON Lines");
    head_reader head = {stack, stream, source};
    stack->files++;
    bool ok = take_head(&head, stream->head, error);
    free(head.key.items);
    return ok;
}

bool stack_assign(settings_stack *stack, const char *assignment, bp_error *error) {
    char key[sizeof(quoted)];
    size_t length = strcspn(assignment, ".[=");
    if (!strchr(assignment, '='))
        return FAIL(error, "must be KEY=VALUE, such as blur_radius=5");
    snprintf(key, sizeof key, "%.*s", (int)MIN(length, sizeof key), assignment);
    const field *spec = find_setting_field(key);
    if (!spec)
        return refuse_key(key, error);
    stacked_setting *setting = find_or_add(stack, spec->key, "-D");
    if (!setting)
        return FAIL_MEMORY(error);
    if (assignment[length] == '=')
        setting->source = "-D";
    setting->edited = strcmp(setting->source, "-D") != 0;
    return assign_inside(&setting->value, spec->key, assignment + length, error);
}

static field_values gather(const settings_stack *stack, const field *table) {
    field_values given = {0};
    for (const field *spec = table; spec->key; spec++)
        if (spec->places & IN_SETTINGS && stack_has(stack, spec->key))
            given.values[spec - table] = find_setting(stack, span_of(spec->key))->value;
    return given;
}

bool stack_blame(const settings_stack *stack, bp_error *error) {
    const stacked_setting *setting =
        find_setting(stack, (span){error->message, strcspn(error->message, ".[:")});
    if (setting)
        error_prepend(error, "%s%s: ", setting->source, setting->edited ? " with -D" : "");
    return setting != NULL;
}

bool stack_resolve(const settings_stack *stack, configuration *config, bp_error *error) {
    const configuration blank = {bp_default_settings(), AXES_UNSTATED, NULL, blank_job()};
    field_values settings = gather(stack, SETTING_FIELDS), defaults = gather(stack, JOB_FIELDS);
    reading in = {config, &config->pool, error};
    *config = blank;
    if (read_fields(&in, SETTING_FIELDS, &settings, &blank, config) &&
        bp_settings_check(&config->settings, error) &&
        read_fields(&in, JOB_FIELDS, &defaults, &blank.defaults, &config->defaults))
        return true;
    stack_blame(stack, error);
    return false;
}

static void put_tree(buffer *out, const char *before, const cJSON *value) {
    char *text = cJSON_PrintUnformatted(value);
    out->failed |= !text;
    put_format(out, "%s%s", before, text ? text : "");
    cJSON_free(text);
}

void put_stacked_settings(buffer *out, const settings_stack *stack) {
    for (size_t i = 0; i < stack->settings.count; i++) {
        const cJSON *value = stack->settings.items[i].value, *item;
        put_format(out, "  \"%s\": ", stack->settings.items[i].key);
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
    for (size_t i = 0; i < stack->settings.count; i++)
        cJSON_Delete(stack->settings.items[i].value);
    free(stack->settings.items);
}
