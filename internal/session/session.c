#include "session/session.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/signals.h"
#include "base/text.h"
#include "session/exit_status.h"

#define TICK_US (100 * US_PER_MS)

struct session {
    struct settings *settings;
    struct file_set *files;
    struct baseline baseline;
    struct results results;
    struct summary *summary; /* That of the results. */
    struct report_set reports;
    struct digest *digest, *subject_digest;
    struct output listing;
    char *toolchain;

    struct session_file *latest_file;
    size_t next_file;
    uint64_t files_done;
    int64_t started_us, ticked_us;

    bool started, files_ended, aborted;
    bool cut_short; /* Something that should have run did not. */
};

const struct settings *session_settings(const struct session *session)
{
    return session->settings;
}

struct digest *session_digest(struct session *session)
{
    return session->digest;
}

struct digest *session_subject_digest(struct session *session)
{
    if (!session->subject_digest && session->digest && session->settings->shard.count > 1)
        session->subject_digest = digest_new();
    return session->subject_digest;
}

const struct strvec *session_paths(const struct session *session)
{
    return &session->files->files;
}

const struct strvec *session_names(const struct session *session)
{
    return &session->files->names;
}

/* ---- Events ---- */

static bool owns_file(const struct session *session, size_t index)
{
    return !session->settings->backend->shards_by_file ||
           settings_shard_owns(session->settings, index,
                               str_of(session->files->names.items[index]));
}

static void emit(struct session *session, const struct event *event)
{
    if (event->kind != EVENT_WARNING || !session->settings->lists_silently)
        report_set_emit(&session->reports, event);
}

static void report_warnings(struct session *session, struct warning_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        emit(session, &(struct event){EVENT_WARNING, .warning = &list->items[i]});
    warning_list_release(list);
}

void session_start(struct session *session, const char *toolchain, const uint64_t *seed)
{
    const struct settings *s = session->settings;

    if (session->started)
        return;
    char *config_file = s->config_file
                            ? path_from_root(session->files->namer.working_folder, s->config_file)
                            : NULL;
    struct session_started started = {
        .runner = s->backend->name,
        .root = session->files->namer.working_folder,
        .toolchain = toolchain,
        .config_file = config_file,
        .excluded_count = session->files->excluded.count,
        .shard = s->shard,
        .workers = s->jobs,
        .attempts_planned = s->retries + 1,
        .seed = seed,
    };

    for (size_t i = 0; i < session->files->files.count; i++)
        started.selected_count += owns_file(session, i);
    started.sharded_out_count = session->files->files.count - started.selected_count;
    session->started = true;
    session_name_subject(session, toolchain);
    emit(session, &(struct event){EVENT_SESSION_STARTED, .session_started = &started});
    free(config_file);
    report_warnings(session, &session->files->warnings);
}

void session_name_subject(struct session *session, const char *name)
{
    free(session->toolchain);
    session->toolchain = mem_strdup(name);
}

void session_count_builds(struct session *session, uint64_t built_files, uint64_t cached_files)
{
    session->results.totals.built_files += built_files;
    session->results.totals.cached_files += cached_files;
}

void session_emit(struct session *session, const struct event *event)
{
    session_start(session, "", NULL);
    emit(session, event);
}

void session_report_attempt(struct session *session, struct attempt_finished attempt)
{
    attempt.attempts_planned = session->settings->retries + 1;
    session_emit(session, &(struct event){EVENT_ATTEMPT_FINISHED, .attempt_finished = &attempt});
}

void session_tick(struct session *session)
{
    int64_t now_us = clock_now_us();
    struct progress progress = {&session->summary->tally, session->files_done,
                                session->files->files.count};

    if (session->started && now_us - session->ticked_us >= TICK_US) {
        session->ticked_us = now_us;
        session_emit(session, &(struct event){EVENT_PROGRESS, .progress = &progress});
    }
}

void session_warn(struct session *session, const char *kind, const char *pattern,
                  const char *format, ...)
{
    struct buf message = {0};
    va_list args;

    va_start(args, format);
    buf_vprintf(&message, format, args);
    va_end(args);
    struct warning warning = {kind, pattern, buf_text(&message)};
    session_emit(session, &(struct event){EVENT_WARNING, .warning = &warning});
    buf_release(&message);
}

void session_fail(struct session *session, enum exit_code code, const struct run_error *error)
{
    session->summary->exit_code = exit_code_worse(session->summary->exit_code, code);
    if (error)
        session_emit(session, &(struct event){EVENT_ERROR, .error = error});
}

void session_abort(struct session *session, enum exit_code code, const char *message)
{
    session->aborted = true;
    session_fail(session, code, message ? &(struct run_error){.message = message} : NULL);
}

bool session_stopped(const struct session *session)
{
    return session->aborted || session->results.at_failure_limit || session->reports.lost ||
           session->listing.error || signals_interrupt();
}

bool session_at_failure_limit(const struct session *session)
{
    return session->results.at_failure_limit;
}

bool session_would_stop(const struct session *session, const struct tally *held)
{
    return failure_limit_reached(session->settings->max_failures, &session->summary->tally, held);
}

bool session_wants_row(const struct session *session, const struct case_group *group)
{
    return report_set_wants_row(&session->reports, group);
}

void session_list(struct session *session, struct str id)
{
    /* An id is inert, unless its "::" has no visible ASCII before it. */
    if (id.data[0] > ' ' && id.data[0] <= '~')
        buf_add_str(&session->listing.pending, id);
    else
        text_add_inert(&session->listing.pending, id);
    buf_add_char(&session->listing.pending, '\n');
    output_flush_if_full(&session->listing);
}

/* ---- Files ---- */

static char *shown_path(const struct session *session, const char *path)
{
    return strcmp(path, "-") == 0 ? mem_strdup(session->settings->stdin_name)
                                  : path_from_root(session->files->namer.working_folder, path);
}

/* The next path that is this shard's, or NULL. */
static const char *take_path(struct session *session)
{
    for (; session->next_file < session->files->files.count; session->files_done++)
        if (owns_file(session, session->next_file++))
            return session->files->files.items[session->next_file - 1];
    return NULL;
}

bool session_take_file(struct session *session, struct session_file *file)
{
    const char *path = session_stopped(session) ? NULL : take_path(session);

    if (!path)
        return false;
    *file = (struct session_file){
        .path = path,
        .name = session->files->names.items[session->next_file - 1],
        .shown_path = shown_path(session, path),
        .session = session,
        .settings = session->settings,
        .files = session->files,
        .whole_baseline = &session->baseline,
        .results = &session->results,
    };
    session->latest_file = file;
    return true;
}

void session_include(struct session *session, const char *path)
{
    struct err err;

    session->latest_file->includes_others = true;
    if (!session->settings->no_includes && file_set_include(session->files, path, &err) < 0)
        session_abort(session, EXIT_NO_VERDICT, err.text);
    report_warnings(session, &session->files->warnings);
}

void session_pass_over(struct session *session, const char *warning_kind, const char *path,
                       const char *reason)
{
    session_start(session, "", NULL);
    file_set_pass_over(session->files, warning_kind, path, reason);
    report_warnings(session, &session->files->warnings);
}

static void report_file(struct session *session, const struct file_finished *details)
{
    session->results.totals.files[details->outcome]++;
    session->cut_short = session->cut_short || details->outcome == OUTCOME_NOT_RUN ||
                         details->tally.of[CASE_NOT_RUN];
    session_emit(session, &(struct event){EVENT_FILE_FINISHED, .file_finished = details});
}

void session_report_file(struct session *session, const struct file_finished *details,
                         bool was_read)
{
    session->cut_short = session->cut_short || (!was_read && session_stopped(session));
    session->files_done++;
    session->results.totals.deselected += details->deselected;
    report_file(session, details);
}

static void report_unopened(struct session *session, const char *path, const char *excluded_by)
{
    char *shown = shown_path(session, path);

    report_file(session, &(struct file_finished){
                             .path = shown,
                             .outcome = excluded_by ? OUTCOME_EXCLUDED : OUTCOME_NOT_RUN,
                             .parse_disposition = PARSE_NO_REPORT,
                             .exclusion_pattern = excluded_by,
                         });
    free(shown);
}

void session_end_files(struct session *session)
{
    const struct settings *s = session->settings;
    struct file_set *files = session->files;
    struct warning_list warnings = {0};

    if (session->files_ended)
        return;
    session->files_ended = true;
    session_start(session, "", NULL);
    for (const char *path; !s->list_files && (path = take_path(session)) != NULL;)
        report_unopened(session, path, NULL);
    for (size_t i = 0; i < files->excluded.count; i++)
        report_unopened(session, files->excluded.items[i], files->excluded_by.items[i]);
    baseline_warn(&session->baseline, s->baseline_path, &warnings);
    report_warnings(session, &warnings);
    if (session->cut_short || session->aborted)
        return;
    file_set_finish(files);
    report_warnings(session, &files->warnings);
    filter_warn(&s->filter, session->summary->total_cases && settings_see_all_cases(s), &warnings);
    report_warnings(session, &warnings);
    struct collection_known totals = {tally_selected(&session->summary->tally),
                                      session->results.totals.deselected};
    session_emit(session, &(struct event){EVENT_COLLECTION_KNOWN, .collection_known = &totals});
}

/* ---- Opening and closing ---- */

static void load_baseline(struct session *session)
{
    const struct settings *s = session->settings;
    struct err err;
    uint64_t line = 0;
    bool is_new = s->update_baseline && access(s->baseline_path, F_OK) < 0;

    if (!is_new && baseline_load(&session->baseline, s->baseline_path, &line, &err) < 0) {
        if (!line)
            err_set(&err, "cannot read the baseline %s: %s", s->baseline_path, err.text);
        session->aborted = true;
        session_fail(session, EXIT_NO_VERDICT,
                     &(struct run_error){line ? s->baseline_path : NULL, line, 1, err.text});
    } else if (s->update_baseline && atomic_file_probe(s->baseline_path, &err) < 0) {
        session_abort(session, EXIT_INTERNAL, err.text);
    }
}

struct session *session_open(struct settings *settings, struct file_set *files, const char *error)
{
    struct session *session = mem_new(1, sizeof *session);

    *session = (struct session){settings, files, .summary = &session->results.totals.summary};
    session->started_us = session->ticked_us = clock_now_us();
    output_init(&session->listing, STDOUT_FILENO, signals_interrupt_fd());
    report_set_open(&session->reports, &settings->report, signals_interrupt_fd());
    if (error)
        session_abort(session, EXIT_NO_VERDICT, error);
    else if (settings->baseline_path)
        load_baseline(session);
    if (settings->report.json || settings->report.events_path)
        session->digest = digest_new();
    settings_digest(settings, session->digest);
    baseline_digest(&session->baseline, session->digest);
    return session;
}

static void decide_exit_code(struct session *session)
{
    struct summary *summary = session->summary;
    struct strvec reasons = {0};
    int interrupt = signals_interrupt();

    if (session->reports.lost)
        session_abort(session, EXIT_INTERNAL, NULL);
    summary->complete = !session->cut_short && !session->aborted && !interrupt;
    summary->exit_code = exit_status_decide(session->settings, session->files, &session->results,
                                            interrupt, &reasons);
    for (size_t i = 0; i < reasons.count; i++)
        session_fail(session, summary->exit_code, &(struct run_error){.message = reasons.items[i]});
    strvec_release(&reasons);
}

static void update_baseline(struct session *session)
{
    const char *path = session->settings->baseline_path;
    struct err err;

    if (!session->summary->complete || session->summary->exit_code > EXIT_FAILED)
        session_warn(session, "baseline-kept", path,
                     "%s was left as it was: this run gives no verdict", path);
    else if (baseline_write(&session->baseline, path, &err) < 0)
        session_abort(session, EXIT_INTERNAL, err.text);
    else
        session->results.totals.baseline_update = &session->baseline.update;
}

static void finish_reports(struct session *session)
{
    struct session_finished totals = session->results.totals;
    char digest[DIGEST_HEX_SIZE] = "", subject_digest[DIGEST_HEX_SIZE];

    if (session->digest)
        digest_hex(session->digest, digest);
    if (session->subject_digest) {
        digest_hex(session->subject_digest, subject_digest);
        totals.summary.subject_digest = subject_digest;
    }
    totals.summary.selection_digest = digest;
    totals.summary.subject = session->toolchain;
    totals.summary.failed_ids = &session->results.failed_ids;
    totals.summary.passed_over = session->files->passed_over;
    totals.summary.passed_over_count = session->files->passed_over_count;
    totals.operations = session->results.operations;
    totals.wall_time_us = clock_now_us() - session->started_us;
    settings_describe(session->settings, &totals.summary);
    report_set_finish(&session->reports, &totals);
    session->summary->exit_code = totals.summary.exit_code;
}

int session_close(struct session *session)
{
    const struct settings *s = session->settings;
    struct err err;

    session_end_files(session);
    for (size_t i = 0; s->list_files && !s->lists_silently && i < session->files->files.count;
         i++) {
        text_add_inert(&session->listing.pending, str_of(session->files->files.items[i]));
        buf_add_char(&session->listing.pending, '\n');
    }
    if (renderer_status(output_flush(&session->listing), "the list", &err) < 0)
        session_abort(session, EXIT_INTERNAL, err.text);
    decide_exit_code(session);
    if (s->update_baseline)
        update_baseline(session);
    finish_reports(session);
    int exit_code = (int)session->summary->exit_code;

    report_set_release(&session->reports);
    output_release(&session->listing);
    baseline_release(&session->baseline);
    results_release(&session->results);
    digest_free(session->digest);
    digest_free(session->subject_digest);
    free(session->toolchain);
    free(session);
    return exit_code;
}
