#include "runner_cli/files.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/mem.h"
#include "base/path.h"

static void classify(const char *path, struct file_list *list)
{
    struct stat status;
    bool regular = stat(path, &status) == 0 && S_ISREG(status.st_mode);

    strvec_push(regular ? &list->files : &list->not_regular, path);
}

static int collect_folder(const char *path, const char *suffix, struct file_list *list,
                          struct err *err)
{
    struct dirent **entries;
    int count = scandir(path, &entries, NULL, NULL);

    if (count < 0)
        return err_set(err, "%s: %s", path, strerror(errno));
    for (int i = 0; i < count; i++) {
        struct str name = str_of(entries[i]->d_name);

        if (str_ends_with(name, suffix) && !str_is(name, ".") && !str_is(name, "..")) {
            char *entry = path_join(path, name.data);

            classify(entry, list);
            free(entry);
        }
        free(entries[i]);
    }
    free(entries);
    return 0;
}

static int compare_by_base(const void *a, const void *b)
{
    const char *first = *(char *const *)a, *second = *(char *const *)b;
    int order = strcmp(path_base(first), path_base(second));

    return order ? order : strcmp(first, second);
}

static bool is_listed(char *const *kept, size_t count, const char *path)
{
    while (count-- && strcmp(path_base(kept[count]), path_base(path)) == 0)
        if (strcmp(kept[count], path) == 0 || path_same_file(kept[count], path))
            return true;
    return false;
}

/* Of several routes to one file, keeps the first in byte order. */
static void sort_unique(struct strvec *paths)
{
    size_t kept = 0;

    if (!paths->count)
        return;
    qsort(paths->items, paths->count, sizeof *paths->items, compare_by_base);
    for (size_t i = 0; i < paths->count; i++) {
        if (is_listed(paths->items, kept, paths->items[i]))
            free(paths->items[i]);
        else
            paths->items[kept++] = paths->items[i];
    }
    paths->items[kept] = NULL;
    paths->count = kept;
    strvec_sort(paths);
}

int collect_files(const struct strvec *paths, const char *suffix, struct file_list *list,
                  struct err *err)
{
    for (size_t i = 0; i < paths->count; i++) {
        const char *path = paths->items[i];
        struct stat status;

        if (strcmp(path, "-") == 0) {
            strvec_push(&list->files, path);
        } else if (stat(path, &status) < 0) {
            return err_set(err, "%s: %s", path, strerror(errno));
        } else if (S_ISDIR(status.st_mode)) {
            if (collect_folder(path, suffix, list, err) < 0)
                return -1;
        } else if (str_ends_with(str_of(path), suffix)) {
            classify(path, list);
        } else {
            strvec_push(&list->wrong_suffix, path);
        }
    }
    sort_unique(&list->files);
    sort_unique(&list->wrong_suffix);
    sort_unique(&list->not_regular);
    return 0;
}

void file_list_release(struct file_list *list)
{
    strvec_release(&list->files);
    strvec_release(&list->wrong_suffix);
    strvec_release(&list->not_regular);
}
