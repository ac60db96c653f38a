/* Getting a compiler to name every file that a build reads, and reading its answer. */
#ifndef C_INPUTS_H
#define C_INPUTS_H

#include "base/buf.h"

enum input_listing {
    LISTING_NONE,
    LISTING_RULES, /* gcc and clang: a make rule from the preprocessor, and one from the linker. */
    LISTING_TRACE, /* tcc: -vv, on standard output. Its -MD leaves out the system's headers. */
};

/* Appends the arguments that ask for the list. The compiler may write to `folder`. */
void inputs_ask(enum input_listing listing, const char *folder, bool links, struct strvec *argv);

/* Fills the empty `paths`, sorted and without repeats. `out` is the compiler's standard output.
 * Returns false if a list is missing. A name that was misread is that of no file, so the caller
 * finds out when it opens them. */
bool inputs_collect(enum input_listing listing, const char *folder, bool links, struct str out,
                    struct strvec *paths);

#endif
