/* The unit of work for a subject: requests in order, as text or as bits. Valid when zeroed. */
#ifndef SUBJECT_BATCH_H
#define SUBJECT_BATCH_H

#include "process/capture.h"
#include "subject/protocol.h"

/* What the cases of a batch of bits have in common. */
struct bits_shape {
    const char *operation, *context;
    size_t operand_count;               /* Up to BITS_OPERANDS_MAX. */
    size_t operand_words, result_words; /* Up to BITS_WORDS_MAX each. */
    size_t operand_digits;              /* Of an operand in hex. */
};

/* A crash, or a hang that was ended at its deadline. It is lent for the length of the callback. */
struct death {
    struct process_end end; /* Its time is since the last answer. */
    struct str message;
    uint64_t attempt; /* From 1. */
    bool is_final;    /* Otherwise the request has, or will have, another callback. */
};

struct batch_entry {
    size_t end;     /* Of its line. */
    bool continues; /* It is of one case with the request before it. */
};

struct batch {
    size_t count;
    size_t settled;          /* The first so many have had their last callback. */
    struct printed *printed; /* Gets what the subject prints meanwhile; may be NULL. */
    bool is_alone; /* It is one case, and no other may be in flight with it in one process. */

    /* Every request ends in a reply or in a final death. Replies come in order, each for the
     * requests `first` up to `end`: one as text, or many as bits. Returning -1 ends the run. */
    int (*on_reply)(struct batch *batch, size_t first, size_t end, const struct reply *reply,
                    struct err *err);

    /* A final death outweighs a reply that came before it, and the requests that continue its case
     * are dropped. */
    void (*on_death)(struct batch *batch, size_t index, const struct death *death);

    /* As text. */
    uint64_t first_number;
    struct buf lines;
    struct batch_entry *requests;
    size_t capacity;

    /* As bits, when `shape` is set. */
    const struct bits_shape *shape;
    struct bits_slot *slot; /* One of the subject's, which holds the operands. */

    struct batch *next; /* The subject's. */
};

/* Empties it, callbacks included. Its requests will be numbered from `first_number`. */
void batch_reset(struct batch *batch, uint64_t first_number);
void batch_add(struct batch *batch, const struct request *request, bool continues);

/* The lines of requests `first` up to `end`. */
struct str batch_lines(const struct batch *batch, size_t first, size_t end);

/* Request `index` of a text batch. It borrows from the two buffers, which are the caller's. */
struct request batch_request(const struct batch *batch, size_t index, struct buf *line,
                             struct fields *fields);

/* The context of request `index`, as it is sent. */
struct str batch_context(const struct batch *batch, size_t index);

/* The index after the last request of the case that request `index` belongs to. */
size_t batch_case_end(const struct batch *batch, size_t index);

/* Fills the empty `copy` with the requests `first` up to `end` of a text batch. */
void batch_copy(struct batch *copy, const struct batch *batch, size_t first, size_t end);
void batch_release(struct batch *batch);

#endif
