/* Lists of edits. The library checks the shapes themselves. */
#include "settings/readers.h"

#include <math.h>

typedef struct {
    bp_edit edit;
    bp_points shapes[BP_SHAPE_MASK]; /* those of one that is not given are NULL */
    bp_ranges values;                /* of a mask */
    const cJSON *where;
    int zone_keys; /* how many it states */
} edit_draft;

/* No-data and unknown colours may be painted over too. */
static bool read_layer_under(const reading *in, const cJSON *value, const key_spec *spec,
                             void *out) {
    const bp_settings *settings = in->settings;
    const int others[] = {(int)settings->layer_count, BP_UNKNOWN_LAYER};
    if (read_layer_name(in, value, spec, out))
        return true;
    if (cJSON_IsString(value))
        for (size_t i = 0; i < COUNT_OF(others); i++)
            if (strcmp(value->valuestring, layer_label(settings, others[i], &(label_digits){""})) ==
                0) {
                *(int *)out = others[i];
                return true;
            }
    return false;
}

static bool read_over(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    bp_edit *edit = out;
    int layer;
    if (cJSON_IsString(value) && strcmp(value->valuestring, "*") == 0 &&
        !find_layer(in->settings, "*", &layer, in->error)) {
        edit->over_any = true;
        return true;
    }
    edit->over = read_one_or_list(in, value, cJSON_IsArray(value), read_layer_under, spec,
                                  sizeof(int), &edit->over_count);
    return edit->over != NULL;
}

/* A number, or a ramp between two. */
static bool read_amounts(const reading *in, const cJSON *value, const key_spec *spec,
                         bp_edit_kind kind, edit_draft *draft) {
    bp_edit *edit = &draft->edit;
    edit->kind = kind;
    edit->is_ramp = cJSON_IsArray(value);
    draft->zone_keys++;
    if (edit->is_ramp && !is_pair(value))
        return fail_expected(in, "a number, or a ramp of two", value);
    if (!edit->is_ramp)
        return read_number(in, value, spec, &edit->amount);
    return read_number(in, value->child, spec, &edit->amount) &&
           read_number(in, value->child->next, spec, &edit->last_amount);
}

static bool read_add(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    const bp_edit *edit = out;
    if (!read_amounts(in, value, spec, BP_EDIT_ADD, out))
        return false;
    if (edit->amount != floor(edit->amount) || edit->last_amount != floor(edit->last_amount))
        return fail_expected(in, "a whole number, or a ramp of two", value);
    return true;
}

static bool read_speed_factor(const reading *in, const cJSON *value, const key_spec *spec,
                              void *out) {
    return read_amounts(in, value, spec, BP_EDIT_SPEED_FACTOR, out);
}

static bool read_mask(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    (void)spec;
    edit_draft *draft = out;
    if (in->in_job)
        return FAIL(in->error, "a job may name no file; put the mask in a profile");
    mask_file *mask = arena_allocate(in->pool, 1, sizeof *mask);
    if (!mask)
        return FAIL_MEMORY(in->error);
    mask->values = draft->values;
    mask->is_ramp = draft->edit.is_ramp;
    draft->edit.mask = &mask->image;
    return read_text(in, value, NULL, &mask->name);
}

static bool read_mask_values(const reading *in, const cJSON *value, const key_spec *spec,
                             void *out) {
    return read_ranges(in, value, spec, out, NULL);
}

static bool read_place(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    edit_draft *draft = out;
    if (!read_place_name(in, value, spec, &draft->edit.places))
        return false;
    return !draft->where || choose_places(in, draft->where, &draft->edit.places);
}

#define SHAPE(name) MEMBER(edit_draft, shapes[BP_SHAPE_##name])

const key_spec EDIT_KEYS[] = {
    {"layer", ANYWHERE, read_layer_name, MEMBER(edit_draft, edit.layer)},
    {"add", ANYWHERE, read_add, .high = BP_MAX_PENALTY},
    {"speed_factor", ANYWHERE, read_speed_factor, .high = 1e15},
    {"rect", ANYWHERE, read_outline, SHAPE(RECT)},
    {"line", ANYWHERE, read_outline, SHAPE(LINE)},
    {"circle", ANYWHERE, read_center, SHAPE(CIRCLE)},
    {"polygon", ANYWHERE, read_outline, SHAPE(POLYGON)},
    {"value", ANYWHERE, read_mask_values, MEMBER(edit_draft, values), -INFINITY, INFINITY},
    {"mask", ANYWHERE, read_mask, .form = AS_FILE},
    {"where", ANYWHERE, read_where, POINTER_MEMBER(edit_draft, where)},
    {"place", ANYWHERE, read_place},
    {"width", ANYWHERE, read_number, MEMBER(edit_draft, edit.width), 0, INFINITY},
    {"radius", ANYWHERE, read_number, MEMBER(edit_draft, edit.radius), 0, INFINITY},
    {"over", ANYWHERE, read_over},
    {0}};

static bool choose_shape(edit_draft *draft, bp_error *error) {
    bp_edit *edit = &draft->edit;
    int given = (edit->mask != NULL) + (edit->places.items != NULL);
    edit->shape = edit->places.items ? BP_SHAPE_PLACES : BP_SHAPE_MASK;
    for (int shape = 0; shape < BP_SHAPE_MASK; shape++)
        if (draft->shapes[shape].items) {
            edit->shape = (bp_shape)shape;
            edit->points = draft->shapes[shape];
            given++;
        }
    if (given != 1)
        return FAIL(error, "an edit needs one of \"rect\", \"line\", \"circle\", \"polygon\", "
                           "\"place\" and \"mask\"");
    if (draft->where && edit->shape != BP_SHAPE_PLACES)
        return FAIL(error, "only a \"place\" takes \"where\"");
    if (edit->shape == BP_SHAPE_CIRCLE && isnan(edit->radius))
        return FAIL(error, "a circle needs a \"radius\"");
    if ((edit->width > 0 && edit->shape != BP_SHAPE_LINE && edit->shape != BP_SHAPE_PLACES) ||
        (edit->radius > 0 && edit->shape != BP_SHAPE_CIRCLE))
        return FAIL(error, "only a line or a place takes \"width\", and only a circle \"radius\"");
    if (draft->values.count > 0 && !edit->mask)
        return FAIL(error, "only a mask takes \"value\"");
    edit->radius = fmax(edit->radius, 0);
    const bp_range *range = draft->values.items;
    if (edit->mask && edit->is_ramp &&
        (draft->values.count != 1 || !isfinite(range->high - range->low) ||
         range->low == range->high))
        return FAIL(error, "a ramp on a mask runs over its \"value\", so that must be [low, high]");
    if (draft->zone_keys + (edit->layer != BP_UNSET) != 1)
        return FAIL(error, "an edit needs the \"layer\" that it paints, or in its place one of "
                           "\"add\" and \"speed_factor\"");
    return true;
}

static bool read_edit(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    (void)spec;
    edit_draft draft = {.edit = {.layer = BP_UNSET, .radius = NAN}};
    bool ok =
        read_object(in, value, EDIT_KEYS, ANYWHERE, &draft) && choose_shape(&draft, in->error);
    *(bp_edit *)out = draft.edit;
    return ok;
}

bool read_edits(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    bp_edits *edits = out;
    if (cJSON_IsArray(value) && cJSON_GetArraySize(value) > BP_MAX_EDITS)
        return FAIL(in->error, "past the limit of %d shapes", BP_MAX_EDITS);
    edits->items = read_list(in, value, read_edit, spec, sizeof(bp_edit), &edits->count);
    return edits->items != NULL;
}
