/* Commands that run one case, or one file, again. */
#ifndef SESSION_RERUN_H
#define SESSION_RERUN_H

#include "report/event.h"
#include "session/settings.h"

/* Those of one file. Valid when zeroed. */
struct rerun {
    struct strvec argv;
    size_t start_count; /* The words that all of its commands start with are made once. */
};

/* The command for the case of `row`, or for the whole file if that is NULL. `options` are those of
 * this file alone. It lasts until the next call. */
const struct strvec *rerun_command(struct rerun *rerun, const struct settings *settings,
                                   const char *path, const struct strvec *options,
                                   const struct test_reported *row);

void rerun_release(struct rerun *rerun);

#endif
