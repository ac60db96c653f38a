#include "runner_cli/shard.h"

#include <inttypes.h>

int shard_spec_init(struct shard_spec *shard, uint64_t count, uint64_t index, struct err *err)
{
    if (count == 0 || count > INT32_MAX)
        return err_set(err, "the shard count must be from 1 to %d", INT32_MAX);
    if (index >= count)
        return err_set(err,
                       "shard index %" PRIu64 " is not below the shard count %" PRIu64
                       " (--shard-index counts from 0)",
                       index, count);
    *shard = (struct shard_spec){count, index};
    return 0;
}
