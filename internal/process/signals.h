/* The process-wide state that supervising children needs, borrowed and then given back.
 *
 * Between signals_acquire and signals_release, INT, TERM and HUP only record themselves, PIPE and
 * XFSZ are ignored so that writes fail instead, and descriptors 0 to 2 are open. The calls do not
 * nest. Signal handlers are global, so this is the one module with global state. */
#ifndef PROCESS_SIGNALS_H
#define PROCESS_SIGNALS_H

#include <poll.h>
#include <stdint.h>

#include "base/err.h"

int signals_acquire(struct err *err);

/* Restores the dispositions, the mask and the descriptors that signals_acquire found. */
void signals_release(void);

/* The first of INT, TERM and HUP that came, or 0. */
int signals_interrupt(void);

/* Becomes readable with an interrupt, and stays so. */
int signals_interrupt_fd(void);

/* The longest that signals_poll waits. */
#define SIGNALS_POLL_MAX_US INT64_C(100000)

/* Waits for `fds`, for a child to end or for an interrupt, and at most `limit_us`. `fds` must have
 * room for one entry past `count`.
 *
 * Returns the time to count against the children's deadlines. That is never more than was asked
 * for, so time that this process spent stopped, or blocked on its own output, is nobody's. */
int64_t signals_poll(struct pollfd *fds, nfds_t count, int64_t limit_us);

#endif
