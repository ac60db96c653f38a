/* GNU MPFR, with its default exponent range, which is the one that the data assume. */
#include <conform/plugin.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include <mpfr.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* ---- The data's functions that are not one of MPFR's as it stands ---- */

static int inv(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    return mpfr_ui_div(y, 1, x, rounding);
}

static int mulpi(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    return mpfr_mul_d(y, x, 0x1.921fb54442d18p+1, rounding);
}

static int pow275(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    MPFR_DECL_INIT(power, 4);

    mpfr_set_ui_2exp(power, 11, -2, MPFR_RNDN);
    return mpfr_pow(y, x, power, rounding);
}

static int log_abs_gamma(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    int sign;

    return mpfr_lgamma(y, &sign, x, rounding);
}

#if MPFR_VERSION >= MPFR_VERSION_NUM(4, 2, 0)
static int cos2pi(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    return mpfr_cosu(y, x, 1, rounding);
}

static int sin2pi(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    return mpfr_sinu(y, x, 1, rounding);
}

static int tan2pi(mpfr_ptr y, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    return mpfr_tanu(y, x, 1, rounding);
}
#endif

static const struct function {
    const char *name;
    int (*unary)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
    int (*binary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
    int (*with_integer)(mpfr_ptr, mpfr_srcptr, long, mpfr_rnd_t);
} functions[] = {
    {"acos", mpfr_acos},
    {"acosh", mpfr_acosh},
    {"asin", mpfr_asin},
    {"asinh", mpfr_asinh},
    {"atan", mpfr_atan},
    {"atan2", .binary = mpfr_atan2},
    {"atanh", mpfr_atanh},
    {"cbrt", mpfr_cbrt},
    {"cos", mpfr_cos},
    {"cosh", mpfr_cosh},
    {"digamma", mpfr_digamma},
    {"erf", mpfr_erf},
    {"erfc", mpfr_erfc},
    {"exp", mpfr_exp},
    {"exp10", mpfr_exp10},
    {"exp2", mpfr_exp2},
    {"expm1", mpfr_expm1},
    {"gamma", mpfr_gamma},
    {"hypot", .binary = mpfr_hypot},
    {"inv", inv},
    {"j0", mpfr_j0},
    {"j1", mpfr_j1},
    {"lgamma", log_abs_gamma},
    {"li2", mpfr_li2},
    {"ln", mpfr_log},
    {"log", mpfr_log},
    {"log10", mpfr_log10},
    {"log1p", mpfr_log1p},
    {"log2", mpfr_log2},
    {"mulpi", mulpi},
    {"pow", .binary = mpfr_pow},
    {"pow275", pow275},
    {"pow_si", .with_integer = mpfr_pow_si},
    {"pown", .with_integer = mpfr_pow_si},
    {"rec_sqrt", mpfr_rec_sqrt},
    {"sin", mpfr_sin},
    {"sinh", mpfr_sinh},
    {"sqr", mpfr_sqr},
    {"sqrt", mpfr_sqrt},
    {"tan", mpfr_tan},
    {"tanh", mpfr_tanh},
    {"y0", mpfr_y0},
    {"y1", mpfr_y1},
#if MPFR_VERSION >= MPFR_VERSION_NUM(4, 2, 0)
    {"cos2pi", cos2pi},
    {"cospi", mpfr_cospi},
    {"rootn", .with_integer = mpfr_rootn_si},
    {"sin2pi", sin2pi},
    {"sinpi", mpfr_sinpi},
    {"tan2pi", tan2pi},
    {"tanpi", mpfr_tanpi},
#endif
#if MPFR_VERSION >= MPFR_VERSION_NUM(4, 3, 0)
    {"trigamma", mpfr_trigamma},
#endif
};

/* ---- Requests ---- */

struct call {
    const struct function *function;
    mpfr_t operands[2];
    long integer;
};

static const struct function *find_function(const struct conform_request *request)
{
    for (const struct function *f = functions; f < functions + COUNT_OF(functions); f++)
        if (strcmp(f->name, request->operation) == 0)
            return f;
    return NULL;
}

static mpfr_prec_t precision_of(const char *context, const char *key)
{
    return strtol(conform_context(context, key), NULL, 10);
}

static bool read_operands(struct call *call, const struct conform_request *request)
{
    for (size_t i = 0; i < (call->function->binary ? 2 : 1); i++)
        if (mpfr_strtofr(call->operands[i], request->operands[i].data, NULL, 0, MPFR_RNDN) != 0)
            return false;
    if (call->function->with_integer)
        call->integer = strtol(request->operands[1].data, NULL, 10);
    return true;
}

static int apply(mpfr_ptr result, const struct call *call, mpfr_rnd_t rounding)
{
    const struct function *f = call->function;

    return f->unary    ? f->unary(result, call->operands[0], rounding)
           : f->binary ? f->binary(result, call->operands[0], call->operands[1], rounding)
                       : f->with_integer(result, call->operands[0], call->integer, rounding);
}

/* Returns the ternary value. */
static int compute(mpfr_ptr result, const struct call *call, const char *context)
{
    static const char *const modes[] = {
        [MPFR_RNDN] = "n", [MPFR_RNDZ] = "z", [MPFR_RNDU] = "u",
        [MPFR_RNDD] = "d", [MPFR_RNDA] = "a",
    };

    /* mpfr_round_nearest_away copies its destination, which raises a flag if that is a NaN. */
    mpfr_set_zero(result, 1);
    mpfr_clear_flags();
    for (size_t mode = 0; mode < COUNT_OF(modes); mode++)
        if (conform_context_is(context, "rounding", modes[mode]))
            return apply(result, call, (mpfr_rnd_t)mode);
    return mpfr_round_nearest_away(apply, result, call);
}

static void report(struct conform_reply *reply, mpfr_srcptr result, int ternary)
{
    char flags[64], *text;

    snprintf(flags, sizeof flags, "%s%s%s%s%s%s%s", mpfr_inexflag_p() ? " inexact" : "",
             mpfr_nanflag_p() ? " invalid" : "", mpfr_divby0_p() ? " divbyzero" : "",
             mpfr_overflow_p() ? " overflow" : "", mpfr_underflow_p() ? " underflow" : "",
             ternary > 0 ? " above" : "", ternary < 0 ? " below" : "");
    conform_flags(reply, flags);
    if (mpfr_asprintf(&text, "%Ra", result) < 0)
        abort();
    conform_result(reply, text);
    mpfr_free_str(text);
}

static void answer(const struct conform_request *request, struct conform_reply *reply)
{
    struct call call = {.function = find_function(request)};
    char reason[128];
    mpfr_t result;

    if (!call.function) {
        snprintf(reason, sizeof reason, "this MPFR has no %.64s", request->operation);
        conform_unsupported(reply, reason);
        return;
    }
    if (request->operand_count != (call.function->unary ? 1 : 2)) {
        conform_unsupported(reply, "MPFR's function takes another number of operands");
        return;
    }
    mpfr_init2(result, precision_of(request->context, "precision"));
    mpfr_inits2(precision_of(request->context, "operand_precision"), call.operands[0],
                call.operands[1], (mpfr_ptr)NULL);
    if (read_operands(&call, request))
        report(reply, result, compute(result, &call, request->context));
    else
        conform_unsupported(reply, "an operand is outside MPFR's exponent range");
    mpfr_clears(result, call.operands[0], call.operands[1], (mpfr_ptr)NULL);
}

static const char *open_library(struct conform_hello *hello)
{
    static char name[64];

    snprintf(name, sizeof name, "MPFR %s", mpfr_get_version());
    hello->name = name;
    return NULL;
}

CONFORM_PLUGIN = {
    .abi = CONFORM_PLUGIN_ABI,
    .backend = "mpfr",
    .name = "MPFR",
    .open = open_library,
    .answer = answer,
    .close = mpfr_free_cache,
};
