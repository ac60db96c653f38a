/* The runners that this program has. */
#ifndef CLI_BACKENDS_H
#define CLI_BACKENDS_H

struct backend_entry {
    const char *name, *help;
    int (*run)(int argc, char **argv);
};

/* A zeroed row ends them. */
extern const struct backend_entry backends[];

/* NULL if there is none. */
const struct backend_entry *backend_find(const char *name);

#endif
