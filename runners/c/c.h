/* The runner for folders of C test programs. */
#ifndef C_C_H
#define C_C_H

/* A whole run; returns the exit code. argv[0] is the program's name. */
int c_run(int argc, char **argv);

#endif
