/* The runner for General Decimal Arithmetic's decTest files. */
#ifndef GDA_GDA_H
#define GDA_GDA_H

/* A whole run; returns the exit code. argv[0] is the program's name. */
int gda_run(int argc, char **argv);

#endif
