/* What a run remembers of its cases stays bounded and in order. */
#include "support.h"

#include <stdio.h>

#include "session/results.h"

TEST(test_results_keep_the_first_failed_ids_in_byte_order)
{
    struct results results = {0};
    char id[32];

    for (int i = 0; i < 3001; i++) {
        snprintf(id, sizeof id, "a::%04d", i * 7 % 3001);
        results_note_failed_id(&results, id);
    }
    assert_int_equal(results.failed_ids.count, RESULTS_FAILED_IDS_MAX);
    for (int i = 0; i < RESULTS_FAILED_IDS_MAX; i++) {
        snprintf(id, sizeof id, "a::%04d", i);
        assert_string_equal(results.failed_ids.items[i], id);
    }
    results_release(&results);
}

TEST(test_results_count_every_case_under_some_operation)
{
    struct results results = {0};
    struct rng rng = {1};
    uint64_t passed = 0;
    char name[32];

    for (int i = 0; i < 5000; i++) {
        snprintf(name, sizeof name, "op%zu", rng_below(&rng, 2000));
        results_count(&results, str_of(name), CASE_PASSED, false, 2);
    }
    assert_int_equal(results.totals.operation_count, RESULTS_OPERATIONS_MAX + 1);
    assert_string_equal(results.totals.operations[0].operation, "(other)");
    for (size_t i = 0; i < results.totals.operation_count; i++) {
        assert_true(!i || strcmp(results.totals.operations[i - 1].operation,
                                 results.totals.operations[i].operation) < 0);
        passed += results.totals.operations[i].tally.of[CASE_PASSED];
    }
    assert_true(passed == 10000 && results.totals.summary.tally.of[CASE_PASSED] == passed);
    results_release(&results);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_results_keep_the_first_failed_ids_in_byte_order),
        cmocka_unit_test(test_results_count_every_case_under_some_operation),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
