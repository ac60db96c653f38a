#include "loop/requests.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

#include "base/signals.h"

static int flush(struct requests *requests, struct err *err)
{
    int error = output_flush(&requests->out);

    return error ? err_set(err, "cannot write %s: %s", requests->path, strerror(error)) : 0;
}

int requests_open(struct requests *requests, const char *path, const char *backend, struct err *err)
{
    int fd = open_for_writing(path);

    if (fd < 0)
        return err_set(err, "cannot write %s: %s", path, strerror(errno));
    requests->path = path;
    output_init(&requests->out, fd, signals_interrupt_fd());
    protocol_add_offer(&requests->out.pending, backend);
    return flush(requests, err);
}

/* Each case as it would go to a program, with the size of its result for the worker's replay. */
static void add_bits(const struct batch *batch, struct buf *out)
{
    const struct bits_shape *shape = batch->shape;
    const uint64_t *operand = batch->slot->operands;
    int digits = (int)shape->operand_digits;

    for (size_t i = 0; i < batch->count; i++) {
        buf_printf(out, "%" PRIu64 "\t%s\t%s " RESULT_WORDS_KEY "=%zu", batch->first_number + i,
                   shape->operation, shape->context, shape->result_words);
        for (size_t j = 0; j < shape->operand_count; j++, operand += shape->operand_words) {
            if (shape->operand_words == 1)
                buf_printf(out, "\t%0*" PRIX64, digits, operand[0]);
            else
                buf_printf(out, "\t%0*" PRIX64 "%016" PRIX64, digits - 16, operand[1], operand[0]);
        }
        buf_add_char(out, '\n');
    }
}

int requests_add(struct requests *requests, const struct batch *batch, struct err *err)
{
    if (!requests->path)
        return 0;
    if (batch->shape)
        add_bits(batch, &requests->out.pending);
    else
        buf_add_str(&requests->out.pending, buf_str(&batch->lines));
    return flush(requests, err);
}

void requests_close(struct requests *requests)
{
    if (requests->path)
        close(requests->out.fd);
    output_release(&requests->out);
}
