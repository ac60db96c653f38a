/* One long-lived process of a subject, driven through a queue of batches whatever it does.
 *
 * When the process dies or falls silent, the request that it died on gets the blame, and a new
 * process carries on with the next one. If it is not sure which request that was, as
 * when answers were lost in a program's buffer, the unanswered ones are replayed one at a time. A
 * death that the replay does not repeat goes to the first of them, because it did happen.
 *
 * A like death on a later request repeats the first only if the program can lose answers, and that
 * is tested. Even so it may be a second death. So a case that is known to be fatal is never in
 * flight with another (batch.is_alone), and cannot explain another's death. */
#ifndef SUBJECT_INSTANCE_H
#define SUBJECT_INSTANCE_H

#include "base/arena.h"
#include "subject/connection.h"
#include "subject/plugin.h"

struct cursor {
    struct batch *batch; /* NULL past the end of the queue. */
    size_t index;
};

/* Valid when zeroed, once `subject` and the connection's child are set. */
struct instance {
    struct subject *subject;
    struct connection connection;
    bool greeted;
    size_t queued; /* Batches. */

    /* Private. */
    struct plugin_state plugin; /* It stays zeroed for a program. */
    struct batch *last;
    struct cursor awaited, unsent; /* The requests between the two are in flight. */
    size_t in_flight;
    size_t singly;     /* How many of the next requests go one at a time. */
    size_t last_sent;  /* In bytes. */
    uint64_t attempts; /* That the awaited request has used up. */

    /* A program that times out with neither may be holding its replies back. */
    bool has_replied;   /* Since a request was last blamed. */
    bool has_caught_up; /* At some time, it had answered all that it was sent. */

    /* During a replay: the death that it is to explain, and the first request left unanswered. */
    struct replay {
        struct cursor first;
        struct death death;
        struct arena output;   /* That of `death`. */
        bool was_unread;       /* It died before it read that request. */
        struct buf flush_test; /* The requests of that test, while it lasts. */
    } replay;
    enum {
        FLUSHING_UNTESTED,
        FLUSHES_EACH_REPLY,
        MAY_LOSE_REPLIES
    } flushing;
};

int instance_start(struct instance *instance, struct err *err);
void instance_enqueue(struct instance *instance, struct batch *batch);

/* Starts the process if there is work for it, and sends what may be sent. It is due before each
 * children_wait. */
int instance_send(struct instance *instance, struct err *err);

/* Acts on what children_wait has brought. */
int instance_service(struct instance *instance, struct err *err);

void instance_release(struct instance *instance);

#endif
