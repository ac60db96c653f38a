/* Which subject to run: a bundled plugin, a shared library, or a command. */
#ifndef SUBJECT_SUBJECT_H
#define SUBJECT_SUBJECT_H

#include "base/buf.h"

/* Valid when zeroed. */
struct subject {
    const char *backend;
    bool is_plugin;
    struct strvec argv; /* For a plugin, its worker's. */
};

/* `name` is a bundled subject's, or the path of a shared library if it holds a slash. */
int subject_init_plugin(struct subject *subject, const char *backend, const char *name,
                        struct err *err);

/* Splits `command` into words as a shell would. No shell runs. */
int subject_init_program(struct subject *subject, const char *backend, const char *command,
                         struct err *err);
void subject_release(struct subject *subject);

/* Appends the names of the bundled subjects that were built, sorted. */
void subject_list_bundled(const char *backend, struct strvec *names);

#endif
