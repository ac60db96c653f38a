#include "c/inputs.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/path.h"

#define HEADERS_RULE "headers.d"
#define LINKER_RULE "linked.d"

void inputs_ask(enum input_listing listing, const char *folder, bool links, struct strvec *argv)
{
    if (listing == LISTING_TRACE)
        strvec_push(argv, "-vv");
    if (listing != LISTING_RULES)
        return;
    strvec_push(argv, "-MD");
    strvec_push(argv, "-MF");
    strvec_pushf(argv, "%s/" HEADERS_RULE, folder);
    if (links) {
        strvec_push(argv, "-Xlinker"); /* -Wl would split the path at a comma. */
        strvec_pushf(argv, "--dependency-file=%s/" LINKER_RULE, folder);
    }
}

static void end_name(struct buf *name, struct strvec *paths)
{
    struct str trimmed = str_trim(buf_str(name));

    if (trimmed.size)
        strvec_pushf(paths, "%.*s", STR_ARGS(trimmed));
    buf_clear(name);
}

/* The prerequisites of the first rule. GNU ld escapes no blank, but gives each name a line. */
static void add_prerequisites(const char *rule, bool one_a_line, struct strvec *paths)
{
    const char *at = strstr(rule, ": ");
    struct buf name = {0};

    for (at = at ? at + 1 : ""; *at && *at != '\n'; at++) {
        if (at[0] == '\\' && at[1] == '\n') {
            end_name(&name, paths);
            at++;
        } else if (*at == ' ' && !one_a_line) {
            end_name(&name, paths);
        } else {
            if ((at[0] == '\\' && (at[1] == ' ' || at[1] == '#')) || (at[0] == '$' && at[1] == '$'))
                at++;
            buf_add_char(&name, *at);
        }
    }
    end_name(&name, paths);
    buf_release(&name);
}

static bool add_rule(const char *folder, const char *name, bool one_a_line, struct strvec *paths)
{
    char *path = path_join(folder, name);
    struct buf rule = {0};
    size_t before = paths->count;

    if (file_read(path, &rule) == 0)
        add_prerequisites(buf_text(&rule), one_a_line, paths);
    buf_release(&rule);
    free(path);
    return paths->count > before;
}

static bool add_trace(struct str out, struct strvec *paths)
{
    for (struct str line; out.size;) {
        str_cut(&out, '\n', &line);
        if (str_starts_with(line, "-> "))
            strvec_pushf(paths, "%.*s", STR_ARGS(str_trim(str_after(line, strlen("-> ")))));
    }
    return paths->count > 0;
}

bool inputs_collect(enum input_listing listing, const char *folder, bool links, struct str out,
                    struct strvec *paths)
{
    struct strvec named = {0};
    bool listed = listing == LISTING_TRACE
                      ? add_trace(out, &named)
                      : add_rule(folder, HEADERS_RULE, false, &named) &&
                            (!links || add_rule(folder, LINKER_RULE, true, &named));

    strvec_sort(&named);
    for (size_t i = 0; i < named.count; i++)
        if (i == 0 || strcmp(named.items[i - 1], named.items[i]) != 0)
            strvec_push(paths, named.items[i]);
    strvec_release(&named);
    return listed;
}
