#include "yaml/yaml.h"

#include "runner_cli/diagnostic.h"

int yaml_run(int argc, char **argv)
{
    (void)argc;
    (void)argv;
    print_diagnostic("the yaml runner is not implemented");
    return EXIT_INTERNAL;
}
