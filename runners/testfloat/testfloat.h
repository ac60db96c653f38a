/* The runner for Berkeley TestFloat's vectors. */
#ifndef TESTFLOAT_TESTFLOAT_H
#define TESTFLOAT_TESTFLOAT_H

/* A whole run; returns the exit code. argv[0] is the program's name. */
int testfloat_run(int argc, char **argv);

#endif
