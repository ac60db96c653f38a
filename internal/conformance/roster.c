#include "conformance/roster.h"

#include <fnmatch.h>
#include <stdlib.h>

#include "base/mem.h"
#include "base/path.h"
#include "runner_cli/files.h"

const char *roster_base_name(const struct settings *settings, const char *path)
{
    return strcmp(path, "-") == 0 ? settings->stdin_name : path_base(path);
}

static bool contains(const struct strvec *list, const char *text)
{
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i], text) == 0)
            return true;
    return false;
}

static void warn(struct roster *roster, const char *kind, const char *pattern, const char *before,
                 const char *after)
{
    strvec_push(&roster->warnings, kind);
    strvec_push(&roster->warnings, pattern);
    strvec_pushf(&roster->warnings, "%s%s%s", before, pattern, after);
}

static void leave_out(struct roster *roster, const char *kind, const char *path, const char *why)
{
    strvec_push(&roster->warnings, kind);
    strvec_push(&roster->warnings, path);
    strvec_pushf(&roster->warnings, "left out %s: %s", path, why);
}

static bool excludes(const char *glob, const char *path)
{
    return fnmatch(glob, path_base(path), 0) == 0 || fnmatch(glob, path, 0) == 0;
}

static bool exclude(struct roster *roster, const struct settings *settings, const char *path)
{
    for (size_t i = 0; i < settings->excludes.count; i++) {
        if (excludes(settings->excludes.items[i], path)) {
            strvec_push(&roster->excluded, path);
            strvec_push(&roster->excluded_by, settings->excludes.items[i]);
            return true;
        }
    }
    return false;
}

static int note_twins(struct roster *roster, const struct settings *settings, const char *name,
                      struct err *err)
{
    if (settings->baseline_path)
        return err_set(err,
                       "two selected files are called %s, so a baseline cannot tell their cases "
                       "apart; run them separately",
                       name);
    warn(roster, "duplicate-basename", name, "two selected files are called ",
         ", so their cases share ids");
    return 0;
}

static int check_names(struct roster *roster, const struct settings *settings, struct err *err)
{
    struct strvec names = {0};
    int rc = 0;

    for (size_t i = 0; i < roster->files.count; i++)
        strvec_push(&names, roster_base_name(settings, roster->files.items[i]));
    strvec_sort(&names);
    for (size_t i = 1; rc == 0 && i < names.count; i++)
        if (strcmp(names.items[i - 1], names.items[i]) == 0)
            rc = note_twins(roster, settings, names.items[i], err);
    strvec_release(&names);
    return rc;
}

static void admit_list(struct roster *roster, const struct settings *settings, void *config,
                       const struct file_list *list)
{
    const struct backend *backend = settings->backend;

    for (size_t i = 0; i < list->files.count; i++) {
        const char *path = list->files.items[i], *refusal = NULL;

        if (exclude(roster, settings, path))
            continue;
        if (backend->refuse_file && !contains(&settings->parsed.operands, path))
            refusal = backend->refuse_file(config, path);
        if (refusal)
            leave_out(roster, "skipped-foreign", path, refusal);
        else
            strvec_push(&roster->files, path);
    }
    for (size_t i = 0; i < list->not_regular.count; i++)
        if (!exclude(roster, settings, list->not_regular.items[i]))
            leave_out(roster, "skipped-nonregular", list->not_regular.items[i],
                      "it is no regular file");
}

int roster_collect(struct roster *roster, const struct settings *settings, void *config,
                   struct err *err)
{
    struct file_list list = {0};
    struct buf why = {0};
    int rc = collect_files(&settings->parsed.operands, settings->suffix, &list, err);

    if (rc == 0 && settings->any_suffix_if_named) {
        struct strvec named = list.wrong_suffix;

        list.wrong_suffix = (struct strvec){0};
        rc = collect_files(&named, "", &list, err);
        strvec_release(&named);
    }
    if (rc == 0) {
        admit_list(roster, settings, config, &list);
        buf_printf(&why, "its name does not end in %s (see --suffix)", settings->suffix);
        for (size_t i = 0; i < list.wrong_suffix.count; i++)
            leave_out(roster, "skipped-suffix", list.wrong_suffix.items[i], buf_text(&why));
        rc = check_names(roster, settings, err);
    }
    buf_release(&why);
    file_list_release(&list);
    return rc;
}

static bool lists_file(const struct strvec *list, const char *path, bool *has_twin)
{
    for (size_t i = 0; i < list->count; i++) {
        if (strcmp(path_base(list->items[i]), path_base(path)) != 0)
            continue;
        if (path_same_file(list->items[i], path))
            return true;
        *has_twin = true;
    }
    return false;
}

int roster_include(struct roster *roster, const struct settings *settings, const char *path,
                   struct err *err)
{
    bool has_twin = false, has_excluded_twin = false;

    if (lists_file(&roster->files, path, &has_twin) ||
        lists_file(&roster->excluded, path, &has_excluded_twin) || exclude(roster, settings, path))
        return 0;
    strvec_push(&roster->files, path);
    return has_twin ? note_twins(roster, settings, path_base(path), err) : 0;
}

void roster_check_exclusions(struct roster *roster, const struct settings *settings)
{
    for (size_t i = 0; i < settings->excludes.count; i++) {
        const char *glob = settings->excludes.items[i];
        bool used = false;

        for (size_t j = 0; !used && j < roster->excluded.count; j++)
            used = excludes(glob, roster->excluded.items[j]);
        if (!used)
            warn(roster, "stale-exclusion", glob, "--exclude ", " matches no file");
    }
}

void roster_release(struct roster *roster)
{
    strvec_release(&roster->files);
    strvec_release(&roster->excluded);
    strvec_release(&roster->excluded_by);
    strvec_release(&roster->warnings);
}
