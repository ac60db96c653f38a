/* The kind `tap`: a program's report in the Test Anything Protocol, versions 12 to 14. */
#ifndef C_TAP_H
#define C_TAP_H

#include "c/verdict.h"

/* Judges the file as a whole. `points` gets the test points, sorted by name, if the report is
 * valid; the verdict's `parse` is PARSE_PARSED just then. */
struct verdict tap_judge(struct arena *arena, struct task *task, bool ignore_non_tap,
                         struct case_list *points);

#endif
