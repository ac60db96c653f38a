#include "testfloat/context.h"

#include "base/mem.h"

const char *const tf_roundings[] = {
    "rnear_even", "rnear_maxMag", "rminMag", "rmin", "rmax", "rodd", NULL,
};
const char *const tf_tininesses[] = {"after", "before", NULL};

static const struct operation {
    const char *name;
    size_t operand_count;
    bool compares;
} operations[] = {
    {"sqrt", 1},     {"roundToInt", 1},
    {"add", 2},      {"sub", 2},
    {"mul", 2},      {"div", 2},
    {"rem", 2},      {"mulAdd", 3},
    {"eq", 2, true}, {"eq_signaling", 2, true},
    {"le", 2, true}, {"le_quiet", 2, true},
    {"lt", 2, true}, {"lt_quiet", 2, true},
};

static bool parse_conversion(struct str target, struct tf_function *function)
{
    function->operand_count = 1;
    function->result = tf_type_find(target);
    return function->result && function->result != function->operand &&
           (function->operand->kind == TF_FLOAT || function->result->kind == TF_FLOAT);
}

static bool parse_operation(struct str name, struct tf_function *function)
{
    for (size_t i = 0; i < COUNT_OF(operations); i++) {
        if (str_is(name, operations[i].name)) {
            function->operand_count = operations[i].operand_count;
            function->result = operations[i].compares ? &tf_boolean : function->operand;
            return function->operand->kind == TF_FLOAT;
        }
    }
    return false;
}

bool tf_function_parse(struct str name, struct tf_function *function)
{
    struct tf_function found = {0};
    struct str rest = name, type;

    str_cut(&rest, '_', &type);
    found.operand = tf_type_find(type);
    if (!found.operand || str_is(name, "extF80_mulAdd"))
        return false;
    if (str_starts_with(rest, "to_") ? !parse_conversion(str_after(rest, 3), &found)
                                     : !parse_operation(rest, &found))
        return false;
    memcpy(found.name, name.data, name.size);
    *function = found;
    return true;
}

static const char *find_word(struct str word, const char *const *words)
{
    while (*words && !str_is(word, *words))
        words++;
    return *words;
}

int tf_context_parse_name(const char *base_name, struct tf_context *context, struct err *err)
{
    struct str rest = str_of(base_name), function, rounding, tininess, next;
    struct tf_context found = {0};

    *context = found;
    str_cut(&rest, '.', &function);
    str_cut(&rest, '.', &rounding);
    str_cut(&rest, '.', &tininess);
    bool has_more = str_cut(&rest, '.', &next);

    found.rounding = find_word(rounding, tf_roundings);
    found.tininess = find_word(tininess, tf_tininesses);
    found.exact = str_is(next, "exact");
    if (!tf_function_parse(function, &found.function))
        return err_set(err, "\"%.*s\" is no function", STR_ARGS(function));
    if (!found.rounding)
        return err_set(err, "\"%.*s\" is no rounding mode", STR_ARGS(rounding));
    if (!found.tininess)
        return err_set(err, "\"%.*s\" is neither before nor after", STR_ARGS(tininess));
    if (has_more && !found.exact)
        return err_set(err, "\"%.*s\" is where only exact can be", STR_ARGS(next));
    *context = found;
    return 0;
}

struct tf_context tf_context_complete(struct tf_context stated, const struct tf_context *fallback)
{
    if (!stated.function.operand)
        stated.function = fallback->function;
    if (!stated.rounding)
        stated.rounding = fallback->rounding ? fallback->rounding : tf_roundings[0];
    if (!stated.tininess)
        stated.tininess = fallback->tininess ? fallback->tininess : tf_tininesses[0];
    stated.exact = stated.exact || fallback->exact;
    return stated;
}

bool tf_context_contradicts(const struct tf_context *stated, const struct tf_context *whole)
{
    return (stated->function.operand && strcmp(stated->function.name, whole->function.name) != 0) ||
           (stated->rounding && stated->rounding != whole->rounding) ||
           (stated->tininess && stated->tininess != whole->tininess) ||
           (stated->exact && !whole->exact);
}

void tf_context_add_name(const struct tf_context *context, struct buf *out)
{
    buf_printf(out, "%s.%s.%s%s", context->function.name, context->rounding, context->tininess,
               context->exact ? ".exact" : "");
}

void tf_context_add_modes(const struct tf_context *context, struct buf *out)
{
    buf_printf(out, "rounding=%s tininess=%s exact=%d", context->rounding, context->tininess,
               context->exact);
}
