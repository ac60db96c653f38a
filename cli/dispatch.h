/* Picks a backend and hands it the command line. */
#ifndef CLI_DISPATCH_H
#define CLI_DISPATCH_H

/* Returns the exit code. */
int dispatch(int argc, char **argv);

#endif
