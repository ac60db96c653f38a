#include "c/build/builder.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/mem.h"
#include "base/path.h"
#include "c/build/cache.h"

/* The folder with conform/test.h, for the caller to free; or NULL. */
static char *find_include_folder(void)
{
    static const char *const places[] = {
        "include",    /* In the build tree. */
        "../include", /* Installed. */
    };
    char *home = path_program_folder(), *found = NULL;

    for (size_t i = 0; home && !found && i < COUNT_OF(places); i++) {
        char *folder = path_join(home, places[i]), *header = path_join(folder, "conform/test.h");

        if (access(header, R_OK) == 0)
            found = realpath(folder, NULL);
        free(folder);
        free(header);
    }
    free(home);
    return found;
}

int builder_init(struct builder *builder)
{
    char *include_folder = find_include_folder();
    struct strvec words = {0};

    if (builder->uses_test_header)
        strvec_push(&words, "-DCONFORM_TESTING");
    strvec_extend(&words, &builder->options->arguments);
    if (builder->uses_test_header && include_folder)
        strvec_pushf(&words, "-I%s", include_folder);
    build_arguments_add(&builder->arguments, &words);
    strvec_release(&words);
    int error = compiler_find(&builder->compiler, &builder->options->command,
                              builder->uses_test_header ? NULL : include_folder);

    free(include_folder);
    return error;
}

static void open_cache(struct builder *builder)
{
    const struct build_arguments *arguments = &builder->arguments;
    struct build_arguments words = {0};
    struct err why;

    build_arguments_add(&words, &builder->compiler.words);
    if (words.unknown)
        err_set(&why, "%s is not gcc, clang or tcc itself", builder->options->cc);
    else if (arguments->unknown)
        err_set(&why, "there is no telling what the compiler reads under %s", arguments->unknown);
    else if (!identity_take(&builder->identity, &builder->compiler, &arguments->for_compiling,
                            builder->valid_source, &why))
        builder->cache = cache_open(builder->options->cache_dir, &why);
    if (!builder->cache && !session_stopped(builder->session))
        report_set_warn(builder->session->reports, "cache-off", builder->options->cc,
                        "nothing is cached: %s", why.text);
    build_arguments_release(&words);
}

void builder_prepare(struct builder *builder, bool wants_cache)
{
    builder->valid_source = path_join(builder->workspace->builds, "valid.c");
    /* If it cannot be written, the compiler says so. */
    file_create(builder->valid_source, STR("int main(void) {\n    return 0;\n}\n"), 0600);
    if (wants_cache)
        open_cache(builder);
}

void builder_release(struct builder *builder)
{
    compiler_release(&builder->compiler);
    build_arguments_release(&builder->arguments);
    strvec_release(&builder->objects);
    identity_release(&builder->identity);
    free(builder->cache);
    free(builder->valid_source);
}
