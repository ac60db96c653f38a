/* One process of a subject, as a source of lines. It knows nothing of cases, and never blocks.
 *
 * The order of calls:
 *
 *     connection_spawn
 *     children_wait, connection_collect, then connection_next_line until it is false; and again
 *
 * until the child has ended, after which it can be spawned again. Requests go to child->input. */
#ifndef SUBJECT_CONNECTION_H
#define SUBJECT_CONNECTION_H

#include "process/child.h"
#include "subject/protocol.h"

/* Valid when zeroed, once `child` is set. */
struct connection {
    struct child *child; /* Borrowed. */
    struct fields line;  /* What connection_next_line found. */
    bool line_overlong;  /* Only its start is there. */
    uint64_t received;   /* Bytes of replies, since the spawn. */

    /* Private. */
    struct buf inbox;
    size_t consumed, searched;
    uint64_t limit; /* Of `received`. */
    bool dropping, closed_replies;
};

void connection_spawn(struct connection *connection, const struct child_spec *spec);

/* Takes over the replies that the child has written. */
void connection_collect(struct connection *connection);

/* Adds bytes as if they had come through the pipe of replies. */
void connection_add_replies(struct connection *connection, struct str bytes);

bool connection_next_line(struct connection *connection);

/* The bytes after the last whole line. */
struct str connection_fragment(const struct connection *connection);

/* Stops the child. Replies still to come are too late, unless they are among the first `made`
 * bytes, which it is known to have made by now. */
void connection_stop(struct connection *connection, uint64_t made);

/* After the end: appends what the pipes tell of why the subject fell silent, if anything. */
void connection_explain_silence(const struct connection *connection, struct buf *out);

void connection_release(struct connection *connection);

#endif
