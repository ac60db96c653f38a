/* The files of a run, in the order that they run, and those that were left out. Valid when zeroed.
 *
 * It is built before any report is open, so its warnings wait in a list for the session. */
#ifndef CONFORMANCE_ROSTER_H
#define CONFORMANCE_ROSTER_H

#include "conformance/settings.h"

struct roster {
    struct strvec files;
    struct strvec excluded, excluded_by; /* Paths, and the glob that took each. */
    struct strvec warnings;              /* In threes: kind, pattern, message. */
};

int roster_collect(struct roster *roster, const struct settings *settings, void *config,
                   struct err *err);

/* Adds a file that another one includes, unless it is there already. */
int roster_include(struct roster *roster, const struct settings *settings, const char *path,
                   struct err *err);

/* Adds a warning for each --exclude that has taken no file. */
void roster_check_exclusions(struct roster *roster, const struct settings *settings);

/* The name that a file has in ids. */
const char *roster_base_name(const struct settings *settings, const char *path);

void roster_release(struct roster *roster);

#endif
