/* The event stream's destination, and the one rule of order that events do not arrive in: a file's
 * rows are contiguous, and come directly before its file_finished. */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/mem.h"
#include "report/renderer.h"
#include "report/serialize.h"

struct stream {
    struct renderer renderer;
    struct output out;
    const char *name;
    bool owns_fd;

    /* A retry may come up after any row, and its record must precede them all. So with retries the
     * rows wait for the end of their file; without, whatever would come between them does. */
    bool holds_rows;
    bool amid_rows;
    struct spool held;
};

static int close_owned(struct stream *stream)
{
    bool owned = stream->owns_fd;

    stream->owns_fd = false;
    return owned && close(stream->out.fd) < 0 ? errno : 0;
}

static void hold(struct stream *stream, const struct event *event)
{
    serialize_event(&stream->held.tail, event);
    spool_settle(&stream->held);
}

static int write_row(struct stream *stream, const struct event *event)
{
    const struct test_reported *row = event->test_reported;

    if (row->disposition == CASE_PASSED && !row->flaky && !stream->renderer.wants_passes)
        return 0;
    if (stream->holds_rows) {
        hold(stream, event);
        return stream->held.error;
    }
    stream->amid_rows = true;
    serialize_event(&stream->out.pending, event);
    return output_flush_if_full(&stream->out);
}

static int write_other(struct stream *stream, const struct event *event)
{
    if (event->kind == EVENT_SESSION_STARTED)
        stream->holds_rows = event->session_started->attempts_planned > 1;
    if (event->kind == EVENT_FILE_FINISHED) {
        if (stream->holds_rows)
            spool_drain(&stream->held, &stream->out);
        serialize_event(&stream->out.pending, event);
        spool_drain(&stream->held, &stream->out);
        stream->amid_rows = false;
    } else if (stream->amid_rows) {
        hold(stream, event);
    } else {
        serialize_event(&stream->out.pending, event);
    }
    if (output_flush(&stream->out) == 0 && event->kind == EVENT_SESSION_FINISHED)
        return close_owned(stream); /* Some file systems report a failure only now. */
    return stream->out.error;
}

static int render(struct renderer *self, const struct event *event, struct err *err)
{
    struct stream *stream = (struct stream *)self;
    int error = (event->kind == EVENT_TEST_REPORTED ? write_row : write_other)(stream, event);

    return renderer_status(error, stream->name, err);
}

static void stream_free(struct renderer *self)
{
    struct stream *stream = (struct stream *)self;

    close_owned(stream);
    output_release(&stream->out);
    spool_release(&stream->held);
    free(stream);
}

struct renderer *stream_renderer_new(const char *path, bool omit_passes, int cancel_fd,
                                     struct err *err)
{
    bool to_stdout = strcmp(path, "-") == 0;
    int fd = to_stdout ? STDOUT_FILENO : open_for_writing(path);

    if (fd < 0) {
        renderer_status(errno, path, err);
        return NULL;
    }
    struct stream *stream = mem_new(1, sizeof *stream);
    stream->renderer = (struct renderer){render, stream_free, .wants_passes = !omit_passes};
    stream->name = to_stdout ? "the event stream" : path;
    stream->owns_fd = !to_stdout;
    output_init(&stream->out, fd, cancel_fd);
    serialize_header(&stream->out.pending);
    return &stream->renderer;
}
