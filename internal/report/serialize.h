/* Events as version 1 records of the event stream, with every field bounded. */
#ifndef REPORT_SERIALIZE_H
#define REPORT_SERIALIZE_H

#include "report/event.h"

/* Each appends one line; a progress event appends nothing. */
void serialize_header(struct buf *out);
void serialize_event(struct buf *out, const struct event *event);
void serialize_summary(struct buf *out, const struct summary *summary);

#endif
