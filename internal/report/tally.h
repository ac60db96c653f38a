/* The words for how a case, a file and a run ended, and their counts. The tokens are released. */
#ifndef REPORT_TALLY_H
#define REPORT_TALLY_H

#include <stdbool.h>
#include <stdint.h>

/* Each selected case ends in exactly one of these: the summary's ten counters. */
enum disposition {
    CASE_PASSED,
    CASE_FAILED,
    CASE_CRASHED,
    CASE_TIMED_OUT,
    CASE_EXPECTED_FAILURE,
    CASE_UNEXPECTED_PASS,
    CASE_UNSUPPORTED,
    CASE_SKIPPED,
    CASE_MALFORMED,
    CASE_NOT_RUN,
};
#define DISPOSITION_COUNT (CASE_NOT_RUN + 1)

/* The event stream's coarser vocabulary, in its order. */
enum outcome {
    OUTCOME_PASS,
    OUTCOME_FAIL,
    OUTCOME_SKIP,
    OUTCOME_CRASH,
    OUTCOME_TIMEOUT,
    OUTCOME_COMPILE_ERROR,
    OUTCOME_COMPILE_TIMEOUT,
    OUTCOME_MALFORMED_SUITE,
    OUTCOME_PRECOMPILE_ERROR,
    OUTCOME_FLAKY,
    OUTCOME_DESELECTED,
    OUTCOME_EXCLUDED,
    OUTCOME_NOT_RUN,
};
#define OUTCOME_COUNT (OUTCOME_NOT_RUN + 1)

enum parse_disposition {
    PARSE_PARSED,
    PARSE_NO_REPORT,
    PARSE_AMBIGUOUS,
    PARSE_DRIFT,
    PARSE_CAPTURE_OVERFLOW,
};

enum attribution {
    ATTRIBUTION_ATTRIBUTED,
    ATTRIBUTION_NO_REPRODUCTION,
    ATTRIBUTION_PROBE_FAILED,
    ATTRIBUTION_RUN_CAP,
    ATTRIBUTION_TIME_BUDGET,
};

const char *disposition_token(enum disposition disposition);
const char *outcome_token(enum outcome outcome);
const char *parse_disposition_token(enum parse_disposition disposition);
const char *attribution_token(enum attribution attribution);

enum outcome disposition_outcome(enum disposition disposition, bool flaky);

/* Failed, crashed, timed out or passed unexpectedly: what makes a run exit 1. */
bool disposition_is_failure(enum disposition disposition);

struct tally {
    uint64_t of[DISPOSITION_COUNT];
    uint64_t flaky; /* Those of the passed that needed a retry. */
};

static inline void tally_add(struct tally *tally, enum disposition disposition, bool flaky,
                             uint64_t count)
{
    tally->of[disposition] += count;
    tally->flaky += flaky ? count : 0;
}

uint64_t tally_selected(const struct tally *tally);
uint64_t tally_failures(const struct tally *tally);

/* Those that the subject answered or died on. */
uint64_t tally_judged(const struct tally *tally);

/* Expected failures, unsupported and skipped cases: the outcome `skip`. */
uint64_t tally_skips(const struct tally *tally);

/* The outcome of the worst case; `skip` if there is none. */
enum outcome tally_outcome(const struct tally *tally);

#endif
