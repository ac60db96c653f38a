/* usage: replay SCRIPT
 *
 * A subject that costs next to nothing: it answers each line with the script's next line, and
 * flushes when its input is empty. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    static char input[1 << 16], output[1 << 16];
    FILE *script = argc == 2 ? fopen(argv[1], "r") : NULL;
    char *reply = NULL;
    size_t capacity = 0;

    if (!script)
        return 2;
    setvbuf(stdout, output, _IOFBF, sizeof output);
    for (ssize_t size; (size = read(STDIN_FILENO, input, sizeof input)) > 0; fflush(stdout)) {
        for (char *at = input; (at = memchr(at, '\n', (size_t)(input + size - at))) != NULL; at++)
            if (getline(&reply, &capacity, script) > 0)
                fputs(reply, stdout);
    }
    free(reply);
    return fclose(script) != 0;
}
