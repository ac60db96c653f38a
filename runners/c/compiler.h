/* The compiler of a run: where it is, what it is, and how it lists what it reads. */
#ifndef C_COMPILER_H
#define C_COMPILER_H

#include "c/inputs.h"
#include "conformance/digest.h"
#include "process/crew.h"

/* Valid when zeroed. */
struct compiler {
    char *path;    /* As it was given, if it was not found. */
    char *version; /* The first line of --version; failing that, its base name. */
    int64_t timeout_us;

    /* Known after compiler_examine. */
    enum input_listing listing;
    char identity[DIGEST_HEX_SIZE];
};

/* The next two run the compiler on an idle `crew`, and give up at an interrupt. */

/* Returns 0, or the errno that keeps `name` from running. The caller owes compiler_release. */
int compiler_find(struct compiler *compiler, const char *name, int64_t timeout_us,
                  struct crew *crew);

/* Finds out what a cache must know, by trial builds in the empty `folder`. */
void compiler_examine(struct compiler *compiler, const char *folder, struct crew *crew);

/* Starts `argv`. Its temporary files go to `folder`, so that killing it leaves none behind. */
void compiler_start(const struct compiler *compiler, const struct strvec *argv, const char *folder,
                    struct crew *crew, void *owner);

void compiler_release(struct compiler *compiler);

#endif
