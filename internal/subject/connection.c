#include "subject/connection.h"

#include <unistd.h>

#include "base/text.h"

enum {
    KEPT_OF_OVERLONG = 256 /* Enough to check its number, or to quote it. */
};

void connection_spawn(struct connection *connection, const struct child_spec *spec)
{
    connection_release(connection);
    *connection = (struct connection){connection->child, .limit = UINT64_MAX};
    child_spawn(connection->child, spec);
}

void connection_add_replies(struct connection *connection, struct str bytes)
{
    if (connection->limit - connection->received < bytes.size)
        bytes.size = (size_t)(connection->limit - connection->received);
    buf_drop(&connection->inbox, connection->consumed);
    connection->searched -= connection->consumed;
    connection->consumed = 0;
    buf_add_str(&connection->inbox, bytes);
    connection->received += bytes.size;
}

void connection_collect(struct connection *connection)
{
    connection_add_replies(connection, capture_str(&connection->child->replies));
    capture_clear(&connection->child->replies);
}

bool connection_next_line(struct connection *connection)
{
    struct buf *inbox = &connection->inbox;

    if (connection->searched == inbox->size)
        return false;
    char *line = inbox->data + connection->consumed;
    char *newline =
        memchr(inbox->data + connection->searched, '\n', inbox->size - connection->searched);
    size_t size = newline ? (size_t)(newline - line) : inbox->size - connection->consumed;

    connection->dropping = connection->dropping || size > PROTOCOL_LINE_MAX;
    if (!newline) {
        if (connection->dropping)
            inbox->size = connection->consumed + KEPT_OF_OVERLONG;
        connection->searched = inbox->size;
        return false;
    }
    connection->searched = connection->consumed += size + 1;
    connection->line_overlong = connection->dropping;
    connection->dropping = false;
    protocol_split(line, connection->line_overlong ? KEPT_OF_OVERLONG : size, &connection->line);
    return true;
}

struct str connection_fragment(const struct connection *connection)
{
    return str_after(buf_str(&connection->inbox), connection->consumed);
}

void connection_stop(struct connection *connection, uint64_t made)
{
    connection->limit = made > connection->received ? made : connection->received;
    connection->closed_replies = child_has_closed_replies(connection->child);
    child_stop(connection->child);
}

void connection_explain_silence(const struct connection *connection, struct buf *out)
{
    const struct child *child = connection->child;

    if (connection->dropping) {
        buf_add_text(out, "; it was sending a line longer than 16 MiB");
    } else if (connection_fragment(connection).size) {
        buf_add_text(out, "; it had sent ");
        text_add_excerpt(out, connection_fragment(connection));
        buf_add_text(out, " and no newline");
    } else if (connection->closed_replies) {
        buf_add_text(out, "; it had closed its output");
    } else if (child->end.ending.kind == ENDING_TIMED_OUT && child->unread_input &&
               child->replies_fd == STDOUT_FILENO) {
        buf_add_text(out, "; it was not reading its input");
    }
}

void connection_release(struct connection *connection)
{
    buf_release(&connection->inbox);
    fields_release(&connection->line);
}
