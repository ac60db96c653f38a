#include "report/describe.h"

#include <inttypes.h>

#include "base/text.h"

enum {
    LABEL_WIDTH = 9,
    FIELD_HEAD = 1500,
    FIELD_TAIL = 1500
};

static void add_line(struct buf *out, size_t start, const char *label, struct str value)
{
    if (!value.size)
        return;
    if (out->size > start)
        buf_add_char(out, '\n');
    buf_add_text(out, label);
    buf_add_str(out, value);
}

void describe_failure(struct buf *out, const struct failure *failure)
{
    size_t start = out->size;

    add_line(out, start, "", failure->message);
    add_line(out, start, "expected: ", failure->expected);
    add_line(out, start, "actual: ", failure->actual);
}

void describe_field(struct buf *out, const char *indent, const char *label, struct str value)
{
    struct buf shown = {0};

    text_add_window(&shown, value, FIELD_HEAD, FIELD_TAIL);
    for (struct str rest = buf_str(&shown), line; rest.size; label = "") {
        str_cut(&rest, '\n', &line);
        buf_printf(out, "%s%-*s ", indent, LABEL_WIDTH, label);
        text_add_inert(out, line);
        buf_add_char(out, '\n');
    }
    buf_release(&shown);
}

void describe_case(struct buf *out, const char *indent, const struct test_reported *row)
{
    const struct failure *failure = row->failure;

    describe_field(out, indent, "case", row->source);
    if (failure && failure->file) {
        struct buf place = {0};

        buf_printf(&place, "%s:%" PRIu64, failure->file, failure->line);
        describe_field(out, indent, "at", buf_str(&place));
        buf_release(&place);
    }
    if (failure) {
        describe_field(out, indent, "expected", failure->expected);
        describe_field(out, indent, "actual", failure->actual);
        describe_field(out, indent, "why", failure->message);
    }
    describe_field(out, indent, "stdout", row->out.bytes);
    describe_field(out, indent, "stderr", row->err.bytes);
    describe_field(out, indent, "kept", str_of(row->scratch_dir));
    if (row->repro_argv) {
        buf_printf(out, "%s%-*s ", indent, LABEL_WIDTH, "rerun");
        text_add_command(out, row->repro_argv);
        buf_add_char(out, '\n');
    }
}
