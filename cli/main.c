#include <signal.h>

#include "dispatch.h"

int main(int argc, char **argv)
{
    /* A runner gives signals back as it found them, so this covers what is written outside one. */
    signal(SIGPIPE, SIG_IGN);
    return dispatch(argc, argv);
}
