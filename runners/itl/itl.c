#include "itl/itl.h"

#include "itl/judge.h"
#include "itl/reader.h"

static const struct compare_level levels[] = {
    [ITL_LEVEL_TIGHT] = {.name = "tight", .help = "the expected interval and decoration"},
    [ITL_LEVEL_VALID] = {.name = "valid",
                         .help = "any enclosure of it, with no stronger decoration"},
    {0},
};

static const struct format itl = {
    .backend =
        {
            .name = "itl",
            .about =
                "Runs IEEE 1788 interval arithmetic tests in the Interval Test Language (.itl).",
            .suffix = ".itl",
            .default_subject = "mpfi",
            .levels = levels,
            .default_level = ITL_LEVEL_TIGHT,
        },
    .read = itl_read,
    .judge = itl_judge,
};

int itl_run(int argc, char **argv)
{
    return format_run(&itl, NULL, argc, argv);
}
