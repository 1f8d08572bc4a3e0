#include "results/columns.h"

#include "json/value.h"
#include "json/writer.h"

span find_column_value(span json, const char *name, buffer *room) {
    span key = {0}, value;
    json_cursor inside = json_enter(json);
    for (size_t index = 0; json_is_object(json) ? json_next_member(&inside, &key, &value)
                                                : json_next_item(&inside, &value);
         index++) {
        room->count = 0;
        if (json_is_object(json))
            put_unquoted(room, key);
        else
            put_count(room, index);
        size_t length = room->count;
        if (room->failed || (length > 0 && strncmp(name, room->items, length) != 0))
            continue;
        value = !name[length]         ? value
                : name[length] == '.' ? find_column_value(value, name + length + 1, room)
                                      : (span){0};
        if (value.length > 0)
            return value;
    }
    return (span){0};
}
