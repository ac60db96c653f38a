#include "subject/subject.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/signals.h"

int subject_start(struct subject *subject, const struct subject_spec *spec, struct err *err)
{
    *subject = (struct subject){.spec = *spec};
    int error = spec->bits_slots
                    ? shared_init(&subject->slots, spec->bits_slots * sizeof(struct bits_slot))
                    : 0;

    if (error)
        return err_set(err, "cannot share memory with the subject: %s", strerror(error));
    children_init(&subject->children, spec->jobs);
    return spec->driver->start(subject, err);
}

void subject_submit(struct subject *subject, struct batch *batch)
{
    batch->next = NULL;
    if (subject->first_waiting)
        subject->last_waiting->next = batch;
    else
        subject->first_waiting = batch;
    subject->last_waiting = batch;
}

int subject_step(struct subject *subject, bool wait, struct err *err)
{
    const struct driver *driver = subject->spec.driver;

    if (driver->dispatch(subject, err) < 0)
        return -1;
    if (!driver->service)
        return 0;
    children_wait(&subject->children, wait);
    for (size_t i = 0; i < subject->children.count; i++) {
        if (signals_interrupt())
            return err_set(err, "interrupted");
        if (driver->service(subject, i, err) < 0)
            return -1;
    }
    return driver->dispatch(subject, err);
}

int subject_finish(struct subject *subject, struct err *err)
{
    return subject->spec.driver->finish ? subject->spec.driver->finish(subject, err) : 0;
}

void subject_release(struct subject *subject)
{
    size_t child_count = subject->children.count;

    children_release(&subject->children);
    if (subject->state)
        subject->spec.driver->release(subject->state, child_count);
    shared_release(&subject->slots);
    printed_release(&subject->outside_cases);
    capture_release(&subject->checker_reports);
    capture_release(&subject->rejections.message);
    free(subject->greeting.name);
    free(subject->greeting.features);
    *subject = (struct subject){0};
}

struct batch *subject_next_batch(struct subject *subject)
{
    struct batch *batch = subject->first_waiting;

    if (batch)
        subject->first_waiting = batch->next;
    return batch;
}

bool subject_report_death(const struct subject *subject, struct batch *batch, size_t index,
                          struct death death, struct str detail)
{
    const struct subject_spec *spec = &subject->spec;
    struct buf message = {0};

    buf_add_text(&message, "the subject ");
    if (death.end.ending.kind == ENDING_TIMED_OUT)
        buf_printf(&message, "gave no answer within %g s%s",
                   (double)spec->timeout_us / US_PER_SECOND,
                   death.end.ending.escalated ? ", ignored SIGTERM and was killed" : "");
    else
        ending_describe(death.end.ending, &message);
    buf_add_str(&message, detail);
    death.message = buf_str(&message);
    death.is_final = death.attempt > spec->retries;
    batch->on_death(batch, index, &death);
    buf_release(&message);
    return death.is_final;
}

int subject_fail_to_spawn(struct subject *subject, int error, struct err *err)
{
    const char *directory = subject->spec.directory;

    subject->spawn_error = error;
    return err_set(err, "cannot start the subject: %s%s%s: %s", subject->spec.argv.items[0],
                   directory ? " in " : "", directory ? directory : "", strerror(error));
}
