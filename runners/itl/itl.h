/* The runner for the Interval Test Library's ITL files. */
#ifndef ITL_ITL_H
#define ITL_ITL_H

/* A whole run; returns the exit code. argv[0] is the program's name. */
int itl_run(int argc, char **argv);

#endif
