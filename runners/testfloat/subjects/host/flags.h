/* Reading and clearing the exception flags, once for every case.
 *
 *     struct flag_state state = flags_begin();
 *     for each case: compute, store the result, flags_take(state)
 *
 * Both are barriers to the compiler, which so cannot move a computation out from between its load
 * and its store. The rounding mode must stay as it is meanwhile. */
#ifndef HOST_FLAGS_H
#define HOST_FLAGS_H

#include <fenv.h>
#include <stdint.h>

static inline uint8_t flags_from_fenv(int raised)
{
    return (raised & FE_INEXACT ? 0x01 : 0) | (raised & FE_UNDERFLOW ? 0x02 : 0) |
           (raised & FE_OVERFLOW ? 0x04 : 0) | (raised & FE_DIVBYZERO ? 0x08 : 0) |
           (raised & FE_INVALID ? 0x10 : 0);
}

#if defined __x86_64__ && !defined HOST_USE_FENV

/* feclearexcept stores and reloads the whole x87 environment, and takes several times as long as
 * all else that a case needs. The FE_ constants are the bits of both status registers. */

struct flag_state {
    uint32_t clear_mxcsr;
};

static inline struct flag_state flags_begin(void)
{
    struct flag_state state;

    feclearexcept(FE_ALL_EXCEPT);
    __asm__ volatile("stmxcsr %0" : "=m"(state.clear_mxcsr) : : "memory");
    return state;
}

static inline uint8_t flags_take(const struct flag_state *state)
{
    uint32_t sse;
    uint16_t x87;

    __asm__ volatile("stmxcsr %0; fnstsw %1; ldmxcsr %2"
                     : "=m"(sse), "=&a"(x87)
                     : "m"(state->clear_mxcsr)
                     : "memory");
    if (x87 & FE_ALL_EXCEPT)
        __asm__ volatile("fnclex" : : : "memory");
    return flags_from_fenv((int)(sse | x87));
}

#else

struct flag_state {
    char unused;
};

static inline struct flag_state flags_begin(void)
{
    feclearexcept(FE_ALL_EXCEPT);
    return (struct flag_state){0};
}

static inline uint8_t flags_take(const struct flag_state *state)
{
    int raised = fetestexcept(FE_ALL_EXCEPT);

    (void)state;
    if (raised)
        feclearexcept(raised);
    return flags_from_fenv(raised);
}

#endif

#endif
