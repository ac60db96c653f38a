/* xxHash's XXH3, whose values are the same on every machine and in every release since 0.8. */
#ifndef SESSION_DIGEST_H
#define SESSION_DIGEST_H

#include "base/str.h"

#define DIGEST_HEX_SIZE 33

uint64_t digest_hash(struct str bytes);

struct digest *digest_new(void);

/* Content, in pieces of any size. Here and in the next, a NULL digest takes nothing. */
void digest_add(struct digest *digest, const void *bytes, size_t size);

/* digest_add, as a callback of a reader. */
void digest_observe(void *digest, const void *bytes, size_t size);

/* A name or an option. It cannot run together with what comes before or after it. */
void digest_add_field(struct digest *digest, struct str field);

void digest_hex(const struct digest *digest, char hex[DIGEST_HEX_SIZE]);
void digest_free(struct digest *digest);

#endif
