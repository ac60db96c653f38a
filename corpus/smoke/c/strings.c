/* <string.h> and <stdlib.h>, where C leaves no room for opinion. */
#include <conform/test.h>
#include <limits.h>

CONFORM_TEST("memmove copies between overlapping ranges")
{
    char text[] = "abcdef";

    memmove(text + 2, text, 4);
    CONFORM_ASSERT_EQ(text, "ababcd");
}

CONFORM_TEST("strcmp compares bytes as unsigned")
{
    CONFORM_ASSERT(strcmp("\x80", "\x7f") > 0);
}

CONFORM_TEST("strtol clamps and sets ERANGE")
{
    errno = 0;
    CONFORM_ASSERT_EQ(strtol("99999999999999999999999", NULL, 10), LONG_MAX);
    CONFORM_ASSERT_EQ(errno, ERANGE);
}

CONFORM_TEST("strtod reads hexadecimal")
{
    CONFORM_ASSERT_EQ(strtod("0x1.8p1", NULL), 3.0);
}
