#include "c/verdict.h"

#include <stdlib.h>

#include "base/mem.h"

struct reported_case *case_list_add(struct case_list *list)
{
    list->items = mem_reserve(list->items, &list->capacity, list->count + 1, sizeof *list->items);
    list->items[list->count] = (struct reported_case){.position = list->count};
    return &list->items[list->count++];
}

static int compare_cases(const void *a, const void *b)
{
    const struct reported_case *first = a, *second = b;
    int order = str_compare(first->name, second->name);

    return order ? order : first->position < second->position ? -1 : 1;
}

void case_list_sort(struct case_list *list)
{
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, compare_cases);
}

void case_list_release(struct case_list *list)
{
    free(list->items);
    *list = (struct case_list){0};
}

struct verdict verdict_make(struct arena *arena, enum disposition disposition, const char *kind,
                            const char *format, ...)
{
    struct verdict verdict = {disposition, .failure.kind = kind};
    struct buf message = {0};
    va_list args;

    va_start(args, format);
    buf_vprintf(&message, format, args);
    va_end(args);
    verdict.failure.message = arena_str(arena, buf_str(&message));
    buf_release(&message);
    return verdict;
}

struct verdict verdict_of_ending(struct arena *arena, const char *who, struct ending ending)
{
    struct buf how = {0};

    ending_describe(ending, &how);
    struct verdict verdict = verdict_make(arena, CASE_FAILED, "exit", "%s %s", who, buf_text(&how));

    if (ending.kind == ENDING_SIGNALED) {
        verdict.disposition = CASE_CRASHED;
        verdict.failure.kind = "signal";
    } else if (ending.kind == ENDING_TIMED_OUT) {
        verdict.disposition = CASE_TIMED_OUT;
        verdict.failure.kind = "timeout";
    }
    buf_release(&how);
    return verdict;
}

bool verdict_of_overflow(struct arena *arena, const struct task *task, enum task_stream report,
                         struct verdict *verdict)
{
    static const char *const names[] = {"standard output", "standard error", "the record pipe"};

    for (enum task_stream stream = 0; stream < TASK_STREAM_COUNT; stream++) {
        if (capture_overflowed(&task->streams[stream])) {
            *verdict =
                verdict_make(arena, CASE_FAILED, "output_overflow",
                             "it wrote more than %zu MiB to %s", CAPTURE_MAX >> 20, names[stream]);
            verdict->parse = stream == report ? PARSE_CAPTURE_OVERFLOW : PARSE_NO_REPORT;
            return true;
        }
    }
    return false;
}
