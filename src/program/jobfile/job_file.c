#include "jobfile/job_file.h"

#include "json/value.h"

typedef struct {
    job_file *file;
    settings_stack *stack;
    file_use use;
    bool takes_goals; /* as defaults; otherwise they make the head a job */
    buffer key;
    uint64_t seen[2]; /* a bit for each of the settings' keys, and of the jobs' */
    bool has_jobs;
} head_reader;

static bool is_only_in_jobs(const head_reader *head, const char *key) {
    const key_spec *spec = key_is_remark(key) ? NULL : find_key(JOB_KEYS, IN_JOB, key);
    if (!spec)
        return false;
    bool names_goal = strcmp(key, "goal") == 0 || strcmp(key, "goals") == 0;
    return !find_setting(key) || (names_goal && !head->takes_goals);
}

static bool is_geojson(span object) {
    span type = json_find(object, "type");
    return (span_equals(type, span_of("\"FeatureCollection\"")) ||
            span_equals(type, span_of("\"Feature\""))) &&
           !find_property(object, "start").text && !find_property(object, "kind").text;
}

/* PowerShell writes a list of one job as that job alone. */
static bool take_jobs(head_reader *head, span jobs, bp_error *error) {
    if (head->has_jobs)
        return fail_repeated_key(error, "jobs");
    head->has_jobs = true;
    if (json_is_array(jobs) || json_is_object(jobs))
        stream_enter(&head->file->stream, jobs);
    else if (!json_is_null(jobs))
        return FAIL_AT(error, "jobs", "must be a list of jobs in [ ]");
    return true;
}

static bool take_setting(head_reader *head, const key_spec *spec, span value, bp_error *error) {
    bool of_jobs = spec->scopes & IN_JOB;
    uint64_t bit = key_bit(of_jobs ? JOB_KEYS : SETTING_KEYS, spec);
    if (head->seen[of_jobs] & bit)
        return fail_repeated_key(error, spec->key);
    head->seen[of_jobs] |= bit;
    bool has_folder = input_has_folder(&head->file->stream.input.file);
    return stack_set(head->stack, spec, value, head->file->label, has_folder, error);
}

/* Of a head that is a job, the settings are taken, and the rest is the job's affair. But a misspelt
 * setting would spoil every result, so that ends the run. */
static bool take_member(head_reader *head, const char *key, span value, bp_error *error) {
    const key_spec *spec = find_setting(key);
    bool is_job = head->file->head == HEAD_JOB;
    if (key_is_remark(key))
        return true;
    if (is_job && (head->use == SETTINGS_ELSEWHERE || find_key(JOB_KEYS, IN_JOB, key)))
        return true;
    if (word_matches(key, "jobs"))
        return is_job ? FAIL(error, "an object with a job's own keys, such as \"id\" or \"start\", "
                                    "is itself a job, and cannot hold \"jobs\"")
                      : take_jobs(head, value, error);
    if (spec)
        return take_setting(head, spec, value, error);
    if (!is_job)
        return refuse_setting(key, error);
    guess best = {key};
    guess_key(&best, SETTING_KEYS, IN_SETTINGS);
    return !best.near_miss || fail_unknown_key(error, &best);
}

static bool take_object(head_reader *head, const json_item *object, bp_error *error) {
    const json_members *members = &object->members;
    if (is_geojson(object->text)) {
        head->file->head = HEAD_PLACES;
        stream_rewind(&head->file->stream, object->text);
        return true;
    }
    for (size_t i = 0; i < members->count; i++) {
        const char *key = json_decode(&head->key, members->items[i].key);
        head->takes_goals |= key && word_matches(key, "jobs");
    }
    for (size_t i = 0; i < members->count; i++) {
        const char *key = json_decode(&head->key, members->items[i].key);
        if (key && is_only_in_jobs(head, key))
            head->file->head = HEAD_JOB;
    }
    if (head->file->head == HEAD_JOB)
        stream_enter(&head->file->stream, object->text);
    for (size_t i = 0; i < members->count; i++) {
        const char *key = json_decode(&head->key, members->items[i].key);
        if (!(key ? take_member(head, key, members->items[i].value, error) : FAIL_MEMORY(error)))
            return false;
    }
    return true;
}

static bool read_json_head(head_reader *head, bp_error *error) {
    job_file *file = head->file;
    json_item first;
    if (!stream_open(&file->stream, &first, error))
        return false;
    if (first.state == ITEM_NONE_LEFT)
        return true;
    file->head = json_is_array(first.text) ? HEAD_LIST : HEAD_SETTINGS;
    if (file->head == HEAD_LIST)
        stream_enter(&file->stream, first.text);
    else if (!json_is_object(first.text))
        return FAIL(error, "must hold an object, a list of jobs or JSON Lines");
    return file->head == HEAD_LIST || first.state == ITEM_BROKEN ||
           take_object(head, &first, error);
}

static bool read_head(head_reader *head, bp_error *error) {
    job_file *file = head->file;
    csv_content content = NOT_CSV;
    bool is_json;
    file->csv.reader.input = &file->stream.input;
    if (needs_gdal_for_places(&file->stream.input.file)) {
        file->head = HEAD_PLACES;
        return true;
    }
    if (!stream_starts_with_bracket(&file->stream, &is_json, error))
        return false;
    if (!is_json && !csv_jobs_open(&file->csv, &content, error))
        return false;
    file->head = content == NOT_CSV ? HEAD_NONE : content == CSV_OF_JOBS ? HEAD_CSV : HEAD_PLACES;
    if (content != NOT_CSV || read_json_head(head, error))
        return true;
    if (!is_json)
        error_append(error, "\nIf it is CSV, its header needs the columns " CSV_JOBS_HEADER ".");
    return false;
}

bool job_file_open(job_file *file, input_file *input, file_use use, settings_stack *stack,
                   bp_error *error) {
    *file = (job_file){input->label,
                       {.input.file = *input, .head_may_break = use == SETTINGS_ELSEWHERE}};
    *input = (input_file){0};
    head_reader head = {file, stack, use, .takes_goals = use == SETTINGS_ONLY};
    bool ok = read_head(&head, error);
    free(head.key.items);
    return ok || FAIL_WITHIN(error, "%s: ", file->label);
}

bool job_file_begin(job_file *file, const configuration *config, bp_error *error) {
    if (file->head == HEAD_PLACES &&
        !place_jobs_read(&file->places, &file->stream, &file->csv.reader, config, error))
        return FAIL_WITHIN(error, "%s: ", file->label);
    return true;
}

void job_file_close(job_file *file) {
    place_jobs_close(&file->places);
    stream_close(&file->stream);
    csv_jobs_close(&file->csv);
}

bool job_file_next(job_file *file, bool may_wait, given_job *job, bp_error *error) {
    *job = (given_job){.item.state = ITEM_NONE_LEFT};
    if (!file->label)
        return true;
    if (file->head == HEAD_PLACES)
        return place_jobs_next(&file->places, job) || FAIL_MEMORY(error);
    bool ok = file->head == HEAD_CSV ? csv_jobs_next(&file->csv, may_wait, job, error)
                                     : stream_next(&file->stream, may_wait, &job->item, error);
    return ok || FAIL_WITHIN(error, "%s: ", file->label);
}

bool job_file_count(job_file *file, uint64_t *count, bp_error *error) {
    *count = file->places.list.places.count;
    if (!file->label || file->head == HEAD_PLACES)
        return true;
    bool ok = file->head == HEAD_CSV ? csv_count(&file->csv.reader, count, error)
                                     : stream_count(&file->stream, count, error);
    return ok || FAIL_WITHIN(error, "%s: ", file->label);
}

double job_file_progress(const job_file *file) {
    if (file->head == HEAD_PLACES)
        return (double)file->places.next / (double)MAX(file->places.list.places.count, 1);
    return file->label ? text_progress(&file->stream.input) : 1;
}
