#include "mpfr/mpfr.h"

#include "runner_cli/diagnostic.h"

int mpfr_run(int argc, char **argv)
{
    (void)argc;
    (void)argv;
    print_diagnostic("the mpfr runner is not implemented");
    return EXIT_INTERNAL;
}
