/* The stage that reads the files which the settings name. */
#include "places/place_files.h"
#include "readers/numbers.h"
#include "settings/readers.h"

#include <math.h>

/* ---- Places ---- */

typedef struct {
    const char *file;
    place_columns columns;
    const cJSON *where;
} place_source;

const key_spec PLACE_FILE_KEYS[] = {
    {"file", ANYWHERE, read_text, MEMBER(place_source, file), .form = AS_FILE},
    {"id", ANYWHERE, read_text, MEMBER(place_source, columns.id)},
    {"x", ANYWHERE, read_text, MEMBER(place_source, columns.x)},
    {"y", ANYWHERE, read_text, MEMBER(place_source, columns.y)},
    {"layer", ANYWHERE, read_text, MEMBER(place_source, columns.layer)},
    {"crs", ANYWHERE, read_text, MEMBER(place_source, columns.crs)},
    {"where", ANYWHERE, read_where, POINTER_MEMBER(place_source, where)},
    {0}};

static bool fill_list(configuration *config, place_draft *draft, const cJSON *value) {
    const reading *in = draft->in;
    if (cJSON_IsArray(value) && !cJSON_IsNumber(value->child))
        return read_inline_places(draft, value);

    place_source source = {cJSON_GetStringValue(value)};
    if (cJSON_HasObjectItem(value, "file") &&
        !read_object(in, value, PLACE_FILE_KEYS, ANYWHERE, &source))
        return false;
    if (!source.file)
        return fail_expected(
            in, "a file's name, {\"file\": NAME}, or a list of points, [[x, y], ...]", value);
    if (!source.columns.x != !source.columns.y)
        return FAIL(in->error, "name both columns, \"x\" and \"y\", or neither");
    draft->columns = source.columns;
    input_file file;
    bool ok =
        open_named_file(config, source.file, &file, in->error) && read_place_file(draft, &file);
    input_close(&file);
    draft->where = source.where;
    return ok;
}

static bool load_places(configuration *config, bp_error *error) {
    const cJSON *value = config->place_lists, *member;
    reading in = reading_of(config, NULL, &config->pool, error);
    if (!cJSON_IsObject(value))
        return fail_expected(
            &in, "an object of lists by name, such as {\"clinics\": \"clinics.csv\"}", value);
    named_list *lists = arena_allocate(in.pool, (size_t)cJSON_GetArraySize(value), sizeof *lists);
    if (!lists)
        return FAIL_MEMORY(error);
    config->places.lists = lists;

    size_t corners_left = MOST_CORNERS;
    cJSON_ArrayForEach (member, value) {
        if (key_is_remark(member->string) || cJSON_IsNull(member))
            continue;
        if (is_repeated(value, member))
            return fail_repeated_key(error, member->string);
        named_list *list = &lists[config->places.count++];
        place_draft draft = {&in, corners_left, &config->georeference};
        if (!finish_places(&draft, fill_list(config, &draft, member), list))
            return FAIL_UNDER(error, "[%s]", quote(member->string).text);
        list->name = member->string;
        corners_left = draft.corners_left;
    }
    return index_places(&config->places, in.pool) || FAIL_MEMORY(error);
}

/* ---- Pixels ---- */

bool apply_alpha_and_no_data(const configuration *config, bp_error *error) {
    if (config->alpha == ALPHA_MEANS_NOTHING && !ignore_alpha(config->map, error))
        return false;
    return isnan(config->no_data.low) || hide_numbers(config->map, config->no_data, error);
}

/* Zeros along the edge are more often the margin of a clipped raster than free ground. */
static bool load_costs(const configuration *config, bp_error *error) {
    const map_facts *facts = &config->map->facts;
    bool is_scaled = facts->scale != 0 || facts->offset != 0;
    if (is_scaled && !rescale_numbers(config->map, facts->scale, facts->offset, error))
        return false;
    bool zero_is_meant = config->states_no_data && isnan(config->no_data.low);
    if (config->values == VALUES_FRICTION && config->georeference.crs.wkt && !zero_is_meant &&
        edge_holds(&config->map->image, 0))
        return FAIL(
            error,
            "the map's edge has the friction 0, which is free to cross, but often marks the sea or "
            "a margin; add -D no_data=%.9g to block it, or -D no_data=null if it is free",
            facts->offset != 0 ? -facts->offset / facts->scale : 0);
    return true;
}

bool settings_load(configuration *config, bp_error *error) {
    if (!apply_alpha_and_no_data(config, error))
        return false;
    if (!load_world(config, error))
        return FAIL_UNDER(error, "world");
    if ((config->values == VALUES_FRICTION || config->values == VALUES_SPEED) &&
        !load_costs(config, error))
        return FAIL_UNDER(error, "values");
    if (config->settings.elevation.image && !load_heights(config, error))
        return FAIL_UNDER(error, "elevation");
    if (config->place_lists && !load_places(config, error))
        return FAIL_UNDER(error, "places");
    config->settings.has_no_soft_edges = config->map->content == OF_CHARACTERS;
    config->settings.has_no_data = config->map->facts.has_no_data;
    return true;
}
