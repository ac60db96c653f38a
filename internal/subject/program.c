#include "subject/program.h"

#include <unistd.h>

#include "subject/pool.h"

static int spawn(struct instance *instance)
{
    struct child_spec spec = {
        .argv = instance->subject->spec.argv->items,
        .directory = instance->subject->spec.directory,
        .fds = {CHILD_INPUT, CHILD_OUTPUT, CHILD_OUTPUT},
    };

    connection_spawn(&instance->connection, &spec, STDOUT_FILENO);
    return 0;
}

static void send(struct instance *instance, struct batch *batch, size_t first, size_t end)
{
    buf_add_str(&instance->connection.child->input, batch_lines(batch, first, end));
}

static int start(struct subject *subject, struct err *err)
{
    static const struct transport transport = {spawn, send};

    return pool_start(subject, &transport, err);
}

const struct driver program_driver = {start, pool_dispatch, pool_service, pool_finish,
                                      pool_release};
