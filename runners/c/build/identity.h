/* What a compiler consists of, as far as that decides the object file that it makes.
 *
 * gcc and clang are drivers. With -### they print the commands that they would run, after specs,
 * configuration files and environment variables have had their effect. The identity is those
 * commands, every file that they name, and the shared libraries of every program. tcc is a single
 * program. Anything else, such as a script or ccache, may do what it likes and has no identity. */
#ifndef C_BUILD_IDENTITY_H
#define C_BUILD_IDENTITY_H

#include "c/build/compiler.h"
#include "session/digest.h"

/* Valid when zeroed. */
struct identity {
    char hash[DIGEST_HEX_SIZE];

    /* Private. */
    struct strvec files;
    char status[DIGEST_HEX_SIZE];
};

/* Of the compiler when it compiles a .c file with `arguments`. `sample` is the path of any such
 * file. The caller owes identity_release either way. */
int identity_take(struct identity *identity, struct compiler *compiler,
                  const struct strvec *arguments, const char *sample, struct err *err);

/* False once one of its files has been changed or replaced. */
bool identity_is_current(const struct identity *identity);

void identity_release(struct identity *identity);

#endif
