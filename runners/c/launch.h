/* Starting a built program, with the same arguments, environment and descriptors everywhere. */
#ifndef C_LAUNCH_H
#define C_LAUNCH_H

#include "c/run.h"

#define RECORD_FD_VARIABLE "CONFORM_RECORD_FD"

/* Appends the program's arguments. For the kind `tests`, a NULL `test` asks for their names. */
void launch_argv(enum file_kind kind, const char *test, struct strvec *argv);

/* Starts the program at `image` in the folder `scratch`. */
void launch(struct run *run, const char *image, const char *test, const char *scratch, void *owner);

#endif
