/* The option syntax of every runner, and the options that all of them share. */
#ifndef RUNNER_CLI_COMMON_OPTIONS_H
#define RUNNER_CLI_COMMON_OPTIONS_H

#include <stddef.h>

#include "runner_cli/shard.h"

struct arguments {
    char *const *items;
    size_t count;
    const bool *gap_before; /* NULL, or per item whether something was taken out ahead of it. */
    size_t next;
};

/* Whether the next argument is `--name`, or for a non-NULL `value` one of `--name VALUE` and
 * `--name=VALUE`. Returns 1 and steps over it, 0, or -1 if it is misused. A separate value may not
 * start with `--`, so that a forgotten one is an error and swallows no option. */
int arguments_match(struct arguments *args, const char *name, const char **value, struct err *err);

/* A whole number up to INT64_MAX, as the value of `--name`. */
int parse_count(const char *name, const char *value, uint64_t *count, struct err *err);

struct common_options {
    bool json;
    struct shard_spec shard;
    struct arguments remaining; /* Points at the strings of argv. */
};

/* Skips argv[0], takes `--json`, `--shard-count`, `--shard-index` and `--shard` from before any
 * `--`, and keeps all else in order. The caller owes common_options_release either way. */
int parse_common_options(int argc, char *const *argv, struct common_options *options,
                         struct err *err);
void common_options_release(struct common_options *options);

#endif
