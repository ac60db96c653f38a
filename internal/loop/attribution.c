#include "loop/attribution.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/mem.h"
#include "base/signals.h"

enum {
    RERUNS_MAX = 64,
    RERUNS_A_FILE_MAX = 16, /* So that one file with many crashes leaves reruns for the others. */
    KEPT_MAX = RERUNS_MAX * RERUNS_A_FILE_MAX,
    BUDGET_IN_TIMEOUTS = 6,
};

#define BUDGET_WITHOUT_TIMEOUT_US (60 * US_PER_SECOND)

struct crashed_case {
    struct batch batch; /* First, for note_death. Its requests; as bits, with `operands`. */
    uint64_t operands[BITS_OPERANDS_MAX * BITS_WORDS_MAX];
    const char *path;
    const char *name;        /* NULL stands for the cases of this file that were past a cap. */
    bool has_died, has_hung; /* When run alone. */
};

void crash_list_add(struct crash_list *list, const char *path, struct str name,
                    const struct batch *batch, size_t first, size_t end)
{
    const struct crashed_case *last = list->count ? &list->items[list->count - 1] : NULL;
    bool same_file = last && strcmp(last->path, path) == 0;

    if (same_file && !last->name)
        return;
    list->of_last_file = same_file ? list->of_last_file + 1 : 1;
    list->items = mem_reserve(list->items, &list->capacity, list->count + 1, sizeof *list->items);
    struct crashed_case *crashed = &list->items[list->count++];

    *crashed = (struct crashed_case){.path = arena_str(&list->arena, str_of(path)).data};
    if (list->of_last_file > RERUNS_A_FILE_MAX || list->count > KEPT_MAX)
        return;
    crashed->name = arena_str(&list->arena, name).data;
    if (!batch->shape) {
        batch_copy(&crashed->batch, batch, first, end);
        return;
    }
    size_t words = batch->shape->operand_count * batch->shape->operand_words;

    crashed->batch.count = 1;
    crashed->batch.shape = batch->shape;
    memcpy(crashed->operands, batch->slot->operands + first * words, words * sizeof(uint64_t));
}

static int ignore_reply(struct batch *batch, size_t first, size_t end, const struct reply *reply,
                        struct err *err)
{
    (void)batch, (void)first, (void)end, (void)reply, (void)err;
    return 0;
}

static void note_death(struct batch *batch, size_t index, const struct death *death)
{
    struct crashed_case *crashed = (struct crashed_case *)batch;

    (void)index;
    crashed->has_died = true;
    crashed->has_hung = death->end.ending.kind == ENDING_TIMED_OUT;
}

static enum attribution rerun_alone(struct crashed_case *crashed, struct subject_spec spec,
                                    int64_t deadline_us)
{
    struct batch *batch = &crashed->batch;
    int64_t left_us = deadline_us - signals_clock_us();
    struct subject subject;
    struct err ignored;

    if (left_us <= 0)
        return ATTRIBUTION_TIME_BUDGET;
    spec.jobs = 1;
    spec.bits_slots = batch->shape != NULL;
    spec.retries = 0;
    if (!spec.startup_timeout_us || spec.startup_timeout_us > left_us)
        spec.startup_timeout_us = left_us;
    bool is_up = subject_start(&subject, &spec, &ignored) == 0 &&
                 (!batch->shape || subject.greeting.takes_bits);

    batch->slot = subject.slots.memory;
    if (is_up && batch->shape)
        memcpy(batch->slot->operands, crashed->operands, sizeof crashed->operands);
    batch->on_reply = ignore_reply;
    batch->on_death = note_death;
    subject_submit(&subject, batch);
    while (is_up && batch->settled < batch->count && signals_clock_us() < deadline_us)
        is_up = subject_step(&subject, true, &ignored) == 0;
    subject_release(&subject);
    if (crashed->has_died)
        return ATTRIBUTION_ATTRIBUTED;
    if (is_up && batch->settled == batch->count)
        return ATTRIBUTION_NO_REPRODUCTION;
    return signals_clock_us() >= deadline_us ? ATTRIBUTION_TIME_BUDGET : ATTRIBUTION_PROBE_FAILED;
}

void crash_list_attribute(struct crash_list *list, struct session *session,
                          const struct subject_spec *spec)
{
    int64_t deadline_us =
        signals_clock_us() +
        (spec->timeout_us ? BUDGET_IN_TIMEOUTS * spec->timeout_us : BUDGET_WITHOUT_TIMEOUT_US);
    uint64_t reruns = 0;

    for (size_t i = 0; i < list->count && !signals_interrupt();) {
        int64_t started_us = clock_now_us();
        struct crash_attribution found = {list->items[i].path,
                                          .disposition = ATTRIBUTION_NO_REPRODUCTION};

        for (; i < list->count && strcmp(list->items[i].path, found.path) == 0; i++) {
            struct crashed_case *crashed = &list->items[i];

            if (found.disposition != ATTRIBUTION_NO_REPRODUCTION)
                continue;
            if (!crashed->name || reruns + found.isolation_reruns == RERUNS_MAX) {
                found.disposition = ATTRIBUTION_RUN_CAP;
                continue;
            }
            found.isolation_reruns += signals_clock_us() < deadline_us;
            found.disposition = rerun_alone(crashed, *spec, deadline_us);
            found.culprit_test = crashed->has_died ? crashed->name : NULL;
            found.hangs_alone = crashed->has_hung;
        }
        reruns += found.isolation_reruns;
        found.attribution_us = clock_now_us() - started_us;
        session_emit(session,
                     &(struct event){EVENT_CRASH_ATTRIBUTION, .crash_attribution = &found});
    }
}

void crash_list_release(struct crash_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        batch_release(&list->items[i].batch);
    free(list->items);
    arena_release(&list->arena);
}
