/* A result whose points are objects, as it would be with arrays. */
#ifndef COMPARE_ARRAY_FORM_H
#define COMPARE_ARRAY_FORM_H

#include "base/buffer.h"

void put_in_array_form(buffer *out, span result);

#endif
