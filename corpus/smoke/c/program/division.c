/* Integer division rounds toward zero, and the remainder has the dividend's sign. */
#include <stdio.h>

int main(void)
{
    for (int n = -7; n <= 7; n += 14)
        for (int d = -2; d <= 2; d += 4)
            printf("%d / %d = %d, remainder %d\n", n, d, n / d, n % d);
    return 0;
}
