/* <stdio.h>. Each test has an empty folder to itself. */
#include <conform/test.h>

CONFORM_TEST("snprintf rounds a tie to even")
{
    char text[8];

    CONFORM_ASSERT_EQ(snprintf(text, sizeof text, "%.0f", 2.5), 1);
    CONFORM_ASSERT_EQ(text, "2");
}

CONFORM_TEST("append mode writes at the end after a seek")
{
    char text[8];
    FILE *file = CONFORM_TRY(fopen("log", "a+"));

    CONFORM_TRY(fputs("one", file));
    rewind(file);
    CONFORM_TRY(fputs("two", file));
    rewind(file);
    CONFORM_ASSERT_EQ(CONFORM_TRY(fgets(text, sizeof text, file)), "onetwo");
    CONFORM_TRY(fclose(file));
}

CONFORM_TEST("a failed write shows at the flush")
{
    FILE *full = fopen("/dev/full", "w");

    if (!full)
        CONFORM_SKIP("there is no /dev/full");
    fputs("lost", full);
    CONFORM_ASSERT_EQ(fflush(full), EOF);
    CONFORM_ASSERT(ferror(full));
    fclose(full);
}
