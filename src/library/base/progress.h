/* How far a long loop has got. */
#ifndef BASE_PROGRESS_H
#define BASE_PROGRESS_H

#include "blurpath.h"

/* Tells the thread's bp_watch_progress callback. Without one it costs nothing. */
void progress_tell(double done, double whole);

#endif
