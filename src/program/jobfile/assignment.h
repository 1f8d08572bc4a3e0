/* Changing a setting's JSON by a dotted path. */
#ifndef JOBFILE_ASSIGNMENT_H
#define JOBFILE_ASSIGNMENT_H

#include "keys/keys.h"

/* `rest` is what follows the key: "=VALUE" or ".a.b=VALUE". The tree may start as NULL. A step into
 * a list is an item's name or its index, and missing objects are made on the way. */
bool assign_inside(cJSON **tree, const char *key, const char *rest, bp_error *error);

#endif
