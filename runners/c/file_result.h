/* What became of one test file and its cases, and how that is told to the session.
 *
 * The rows of one file must come together and in order, so its results are held until all are in.
 */
#ifndef C_FILE_RESULT_H
#define C_FILE_RESULT_H

#include "c/run.h"

/* The last process of a case, or the last build of a file. */
struct process_result {
    bool exists;
    struct process_end end;
    char *scratch;      /* The folder that it ran in, unless that is discarded. */
    bool keeps_scratch; /* A row names it. */
};

struct test_case {
    struct case_ref ref;
    const char *file; /* With `line`, where it is declared, if that is not the test file itself. */
    uint64_t line;
    struct case_verdict verdict;
    bool was_retried;
    struct process_result process;
};

struct file_result {
    struct session_file *file;
    bool is_deselected; /* No case of it can be selected, so it is not built. */

    /* The case `(file)`. Building and finding the cases are its work, and it has a row if they
     * fail. */
    struct test_case whole;
    bool was_retried_whole;
    enum outcome build_outcome; /* OUTCOME_PASS unless the build failed. */

    struct case_list found;
    bool found_all;
    bool has_one_process; /* That of `(file)` gave the found cases their verdicts. */

    struct test_case *cases; /* The selected ones, in the order of the report. */
    size_t case_count;

    struct file_finished details;
};

void file_result_init(struct file_result *result, struct session_file *file);

/* Fills `cases` with those in `found` that the session selects. Under --list that prints them. */
void file_result_select(struct file_result *result);

/* Whether the case, with the verdict that it has, counts against the run under the baseline. */
bool file_result_is_failure(const struct file_result *result, const struct test_case *test);

/* Records the cases and finishes the file, or under --list prints them. Then releases `result`. */
void file_result_report(struct file_result *result, struct run *run);

#endif
