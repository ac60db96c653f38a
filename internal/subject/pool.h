/* The batch interface to a subject, plugin or program, running in one or more processes.
 *
 * The order of calls, with the signals acquired:
 *
 *     pool_new, pool_start
 *     pool_submit and pool_step, until every batch has settled
 *     pool_finish, unless the run is being given up
 *     pool_free
 *
 * A subject that crashes or hangs on a case is a fault of that case, and no error. An error (a
 * subject that will not start or breaks the protocol) leaves only pool_free to call. */
#ifndef SUBJECT_POOL_H
#define SUBJECT_POOL_H

#include "subject/batch.h"
#include "subject/handshake.h"

/* A crash or a hang. It is lent for the length of the callback. */
struct fault {
    struct ending ending;       /* ENDING_TIMED_OUT for a hang. */
    struct ending final_ending; /* What the process did in the end. */
    struct str message;
    int64_t duration_us; /* Since its last answer. */
    struct printed *printed;
    uint64_t attempt; /* From 1. */
    bool is_final;    /* Otherwise the request has, or will have, another callback. */
};

struct pool_options {
    const struct subject *subject;
    size_t jobs;
    size_t bits_slots;                      /* How many batches of bits can exist at once. */
    int64_t timeout_us, startup_timeout_us; /* 0 for none. */
    uint64_t retries;

    /* A reply to a batch of bits covers many cases from `index`, and a refusal all the rest.
     * Returning -1 ends the run. */
    int (*on_reply)(void *owner, struct batch *batch, size_t index, const struct reply *reply,
                    struct err *err);

    /* A final fault outweighs a reply that came before it, and the requests that continue its case
     * are dropped. In a batch of bits, faults come in order and the other cases are answered. */
    void (*on_fault)(void *owner, struct batch *batch, size_t index, const struct fault *fault);
    void *owner;
};

struct pool *pool_new(const struct pool_options *options);

/* Starts the first process and waits for its greeting; the others start when there is work. */
int pool_start(struct pool *pool, struct err *err);
const struct greeting *pool_greeting(const struct pool *pool);

/* Only when the subject takes bits. */
struct bits_slot *pool_bits_slot(const struct pool *pool, size_t slot);

/* `batch` is not empty, and is the pool's until all of it has settled. */
void pool_submit(struct pool *pool, struct batch *batch);

/* Moves everything along once. With `wait`, it first waits a short while for something to do. */
int pool_step(struct pool *pool, bool wait, struct err *err);

/* Ends the input of every process, and fails unless each then exits cleanly. */
int pool_finish(struct pool *pool, struct err *err);

/* Ends what is still running. NULL is allowed. */
void pool_free(struct pool *pool);

#endif
