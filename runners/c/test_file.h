/* One test file, from its build to its report.
 *
 *     test_file_new
 *     test_file_start whenever test_file_need says so, and test_file_on_end with each child of it
 *     test_file_report, once test_file_is_done or the run has stopped and no child is left */
#ifndef C_TEST_FILE_H
#define C_TEST_FILE_H

#include "c/run.h"

enum test_file_need {
    NEED_NOTHING,
    NEED_SLOT,
    NEED_WHOLE_POOL, /* --serial: nothing else may run meanwhile. */
};

struct test_file *test_file_new(struct run *run, struct session_file *source);

enum test_file_need test_file_need(const struct test_file *file);
bool test_file_is_done(const struct test_file *file);

/* Of two files that need something, that of the lower rank goes first. It is 0 without --seed. */
uint64_t test_file_rank(const struct test_file *file);

/* Takes the next step, which starts at most one child. */
void test_file_start(struct test_file *file);
void test_file_on_end(struct child *child);

/* Reports the file, and frees it. */
void test_file_report(struct test_file *file);

#endif
