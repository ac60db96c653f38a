/* The hashes of files' contents, remembered, since most builds of a run read the same headers. */
#ifndef C_CONTENTS_H
#define C_CONTENTS_H

#include <time.h>

#include "conformance/digest.h"

/* Valid when zeroed. */
struct contents {
    void *tree;
};

struct content {
    char hash[DIGEST_HEX_SIZE]; /* Empty where there is no readable, regular file. */
    struct timespec changed;
};

/* The file as it was when last looked at. The result lasts as long as `contents`. */
const struct content *contents_recall(struct contents *contents, const char *path);

/* The file as it is now. */
const struct content *contents_refresh(struct contents *contents, const char *path);

void contents_release(struct contents *contents);

/* Adds a file's contents, and then how reading it went. */
void contents_digest(struct digest *digest, const char *path);

#endif
