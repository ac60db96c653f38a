#include "gda/context.h"

#include <inttypes.h>
#include <stdlib.h>

enum directive {
    PRECISION,
    ROUNDING,
    MAX_EXPONENT,
    MIN_EXPONENT,
    CLAMP, /* From here on they are optional. */
    EXTENDED,
    VERSION,
    DECTEST,
    ADDED,
};

/* A context goes out with every request. */
enum {
    ADDED_MAX = 64,
    VALUE_SIZE_MAX = 256
};

static const char *const keywords[ADDED] = {
    "precision", "rounding", "maxExponent", "minExponent",
    "clamp",     "extended", "version",     "dectest",
};

static enum directive find_directive(struct str keyword)
{
    enum directive directive = PRECISION;

    while (directive < ADDED && !str_equal_nocase(keyword, str_of(keywords[directive])))
        directive++;
    return directive;
}

bool gda_is_directive(struct str keyword)
{
    return find_directive(keyword) != ADDED;
}

/* A blank would end the word, and `=` its key. */
static void add_word(struct buf *out, struct str word, bool in_lower_case)
{
    for (size_t i = 0; i < word.size; i++) {
        char c = word.data[i];

        if (ascii_is_blank(c) || c == '=' || c == '%')
            buf_printf(out, "%%%02X", (unsigned)c);
        else
            buf_add_char(out, (char)(in_lower_case ? ascii_lower(c) : c));
    }
}

static int set_added(struct gda_context *context, struct str keyword, struct str value,
                     struct err *err)
{
    struct strvec *added = &context->added;
    struct buf pair = {0};
    size_t at = 0;

    /* These two keys are the protocol's. */
    if (str_equal_nocase(keyword, STR("result")) || str_equal_nocase(keyword, STR("store")))
        buf_add_text(&pair, "directive-");
    add_word(&pair, keyword, true);
    buf_add_char(&pair, '=');
    while (at < added->count && !str_starts_with(str_of(added->items[at]), buf_text(&pair)))
        at++;
    add_word(&pair, value, false);
    if (at == added->count)
        strvec_push(added, "");
    free(added->items[at]);
    added->items[at] = buf_detach(&pair);
    return at < ADDED_MAX ? 0
                          : err_set(err, "a file has at most %d directives of its own", ADDED_MAX);
}

static int set_number(int64_t *field, enum directive directive, struct str value, int64_t least,
                      int64_t most, struct err *err)
{
    if (str_to_i64(value, field) && *field >= least && *field <= most)
        return 0;
    return err_set(err, "%s needs %s, not \"%.*s\"", keywords[directive],
                   most == 1    ? "0 or 1"
                   : least == 1 ? "a whole number above 0"
                                : "a whole number",
                   STR_ARGS(value));
}

int gda_context_set(struct gda_context *context, struct str keyword, struct str value,
                    struct err *err)
{
    enum directive directive = find_directive(keyword);
    int64_t flag = 0;
    int rc = 0;

    if (keyword.size > VALUE_SIZE_MAX || value.size > VALUE_SIZE_MAX)
        return err_set(err, "a directive's keyword and value have at most %d bytes each",
                       VALUE_SIZE_MAX);
    buf_clear(&context->text);
    context->given |= 1U << directive;
    switch (directive) {
    case PRECISION:
        return set_number(&context->precision, directive, value, 1, INT64_MAX, err);
    case MAX_EXPONENT:
        return set_number(&context->max_exponent, directive, value, INT64_MIN, INT64_MAX, err);
    case MIN_EXPONENT:
        return set_number(&context->min_exponent, directive, value, INT64_MIN, INT64_MAX, err);
    case ROUNDING:
        buf_clear(&context->rounding);
        add_word(&context->rounding, value, true);
        return value.size ? 0 : err_set(err, "rounding needs a value, such as half_even");
    case CLAMP:
        rc = set_number(&flag, directive, value, 0, 1, err);
        context->clamp = flag;
        break;
    case EXTENDED:
        rc = set_number(&flag, directive, value, 0, 1, err);
        context->subset = !flag;
        break;
    case VERSION:
    case DECTEST:
        break;
    case ADDED:
        return set_added(context, keyword, value, err);
    }
    return rc;
}

const char *gda_context_missing(const struct gda_context *context)
{
    for (enum directive directive = PRECISION; directive < CLAMP; directive++)
        if (!(context->given & 1U << directive))
            return keywords[directive];
    return NULL;
}

struct str gda_context_text(struct gda_context *context)
{
    if (!context->text.size) {
        buf_printf(&context->text,
                   "precision=%" PRId64 " rounding=%s maxexponent=%" PRId64 " minexponent=%" PRId64
                   " clamp=%d extended=%d",
                   context->precision, buf_text(&context->rounding), context->max_exponent,
                   context->min_exponent, context->clamp, !context->subset);
        for (size_t i = 0; i < context->added.count; i++)
            buf_printf(&context->text, " %s", context->added.items[i]);
    }
    return buf_str(&context->text);
}

void gda_context_release(struct gda_context *context)
{
    buf_release(&context->rounding);
    strvec_release(&context->added);
    buf_release(&context->text);
}
