#include "session/digest.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <xxhash.h>
#ifdef HAVE_XXH_DISPATCH
#include <xxh_x86dispatch.h> /* Picks AVX2 at run time, which halves the cost. */
#endif

#include "base/mem.h"

struct digest {
    XXH3_state_t *state;
    uint64_t size;
};

uint64_t digest_hash(struct str bytes)
{
    return XXH3_64bits(bytes.data, bytes.size);
}

struct digest *digest_new(void)
{
    struct digest *digest = mem_new(1, sizeof *digest);

    digest->state = mem_checked(XXH3_createState());
    XXH3_128bits_reset(digest->state);
    return digest;
}

void digest_add(struct digest *digest, const void *bytes, size_t size)
{
    if (!digest)
        return;
    XXH3_128bits_update(digest->state, bytes, size);
    digest->size += size;
}

void digest_observe(void *digest, const void *bytes, size_t size)
{
    digest_add(digest, bytes, size);
}

void digest_add_field(struct digest *digest, struct str field)
{
    char frame[48];

    if (!digest)
        return;
    snprintf(frame, sizeof frame, "%" PRIu64 " %zu", digest->size, field.size);
    digest_add(digest, frame, strlen(frame) + 1);
    digest_add(digest, field.data, field.size);
}

void digest_hex(const struct digest *digest, char hex[DIGEST_HEX_SIZE])
{
    XXH128_hash_t hash = XXH3_128bits_digest(digest->state);

    snprintf(hex, DIGEST_HEX_SIZE, "%016" PRIx64 "%016" PRIx64, (uint64_t)hash.high64,
             (uint64_t)hash.low64);
}

void digest_free(struct digest *digest)
{
    if (digest)
        XXH3_freeState(digest->state);
    free(digest);
}
