/* Numbers as ITL spells them, which is as C does, with `infinity` and `NaN`. */
#ifndef ITL_LITERAL_H
#define ITL_LITERAL_H

#include "number/number.h"

struct itl_literal {
    struct number value;
    const struct number_format *format; /* What its suffix names. */
    bool is_integer;                    /* Then the value is exact, and may not fit the format. */
};

/* Drops an F or an L from the end of `word`, and returns the format that this names. */
const struct number_format *itl_take_suffix(struct str *word);

/* Without `exact_in`, a float is rounded to nearest, as a compiler would. With it, the text is an
 * answer: it may be in any notation of number_parse, and a float must fit that format as it is.
 * Returns NULL, or what is wrong, as a predicate. */
const char *itl_literal_parse(struct arena *arena, struct str text,
                              const struct number_format *exact_in, struct itl_literal *literal);

#endif
