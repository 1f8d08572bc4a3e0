#include "blurpath.h"

const char *bp_version(void) {
    return BP_VERSION;
}
