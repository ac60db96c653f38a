/* The bytes are what a program wrote to its record pipe: as a list of tests, and as one test. */
#include <stdlib.h>

#include "c/kinds/tests.h"
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct child child = {0};
    struct arena arena = {0};
    struct judge_context context = {&arena};
    struct case_list tests = {0};

    capture_add(&child.replies, (struct str){(const char *)data, size});
    if (tests_kind.judge_file(&context, &child, &tests).disposition == CASE_PASSED)
        for (size_t i = 1; i < tests.count; i++)
            if (str_compare(tests.items[i - 1].name, tests.items[i].name) >= 0)
                abort();
    /* A test that passes has said one thing: that it is done. */
    if (tests_kind.judge_case(&context, &child).disposition == CASE_PASSED &&
        (!size || memchr(data, '\n', size) != data + size - 1))
        abort();
    case_list_release(&tests);
    arena_release(&arena);
    capture_release(&child.replies);
    return 0;
}
