/* One line of a decTest file, as tokens. Valid when zeroed, and meant to be used again. */
#ifndef GDA_TOKENS_H
#define GDA_TOKENS_H

#include "base/buf.h"

/* More than any operation needs; it bounds the memory that one line can take. */
#define GDA_TOKENS_MAX 256

struct gda_token {
    struct str text; /* Without its quotes. */
    size_t column;
    bool quoted;
};

struct gda_tokens {
    struct gda_token items[GDA_TOKENS_MAX];
    size_t count;
    size_t arrow; /* The index of the first bare `->`, or `count`. */

    const char *problem; /* Why the rest of the line could not be read, or NULL. */
    size_t problem_column;

    struct buf unquoted;
};

/* Blanks separate tokens, and `--` at the start of one ends the line. Either quote may wrap a
 * token, and stands for itself inside when doubled. The tokens borrow from `line`, which is the
 * line reader's: its padding is read too. */
void gda_tokenize(struct gda_tokens *tokens, struct str line);
void gda_tokens_release(struct gda_tokens *tokens);

#endif
