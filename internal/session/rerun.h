/* Commands that run one case, or one file, again. */
#ifndef SESSION_RERUN_H
#define SESSION_RERUN_H

#include "report/event.h"
#include "session/settings.h"

/* Fills `argv` with the command for the case of `row`, or for the whole file if that is NULL.
 * `options` are those of this file alone. Returns `argv`. */
const struct strvec *rerun_command(struct strvec *argv, const struct settings *settings,
                                   const char *path, const struct strvec *options,
                                   const struct test_reported *row);

#endif
