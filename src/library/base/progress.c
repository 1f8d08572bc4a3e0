#include "base/progress.h"

static _Thread_local bp_progress_callback *own_watcher;
static _Thread_local void *own_context;

void bp_watch_progress(bp_progress_callback *watcher, void *context) {
    own_watcher = watcher;
    own_context = context;
}

void progress_tell(double done, double whole) {
    if (own_watcher && whole > 0)
        own_watcher(own_context, done / whole);
}
