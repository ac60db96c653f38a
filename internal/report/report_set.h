/* The renderers that a run asks for, behind one call. Valid when zeroed. */
#ifndef REPORT_REPORT_SET_H
#define REPORT_REPORT_SET_H

#include "report/renderer.h"

#define REPORT_SET_MAX 6

enum color_choice {
    COLOR_AUTO,
    COLOR_ALWAYS,
    COLOR_NEVER
};

/* The options of the same names. The paths must outlive the set. */
struct report_settings {
    bool json, omit_passes, annotations, quiet, verbose, list;
    bool is_silent; /* For a caller that reads the file set itself: no list and no warnings. */
    const char *events_path, *junit_path;
    enum color_choice color;
};

struct report_set {
    struct renderer *renderers[REPORT_SET_MAX]; /* NULL once one has failed. */
    size_t count;
    bool lost;        /* One could not be opened or written; the others have been told why. */
    bool has_started; /* It has had session_started. */

    /* Private. */
    bool omits_warnings;
    struct err unopened;    /* Why one could not be opened, until there is a session to tell. */
    struct strvec warnings; /* Likewise: the kind, the pattern and the message of each. */
};

/* `cancel_fd` is that of struct output. */
void report_set_open(struct report_set *set, const struct report_settings *settings, int cancel_fd);
void report_set_emit(struct report_set *set, const struct event *event);

/* One that comes before session_started, or even before report_set_open, waits for that event. */
void report_set_warn(struct report_set *set, const char *kind, const char *pattern,
                     const char *format, ...) PRINTF_LIKE(4);

/* Whether any report would show the row of one more such case. The group's count is not read. */
bool report_set_wants_row(const struct report_set *set, const struct case_group *group);

/* Sends the last event. If a report is lost, even now, this raises the exit code in `finished`, and
 * the files that were finished with the old one are finished again. */
void report_set_finish(struct report_set *set, struct session_finished *finished);
void report_set_release(struct report_set *set);

#endif
