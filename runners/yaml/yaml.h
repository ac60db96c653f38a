/* The runner for yaml-test-suite. */
#ifndef YAML_YAML_H
#define YAML_YAML_H

/* A whole run; returns the exit code. argv[0] is the program's name. */
int yaml_run(int argc, char **argv);

#endif
