#include "mpfr/files.h"

#include "base/input.h"
#include "base/mem.h"
#include "base/path.h"
#include "mpfr/row.h"

enum {
    LINES_TRIED = 10 /* Other than comments. Damage to the first must not hide a file. */
};

/* What the names of the published files give, with `si` from "mpfr-pow-si.txt". */
static const char *const published[] = {
    "acos",  "acosh",    "asin", "asinh",  "atan",     "atanh",      "cbrt",  "cos",   "cos2pi",
    "cosh",  "digamma",  "erf",  "erfc",   "exp",      "exp10",      "exp2",  "expm1", "gamma",
    "inv",   "j0",       "j1",   "lgamma", "li2",      "log",        "log10", "log1p", "log2",
    "mulpi", "pow275",   "sin",  "sin2pi", "sinh",     "sqr",        "sqrt",  "tan",   "tan2pi",
    "tanh",  "rec_sqrt", "y0",   "y1",     "trigamma", "elementary", "si",
};

struct str mpfr_file_function(const char *base_name)
{
    const char *hyphen = strrchr(base_name, '-');
    struct str rest = str_of(hyphen ? hyphen + 1 : base_name), function;

    str_cut(&rest, '.', &function);
    return str_is_identifier(function) ? function : STR("");
}

/* Such a file is data whatever it holds, so that a ruined one is an error and not a warning. */
static bool has_published_name(const char *path)
{
    struct str function = mpfr_file_function(path_base(path));
    struct str extension = str_of(function.data + function.size);

    for (size_t i = 0; i < COUNT_OF(published); i++)
        if (str_is(function, published[i]))
            return !extension.size || str_is(extension, ".txt");
    return false;
}

const char *mpfr_refuse_file(void *config, const char *path)
{
    struct mpfr_fields fields;
    struct input in;
    struct str line;
    struct err err;
    bool has_row = false;

    (void)config;
    if (has_published_name(path) || input_open(&in, path, &err) < 0)
        return NULL; /* Reading it will say what is wrong. */
    for (int tried = 0; !has_row && tried < LINES_TRIED && input_line(&in, &line, &err) > 0;) {
        if (mpfr_split(line, &fields)) {
            has_row = mpfr_resembles_row(&fields);
            tried++;
        }
    }
    input_close(&in);
    return has_row ? NULL : "it does not start with rows of MPFR data";
}
