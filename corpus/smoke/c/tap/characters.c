/* <ctype.h> in the C locale, reported in TAP. */
#include <ctype.h>
#include <stdio.h>

static int points, failures;

static void check(int holds, const char *what)
{
    printf("%s %d - %s\n", holds ? "ok" : "not ok", ++points, what);
    failures += !holds;
}

int main(void)
{
    check(isspace('\v'), "a vertical tab is a space");
    check(!isalpha(0xE9), "no letter is past ASCII");
    check(toupper(EOF) == EOF, "toupper leaves EOF alone");
    printf("1..%d\n", points);
    return failures > 0;
}
