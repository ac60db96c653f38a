#include "c/c.h"

#include "runner_cli/diagnostic.h"

int c_run(int argc, char **argv)
{
    (void)argc;
    (void)argv;
    print_diagnostic("the c runner is not implemented");
    return EXIT_INTERNAL;
}
