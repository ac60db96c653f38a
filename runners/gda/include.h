/* The `dectest:` directive. */
#ifndef GDA_INCLUDE_H
#define GDA_INCLUDE_H

#include "conformance/feed.h"

/* Adds the file `name`, from the folder of the one being read, to the run. Its letter case does not
 * matter, and a missing file is a warning: CPython's copy of the corpus needs both. */
void gda_include(struct feed *feed, struct str name, uint64_t line);

#endif
