/* A case in words, shared by the reports that people read. */
#ifndef REPORT_DESCRIBE_H
#define REPORT_DESCRIBE_H

#include "report/event.h"

/* The failure's message, then its expected and actual values, a line each. Not made inert. */
void describe_failure(struct buf *out, const struct failure *failure);

/* One labelled line for each line of `value`, cut to a size that suits a screen. It is inert. */
void describe_field(struct buf *out, const char *indent, const char *label, struct str value);

/* Such lines for all that is known of a case: as written, expected, actual, how to rerun it. */
void describe_case(struct buf *out, const char *indent, const struct test_reported *row);

#endif
