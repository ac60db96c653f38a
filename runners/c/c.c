#include "c/c.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/mem.h"
#include "base/path.h"
#include "c/launch.h"
#include "c/precompile.h"
#include "c/program.h"
#include "c/schedule.h"

/* ---- Options ---- */

static int set_kind(void *field, const char *name, const char *value, struct err *err)
{
    int choice = option_choose(name, value, (const char *[]){"tests", "program", "tap", NULL}, err);

    *(enum file_kind *)field = choice < 0 ? KIND_TESTS : (enum file_kind)choice;
    return choice;
}

static int set_seed(void *field, const char *name, const char *value, struct err *err)
{
    struct seed *seed = field;

    seed->is_set = true;
    return option_set_u64(&seed->value, name, value, err);
}

static int add_variable(void *field, const char *name, const char *value, struct err *err)
{
    if (value[0] == '=' || !strchr(value, '='))
        return err_set(err, "--%s needs NAME=VALUE, not \"%s\"", name, value);
    if (str_starts_with(str_of(value), RECORD_FD_VARIABLE "="))
        return err_set(err, "--%s cannot change " RECORD_FD_VARIABLE, name);
    return option_add_to_strvec(field, name, value, err);
}

#define AT(member) offsetof(struct c_config, member)

/* clang-format off */
static const struct option_spec options[] = {
    {"kind", "tests|program|tap", "what the files are (tests)",
     set_kind, AT(kind), OPTION_RERUN | OPTION_DIGEST},
    {"cc", "CC", "the compiler (cc)",
     option_set_text, AT(cc), OPTION_RERUN},
    {"build-arg", "ARG", "pass ARG to it, as in --build-arg=-O2",
     option_add_to_strvec, AT(build_args), OPTION_RERUN | OPTION_DIGEST},
    {"precompile", "SRC", "build SRC first, and link it into every file",
     option_add_to_strvec, AT(precompiled), OPTION_RERUN},
    {"compile-timeout", "SECONDS", "deadline of a build (300; 0 for none)",
     option_set_duration_us, AT(compile_timeout_us), OPTION_RERUN | OPTION_DIGEST},
    {"cache-dir", "DIR", "keep builds in DIR (~/.cache/conform/builds)",
     option_set_text, AT(cache_dir), OPTION_RERUN},
    {"no-cache", NULL, "build every file, and keep nothing",
     option_set_bool, AT(no_cache), OPTION_RERUN},
    {"serial", "GLOB", "run the tests of matching files with nothing beside them",
     option_add_to_strvec, AT(serial), OPTION_RERUN},
    {"env", "NAME=VALUE", "add to the tests' environment",
     add_variable, AT(env), OPTION_RERUN | OPTION_DIGEST},
    {"seed", "N", "shuffle the order of execution",
     set_seed, AT(seed), OPTION_RERUN},
    {"show-output", NULL, "report the output of passing tests too",
     option_set_bool, AT(show_output), 0},
    {"test-candidates", "FILE", "warn of the sources in FILE whose tests are not reached",
     option_set_text, AT(candidates_path), 0},
    {"ignore-non-tap", NULL, "pass over lines of output that are not TAP",
     option_set_bool, AT(ignore_non_tap), OPTION_RERUN | OPTION_DIGEST},
    {0},
};
/* clang-format on */

static int prepare(void *state, struct settings *settings, struct err *err)
{
    const struct c_config *config = state;

    for (size_t i = 0; i < settings->parsed.operands.count; i++)
        if (strcmp(settings->parsed.operands.items[i], "-") == 0)
            return err_set(err, "a compiler needs files: standard input cannot be built");
    for (size_t i = 0; i < config->precompiled.count; i++)
        if (access(config->precompiled.items[i], R_OK) < 0)
            return err_set(err, "--precompile %s: %s", config->precompiled.items[i],
                           strerror(errno));
    if (config->candidates_path && config->kind != KIND_TESTS)
        return err_set(err, "--test-candidates is for --kind tests");
    if (config->ignore_non_tap && config->kind != KIND_TAP)
        return err_set(err, "--ignore-non-tap is for --kind tap");
    return 0;
}

static const char *refuse_file(void *state, const char *path)
{
    const struct c_config *config = state;

    for (size_t i = 0; i < config->precompiled.count; i++)
        if (path_same_file(config->precompiled.items[i], path))
            return "it is precompiled";
    return NULL;
}

static const struct backend backend = {
    .name = "c",
    .about = "Builds C test programs and runs them, one process a test.",
    .suffix = ".c",
    .options = options,
    .shards_by_file = true,
    .uses_all_cores = true,
    .prepare = prepare,
    .refuse_file = refuse_file,
};

/* ---- Setting up ---- */

/* Those of other shards too, so that all shards have one digest. */
static void digest_sources(struct run *run, const struct strvec *paths, bool with_expected)
{
    struct digest *digest = session_digest(run->session);
    struct buf expected = {0};

    for (size_t i = 0; i < paths->count; i++) {
        digest_add_field(digest, str_of(path_base(paths->items[i])));
        contents_digest(digest, paths->items[i]);
        buf_clear(&expected);
        buf_printf(&expected, "%s" EXPECTED_SUFFIX, paths->items[i]);
        if (with_expected)
            contents_digest(digest, buf_text(&expected));
    }
    buf_release(&expected);
}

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

static void open_cache(struct run *run)
{
    struct err err;

    if (cache_open(&run->cache, run->config->cache_dir, &err) == 0)
        compiler_identify(&run->compiler);
    else
        run_without_cache(run, err.text);
}

/* Returns false if the run has stopped. */
static bool set_up(struct run *run)
{
    const struct c_config *config = run->config;
    struct session *session = run->session;
    int error = compiler_find(&run->compiler, config->cc, config->compile_timeout_us);
    struct err err;

    session_start(session, run->compiler.path, config->seed.is_set ? &config->seed.value : NULL);
    session_name_subject(session, run->compiler.version);
    digest_sources(run, &config->precompiled, false);
    digest_sources(run, session_paths(session), config->kind == KIND_PROGRAM);
    if (error)
        run_cannot_spawn(run, config->precompiled.count ? "precompile" : "build", config->cc,
                         error);
    else if (workspace_open(&run->workspace, &err) < 0)
        session_abort(session, EXIT_INTERNAL, err.text);
    else if (!config->no_cache)
        open_cache(run);
    if (config->candidates_path)
        candidates_read(&run->candidates, config->candidates_path, session);
    return !session_stopped(session);
}

static void run_session(struct session *session, const struct c_config *config)
{
    const struct settings *settings = session_settings(session);
    struct run run = {
        .config = config,
        .settings = settings,
        .session = session,
        .crew = crew_new(settings->jobs),
        .root = getcwd(NULL, 0),
        .include_folder = find_include_folder(),
    };

    if (!run.root)
        run.root = mem_strdup("/");
    if (set_up(&run) && precompile(&run)) {
        schedule(&run);
        /* A shard does not know what the files of the others reach. */
        if (!session_stopped(session) && settings->shard.count == 1)
            candidates_warn(&run.candidates, session);
    }
    crew_free(run.crew);
    workspace_close(&run.workspace);
    compiler_release(&run.compiler);
    cache_close(&run.cache);
    candidates_release(&run.candidates);
    strvec_release(&run.objects);
    free(run.include_folder);
    free(run.root);
}

int c_run(int argc, char **argv)
{
    struct c_config config = {.cc = "cc", .compile_timeout_us = 300 * US_PER_SECOND};
    int exit_code;
    struct session *session = session_open(&backend, &config, argc, argv, &exit_code);

    if (session) {
        run_session(session, &config);
        exit_code = session_close(session);
    }
    strvec_release(&config.build_args);
    strvec_release(&config.precompiled);
    strvec_release(&config.serial);
    strvec_release(&config.env);
    return exit_code;
}
