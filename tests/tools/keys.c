/* Prints the parser's tables as JSON, for the tests of the schema and the manual. */
#include "jobs/job.h"
#include "places/place_files.h"
#include "settings/configuration.h"

#include <math.h>
#include <stdio.h>

static void print_key(const key_spec *spec) {
    printf("{\"key\":\"%s\",\"places\":%zu", spec->key, spec->scopes);
    if (spec->high > 0) {
        if (isfinite(spec->low))
            printf(",\"low\":%.17g", spec->low);
        if (isfinite(spec->high))
            printf(",\"high\":%.17g", spec->high);
    }
    const char *kinds[MOST_KINDS];
    for (size_t i = 0; i < MOST_KINDS; i++)
        kinds[i] = JOB_KINDS[i].name;
    const char *const *words = strcmp(spec->key, "kind") == 0 ? kinds : spec->words;
    for (int i = 0; words && words[i]; i++)
        printf("%s\"%s\"%s", i == 0 ? ",\"words\":[" : "", words[i], words[i + 1] ? "," : "]");
    printf("}");
}

static void print_table(const char *lead, const char *name, const key_spec *table) {
    printf("%s\"%s\":[", lead, name);
    for (const key_spec *spec = table; spec->key; spec++) {
        print_key(spec);
        putchar(spec[1].key ? ',' : ']');
    }
}

int main(void) {
    print_table("{", "settings", SETTING_KEYS);
    print_table(",", "layer", LAYER_KEYS);
    print_table(",", "world", WORLD_KEYS);
    print_table(",", "job", JOB_KEYS);
    print_table(",", "expect", EXPECT_KEYS);
    print_table(",", "elevation", ELEVATION_KEYS);
    print_table(",", "edit", EDIT_KEYS);
    print_table(",", "link", LINK_KEYS);
    print_table(",", "place", PLACE_KEYS);
    print_table(",", "place_file", PLACE_FILE_KEYS);
    print_table(",", "point", POINT_KEYS);
    return puts("}") == EOF;
}
