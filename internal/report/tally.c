#include "report/tally.h"

#include "base/mem.h"

static const struct {
    const char *token;
    enum outcome outcome;
} dispositions[DISPOSITION_COUNT] = {
    [CASE_PASSED] = {"passed", OUTCOME_PASS},
    [CASE_FAILED] = {"failed", OUTCOME_FAIL},
    [CASE_CRASHED] = {"crashed", OUTCOME_CRASH},
    [CASE_TIMED_OUT] = {"timed_out", OUTCOME_TIMEOUT},
    [CASE_EXPECTED_FAILURE] = {"expected_failures", OUTCOME_SKIP},
    [CASE_UNEXPECTED_PASS] = {"unexpected_passes", OUTCOME_FAIL},
    [CASE_UNSUPPORTED] = {"unsupported", OUTCOME_SKIP},
    [CASE_SKIPPED] = {"skipped", OUTCOME_SKIP},
    [CASE_MALFORMED] = {"malformed", OUTCOME_MALFORMED_SUITE},
    [CASE_NOT_RUN] = {"not_run", OUTCOME_NOT_RUN},
};

const char *disposition_token(enum disposition disposition)
{
    return dispositions[disposition].token;
}

const char *outcome_token(enum outcome outcome)
{
    static const char *const tokens[OUTCOME_COUNT] = {
        "pass",
        "fail",
        "skip",
        "crash",
        "timeout",
        "compile_error",
        "compile_timeout",
        "malformed_suite",
        "precompile_error",
        "flaky",
        "deselected",
        "excluded",
        "not_run",
    };

    return tokens[outcome];
}

const char *parse_disposition_token(enum parse_disposition disposition)
{
    static const char *const tokens[] = {"parsed", "no_report", "ambiguous", "drift",
                                         "capture_overflow"};

    return tokens[disposition];
}

const char *attribution_token(enum attribution attribution)
{
    static const char *const tokens[] = {"attributed", "no_reproduction", "probe_failed", "run_cap",
                                         "time_budget"};

    return tokens[attribution];
}

enum outcome disposition_outcome(enum disposition disposition, bool flaky)
{
    return flaky && disposition == CASE_PASSED ? OUTCOME_FLAKY : dispositions[disposition].outcome;
}

bool disposition_is_failure(enum disposition disposition)
{
    return disposition == CASE_FAILED || disposition == CASE_CRASHED ||
           disposition == CASE_TIMED_OUT || disposition == CASE_UNEXPECTED_PASS;
}

uint64_t tally_selected(const struct tally *tally)
{
    uint64_t sum = 0;

    for (int i = 0; i < DISPOSITION_COUNT; i++)
        sum += tally->of[i];
    return sum;
}

uint64_t tally_failures(const struct tally *tally)
{
    return tally->of[CASE_FAILED] + tally->of[CASE_CRASHED] + tally->of[CASE_TIMED_OUT] +
           tally->of[CASE_UNEXPECTED_PASS];
}

uint64_t tally_judged(const struct tally *tally)
{
    return tally->of[CASE_PASSED] + tally->of[CASE_EXPECTED_FAILURE] + tally_failures(tally);
}

uint64_t tally_skips(const struct tally *tally)
{
    return tally->of[CASE_EXPECTED_FAILURE] + tally->of[CASE_UNSUPPORTED] + tally->of[CASE_SKIPPED];
}

enum outcome tally_outcome(const struct tally *tally)
{
    static const enum disposition worst_first[] = {
        CASE_MALFORMED,       CASE_CRASHED, CASE_TIMED_OUT, CASE_FAILED,
        CASE_UNEXPECTED_PASS, CASE_NOT_RUN, CASE_PASSED,
    };

    for (size_t i = 0; i < COUNT_OF(worst_first); i++)
        if (tally->of[worst_first[i]])
            return disposition_outcome(worst_first[i], tally->flaky > 0);
    return OUTCOME_SKIP;
}
