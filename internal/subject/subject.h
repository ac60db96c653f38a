/* The implementation under test, behind one interface of batches, however it is reached.
 *
 * The order of calls, with the signals acquired:
 *
 *     subject_start
 *     subject_submit and subject_step, until every batch has settled
 *     subject_finish, unless the run is being given up
 *     subject_release
 *
 * A subject that crashes or hangs on a case has died on that case, which is no error. After an
 * error (a subject that will not start or breaks the protocol) only subject_release is left. */
#ifndef SUBJECT_SUBJECT_H
#define SUBJECT_SUBJECT_H

#include "process/child.h"
#include "subject/batch.h"
#include "subject/shared.h"

/* What to run, and how. What it points to must outlive the subject. */
struct subject_spec {
    const struct driver *driver;
    const char *backend;
    const char *name; /* The program or the library, as the user knows it. */
    struct strvec argv;
    bool is_plugin;        /* Then `argv` starts the worker. */
    size_t wrapper_words;  /* The first so many of argv are a wrapper's, such as an emulator's. */
    const char *directory; /* NULL for ours. */

    /* For a process for each case. */
    bool reject_statuses[UINT8_MAX + 1]; /* By exit status. */
    const char *input_suffix;            /* Of the file that holds its input. */

    size_t jobs;
    size_t bits_slots;                      /* How many batches of bits can exist at once. */
    int64_t timeout_us, startup_timeout_us; /* 0 for none. */
    uint64_t retries;
};

#define GREETING_NAME_MAX 1024

/* What a subject says of itself. `name` is NULL until it has. */
struct greeting {
    char *name, *features;
    bool takes_bits;
};

/* A program that has rejected every input with one message, as an interpreter does that lacks its
 * script. */
struct uniform_rejections {
    uint64_t count; /* 0 once it has done anything else. */
    struct capture message;
    uint64_t input_size, unread_size; /* In all, on its standard input. */
};

/* Valid when zeroed. */
struct subject {
    struct subject_spec spec;
    struct greeting greeting;
    int spawn_error; /* The errno, if an error was that a process could not be started. */
    struct printed outside_cases;   /* What it printed with no request in hand. */
    struct capture checker_reports; /* By valgrind or a sanitizer, other than with a death. */

    struct uniform_rejections rejections;

    /* For the driver. */
    struct children children; /* One for each of spec.jobs, as far as descriptors allow. */
    struct shared slots;      /* Of struct bits_slot. */
    struct batch *first_waiting, *last_waiting;
    void *state;
};

/* One way to reach a subject. */
struct driver {
    int (*start)(struct subject *subject, struct err *err);

    /* Gives waiting batches to the processes that have room, and starts those as needed. */
    int (*dispatch)(struct subject *subject, struct err *err);

    /* The rest may be NULL. This one acts on what children_wait has brought from one child. */
    int (*service)(struct subject *subject, size_t child, struct err *err);
    int (*finish)(struct subject *subject, struct err *err);

    /* Frees `state`, which has room for `child_count` children. They have ended. */
    void (*release)(void *state, size_t child_count);
    bool is_per_case; /* Each case has a process to itself. */
};

/* Fills the greeting. The caller owes subject_release either way. */
int subject_start(struct subject *subject, const struct subject_spec *spec, struct err *err);

/* Only when the subject takes bits. */
static inline struct bits_slot *subject_bits_slot(const struct subject *subject, size_t slot)
{
    return (struct bits_slot *)subject->slots.memory + slot;
}

/* `batch` is not empty, and is the subject's until all of it has settled. */
void subject_submit(struct subject *subject, struct batch *batch);

/* Moves everything along once. With `wait`, it first waits a short while for something to do. */
int subject_step(struct subject *subject, bool wait, struct err *err);

/* Ends the input of every process, and fails unless each then exits cleanly. */
int subject_finish(struct subject *subject, struct err *err);

/* Ends what is still running. */
void subject_release(struct subject *subject);

/* ---- For drivers ---- */

/* Takes the batch that has waited longest; NULL if there is none. */
struct batch *subject_next_batch(struct subject *subject);

/* Hands a death to the batch. Its message is made here, and ends in `detail`. Returns whether
 * the death is final, which depends on its `attempt`. */
bool subject_report_death(const struct subject *subject, struct batch *batch, size_t index,
                          struct death death, struct str detail);

/* Records and words the errno of a spawn. Always returns -1. */
int subject_fail_to_spawn(struct subject *subject, int error, struct err *err);

#endif
