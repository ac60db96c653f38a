#include "session/command.h"

#include <sys/stat.h>

#include "base/mem.h"
#include "base/path.h"
#include "base/signals.h"
#include "report/refusal.h"
#include "runner_cli/diagnostic.h"
#include "runner_cli/files.h"
#include "session/session.h"

static bool names_file(const char *report, const char *path)
{
    return report && path && strcmp(report, "-") != 0 &&
           (strcmp(report, path) == 0 || path_same_file(report, path));
}

static bool names_one_of(const char *report, const struct strvec *paths)
{
    for (size_t i = 0; i < paths->count; i++)
        if (names_file(report, paths->items[i]))
            return true;
    return false;
}

/* In `--events *.decTest` the shell has put a corpus file where the report's name should be. */
static bool names_input(const char *report, const struct settings *s, const struct file_set *files)
{
    struct stat status;

    if (!report)
        return false;
    if (names_file(report, s->baseline_path) || (*s->suffix && has_suffix(report, s->suffix)) ||
        names_one_of(report, &s->parsed.operands))
        return true;
    return stat(report, &status) == 0 && S_ISREG(status.st_mode) &&
           (names_file(report, s->config_file) || names_one_of(report, &files->files) ||
            names_one_of(report, &s->parsed.rerun_words) || names_one_of(report, &s->other_inputs));
}

static int check_report_paths(const struct settings *s, const struct file_set *files,
                              struct err *err)
{
    const struct {
        const char *option, *path;
    } outputs[] = {{"junit", s->report.junit_path},
                   {"events", s->report.events_path},
                   {"requests", s->requests_path}};

    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        const char *path = outputs[i].path;

        /* The stream of a rerun may replace the one that it was given. */
        if (names_input(path, s, files) ||
            (path != s->report.events_path && names_file(path, s->filter.rerun_path)))
            return err_set(err, "--%s would overwrite the input %s", outputs[i].option, path);
        for (size_t j = i + 1; j < COUNT_OF(outputs); j++)
            if (names_file(path, outputs[j].path) && !str_starts_with(str_of(path), "/dev/"))
                return err_set(err, "--%s and --%s name the same file", outputs[i].option,
                               outputs[j].option);
    }
    return 0;
}

static int refuse(const struct backend *backend, char **argv, enum exit_code code,
                  const struct err *err)
{
    return report_refusal(backend->name, argv, code, &(struct run_error){.message = err->text});
}

static int run(struct settings *settings, struct file_set *files, char **argv)
{
    struct report_set reports = {0};
    struct err err, no_files;
    bool collected = file_set_collect(files, settings, &reports, &no_files) == 0;
    int exit_code = check_report_paths(settings, files, &err) < 0
                        ? refuse(settings->backend, argv, EXIT_NO_VERDICT, &err)
                        : session_run(settings, files, &reports, collected ? NULL : no_files.text);

    report_set_release(&reports);
    return exit_code;
}

static int parse_and_run(struct settings *settings, int argc, char **argv, struct file_set *files)
{
    struct err err;
    int exit_code;

    if (signals_acquire(&err) < 0)
        return refuse(settings->backend, argv, EXIT_INTERNAL, &err);
    if (settings_parse(settings, argc, argv, &err) < 0)
        exit_code = refuse(settings->backend, argv, EXIT_NO_VERDICT, &err);
    else if (settings->only_informs)
        exit_code = (int)print_information(buf_str(&settings->information));
    else
        exit_code = run(settings, files, argv);
    settings_release(settings);
    signals_release();
    return exit_code;
}

int backend_main(const struct backend *backend, int argc, char **argv)
{
    struct file_set files = {0};
    int exit_code = parse_and_run(&(struct settings){backend}, argc, argv, &files);

    file_set_release(&files);
    return exit_code;
}

int backend_list_files(const struct backend *backend, int argc, char **argv, struct file_set *files)
{
    struct settings settings = {backend, .list_files = true, .report.is_silent = true};

    return parse_and_run(&settings, argc, argv, files);
}
