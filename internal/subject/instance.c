#include "subject/instance.h"

#include "subject/handshake.h"

enum {
    FLUSH_TEST_SIZE_MAX = 4096
};

int instance_start(struct instance *instance, struct err *err)
{
    struct child *child = instance->connection.child;
    const struct subject_spec *spec = &instance->subject->spec;
    struct child_spec program = {spec->argv.items, .directory = spec->directory,
                                 .fds = {CHILD_INPUT, CHILD_REPLIES, CHILD_PRINTED}};
    int error =
        spec->is_plugin ? plugin_prepare(&instance->plugin, instance->subject, &program) : 0;

    if (!error)
        connection_spawn(&instance->connection, &program);
    if (error || child->state == CHILD_ENDED)
        return subject_fail_to_spawn(instance->subject, error ? error : child->end.ending.value,
                                     err);
    instance->greeted = false;
    child_set_timeout(child, spec->startup_timeout_us);
    protocol_add_offer(&child->input, spec->backend);
    child_send(child);
    return 0;
}

/* The deadline of a request counts from the answer before it. */
static void restart_deadline(struct instance *instance)
{
    child_set_timeout(instance->connection.child,
                      instance->in_flight ? instance->subject->spec.timeout_us : 0);
}

/* ---- The queue ---- */

void instance_enqueue(struct instance *instance, struct batch *batch)
{
    batch->next = NULL;
    if (instance->queued++)
        instance->last->next = batch;
    else
        instance->awaited = (struct cursor){batch, 0};
    if (!instance->unsent.batch)
        instance->unsent = (struct cursor){batch, 0};
    instance->last = batch;
}

static void advance(struct cursor *cursor, size_t count)
{
    cursor->index += count;
    if (cursor->index == cursor->batch->count)
        *cursor = (struct cursor){cursor->batch->next, 0};
}

/* Passes `count` requests of the awaited batch, which have had their callbacks. */
static void settle(struct instance *instance, size_t count)
{
    struct batch *batch = instance->awaited.batch;

    if (batch != instance->replay.first.batch) /* That request may yet be blamed. */
        batch->settled = instance->awaited.index + count;
    instance->attempts = 0;
    advance(&instance->awaited, count);
    instance->queued -= instance->awaited.batch != batch;
}

static bool is_testing(const struct instance *instance)
{
    return instance->replay.first.batch && instance->replay.flush_test.size;
}

static bool has_work(const struct instance *instance)
{
    return instance->queued || is_testing(instance);
}

static void send_requests(struct instance *instance)
{
    struct child *child = instance->connection.child;
    bool was_idle = !instance->in_flight;

    if (is_testing(instance) && was_idle) {
        buf_add_str(&child->input, buf_str(&instance->replay.flush_test));
        instance->in_flight = 2;
    }
    while (instance->unsent.batch && !is_testing(instance)) {
        struct cursor at = instance->unsent;
        bool alone = instance->singly || at.batch->is_alone || instance->awaited.batch->is_alone;
        size_t count = alone ? 1 : at.batch->count - at.index, before = child->input.size;

        if (alone && instance->in_flight)
            break;
        if (at.batch->shape)
            plugin_add_bits(instance->subject, at.batch, at.index, at.index + count, &child->input);
        else
            buf_add_str(&child->input, batch_lines(at.batch, at.index, at.index + count));
        instance->last_sent = child->input.size - before;
        instance->in_flight += count;
        advance(&instance->unsent, count);
    }
    if (was_idle && instance->in_flight)
        restart_deadline(instance);
    child_send(child);
}

/* ---- Blame ---- */

static void begin_replay(struct instance *instance, struct death death, size_t count,
                         bool was_unread)
{
    instance->replay = (struct replay){instance->awaited, death, .was_unread = was_unread};
    instance->replay.death.end.out.bytes = arena_str(&instance->replay.output, death.end.out.bytes);
    instance->replay.death.end.err.bytes = arena_str(&instance->replay.output, death.end.err.bytes);
    instance->replay.death.attempt = 1;
    instance->singly = count;
}

static void end_replay(struct instance *instance)
{
    struct batch *batch = instance->replay.first.batch;

    batch->settled = batch == instance->awaited.batch ? instance->awaited.index : batch->count;
    instance->replay.first.batch = NULL;
    arena_release(&instance->replay.output);
    buf_release(&instance->replay.flush_test);
}

/* For a death that the replay did not repeat. With retries, the first request's answer in the
 * replay stands as its second attempt. */
static void blame_first_unanswered(struct instance *instance)
{
    const struct replay *replay = &instance->replay;
    struct buf detail = {0};

    buf_add_text(&detail, " with this case the first unanswered, but not when its cases were "
                          "replayed one at a time");
    if (replay->death.end.ending.kind == ENDING_TIMED_OUT)
        buf_printf(&detail, "; if it is only slow, it should %s",
                   replay->first.batch->shape ? "call conform_begin_case" : "flush each reply");
    subject_report_death(instance->subject, replay->first.batch, replay->first.index, replay->death,
                         buf_str(&detail));
    buf_release(&detail);
}

/* The test gives a new process two requests in one write: the first of the replay, which it can
 * answer, and the awaited one, which it dies on. If the answer still arrives, it loses none. Longer
 * requests could be read in two parts, with a flush in between, and would show nothing. */
static void begin_flush_test(struct instance *instance)
{
    struct cursor first = instance->replay.first, fatal = instance->awaited;

    if (instance->flushing != FLUSHING_UNTESTED || first.batch->shape || fatal.batch->shape)
        return;
    struct str answered = batch_lines(first.batch, first.index, first.index + 1);
    struct str unanswered = batch_lines(fatal.batch, fatal.index, fatal.index + 1);

    if (answered.size + unanswered.size <= FLUSH_TEST_SIZE_MAX) {
        buf_add_str(&instance->replay.flush_test, answered);
        buf_add_str(&instance->replay.flush_test, unanswered);
    }
}

/* If both requests were answered, the test has shown nothing. */
static void end_flush_test(struct instance *instance)
{
    if (instance->in_flight)
        instance->flushing = instance->in_flight == 1 ? FLUSHES_EACH_REPLY : MAY_LOSE_REPLIES;
    if (instance->flushing == FLUSHES_EACH_REPLY)
        blame_first_unanswered(instance);
    end_replay(instance);
}

/* Reports a death on the awaited request, and passes its case if the death is final. */
static bool blame_awaited(struct instance *instance, struct death death, struct str detail)
{
    struct cursor at = instance->awaited;

    death.attempt = ++instance->attempts;
    bool is_final = subject_report_death(instance->subject, at.batch, at.index, death, detail);

    instance->singly = !is_final;
    if (is_final)
        settle(instance, batch_case_end(at.batch, at.index) - at.index);
    return is_final;
}

/* Accounts for the death that began the replay, now that the replay has met `death`. Returns
 * whether that has settled the awaited request. */
static bool blame_for_replay(struct instance *instance, struct death death)
{
    const struct replay *replay = &instance->replay;
    bool same_ending = replay->death.end.ending.kind == death.end.ending.kind &&
                       replay->death.end.ending.value == death.end.ending.value;
    bool same_request = replay->first.batch == instance->awaited.batch &&
                        replay->first.index == instance->awaited.index;
    bool is_settled = false;

    if (!same_request && (!same_ending || instance->flushing == FLUSHES_EACH_REPLY)) {
        blame_first_unanswered(instance);
    } else if (!same_request) {
        begin_flush_test(instance);
    } else if (!same_ending || instance->subject->spec.retries) {
        /* The first death was this request's first attempt. */
        struct buf detail = {0};

        buf_add_text(&detail, "; run again alone, it ");
        ending_describe(death.end.ending, &detail);
        is_settled = blame_awaited(instance, replay->death, buf_str(&detail));
        buf_release(&detail);
    }
    if (!is_testing(instance))
        end_replay(instance);
    return is_settled;
}

/* Accounts for `death` on the awaited request, and for the death that began the replay, if any. */
static void blame(struct instance *instance, struct death death)
{
    bool may_hold_replies =
        !instance->subject->spec.is_plugin && !instance->has_replied && !instance->has_caught_up;
    struct buf detail = {0};

    instance->has_replied = false;
    if (instance->replay.first.batch && blame_for_replay(instance, death))
        return;
    connection_explain_silence(&instance->connection, &detail);
    if (!detail.size && death.end.ending.kind == ENDING_TIMED_OUT && may_hold_replies)
        buf_add_text(&detail,
                     "; does it flush each reply, and answer without waiting for more input?");
    blame_awaited(instance, death, buf_str(&detail));
    buf_release(&detail);
}

/* Passes the requests that were answered before a death. Returns whether it is sure to have come
 * on the one that is then awaited. */
static bool find_culprit(struct instance *instance)
{
    struct cursor at = instance->awaited;
    bool is_sure = instance->in_flight <= 1;
    struct err none; /* Bits cannot break the protocol. */

    if (is_sure || !instance->subject->spec.is_plugin)
        return is_sure;
    size_t count = plugin_count_answered(&instance->plugin, at.batch, at.index, &is_sure);

    if (count) {
        at.batch->on_reply(at.batch, at.index, at.index + count, &(struct reply){REPLY_OK}, &none);
        settle(instance, count);
    }
    return is_sure;
}

/* The process has ended, with work left for it. The next one starts at the awaited request. */
static int recover(struct instance *instance, struct err *err)
{
    struct child *child = instance->connection.child;
    bool timed_out = child->end.ending.kind == ENDING_TIMED_OUT;
    struct death death = {child->end};
    struct cursor *awaited = &instance->awaited;

    if (!instance->greeted)
        return handshake_explain_failure(&instance->connection,
                                         instance->subject->spec.startup_timeout_us, err);
    if (instance->replay.first.batch && instance->replay.was_unread)
        return err_set(err, "the subject died between two cases, just before one that the "
                            "baseline lists as fatal");
    if (is_testing(instance)) {
        end_flush_test(instance);
    } else if (timed_out && !instance->in_flight) {
        /* It had made all the replies that it owed, and only not sent them. */
    } else if (awaited->batch->is_alone && !instance->singly && !timed_out &&
               (!instance->in_flight || child->unread_input >= instance->last_sent)) {
        begin_replay(instance, death, 1, true);
    } else if (find_culprit(instance)) {
        blame(instance, death);
    } else {
        begin_replay(instance, death,
                     awaited->batch->shape ? awaited->batch->count - awaited->index
                                           : instance->in_flight,
                     false);
    }
    instance->in_flight = 0;
    instance->unsent = *awaited;
    child->state = CHILD_NONE;
    return 0;
}

/* ---- Replies ---- */

static int take_reply(struct instance *instance, struct err *err)
{
    struct fields *line = &instance->connection.line;
    struct cursor at = instance->awaited;
    struct reply reply;

    if (!instance->in_flight)
        return protocol_refuse(
            line, "when no reply was due; is it logging on stdout? Logs go to stderr", err);
    if (is_testing(instance)) {
        if (--instance->in_flight == 0)
            end_flush_test(instance);
        return 0;
    }
    size_t count = at.batch->shape && !instance->singly ? at.batch->count - at.index : 1;

    line->too_many = line->too_many || instance->connection.line_overlong;
    if (protocol_parse_reply(line, at.batch->first_number + at.index, &reply, err) < 0 ||
        at.batch->on_reply(at.batch, at.index, at.index + count, &reply, err) < 0)
        return -1;
    instance->in_flight -= count;
    instance->has_replied = true;
    instance->has_caught_up = instance->has_caught_up || !instance->in_flight;
    settle(instance, count);
    if (instance->singly && --instance->singly == 0 && instance->replay.first.batch) {
        blame_first_unanswered(instance);
        end_replay(instance);
    }
    return 0;
}

int instance_service(struct instance *instance, struct err *err)
{
    bool is_plugin = instance->subject->spec.is_plugin;
    struct connection *connection = &instance->connection;
    struct child *child = connection->child;

    if (child->state == CHILD_NONE)
        return 0;
    bool was_stopped = child->state == CHILD_STOPPING ||
                       (child->state == CHILD_ENDED && child->end.ending.kind == ENDING_TIMED_OUT);
    bool has_moved =
        !was_stopped && instance->in_flight && is_plugin && plugin_observe(&instance->plugin);

    connection_collect(connection);
    if (child->state == CHILD_ENDED && is_plugin)
        connection_add_replies(connection, plugin_unsent(&instance->plugin, connection->received));
    while (connection_next_line(connection)) {
        if ((instance->greeted ? take_reply(instance, err)
                               : handshake_accept(connection, instance->subject, err)) < 0)
            return -1;
        has_moved = instance->greeted = true;
    }
    if (has_moved)
        restart_deadline(instance);
    if (child_is_overdue(child))
        connection_stop(connection, instance->plugin.made);
    /* A death between requests waits for the next one, or for the end, so that timing does not
     * decide which of the two it is. */
    return child->state == CHILD_ENDED && (has_work(instance) || !instance->greeted)
               ? recover(instance, err)
               : 0;
}

static int start_or_send(struct instance *instance, struct err *err)
{
    const struct child *child = instance->connection.child;

    if (!has_work(instance))
        return 0;
    if (child->state == CHILD_ENDED && recover(instance, err) < 0)
        return -1;
    if (child->state == CHILD_NONE)
        return has_work(instance) ? instance_start(instance, err) : 0;
    if (child->state == CHILD_RUNNING && instance->greeted)
        send_requests(instance);
    return 0;
}

int instance_send(struct instance *instance, struct err *err)
{
    int rc = start_or_send(instance, err);

    /* What it prints during the next wait belongs to the request that is awaited now. */
    instance->connection.child->copy =
        instance->queued ? instance->awaited.batch->printed : &instance->subject->outside_cases;
    return rc;
}

void instance_release(struct instance *instance)
{
    connection_release(&instance->connection);
    arena_release(&instance->replay.output);
    buf_release(&instance->replay.flush_test);
    shared_release(&instance->plugin.outbox);
}
