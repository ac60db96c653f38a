/* The runner for MPFR's data files. */
#ifndef MPFR_MPFR_H
#define MPFR_MPFR_H

/* A whole run; returns the exit code. argv[0] is the program's name. */
int mpfr_run(int argc, char **argv);

#endif
