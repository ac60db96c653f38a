#include "subject/plugin.h"

#include <inttypes.h>

#include "conform/plugin.h"
#include "subject/pool.h"

static int spawn(struct instance *instance)
{
    const struct subject *subject = instance->subject;
    int error = instance->outbox.memory ? 0 : shared_init(&instance->outbox, sizeof(struct outbox));
    struct outbox *outbox = instance->outbox.memory;
    struct child_spec spec = {
        .argv = subject->spec.argv->items,
        .fds = {CHILD_DEV_NULL, CHILD_OUTPUT, CHILD_OUTPUT, [WORKER_FD_REQUESTS] = CHILD_INPUT,
                [WORKER_FD_REPLIES] = CHILD_OUTPUT, [WORKER_FD_OUTBOX] = instance->outbox.fd,
                [WORKER_FD_SLOTS] = subject->slots.memory ? subject->slots.fd : CHILD_DEV_NULL},
    };

    if (error)
        return error;
    outbox->flushed = outbox->size = 0;
    instance->made = instance->progress = 0;
    instance->in_hand = outbox->in_hand = NONE_IN_HAND;
    connection_spawn(&instance->connection, &spec, WORKER_FD_REPLIES);
    return 0;
}

static void send(struct instance *instance, struct batch *batch, size_t first, size_t end)
{
    struct buf *input = &instance->connection.child->input;
    const struct bits_shape *shape = batch->shape;

    if (!shape) {
        buf_add_str(input, batch_lines(batch, first, end));
        return;
    }
    memset(subject_bits_slot(instance->subject, batch->slot)->flags + first,
           CONFORM_BITS_UNANSWERED, end - first);
    buf_printf(input, "bits\t%" PRIu64 "\t%zu\t%zu\t%zu\t%zu\t%zu\t%zu",
               batch->first_number + first, batch->slot, first, end, shape->operand_count,
               shape->operand_words, shape->result_words);
    protocol_add_field(input, str_of(shape->operation));
    protocol_add_field(input, str_of(shape->context));
    buf_add_char(input, '\n');
}

static bool observe(struct instance *instance)
{
    const struct outbox *outbox = instance->outbox.memory;

    instance->made = outbox->flushed + outbox->size;
    instance->in_hand = outbox->in_hand;
    uint32_t begun = (uint32_t)instance->in_hand + 1; /* NONE_IN_HAND wraps round to 0. */
    uint64_t progress = instance->made * BITS_CASES_MAX + begun;

    /* Only forwards, or a plugin that goes round in circles would never time out. */
    if (progress <= instance->progress)
        return false;
    instance->progress = progress;
    return true;
}

static void collect_unsent(struct instance *instance)
{
    const struct outbox *outbox = instance->outbox.memory;
    uint64_t flushed = outbox->flushed, received = instance->connection.received;
    struct str replies =
        str_head((struct str){outbox->replies, sizeof outbox->replies}, outbox->size);

    if (received >= flushed)
        connection_add_replies(&instance->connection, str_after(replies, received - flushed));
}

static bool is_answered(const struct bits_slot *slot, size_t index, size_t words)
{
    const uint64_t *result = slot->results + index * words;

    return slot->flags[index] == CONFORM_BITS_DECLINED ||
           (slot->flags[index] != CONFORM_BITS_UNANSWERED && result[0] != RESULT_UNSET &&
            result[words - 1] != RESULT_UNSET);
}

/* Text is published answer by answer. Bits are sure only if the plugin has both named the case in
 * hand and answered all those before it. */
static size_t count_answered(const struct instance *instance, const struct batch *batch,
                             size_t first, bool *is_sure)
{
    size_t left = batch->count - first, count = 0;

    *is_sure = !batch->shape || left == 1;
    if (*is_sure || instance->in_hand >= left)
        return 0;
    const struct bits_slot *slot = subject_bits_slot(instance->subject, batch->slot);

    while (count < instance->in_hand &&
           is_answered(slot, first + count, batch->shape->result_words))
        count++;
    *is_sure = count == instance->in_hand;
    return count;
}

static int start(struct subject *subject, struct err *err)
{
    static const struct transport transport = {spawn, send, observe, collect_unsent,
                                               count_answered};

    return subject_make_slots(subject, err) < 0 ? -1 : pool_start(subject, &transport, err);
}

const struct driver plugin_driver = {start, pool_dispatch, pool_service, pool_finish, pool_release};
