/* A conform plugin that takes its cases as bits: C's double, with the modes and flags of <fenv.h>.
 *
 *     cc -shared -fPIC -frounding-math $(pkg-config --cflags conform) -o fenv.so fenv_plugin.c -lm
 *     conform testfloat --subject ./fenv.so vectors/ */
#include <fenv.h>

#include <conform/plugin.h>

static int rounding_mode(const char *context)
{
    return conform_context_is(context, "rounding", "rnear_even") ? FE_TONEAREST
           : conform_context_is(context, "rounding", "rminMag")  ? FE_TOWARDZERO
           : conform_context_is(context, "rounding", "rmin")     ? FE_DOWNWARD
           : conform_context_is(context, "rounding", "rmax")     ? FE_UPWARD
                                                                 : -1;
}

/* In TestFloat's encoding. */
static uint8_t raised_flags(void)
{
    return (fetestexcept(FE_INEXACT) ? 0x01 : 0) | (fetestexcept(FE_UNDERFLOW) ? 0x02 : 0) |
           (fetestexcept(FE_OVERFLOW) ? 0x04 : 0) | (fetestexcept(FE_DIVBYZERO) ? 0x08 : 0) |
           (fetestexcept(FE_INVALID) ? 0x10 : 0);
}

static const char *answer_bits(const struct conform_bits *batch)
{
    int subtracts = strcmp(batch->operation, "f64_sub") == 0;
    int mode = rounding_mode(batch->context);

    if (!subtracts && strcmp(batch->operation, "f64_add") != 0)
        return "this plugin only adds and subtracts doubles";
    if (mode < 0 || fesetround(mode) != 0)
        return "C has no such rounding mode";
    for (size_t i = 0; i < batch->count; i++) {
        /* Volatile, so that the compiler keeps the sum between the two calls about flags. */
        volatile union {
            uint64_t bits;
            double value;
        } a = {batch->operands[2 * i]}, b = {batch->operands[2 * i + 1]}, sum;

        conform_begin_case(batch, i);
        feclearexcept(FE_ALL_EXCEPT);
        sum.value = subtracts ? a.value - b.value : a.value + b.value;
        batch->flags[i] = raised_flags();
        batch->results[i] = sum.bits;
    }
    fesetround(FE_TONEAREST);
    return NULL;
}

CONFORM_PLUGIN = {
    .abi = CONFORM_PLUGIN_ABI,
    .backend = "testfloat",
    .name = "C double",
    .answer_bits = answer_bits,
};
