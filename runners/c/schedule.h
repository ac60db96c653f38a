/* Keeps the pool busy with the session's files, and reports them in their order. */
#ifndef C_SCHEDULE_H
#define C_SCHEDULE_H

#include "c/run.h"

/* Returns when every file that it took is finished. It frees the pool, which a stop must end
 * before the files are cleared away. */
void schedule(struct run *run);

#endif
