#include "c/verdict.h"

#include "base/mem.h"

static __attribute__((format(printf, 2, 0))) struct str
format_text(struct arena *arena, const char *format, va_list args)
{
    struct buf text = {0};

    buf_vprintf(&text, format, args);
    struct str kept = arena_str(arena, buf_str(&text));

    buf_release(&text);
    return kept;
}

struct case_verdict verdict_make(struct arena *arena, enum disposition disposition,
                                 const char *kind, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    struct str message = format_text(arena, format, args);

    va_end(args);
    return (struct case_verdict){disposition, .failure = {kind, message}};
}

struct str verdict_format(struct arena *arena, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    struct str text = format_text(arena, format, args);

    va_end(args);
    return text;
}

struct case_verdict verdict_malformed(struct arena *arena, const char *message)
{
    return verdict_make(arena, CASE_MALFORMED, "malformed", "%s", message);
}

struct case_verdict verdict_not_run(void)
{
    return (struct case_verdict){CASE_NOT_RUN,
                                 .failure = {"not_run", STR("the run stopped before this case")}};
}

struct case_verdict verdict_skipped_by_baseline(void)
{
    return (struct case_verdict){CASE_SKIPPED,
                                 .failure = {"skipped", STR("the baseline says to skip it")}};
}

struct case_verdict verdict_of_ending(struct arena *arena, const char *who, struct ending ending)
{
    struct buf text = {0};

    ending_describe(ending, &text);
    struct case_verdict verdict =
        verdict_make(arena, CASE_FAILED, "exit", "%s %s", who, buf_text(&text));

    buf_clear(&text);
    if (ending.kind == ENDING_SIGNALED) {
        verdict.disposition = CASE_CRASHED;
        verdict.failure.kind = "signal";
        signal_describe(ending.value, &text);
    } else if (ending.kind == ENDING_TIMED_OUT) {
        verdict.disposition = CASE_TIMED_OUT;
        verdict.failure.kind = "timeout";
    } else if (ending.kind == ENDING_EXITED) {
        buf_printf(&text, "status %d", ending.value);
    }
    verdict.failure.answer = arena_str(arena, buf_str(&text));
    buf_release(&text);
    return verdict;
}

struct case_verdict verdict_of_build(struct arena *arena, const struct build *build)
{
    if (build->result == BUILD_SUCCEEDED)
        return (struct case_verdict){0};
    bool crashed = build->result == BUILD_CRASHED;
    bool is_behind_driver = crashed && build->total.ending.kind == ENDING_EXITED;
    struct case_verdict verdict = verdict_of_ending(
        arena, is_behind_driver ? "the compiler crashed, and its driver" : "the compiler",
        build->total.ending);

    verdict.disposition = crashed ? CASE_CRASHED : CASE_FAILED;
    verdict.failure.kind = crashed                            ? "compile_crash"
                           : build->result == BUILD_TIMED_OUT ? "compile_timeout"
                                                              : "compile_error";
    if (build->result == BUILD_NO_PRODUCT)
        verdict.failure.message = STR("the compiler exited with status 0, but left no program");
    return verdict;
}

struct case_verdict verdict_of_refusal(struct arena *arena, const struct build *build)
{
    if (build->result == BUILD_REFUSED)
        return (struct case_verdict){0};
    if (build->result == BUILD_SUCCEEDED || build->result == BUILD_LACKS_MAIN)
        return verdict_make(arena, CASE_FAILED, "compiled", "it must not compile, but %s",
                            build->result == BUILD_SUCCEEDED
                                ? "the compiler accepted it"
                                : "only the linker refused it, for lack of a main");
    if (build->result == BUILD_REFUSES_ALL)
        return verdict_make(arena, CASE_FAILED, "refuses_all",
                            "the compiler does not build a valid program either");
    return verdict_of_build(arena, build);
}

bool verdict_of_overflow(struct arena *arena, const struct child *child,
                         const struct capture *report, struct case_verdict *verdict)
{
    static const char *const names[] = {"standard output", "standard error", "the record pipe"};
    const struct capture *streams[] = {&child->printed.out, &child->printed.err, &child->replies};

    for (size_t i = 0; i < COUNT_OF(streams); i++) {
        if (capture_overflowed(streams[i])) {
            *verdict =
                verdict_make(arena, CASE_FAILED, "output_overflow",
                             "it wrote more than %zu MiB to %s", CAPTURE_MAX >> 20, names[i]);
            verdict->failure.answer = str_of(names[i]);
            verdict->parse = streams[i] == report ? PARSE_CAPTURE_OVERFLOW : PARSE_NO_REPORT;
            return true;
        }
    }
    return false;
}
