/* The directives in force at a line of a decTest file. Valid when zeroed, as a file begins. */
#ifndef GDA_CONTEXT_H
#define GDA_CONTEXT_H

#include "base/buf.h"

struct gda_context {
    int64_t precision, max_exponent, min_exponent;
    bool clamp, subset;
    struct buf rounding;
    unsigned given;      /* A bit for each directive that a case needs. */
    struct strvec added; /* A library's own, as "keyword=value". */
    struct buf text;     /* Empty when it must be made again. */
};

/* Whether `keyword`, in any letter case, is one of the format's own. */
bool gda_is_directive(struct str keyword);

/* Applies any directive but `dectest`. A keyword or a rounding that the format does not have is
 * passed on to the subject. */
int gda_context_set(struct gda_context *context, struct str keyword, struct str value,
                    struct err *err);

/* A directive that must come before the first case and has not, or NULL. */
const char *gda_context_missing(const struct gda_context *context);

/* The context field of a request. It lasts until the next directive. */
struct str gda_context_text(struct gda_context *context);

void gda_context_release(struct gda_context *context);

#endif
