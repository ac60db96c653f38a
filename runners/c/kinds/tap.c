#include "c/kinds/tap.h"

#include "c/kinds/tap_report.h"

/* The output up to where it was cut off, if it was, and then without the torn line. */
static struct str whole_lines(struct child *child)
{
    struct str text = child->end.out.bytes;

    if (child->end.out.truncated)
        text = str_head(text, CAPTURE_MAX / 2);
    else if (child->end.ending.kind == ENDING_EXITED)
        return text;
    while (text.size && text.data[text.size - 1] != '\n')
        text.size--;
    return text;
}

static struct case_verdict judge_death(struct arena *arena, const struct tap_report *report,
                                       struct ending ending)
{
    struct case_verdict verdict = verdict_of_ending(arena, "the program", ending);

    verdict.parse = report->fault.parse ? report->fault.parse : report->fixtures.parse;
    if (report->bail_out.size) /* GLib says there which assertion failed, and aborts. */
        verdict.failure.message = verdict_format(
            arena, "%s after: %s", verdict.failure.message.data, report->bail_out.data);
    return verdict;
}

static struct case_verdict judge_whole(struct arena *arena, const struct tap_report *report,
                                       const struct case_list *points, struct ending ending)
{
    bool has_failure = case_list_has_failure(points);

    if (ending.kind != ENDING_EXITED)
        return judge_death(arena, report, ending);
    if (report->fault.disposition != CASE_PASSED)
        return report->fault;
    if (report->fixtures.disposition != CASE_PASSED)
        return report->fixtures;
    if (has_failure == (ending.value == 0))
        return verdict_of_ending(arena,
                                 has_failure ? "a test failed, but the program"
                                             : "no test failed, but the program",
                                 ending);
    if (!points->count)
        return (struct case_verdict){CASE_SKIPPED, .failure = {"skipped", report->skip_reason}};
    return (struct case_verdict){0};
}

static struct case_verdict judge(const struct judge_context *context, struct child *child,
                                 struct case_list *points)
{
    struct arena *arena = context->arena;
    struct tap_report report = tap_report_read(whole_lines(child), context, points);
    struct case_verdict verdict;
    struct str *answer = &verdict.failure.answer;

    if (!verdict_of_overflow(arena, child, &child->printed.out, &verdict))
        verdict = judge_whole(arena, &report, points, child->end.ending);
    /* A baseline that knows of a crash must not excuse one that comes sooner and loses points. */
    if (verdict.parse != PARSE_PARSED)
        *answer =
            verdict_format(arena, "%.*s%safter %zu point%s", STR_ARGS(*answer),
                           answer->size ? " " : "", points->count, points->count == 1 ? "" : "s");
    case_list_sort(points);
    return verdict;
}

const struct kind tap_kind = {
    .name = "tap",
    .variable = "CMOCKA_MESSAGE_OUTPUT=TAP",
    .prebuilt_variable = "CK_TAP_LOG_FILE_NAME=-",
    .judge_file = judge,
};
