/* A child in a process group of its own, with a known signal state and only chosen descriptors.
 *
 * The order of calls, with the signals acquired:
 *
 *     child_spawn
 *     signals_poll, until child_has_ended or a deadline
 *     child_reap if it has ended, otherwise child_stop (or child_terminate, a wait, child_reap)
 *
 * Reaping kills what is left of the group first, so no pipe stays open through a grandchild. A
 * descendant that leaves the group with setsid escapes. */
#ifndef PROCESS_CHILD_H
#define PROCESS_CHILD_H

#include <sys/types.h>

#include "base/ending.h"

#define CHILD_FDS_MAX 8

/* How long a child has between TERM and KILL. */
#define CHILD_GRACE_US INT64_C(250000)

struct child_spec {
    char *const *argv;
    const char *program;   /* A path, or NULL to seek argv[0] as a shell would. */
    char *const *envp;     /* NULL for our environment. */
    const char *directory; /* NULL for ours. It is entered before `program` is sought. */

    /* The child's descriptor i is a copy of fds[i], or of /dev/null for -1. It has no others. */
    int fds[CHILD_FDS_MAX];
    int fd_count;
};

struct child {
    pid_t pid; /* 0 when there is none. */
};

/* Returns 0, or the errno that kept the program from starting. */
int child_spawn(struct child *child, const struct child_spec *spec);

bool child_has_ended(const struct child *child);

/* Send the group TERM (and CONT, in case it is stopped), or KILL. With no child, they do nothing.
 */
void child_terminate(const struct child *child);
void child_kill(const struct child *child);

/* Kills the group and collects the child. `escalated` tells that it was still running. */
struct ending child_reap(struct child *child);

/* Terminates, waits out the grace period if need be, and reaps. */
struct ending child_stop(struct child *child);

/* A pipe for talking to a child: both ends close on exec, and ends[ours] does not block.
 * Returns 0 or an errno. */
int child_pipe(int ends[2], int ours);

/* Closes `*fd` unless it is -1, and leaves it -1. */
void fd_close(int *fd);

#endif
