/* Numbers to and from text. */
#include <inttypes.h>

#include "number/number.h"

/* Reading is quadratic in the digits, and in the exponent of a decimal. */
#define DIGITS_MAX 100000
#define DECIMAL_EXPONENT_MAX 20000
#define EXPONENT_MAX INT64_C(100000000000000000)

#define NO_NUMBER "is no number"

/* An unsigned finite number, as it is written. */
struct literal {
    unsigned base;
    struct str digits; /* With the point, if there is one. */
    int64_t fraction_digits;
    int64_t exponent; /* Of the base, */
    bool is_of_two;   /* or of 2. */
};

static bool take_prefix(struct str *text, struct str prefix)
{
    bool found = str_equal_nocase(str_head(*text, prefix.size), prefix);

    *text = str_after(*text, found ? prefix.size : 0);
    return found;
}

static size_t take_digits(struct str *text, unsigned base)
{
    size_t count = 0;

    while (count < text->size && (unsigned)ascii_hex_value(text->data[count]) < base)
        count++;
    *text = str_after(*text, count);
    return count;
}

static const char *scan_exponent(struct str text, struct literal *literal)
{
    literal->is_of_two = literal->base != 10 && take_prefix(&text, STR("p"));
    if (!literal->is_of_two && !take_prefix(&text, STR("e")) && !take_prefix(&text, STR("@")))
        return NO_NUMBER;
    struct str digits = str_after(text, str_starts_with(text, "-") || str_starts_with(text, "+"));
    int64_t limit = literal->base == 10 ? DECIMAL_EXPONENT_MAX : EXPONENT_MAX;

    if (!take_digits(&digits, 10) || digits.size)
        return NO_NUMBER;
    if (str_to_i64(text, &literal->exponent) && literal->exponent >= -limit &&
        literal->exponent <= limit)
        return NULL;
    return literal->base == 10 ? "has a decimal exponent past the limit of 20,000"
                               : "has an exponent past the limit of 10^17";
}

static const char *scan(struct str text, struct literal *literal)
{
    literal->base = take_prefix(&text, STR("0x")) ? 16 : take_prefix(&text, STR("0b")) ? 2 : 10;
    struct str rest = text;
    size_t whole = take_digits(&rest, literal->base);
    size_t fraction = take_prefix(&rest, STR(".")) ? take_digits(&rest, literal->base) : 0;

    if (whole + fraction == 0)
        return NO_NUMBER;
    if (whole + fraction > DIGITS_MAX)
        return "is past the limit of 100,000 digits";
    literal->digits = str_head(text, text.size - rest.size);
    literal->fraction_digits = (int64_t)fraction;
    return rest.size ? scan_exponent(rest, literal) : NULL;
}

/* digits * 10^power is digits * 5^power * 2^power. Where a division by 5^-power leaves a remainder,
 * a last bit of 1 stands for it, well below the bits that rounding looks at. */
static struct number from_decimal(struct arena *arena, struct natural digits, int64_t power,
                                  int64_t precision)
{
    int64_t spare = power < 0 ? precision + 3 + -power * 7 / 3 : 0; /* log2(5) < 7/3 */
    bool inexact;

    digits = natural_scale5(arena, natural_scale2(arena, digits, spare), power, &inexact);
    digits = natural_add(arena, natural_scale2(arena, digits, 1), natural_from_u64(arena, inexact));
    struct number number = number_make(arena, false, digits, power - spare - 1);

    number.approximate = inexact;
    return number;
}

static struct number value_of(struct arena *arena, const struct literal *literal, int64_t precision)
{
    struct natural digits = natural_from_digits(arena, literal->digits, literal->base);
    int64_t digit_bits = literal->base == 16 ? 4 : 1;

    if (literal->base == 10)
        return from_decimal(arena, digits, literal->exponent - literal->fraction_digits, precision);
    return number_make(arena, false, digits,
                       literal->exponent * (literal->is_of_two ? 1 : digit_bits) -
                           literal->fraction_digits * digit_bits);
}

const char *number_parse(struct arena *arena, struct str text, int64_t precision,
                         struct number *number)
{
    bool negative = str_starts_with(text, "-");
    struct literal literal = {0};
    const char *problem = NULL;

    text = str_after(text, negative || str_starts_with(text, "+"));
    *number = (struct number){0};
    if (str_equal_nocase(text, STR("nan")) || str_equal_nocase(text, STR("@nan@")))
        number->kind = NUMBER_NAN;
    else if (str_equal_nocase(text, STR("inf")) || str_equal_nocase(text, STR("@inf@")) ||
             str_equal_nocase(text, STR("infinity")))
        number->kind = NUMBER_INFINITE;
    else if ((problem = scan(text, &literal)) == NULL)
        *number = value_of(arena, &literal, precision);
    number->negative = negative;
    return problem;
}

void number_write(struct number x, struct buf *out)
{
    int64_t fraction_bits = natural_width(x.significand) - 1;

    if (x.negative && x.kind != NUMBER_NAN)
        buf_add_char(out, '-');
    if (x.kind != NUMBER_REGULAR) {
        buf_add_text(out, x.kind == NUMBER_ZERO ? "0x0p+0" : x.kind == NUMBER_NAN ? "nan" : "inf");
        return;
    }
    buf_add_text(out, fraction_bits ? "0x1." : "0x1");
    for (int64_t high = fraction_bits; high > 0; high -= 4)
        buf_add_char(out, "0123456789abcdef"[natural_bits_at(x.significand, high - 4) & 15]);
    buf_printf(out, "p%+" PRId64, x.exponent + fraction_bits);
}
