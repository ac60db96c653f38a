#include "process/crew.h"

#include <assert.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/mem.h"
#include "process/child.h"
#include "process/signals.h"

enum slot_state {
    SLOT_FREE,
    SLOT_RUNNING,
    SLOT_STOPPING, /* It has had TERM, and its deadline is now that of the grace. */
    SLOT_ENDED,
};

struct slot {
    enum slot_state state;
    struct task task;
    struct child child;
    int fds[TASK_STREAM_COUNT];
    int64_t started_us, left_us;
    bool dies_at_overflow;
};

struct crew {
    struct slot *slots;
    size_t size, busy;
    struct pollfd *polled; /* One for each stream of each slot, and one for signals_poll. */
};

struct crew *crew_new(size_t size)
{
    struct crew *crew = mem_new(1, sizeof *crew);

    crew->size = size;
    crew->slots = mem_new(size, sizeof *crew->slots);
    crew->polled = mem_new(size * TASK_STREAM_COUNT + 1, sizeof *crew->polled);
    return crew;
}

size_t crew_busy(const struct crew *crew)
{
    return crew->busy;
}

bool crew_has_room(const struct crew *crew)
{
    return crew->busy < crew->size;
}

static struct slot *find_slot(struct crew *crew, enum slot_state state)
{
    for (size_t i = 0; i < crew->size; i++)
        if (crew->slots[i].state == state)
            return &crew->slots[i];
    return NULL;
}

static int spawn(struct slot *slot, const struct task_spec *spec)
{
    const bool wanted[TASK_STREAM_COUNT] = {true, !spec->merges_output, spec->has_records};
    int theirs[TASK_STREAM_COUNT], error = 0;

    for (int i = 0; i < TASK_STREAM_COUNT; i++) {
        int ends[2] = {-1, -1};

        if (wanted[i] && !error)
            error = child_pipe(ends, 0);
        slot->fds[i] = ends[0];
        theirs[i] = ends[1];
    }
    struct child_spec child = {
        .argv = spec->argv,
        .program = spec->program,
        .envp = spec->envp,
        .directory = spec->directory,
        .fds = {-1, theirs[TASK_OUT], theirs[spec->merges_output ? TASK_OUT : TASK_ERR],
                [TASK_RECORD_FD] = theirs[TASK_RECORDS]},
        .fd_count = TASK_RECORD_FD + spec->has_records,
    };

    if (!error)
        error = child_spawn(&slot->child, &child);
    for (int i = 0; i < TASK_STREAM_COUNT; i++)
        fd_close(&theirs[i]);
    return error;
}

static void end(struct slot *slot, struct ending ending)
{
    struct task *task = &slot->task;

    for (int i = 0; i < TASK_STREAM_COUNT; i++)
        capture_drain(&task->streams[i], NULL, &slot->fds[i]);
    task->ending = task->final_ending = ending;
    if (slot->state == SLOT_STOPPING)
        task->ending = (struct ending){ENDING_TIMED_OUT, .escalated = ending.escalated};
    task->duration_us = clock_now_us() - slot->started_us;
    slot->state = SLOT_ENDED;
}

void crew_start(struct crew *crew, const struct task_spec *spec, void *owner)
{
    struct slot *slot = find_slot(crew, SLOT_FREE);

    assert(slot);
    crew->busy++;
    slot->state = SLOT_RUNNING;
    slot->task.owner = owner;
    for (int i = 0; i < TASK_STREAM_COUNT; i++)
        capture_clear(&slot->task.streams[i]);
    slot->started_us = clock_now_us();
    slot->left_us = spec->timeout_us ? spec->timeout_us : INT64_MAX;
    slot->dies_at_overflow = spec->dies_at_overflow;
    int error = spawn(slot, spec);

    if (error)
        end(slot, (struct ending){ENDING_SPAWN_FAILED, error});
}

static bool is_alive(const struct slot *slot)
{
    return slot->state == SLOT_RUNNING || slot->state == SLOT_STOPPING;
}

static void stop(struct slot *slot)
{
    child_terminate(&slot->child);
    slot->state = SLOT_STOPPING;
    slot->left_us = CHILD_GRACE_US;
}

static void attend(struct slot *slot, const struct pollfd *polled, int64_t waited_us)
{
    bool overflowed = false;

    for (int i = 0; i < TASK_STREAM_COUNT; i++) {
        if (polled[i].revents)
            capture_read(&slot->task.streams[i], NULL, &slot->fds[i]);
        overflowed = overflowed || capture_overflowed(&slot->task.streams[i]);
    }
    slot->left_us -= waited_us;
    if (child_has_ended(&slot->child) || (overflowed && slot->dies_at_overflow) ||
        (slot->left_us <= 0 && slot->state == SLOT_STOPPING))
        end(slot, child_reap(&slot->child));
    else if (slot->left_us <= 0)
        stop(slot);
}

/* Returns false, at once, if no child is alive. */
static bool poll_once(struct crew *crew)
{
    int64_t limit_us = INT64_MAX;
    nfds_t count = 0;

    for (const struct slot *slot = crew->slots; slot < crew->slots + crew->size; slot++) {
        if (!is_alive(slot))
            continue;
        for (int i = 0; i < TASK_STREAM_COUNT; i++)
            crew->polled[count++] = (struct pollfd){.fd = slot->fds[i], .events = POLLIN};
        limit_us = slot->left_us < limit_us ? slot->left_us : limit_us;
    }
    if (!count)
        return false;
    int64_t waited_us = signals_poll(crew->polled, count, limit_us);
    const struct pollfd *polled = crew->polled;

    for (struct slot *slot = crew->slots; slot < crew->slots + crew->size; slot++) {
        if (is_alive(slot)) {
            attend(slot, polled, waited_us);
            polled += TASK_STREAM_COUNT;
        }
    }
    return true;
}

struct task *crew_wait(struct crew *crew)
{
    struct slot *slot = find_slot(crew, SLOT_ENDED);

    if (!slot && poll_once(crew))
        slot = find_slot(crew, SLOT_ENDED);
    if (!slot)
        return NULL;
    slot->state = SLOT_FREE;
    crew->busy--;
    return &slot->task;
}

void crew_free(struct crew *crew)
{
    if (!crew)
        return;
    for (struct slot *slot; (slot = find_slot(crew, SLOT_RUNNING)) != NULL;)
        stop(slot);
    while (poll_once(crew))
        continue;
    for (size_t i = 0; i < crew->size; i++)
        for (int j = 0; j < TASK_STREAM_COUNT; j++)
            capture_release(&crew->slots[i].task.streams[j]);
    free(crew->slots);
    free(crew->polled);
    free(crew);
}
