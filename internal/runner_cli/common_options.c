#include "runner_cli/common_options.h"

#include <stdlib.h>

#include "base/mem.h"
#include "base/str.h"

int arguments_match(struct arguments *args, const char *name, const char **value, struct err *err)
{
    const char *argument = args->items[args->next];
    size_t size = strlen(name);

    if (strncmp(argument, "--", 2) != 0 || strncmp(argument + 2, name, size) != 0)
        return 0;
    const char *rest = argument + 2 + size;
    if (*rest && *rest != '=')
        return 0;
    size_t next = ++args->next;
    if (!value)
        return *rest ? err_set(err, "--%s takes no value", name) : 1;
    if (*rest) {
        *value = rest + 1;
        return 1;
    }
    if (next == args->count || (args->gap_before && args->gap_before[next]) ||
        strncmp(args->items[next], "--", 2) == 0)
        return err_set(err, "--%s needs a value (write --%s=VALUE if it starts with --)", name,
                       name);
    *value = args->items[args->next++];
    return 1;
}

int parse_count(const char *name, const char *value, uint64_t *count, struct err *err)
{
    if (!str_to_u64(str_of(value), count) || *count > INT64_MAX)
        return err_set(err, "--%s needs a whole number, not \"%s\"", name, value);
    return 0;
}

struct shard_choice {
    uint64_t count, index;
};

static int parse_fraction(const char *value, struct shard_choice *choice, struct err *err)
{
    struct str count = str_of(value), number;

    if (!str_cut(&count, '/', &number) || !str_to_u64(number, &choice->index) ||
        !str_to_u64(count, &choice->count) || choice->index == 0 || choice->index > choice->count)
        return err_set(err, "--shard needs K/N with K from 1 to N, not \"%s\"", value);
    choice->index--;
    return 0;
}

/* Returns 1 if the next argument was a common option, 0 if not, or -1. */
static int take_option(struct arguments *args, bool *json, struct shard_choice *choice,
                       struct err *err)
{
    const char *value = "";
    int rc = arguments_match(args, "json", NULL, err);

    if (rc > 0)
        *json = true;
    if (rc == 0 && (rc = arguments_match(args, "shard-count", &value, err)) > 0)
        return parse_count("shard-count", value, &choice->count, err) < 0 ? -1 : 1;
    if (rc == 0 && (rc = arguments_match(args, "shard-index", &value, err)) > 0)
        return parse_count("shard-index", value, &choice->index, err) < 0 ? -1 : 1;
    if (rc == 0 && (rc = arguments_match(args, "shard", &value, err)) > 0)
        return parse_fraction(value, choice, err) < 0 ? -1 : 1;
    return rc;
}

int parse_common_options(int argc, char *const *argv, struct common_options *options,
                         struct err *err)
{
    struct arguments args = {.items = argv, .count = (size_t)argc, .next = 1};
    char **kept = mem_new(args.count + 1, sizeof *kept);
    bool *gap_before = mem_new(args.count + 1, sizeof *gap_before);
    size_t *count = &options->remaining.count;
    struct shard_choice choice = {.count = 1};
    bool literal = false;

    *options = (struct common_options){.remaining = {.items = kept, .gap_before = gap_before}};
    while (args.next < args.count) {
        literal = literal || strcmp(argv[args.next], "--") == 0;
        int rc = literal ? 0 : take_option(&args, &options->json, &choice, err);

        if (rc < 0)
            return -1;
        if (rc > 0)
            gap_before[*count] = true;
        else
            kept[(*count)++] = argv[args.next++];
    }
    return shard_spec_init(&options->shard, choice.count, choice.index, err);
}

void common_options_release(struct common_options *options)
{
    free((void *)options->remaining.items);
    free((void *)options->remaining.gap_before);
    options->remaining = (struct arguments){0};
}
