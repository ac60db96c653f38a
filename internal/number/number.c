#include "number/number.h"

const struct number_format number_binary32 = {"binary32", 24, -149, 128};
const struct number_format number_binary64 = {"binary64", 53, -1074, 1024};
const struct number_format number_binary80 = {"binary80", 64, -16445, 16384};
const struct number_format number_binary128 = {"binary128", 113, -16494, 16384};

struct number_format number_format_unbounded(int64_t precision)
{
    return (struct number_format){NULL, precision, -(INT64_C(1) << 61), INT64_C(1) << 61};
}

struct number number_make(struct arena *arena, bool negative, struct natural significand,
                          int64_t exponent)
{
    if (!significand.count)
        return (struct number){.kind = NUMBER_ZERO, .negative = negative};
    int64_t zeros = natural_trailing_zeros(significand);

    return (struct number){
        .kind = NUMBER_REGULAR,
        .negative = negative,
        .significand = zeros ? natural_scale2(arena, significand, -zeros) : significand,
        .exponent = exponent + zeros,
    };
}

struct number number_copy(struct arena *arena, struct number x)
{
    x.significand = natural_scale2(arena, x.significand, 0);
    return x;
}

static int compare_magnitudes(struct number a, struct number b)
{
    if (a.kind != NUMBER_REGULAR || b.kind != NUMBER_REGULAR)
        return (int)a.kind - (int)b.kind;
    return natural_compare(a.significand, b.significand, b.exponent - a.exponent);
}

int number_compare(struct number a, struct number b)
{
    int order = a.negative == b.negative ? compare_magnitudes(a, b)
                                         : a.kind != NUMBER_ZERO || b.kind != NUMBER_ZERO;

    return a.negative ? -order : order;
}

bool number_same(struct number a, struct number b)
{
    return compare_magnitudes(a, b) == 0 && (a.negative == b.negative || a.kind == NUMBER_NAN);
}

/* A regular number is less than 2 to this power in magnitude, and at least half of that. */
static int64_t top_of(struct number x)
{
    return x.exponent + natural_width(x.significand);
}

/* The format's last place is worth 2 to this power, at the size of `x`. */
static int64_t last_place(struct number x, const struct number_format *format)
{
    int64_t place = top_of(x) - format->precision;

    return x.kind == NUMBER_ZERO || place < format->min_exponent ? format->min_exponent : place;
}

/* The magnitude of `x` in units of 2^place, rounded down. */
static struct natural units_of(struct arena *arena, struct number x, int64_t place)
{
    return natural_scale2(arena, x.significand, x.exponent - place);
}

bool number_fits(struct number x, const struct number_format *format)
{
    return x.kind != NUMBER_REGULAR ||
           (x.exponent >= last_place(x, format) && top_of(x) <= format->max_exponent);
}

struct number number_round(struct arena *arena, struct number x, const struct number_format *format)
{
    int64_t place = last_place(x, format), dropped = place - x.exponent;

    if (x.kind == NUMBER_REGULAR && dropped > 0) {
        uint32_t around = natural_bits_at(x.significand, dropped - 1);
        bool reaches_half = around & 1, keeps_odd = around & 2;
        bool is_tie = dropped == 1; /* Since the last bit of a significand is set. */
        struct natural step = natural_from_u64(arena, reaches_half && (keeps_odd || !is_tie));

        x = number_make(arena, x.negative, natural_add(arena, units_of(arena, x, place), step),
                        place);
    }
    return number_fits(x, format) ? x : (struct number){NUMBER_INFINITE, x.negative};
}

struct number number_next_outward(struct arena *arena, struct number x,
                                  const struct number_format *format)
{
    int64_t place = last_place(x, format);
    struct natural one = natural_from_u64(arena, 1);

    return number_make(arena, x.negative, natural_add(arena, units_of(arena, x, place), one),
                       place);
}

/* The steps from zero to `x`. In an IEEE format, that is its encoding without the sign. */
static struct natural rank_of(struct arena *arena, struct number x,
                              const struct number_format *format)
{
    int64_t place = last_place(x, format);
    struct natural binades = natural_from_u64(arena, (uint64_t)(place - format->min_exponent));

    return natural_add(arena, natural_scale2(arena, binades, format->precision - 1),
                       units_of(arena, x, place));
}

uint64_t number_ulps(struct arena *arena, struct number a, struct number b,
                     const struct number_format *format)
{
    if (a.kind > NUMBER_REGULAR || b.kind > NUMBER_REGULAR)
        return NUMBER_FAR;
    bool a_is_outer = compare_magnitudes(a, b) > 0;
    struct natural outer = rank_of(arena, a_is_outer ? a : b, format);
    struct natural inner = rank_of(arena, a_is_outer ? b : a, format);

    return natural_to_u64(a.negative == b.negative ? natural_subtract(arena, outer, inner)
                                                   : natural_add(arena, outer, inner));
}
