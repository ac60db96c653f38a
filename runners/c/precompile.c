#include "c/precompile.h"

#include <stdlib.h>

#include "base/mem.h"
#include "base/path.h"
#include "c/build/build_all.h"
#include "c/file_result.h"

static bool on_end(void *context, struct build *build)
{
    struct run *run = context;

    if (build->result == BUILD_SPAWN_FAILED)
        run_cannot_spawn(run, "precompile", build->argv.items[0], build->total.ending.value);
    if (!build_died(build) || build->attempts > run->settings->retries)
        return false;
    char *path = path_from_root(run->root, build->source);

    session_report_attempt(run->session,
                           (struct attempt_finished){path, "precompile", build->attempts,
                                                     .end = build->total, .argv = &build->argv});
    free(path);
    return true;
}

static void report_source(struct run *run, struct build *build, const struct strvec *casualties)
{
    char *path = path_from_root(run->root, build->source);
    struct buf output = {0};

    buf_add_str(&output, build->total.out.bytes);
    buf_add_str(&output, build->total.err.bytes);
    struct precompile_failed event = {
        .step = path,
        .compiler_output = buf_str(&output),
        .casualties = casualties,
        .ending_known = true,
        .ending = build->total.ending,
        .timeout_us = run->options->build.timeout_us,
        .attempts_used = build->attempts,
    };

    session_emit(run->session,
                 &(struct event){EVENT_PRECOMPILE_FAILED, .precompile_failed = &event});
    buf_release(&output);
    free(path);
}

static void fail_file(struct run *run, struct session_file *file, const struct build *cause)
{
    char *path = path_from_root(run->root, cause->source);
    struct arena arena = {0};
    struct file_result result;

    session_file_start(run->session, file);
    file_result_init(&result, file);
    result.build_outcome = OUTCOME_PRECOMPILE_ERROR;
    result.whole.verdict =
        verdict_make(&arena, cause->result == BUILD_CRASHED ? CASE_CRASHED : CASE_FAILED,
                     "precompile_error", "%s, which is linked into it, does not build", path);
    file_result_report(&result, run);
    arena_release(&arena);
    free(path);
}

/* `builds` starts with the first that failed. */
static void fail_all_files(struct run *run, struct build *builds, size_t count)
{
    struct session_file **files = mem_new(run->session->files->files.count + 1, sizeof *files);
    struct strvec paths = {0};

    while ((files[paths.count] = session_next_file(run->session)) != NULL)
        strvec_push(&paths, files[paths.count]->shown_path);
    for (size_t i = 0; i < count; i++)
        if (builds[i].result != BUILD_SUCCEEDED)
            report_source(run, &builds[i], &paths);
    for (size_t i = 0; i < paths.count; i++)
        fail_file(run, files[i], &builds[0]);
    /* Also in a shard with no file, and whatever the baseline says of the files. */
    session_fail(run->session, EXIT_FAILED, NULL);
    strvec_release(&paths);
    free(files);
}

bool precompile(struct run *run)
{
    const struct strvec *sources = &run->options->build.precompiled;
    struct build_list list = {.on_end = on_end, .context = run};

    for (size_t i = 0; i < sources->count; i++)
        build_list_add(&list, (struct build_request){sources->items[i], BUILD_OBJECT});
    struct build *builds = build_all(&list, &run->builder, &run->pool);
    size_t built = 0;

    for (; built < sources->count && builds[built].result == BUILD_SUCCEEDED; built++)
        strvec_push(&run->builder.objects, builds[built].product);
    if (built < sources->count && !session_stopped(run->session))
        fail_all_files(run, builds + built, sources->count - built);
    free(list.requests);
    build_all_free(builds, sources->count);
    return built == sources->count && !session_stopped(run->session);
}
