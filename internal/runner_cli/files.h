/* From the paths on a command line to the files of a run. */
#ifndef RUNNER_CLI_FILES_H
#define RUNNER_CLI_FILES_H

#include "base/buf.h"

/* Each list is sorted by bytes. Valid when zeroed. */
struct file_list {
    struct strvec files;
    struct strvec wrong_suffix; /* Named, but left out by the suffix. */
    struct strvec not_regular;  /* Has the suffix, but is a folder, a pipe or a dangling link. */
};

/* Lists the named files and the direct entries of the named folders that end in `suffix`. A file
 * is listed once, however often and by whatever route it is named; links under another base name
 * are other files, since their cases have other ids. The path "-" is listed as it is. A path that
 * does not exist is an error. The caller owes file_list_release either way. */
int collect_files(const struct strvec *paths, const char *suffix, struct file_list *list,
                  struct err *err);
void file_list_release(struct file_list *list);

#endif
