/* The table of the settings' keys, the profiles, and the stages that read keys. */
#include "settings/readers.h"

#include <float.h>
#include <math.h>

/* ---- Profiles. Each is parsed into a copy of the configuration. ---- */

static bool read_profile(const reading *in, const cJSON *value, configuration *config,
                         bp_profile *profile) {
    configuration changed = *config;
    changed.settings.rules = bp_default_profile(&config->settings).rules;
    changed.waiting = (waiting_keys){.leeway = NAN, .spacing = NAN, .turn_radius = NAN};
    if (!read_object(in, value, SETTING_KEYS, IN_PROFILE, &changed))
        return FAIL_UNDER(in->error, "[%s]", quote(value->string).text);

    bp_ground *grounds = arena_allocate(in->pool, changed.settings.layer_count, sizeof *grounds);
    if (!grounds)
        return FAIL_MEMORY(in->error);
    for (size_t i = 0; i < changed.settings.layer_count; i++)
        grounds[i] = changed.settings.layers[i].ground;
    *profile =
        (bp_profile){.name = value->string, .rules = changed.settings.rules, .grounds = grounds};
    config->waiting_in_profiles[config->settings.profile_count++] = changed.waiting;
    return true;
}

static bool read_profiles(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    (void)spec;
    configuration *config = out;
    bp_settings *settings = &config->settings;
    if (!cJSON_IsObject(value))
        return fail_expected(in, "an object of profiles by name", value);
    bp_profile *profiles = arena_allocate(in->pool, BP_MAX_PROFILES, sizeof *profiles);
    settings->profiles = profiles;
    config->waiting_in_profiles = arena_allocate(in->pool, BP_MAX_PROFILES, sizeof(waiting_keys));
    if (!profiles || !config->waiting_in_profiles)
        return FAIL_MEMORY(in->error);

    const cJSON *member;
    cJSON_ArrayForEach (member, value) {
        if (key_is_remark(member->string))
            continue;
        if (settings->profile_count == BP_MAX_PROFILES)
            return FAIL(in->error, "past the limit of %d profiles", BP_MAX_PROFILES);
        if (is_repeated(value, member))
            return fail_repeated_key(in->error, member->string);
        if (!read_profile(in, member, config, &profiles[settings->profile_count]))
            return false;
    }
    return true;
}

/* ---- The keys ---- */

static bool read_time_unit(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    static const double SECONDS[] = {1, 60, 3600};
    int word;
    if (!read_choice(in, value, spec, &word))
        return false;
    *(double *)out = SECONDS[word];
    return true;
}

static bool read_columns(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    configuration *config = out;
    config->columns.names =
        read_list(in, value, read_text, spec, sizeof(char *), &config->columns.count);
    return config->columns.names != NULL;
}

#define OWN(name) MEMBER(configuration, name)
#define SETTING(name, reader) #name, IN_SETTINGS, reader, OWN(settings.name)
#define RULE(name, reader) #name, IN_SETTINGS | IN_PROFILE, reader, OWN(settings.rules.name)
#define WAITING(name)                                                                              \
#name, IN_SETTINGS | IN_PROFILE, keep_value, POINTER_MEMBER(configuration, waiting.name)

/* Profiles are last, as they start from what the other keys come to. */
const key_spec SETTING_KEYS[] = {
    {"layers", IN_SETTINGS, read_layers},
    {"layers", IN_PROFILE, read_layer_changes},
    {SETTING(unknown_color, read_choice),
     WORDS("error", "walkable", "blocked", "nearest", "surroundings")},
    {"alpha", IN_SETTINGS, read_choice, OWN(alpha), WORDS("transparent", "ignore")},
    {"world", IN_SETTINGS, read_world, OWN(world), .inner = WORLD_KEYS},
    {SETTING(units, read_choice), BP_UNITS_MAP, WORDS("map", "metres")},
    {"no_data", IN_SETTINGS, read_range, OWN(no_data), -INFINITY, INFINITY},
    {"values", IN_SETTINGS, read_values, .low = VALUES_FRICTION,
     WORDS("friction", "elevation", "speed")},
    {SETTING(time_unit, read_time_unit), WORDS("seconds", "minutes", "hours")},
    {"elevation", IN_SETTINGS, read_elevation, .form = AS_FILE, .inner = ELEVATION_KEYS},
    {RULE(slope, read_slope)},
    {RULE(max_slope, read_number), 0, INFINITY},
    {RULE(blur_radius, read_whole), 0, BP_MAX_BLUR_RADIUS},
    {RULE(blur_mode, read_choice), WORDS("mean", "margins")},
    {RULE(blur_rounding, read_choice), WORDS("nearest", "floor")},
    {RULE(obstacle_penalty, read_whole), 0, BP_MAX_PENALTY},
    {RULE(diagonals, read_choice), WORDS("both_open", "one_open", "always", "never")},
    {RULE(directions, read_whole), 8, 32},
    {RULE(straight_cost, read_whole), 1, BP_MAX_STRAIGHT_COST},
    {RULE(diagonal_cost, read_whole), 1, 2 * BP_MAX_STRAIGHT_COST},
    {RULE(cost_model, read_choice), BP_COST_ENTRY, WORDS("entry", "distance", "friction")},
    {RULE(agent_radius, read_number), 0, INFINITY},
    {RULE(agent_size, read_whole), 1, BP_MAX_AGENT_SIZE},
    {RULE(map_edge, read_choice), WORDS("open", "wall")},
    {SETTING(wrap, read_choice), BP_WRAP_NONE, WORDS("none", "x", "y", "xy")},
    {SETTING(cell_size, read_whole), 1, BP_MAX_SIDE},
    {"places", IN_SETTINGS, keep_value, POINTER_MEMBER(configuration, place_lists),
     .form = FOR_EACH | AS_FILE, .inner = PLACE_FILE_KEYS},
    {"points", IN_SETTINGS, read_choice, OWN(points), WORDS("arrays", "objects")},
    {"columns", IN_SETTINGS, read_columns},
    {WAITING(edits), .form = FOR_EACH, .inner = EDIT_KEYS},
    {WAITING(links)},
    {"leeway", IN_PROFILE, read_number, OWN(waiting.leeway), 0, INFINITY},
    {"spacing", IN_PROFILE, read_number, OWN(waiting.spacing), DBL_MIN, INFINITY},
    {"turn_radius", IN_PROFILE, read_number, OWN(waiting.turn_radius), 0, INFINITY},
    {"profiles", IN_SETTINGS, read_profiles, .form = FOR_EACH, .inner = SETTING_KEYS},
    {0}};

/* ---- The stages ---- */

reading reading_of(const configuration *config, name_book *names, arena *pool, bp_error *error) {
    return (reading){.settings = &config->settings,
                     .map = config->map,
                     .axes = config->world.axes,
                     .names = names,
                     .pool = pool,
                     .error = error};
}

bool settings_parse(configuration *config, const key_values *given, map_file *map,
                    bp_error *error) {
    configuration blank = {.settings = bp_default_settings(),
                           .no_data = {NAN, NAN},
                           .heights_no_data = {NAN, NAN},
                           .map = map};
    if (map->is_made_of_tiles)
        blank.settings.rules.blur_radius = 0;
    *config = blank;
    reading in = reading_of(config, NULL, &config->pool, error);
    return read_keys(&in, SETTING_KEYS, given, &blank, config);
}

static bool resolve_keys(configuration *config, const reading *in, waiting_keys waiting,
                         const bp_ground *grounds, bp_edits *edits, bp_links *links) {
    if (waiting.edits && !read_edits(in, waiting.edits, NULL, edits))
        return FAIL_UNDER(in->error, "edits");
    if (waiting.links && !read_links(in, waiting.links, NULL, links))
        return FAIL_UNDER(in->error, "links");
    return load_masks(config, grounds, *edits, in->error);
}

bool settings_resolve(configuration *config, bp_error *error) {
    bp_settings *settings = &config->settings;
    name_book names = {&config->places};
    reading in = reading_of(config, &names, &config->pool, error);
    if (!resolve_keys(config, &in, config->waiting, NULL, &settings->edits, &settings->links))
        return false;
    for (size_t i = 0; i < settings->profile_count; i++) {
        bp_profile *profile = (bp_profile *)&settings->profiles[i];
        if (!resolve_keys(config, &in, config->waiting_in_profiles[i], profile->grounds,
                          &profile->edits, &profile->links)) {
            error_under_key(error, "[%s]", quote(profile->name).text);
            return FAIL_UNDER(error, "profiles");
        }
    }
    return config->georeference.fault[0] || bp_settings_check(settings, error);
}

void configuration_free(configuration *config) {
    map_file_free(&config->heights);
    free(config->inputs.items);
    free(config->warnings.items);
    arena_free(&config->pool);
    *config = (configuration){0};
}
