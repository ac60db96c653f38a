/* The pass after all verdicts that reruns crashed cases alone, each in a fresh process, to tell a
 * case that crashes from one that an earlier case set up. It changes no verdict. */
#ifndef LOOP_ATTRIBUTION_H
#define LOOP_ATTRIBUTION_H

#include "base/arena.h"
#include "session/session.h"
#include "subject/subject.h"

/* The crashed cases, by file. Valid when zeroed. */
struct crash_list {
    struct crashed_case *items;
    size_t count, capacity;
    size_t of_last_file;
    struct arena arena;
};

/* The case is the requests `first` up to `end` of `batch`. */
void crash_list_add(struct crash_list *list, const char *path, struct str name,
                    const struct batch *batch, size_t first, size_t end);

/* Sends one crash_attribution for each file. `spec` is that of the run. */
void crash_list_attribute(struct crash_list *list, struct session *session,
                          const struct subject_spec *spec);
void crash_list_release(struct crash_list *list);

#endif
