#include "number/natural.h"

enum {
    LIMB_BITS = 32,
    FIVES_A_LIMB = 13, /* 5^13 is the highest power of 5 below 2^32. */
};

/* A number that is still being worked on. It has room for whatever it will grow to. */
struct draft {
    uint32_t *limbs;
    size_t count;
};

static struct draft draft_new(struct arena *arena, size_t room)
{
    return (struct draft){.limbs = arena_alloc(arena, (room + 1) * sizeof(uint32_t))};
}

static void draft_trim(struct draft *draft)
{
    while (draft->count && !draft->limbs[draft->count - 1])
        draft->count--;
}

static struct natural draft_finish(struct draft draft)
{
    draft_trim(&draft);
    return (struct natural){draft.limbs, draft.count};
}

static void draft_multiply_add(struct draft *draft, uint32_t factor, uint32_t addend)
{
    uint64_t carry = addend;

    for (size_t i = 0; i < draft->count; i++, carry >>= LIMB_BITS) {
        carry += (uint64_t)draft->limbs[i] * factor;
        draft->limbs[i] = (uint32_t)carry;
    }
    if (carry)
        draft->limbs[draft->count++] = (uint32_t)carry;
}

/* Returns the remainder. */
static uint32_t draft_divide(struct draft *draft, uint32_t divisor)
{
    uint64_t rest = 0;

    for (size_t i = draft->count; i--; rest %= divisor) {
        rest = rest << LIMB_BITS | draft->limbs[i];
        draft->limbs[i] = (uint32_t)(rest / divisor);
    }
    draft_trim(draft);
    return (uint32_t)rest;
}

static uint64_t limb(struct natural n, size_t index)
{
    return index < n.count ? n.limbs[index] : 0;
}

struct natural natural_from_u64(struct arena *arena, uint64_t value)
{
    struct draft n = draft_new(arena, 2);

    for (; value; value >>= LIMB_BITS)
        n.limbs[n.count++] = (uint32_t)value;
    return draft_finish(n);
}

struct natural natural_from_digits(struct arena *arena, struct str digits, unsigned base)
{
    struct draft n = draft_new(arena, digits.size / 8 + 1);
    uint32_t factor = 1, group = 0;

    for (size_t i = 0; i < digits.size; i++) {
        int digit = ascii_hex_value(digits.data[i]);

        if (digit < 0)
            continue;
        group = group * base + (uint32_t)digit;
        factor *= base;
        if (factor > UINT32_MAX / 16) {
            draft_multiply_add(&n, factor, group);
            factor = 1;
            group = 0;
        }
    }
    draft_multiply_add(&n, factor, group);
    return draft_finish(n);
}

uint64_t natural_to_u64(struct natural n)
{
    return n.count > 2 ? UINT64_MAX : limb(n, 1) << LIMB_BITS | limb(n, 0);
}

int64_t natural_width(struct natural n)
{
    return n.count ? (int64_t)n.count * LIMB_BITS - __builtin_clz(n.limbs[n.count - 1]) : 0;
}

uint32_t natural_bits_at(struct natural n, int64_t low)
{
    if (low < 0)
        return low > -LIMB_BITS ? (uint32_t)(limb(n, 0) << -low) : 0;
    if (low / LIMB_BITS >= (int64_t)n.count)
        return 0;
    size_t index = (size_t)(low / LIMB_BITS);

    return (uint32_t)((limb(n, index + 1) << LIMB_BITS | limb(n, index)) >> low % LIMB_BITS);
}

int64_t natural_trailing_zeros(struct natural n)
{
    size_t index = 0;

    while (!n.limbs[index])
        index++;
    return (int64_t)index * LIMB_BITS + __builtin_ctz(n.limbs[index]);
}

int natural_compare(struct natural a, struct natural b, int64_t shift)
{
    int64_t a_width = natural_width(a), b_width = natural_width(b) + shift;

    if (!a.count || !b.count)
        return (a.count > 0) - (b.count > 0);
    if (a_width != b_width)
        return a_width < b_width ? -1 : 1;
    for (int64_t high = a_width; high > 0 || high > shift; high -= LIMB_BITS) {
        uint32_t a_bits = natural_bits_at(a, high - LIMB_BITS);
        uint32_t b_bits = natural_bits_at(b, high - LIMB_BITS - shift);

        if (a_bits != b_bits)
            return a_bits < b_bits ? -1 : 1;
    }
    return 0;
}

struct natural natural_add(struct arena *arena, struct natural a, struct natural b)
{
    size_t count = (a.count > b.count ? a.count : b.count) + 1;
    struct draft sum = draft_new(arena, count);

    for (uint64_t carry = 0; sum.count < count; carry >>= LIMB_BITS) {
        carry += limb(a, sum.count) + limb(b, sum.count);
        sum.limbs[sum.count++] = (uint32_t)carry;
    }
    return draft_finish(sum);
}

struct natural natural_subtract(struct arena *arena, struct natural a, struct natural b)
{
    struct draft difference = draft_new(arena, a.count);

    for (uint64_t borrow = 0; difference.count < a.count; borrow >>= 63) {
        borrow = limb(a, difference.count) - limb(b, difference.count) - borrow;
        difference.limbs[difference.count++] = (uint32_t)borrow;
    }
    return draft_finish(difference);
}

struct natural natural_scale2(struct arena *arena, struct natural n, int64_t power)
{
    int64_t width = natural_width(n) + power;

    if (!n.count || width <= 0)
        return (struct natural){0};
    struct draft scaled = draft_new(arena, (size_t)width / LIMB_BITS + 1);

    for (int64_t low = 0; low < width; low += LIMB_BITS)
        scaled.limbs[scaled.count++] = natural_bits_at(n, low - power);
    return draft_finish(scaled);
}

struct natural natural_scale5(struct arena *arena, struct natural n, int64_t power, bool *inexact)
{
    size_t growth = power > 0 ? (size_t)power / FIVES_A_LIMB + 1 : 0;
    struct draft scaled = draft_new(arena, n.count + growth);

    for (; scaled.count < n.count; scaled.count++)
        scaled.limbs[scaled.count] = n.limbs[scaled.count];
    *inexact = false;
    for (int64_t left = power < 0 ? -power : power; left > 0;) {
        uint32_t fives = 1;

        for (int i = 0; i < FIVES_A_LIMB && left > 0; i++, left--)
            fives *= 5;
        if (power > 0)
            draft_multiply_add(&scaled, fives, 0);
        else if (draft_divide(&scaled, fives))
            *inexact = true;
    }
    return draft_finish(scaled);
}
