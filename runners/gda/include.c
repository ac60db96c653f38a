#include "gda/include.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/path.h"
#include "runner_cli/files.h"

/* The path of the first file in `folder` whose name is `wanted` in some letter case, or NULL. */
static char *find_in_any_case(const char *folder, struct str wanted)
{
    struct strvec paths = {0};
    struct file_list list = {0};
    struct err unreadable; /* Then the list is empty, and the file is missing. */
    char *path = NULL;

    strvec_push(&paths, *folder ? folder : ".");
    collect_files(&paths, "", &list, &unreadable);
    for (size_t i = 0; !path && i < list.files.count; i++)
        if (str_equal_nocase(str_of(path_base(list.files.items[i])), wanted))
            path = path_join(folder, path_base(list.files.items[i]));
    file_list_release(&list);
    strvec_release(&paths);
    return path;
}

void gda_include(struct feed *feed, struct str name, uint64_t line)
{
    struct session *session = feed_session(feed);
    const char *suffix = session_settings(session)->suffix;
    struct buf wanted = {0};
    char *folder = path_folder(feed_file(feed)->path);

    buf_printf(&wanted, "%.*s%s", STR_ARGS(name), *suffix ? suffix : ".decTest");
    char *path = path_join(folder, buf_text(&wanted));
    if (strchr(wanted.data, '/') || access(path, F_OK) < 0) {
        free(path);
        path = find_in_any_case(folder, buf_str(&wanted));
    }
    if (path)
        session_include(session, path);
    else
        session_warn(session, "missing-include", wanted.data,
                     "%s:%" PRIu64 ": there is no %s in this file's folder",
                     feed_file(feed)->shown_path, line, wanted.data);
    free(path);
    free(folder);
    buf_release(&wanted);
}
