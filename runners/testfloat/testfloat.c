#include "testfloat/testfloat.h"

#include "runner_cli/diagnostic.h"

int testfloat_run(int argc, char **argv)
{
    (void)argc;
    (void)argv;
    print_diagnostic("the testfloat runner is not implemented");
    return EXIT_INTERNAL;
}
