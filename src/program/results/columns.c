#include "results/columns.h"

#include "json/value.h"
#include "json/writer.h"

span find_column_value(span json, const char *name, buffer *scratch) {
    span key = {0}, value;
    json_cursor inside = json_enter(json);
    for (size_t index = 0; json_is_object(json) ? json_next_member(&inside, &key, &value)
                                                : json_next_item(&inside, &value);
         index++) {
        scratch->count = 0;
        if (json_is_object(json))
            put_unquoted(scratch, key);
        else
            put_count(scratch, index);
        size_t length = scratch->count;
        if (scratch->failed || (length > 0 && strncmp(name, scratch->items, length) != 0))
            continue;
        value = !name[length]         ? value
                : name[length] == '.' ? find_column_value(value, name + length + 1, scratch)
                                      : (span){0};
        if (value.length > 0)
            return value;
    }
    return (span){0};
}
