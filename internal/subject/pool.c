#include "subject/pool.h"

#include <stdlib.h>

#include "base/mem.h"
#include "subject/handshake.h"
#include "subject/instance.h"
#include "subject/stderr.h"

/* One batch to work on and one behind it, so that a subject never waits for the judge. */
enum {
    QUEUE_DEPTH = 2
};

static int start(struct subject *subject, struct err *err)
{
    struct instance *pool = subject->state = mem_new(subject->children.count, sizeof *pool);

    for (size_t i = 0; i < subject->children.count; i++)
        pool[i] = (struct instance){subject, {&subject->children.items[i]}};
    int rc = instance_start(&pool[0], err);

    while (rc == 0 && !pool[0].greeted)
        rc = subject_step(subject, true, err);
    return rc;
}

static int dispatch(struct subject *subject, struct err *err)
{
    struct instance *pool = subject->state;

    while (subject->first_waiting) {
        struct instance *idlest = &pool[0];

        for (size_t i = 1; i < subject->children.count; i++)
            if (pool[i].queued < idlest->queued)
                idlest = &pool[i];
        if (idlest->queued == QUEUE_DEPTH)
            break;
        instance_enqueue(idlest, subject_next_batch(subject));
    }
    for (size_t i = 0; i < subject->children.count; i++)
        if (instance_send(&pool[i], err) < 0)
            return -1;
    return 0;
}

static int service(struct subject *subject, size_t child, struct err *err)
{
    struct instance *pool = subject->state;

    return instance_service(&pool[child], err);
}

static int finish(struct subject *subject, struct err *err)
{
    struct instance *pool = subject->state;

    for (size_t i = 0; i < subject->children.count; i++) {
        child_end_input(pool[i].connection.child);
        /* An exit has the deadline of a start: a leak checker may take longer than a case. */
        child_set_timeout(pool[i].connection.child, subject->spec.startup_timeout_us);
    }
    for (size_t i = 0; i < subject->children.count; i++) {
        struct connection *connection = &pool[i].connection;

        while (child_is_alive(connection->child))
            if (subject_step(subject, true, err) < 0)
                return -1;
        if (connection->child->state != CHILD_ENDED)
            continue;
        stderr_collect_reports(connection->child->end.err.bytes, &subject->checker_reports);
        if (handshake_check_exit(connection, err) < 0)
            return -1;
    }
    return 0;
}

static void release(void *state, size_t child_count)
{
    struct instance *pool = state;

    for (size_t i = 0; i < child_count; i++)
        instance_release(&pool[i]);
    free(pool);
}

const struct driver pool_driver = {start, dispatch, service, finish, release};
