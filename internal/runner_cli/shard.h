/* One of n disjoint parts of a run. */
#ifndef RUNNER_CLI_SHARD_H
#define RUNNER_CLI_SHARD_H

#include <stdbool.h>
#include <stdint.h>

#include "base/err.h"

struct shard_spec {
    uint64_t count; /* At least 1. */
    uint64_t index; /* Below `count`. */
};

/* The only way to make one, so that the bounds above hold. */
int shard_spec_init(struct shard_spec *shard, uint64_t count, uint64_t index, struct err *err);

/* `key` is a case's ordinal, or the hash of its id. */
static inline bool shard_owns(const struct shard_spec *shard, uint64_t key)
{
    return shard->count == 1 || key % shard->count == shard->index;
}

#endif
