/* The renderers that the settings ask for, behind one call. Valid when zeroed. */
#ifndef CONFORMANCE_REPORTS_H
#define CONFORMANCE_REPORTS_H

#include "conformance/settings.h"
#include "report/renderer.h"

#define REPORTS_MAX 6

struct reports {
    struct renderer *renderers[REPORTS_MAX]; /* NULL once one has failed. */
    size_t count;
    bool lost; /* One could not be opened or written; the others have been told why. */

    struct err unopened; /* Why one could not be opened, until there is a session to tell. */
};

void reports_open(struct reports *reports, const struct settings *settings);
void reports_emit(struct reports *reports, const struct event *event);
bool reports_want_passes(const struct reports *reports);

/* Sends the last event. A report that is lost on the way raises its exit code for those after. */
void reports_finish(struct reports *reports, struct session_finished *finished);
void reports_release(struct reports *reports);

#endif
