#include "c/file_options.h"

#include <fnmatch.h>

#include "base/path.h"
#include "c/expected_files.h"

static bool matches_end_of(const char *glob, const char *path)
{
    while (fnmatch(glob, path, 0) != 0) {
        path = strchr(path, '/');
        if (!path++)
            return false;
    }
    return true;
}

static bool matches(const struct file_rule *rule, const char *name, const char *path)
{
    const char *glob = rule->glob;

    if (rule->effect == RULE_SERIAL && fnmatch(glob, path, 0) == 0)
        return true;
    return fnmatch(glob, name, 0) == 0 || fnmatch(glob, path_base(path), 0) == 0 ||
           (strchr(glob, '/') && matches_end_of(glob, path));
}

static void apply(struct file_options *own, const struct file_rule *rule,
                  struct strvec *build_words)
{
    switch (rule->effect) {
    case RULE_SERIAL:
        own->is_serial = true;
        break;
    case RULE_MUST_NOT_COMPILE:
        own->must_not_compile = true;
        break;
    case RULE_EXIT_STATUS:
        own->exit_status = rule->exit_status;
        break;
    case RULE_BUILD_ARGUMENT:
        strvec_push(build_words, rule->argument);
        break;
    case RULE_RUN_ARGUMENT:
        strvec_push(&own->run_arguments, rule->argument);
        break;
    }
}

void file_options_init(struct file_options *own, const struct c_options *options, const char *name,
                       const char *path)
{
    struct strvec build_words = {0};

    *own = (struct file_options){0};
    for (size_t i = 0; i < options->rules.count; i++) {
        const struct file_rule *rule = &options->rules.items[i];

        if (matches(rule, name, path)) {
            apply(own, rule, &build_words);
            strvec_pushf(&own->words, "--%s=%s", rule->option, rule->value);
        }
    }
    build_arguments_add(&own->build_arguments, &build_words);
    strvec_release(&build_words);
}

void file_options_release(struct file_options *own)
{
    build_arguments_release(&own->build_arguments);
    strvec_release(&own->words);
    strvec_release(&own->run_arguments);
}

void file_options_warn_unused(const struct c_options *options, struct session *session)
{
    const struct strvec *paths = &session->files->files, *names = &session->files->names;
    bool has_expected = !options->expected_suffix;

    for (size_t i = 0; i < options->rules.count; i++) {
        const struct file_rule *rule = &options->rules.items[i];
        bool is_used = false;

        for (size_t j = 0; j < paths->count && !is_used; j++)
            is_used = matches(rule, names->items[j], paths->items[j]);
        if (!is_used)
            report_set_warn(session->reports, "stale-glob", rule->glob, "--%s %s matches no file",
                            rule->option, rule->glob);
    }
    for (size_t i = 0; i < paths->count && !has_expected; i++) {
        struct strvec expected = {0};

        expected_files_add_suffixed(paths->items[i], options->expected_suffix, &expected);
        has_expected = expected.count > 0;
        strvec_release(&expected);
    }
    if (!has_expected)
        report_set_warn(session->reports, "stale-glob", options->expected_suffix,
                        "--expected-suffix %s matches no file", options->expected_suffix);
}
