#include "itl/itl.h"

#include "runner_cli/diagnostic.h"

int itl_run(int argc, char **argv)
{
    (void)argc;
    (void)argv;
    print_diagnostic("the itl runner is not implemented");
    return EXIT_INTERNAL;
}
