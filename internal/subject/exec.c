#include "subject/exec.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/mem.h"
#include "base/path.h"
#include "process/environment.h"
#include "subject/stderr.h"

enum {
    /* What a shell, a wrapper or the dynamic loader exits with if it cannot start a program. */
    STATUS_NOT_EXECUTABLE = 126,
    STATUS_NOT_FOUND = 127,

    STATUS_SANITIZER = 99,
};

/* One of --jobs. Its child is spawned for each request of its batch in turn. */
struct process {
    struct child *child;
    struct batch *batch; /* NULL while it is free. */
    uint64_t attempts;   /* That the request in hand has used up. */
    struct buf output;
    struct strvec argv;
    char *input_path; /* NULL if the input goes to standard input. */
};

struct exec {
    struct process *processes; /* One for each of the subject's children. */
    char *program, *folder;
    struct strvec environment;
    bool has_run; /* The program has shown that it can start. */
    struct buf line, input;
    struct fields fields;
};

/* ---- Setting up ---- */

/* By default a sanitizer exits 1 or lets the program go on. If its report went to a log, that would
 * pass for a rejection or an answer. */
static void make_environment(struct strvec *environment)
{
    static const char *const sanitizers[] = {"ASAN_OPTIONS", "MSAN_OPTIONS", "UBSAN_OPTIONS"};
    struct buf value = {0};

    environment_inherit(environment);
    for (size_t i = 0; i < COUNT_OF(sanitizers); i++) {
        const char *options = getenv(sanitizers[i]);

        buf_clear(&value);
        buf_printf(&value, "%s%shalt_on_error=1:exitcode=%d", options ? options : "",
                   options ? ":" : "", STATUS_SANITIZER);
        environment_set(environment, sanitizers[i], buf_text(&value));
    }
    buf_release(&value);
}

/* Without the folders, which may differ between the machines of one run. */
static char *name_of(const struct subject_spec *spec)
{
    struct buf name = {0};

    for (size_t i = spec->wrapper_words; i < spec->argv.count; i++)
        buf_printf(&name, "%s%s", name.size ? " " : "", path_base(spec->argv.items[i]));
    name.size = name.size < GREETING_NAME_MAX ? name.size : GREETING_NAME_MAX;
    return buf_detach(&name);
}

static int make_argv(const struct subject_spec *spec, struct exec *exec, size_t index,
                     struct err *err)
{
    struct process *process = &exec->processes[index];

    for (size_t i = 0; i < spec->argv.count; i++) {
        if (strcmp(spec->argv.items[i], "{}") != 0) {
            strvec_push(&process->argv, spec->argv.items[i]);
            continue;
        }
        if (!exec->folder && folder_make_temporary(&exec->folder, err) < 0)
            return -1;
        strvec_pushf(&process->argv, "%s/input%zu%s", exec->folder, index, spec->input_suffix);
        process->input_path = process->argv.items[i];
    }
    return 0;
}

/* A wrapper that does not find its program may exit 1, as qemu does, and so reject every input. */
static int check_wrapped_program(const struct subject_spec *spec, struct err *err)
{
    if (!spec->wrapper_words)
        return 0;
    char *found = path_find_program(spec->name);
    char *path = path_join(spec->directory && found[0] != '/' ? spec->directory : "", found);
    int error = access(path, F_OK) < 0 ? errno : 0;

    free(path);
    free(found);
    return error ? err_set(err, "cannot start the subject: %s: %s", spec->name, strerror(error))
                 : 0;
}

static int start(struct subject *subject, struct err *err)
{
    const struct subject_spec *spec = &subject->spec;
    struct exec *exec = subject->state = mem_new(1, sizeof *exec);

    exec->processes = mem_new(subject->children.count, sizeof *exec->processes);
    for (size_t i = 0; i < subject->children.count; i++) {
        exec->processes[i].child = &subject->children.items[i];
        if (make_argv(spec, exec, i, err) < 0)
            return -1;
    }
    if (check_wrapped_program(spec, err) < 0) {
        subject->spawn_error = ENOENT;
        return -1;
    }
    exec->program = path_find_program(spec->argv.items[0]);
    make_environment(&exec->environment);
    subject->greeting = (struct greeting){name_of(spec), mem_strdup("")};
    return 0;
}

/* ---- One request ---- */

static int spawn(struct subject *subject, struct process *process, struct err *err)
{
    struct exec *exec = subject->state;
    struct request request =
        batch_request(process->batch, process->batch->settled, &exec->line, &exec->fields);

    buf_clear(&exec->input);
    request_add_input(&request, &exec->input);
    if (process->input_path) {
        unlink(process->input_path);
        int error = file_create(process->input_path, buf_str(&exec->input), 0600);

        if (error)
            return err_set(err, "cannot write %s: %s", process->input_path, strerror(error));
    }
    environment_set(&exec->environment, "CONFORM_OPERATION", request.operation.data);
    environment_set(&exec->environment, "CONFORM_CONTEXT", request.context.data);
    struct child_spec spec = {
        .argv = process->argv.items,
        .program = exec->program,
        .envp = exec->environment.items,
        .directory = subject->spec.directory,
        .timeout_us = subject->spec.timeout_us,
        .fds = {process->input_path ? CHILD_DEV_NULL : CHILD_INPUT, CHILD_REPLIES, CHILD_PRINTED},
    };

    child_spawn(process->child, &spec);
    if (process->child->state == CHILD_ENDED)
        return subject_fail_to_spawn(subject, process->child->end.ending.value, err);
    buf_clear(&process->output);
    buf_add_str(&process->child->input, process->input_path ? STR("") : buf_str(&exec->input));
    subject->rejections.input_size += process->child->input.size;
    child_end_input(process->child);
    return 0;
}

static int fail_to_start(struct subject *subject, struct process *process, struct err *err)
{
    struct buf message = {0};

    subject->spawn_error = process->child->end.ending.value == STATUS_NOT_FOUND ? ENOENT : ENOEXEC;
    buf_add_text(&message, "cannot start the subject: it ");
    ending_describe(process->child->end.ending, &message);
    return stderr_fail_quoting(process->child->end.err.bytes, &message, err);
}

static void report_death(struct subject *subject, struct process *process,
                         struct str sanitizer_line)
{
    const struct child *child = process->child;
    struct batch *batch = process->batch;
    struct death death = {child->end, .attempt = ++process->attempts};
    struct buf detail = {0};

    death.end.out = (struct captured){buf_str(&process->output), process->output.size};
    if (sanitizer_line.size)
        buf_printf(&detail, " after a sanitizer's report: %.*s", STR_ARGS(sanitizer_line));
    else if (child->end.ending.kind == ENDING_EXITED && child->end.ending.value == STATUS_SANITIZER)
        buf_add_text(&detail, ", which conform gives to sanitizers");
    else if (child->end.ending.kind == ENDING_EXITED && subject->spec.reject_statuses[1])
        buf_printf(&detail, "; if that is how it rejects input, give --reject-status %d",
                   child->end.ending.value);
    if (subject_report_death(subject, batch, batch->settled, death, buf_str(&detail))) {
        batch->settled = batch_case_end(batch, batch->settled);
        process->attempts = 0;
    }
    buf_release(&detail);
}

static void track_rejections(struct uniform_rejections *rejections, struct process *process,
                             bool rejects, bool is_first)
{
    struct str log = process->child->end.err.bytes;

    if (is_first)
        capture_add(&rejections->message, log);
    bool continues = rejects && (is_first || rejections->count) &&
                     str_equal(log, capture_str(&rejections->message));

    rejections->count = continues ? rejections->count + 1 : 0;
    rejections->unread_size += process->child->unread_input;
}

/* Turns the end of a process into a reply or a death. */
static int conclude(struct subject *subject, struct process *process, struct err *err)
{
    struct exec *exec = subject->state;
    struct batch *batch = process->batch;
    struct str log = process->child->end.err.bytes;
    struct str sanitizer_line = stderr_find_sanitizer_report(log);
    int status =
        process->child->end.ending.kind == ENDING_EXITED ? process->child->end.ending.value : -1;
    bool rejects = status > 0 && subject->spec.reject_statuses[status];
    struct str output = {buf_text(&process->output), process->output.size};
    struct reply reply = {REPLY_OK, STR(""), &output, 1, .is_output = true};

    if (!exec->has_run && !rejects &&
        (status == STATUS_NOT_EXECUTABLE || status == STATUS_NOT_FOUND))
        return fail_to_start(subject, process, err);
    track_rejections(&subject->rejections, process, rejects, !exec->has_run);
    exec->has_run = true;
    if (batch->printed)
        capture_add(&batch->printed->err, log);
    if (output.size > PROTOCOL_LINE_MAX) {
        reply = (struct reply){REPLY_OVERLONG, STR("")};
    } else if (sanitizer_line.size || (status != 0 && !rejects)) {
        report_death(subject, process, sanitizer_line);
        return 0;
    } else if (rejects) {
        buf_clear(&process->output);
        buf_add_str(&process->output, stderr_trim(log));
        reply = (struct reply){REPLY_REJECT, {buf_text(&process->output), process->output.size}};
    }
    stderr_collect_reports(log, &subject->checker_reports);
    process->attempts = 0;
    if (batch->on_reply(batch, batch->settled, batch->settled + 1, &reply, err) < 0)
        return -1;
    batch->settled++;
    return 0;
}

/* ---- All of them ---- */

static int dispatch(struct subject *subject, struct err *err)
{
    struct exec *exec = subject->state;

    for (size_t i = 0; i < subject->children.count; i++) {
        struct process *process = &exec->processes[i];

        if (!process->batch)
            process->batch = subject_next_batch(subject);
        if (process->batch && !child_is_alive(process->child) && spawn(subject, process, err) < 0)
            return -1;
    }
    return 0;
}

static int service(struct subject *subject, size_t index, struct err *err)
{
    struct exec *exec = subject->state;
    struct process *process = &exec->processes[index];
    struct child *child = process->child;

    if (!process->batch)
        return 0;
    if (process->output.size <= PROTOCOL_LINE_MAX)
        buf_add_str(&process->output, capture_str(&child->replies));
    capture_clear(&child->replies);
    if (process->output.size > PROTOCOL_LINE_MAX)
        child_kill(child);
    else if (child_is_overdue(child))
        child_stop(child);
    if (child_is_alive(child))
        return 0;
    if (conclude(subject, process, err) < 0)
        return -1;
    if (process->batch->settled == process->batch->count)
        process->batch = NULL;
    return 0;
}

static void release(void *state, size_t child_count)
{
    struct exec *exec = state;

    for (size_t i = 0; i < child_count; i++) {
        buf_release(&exec->processes[i].output);
        strvec_release(&exec->processes[i].argv);
    }
    if (exec->folder)
        folder_remove(exec->folder);
    strvec_release(&exec->environment);
    buf_release(&exec->line);
    buf_release(&exec->input);
    fields_release(&exec->fields);
    free(exec->folder);
    free(exec->program);
    free(exec->processes);
    free(exec);
}

const struct driver exec_driver = {start, dispatch, service, NULL, release, .is_per_case = true};
