/* A `gda` subject that costs next to nothing: it gives every request the same answer, and flushes
 * when its input is empty. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

int main(void)
{
    static char input[1 << 16], replies[1 << 16];
    size_t held = 0;
    int greeted = 0;

    setvbuf(stdout, replies, _IOFBF, sizeof replies);
    for (ssize_t size; (size = read(STDIN_FILENO, input + held, sizeof input - held)) > 0;) {
        char *line = input, *end = input + held + size;

        for (char *newline; (newline = memchr(line, '\n', (size_t)(end - line))) != NULL;) {
            if (greeted)
                fwrite_unlocked(line, 1, strcspn(line, "\t"), stdout);
            fputs_unlocked(greeted ? "\tok\t\t0\n" : "ready\tinstant\tencodings null\n", stdout);
            greeted = 1;
            line = newline + 1;
        }
        held = (size_t)(end - line);
        memmove(input, line, held);
        fflush(stdout);
    }
    return 0;
}
