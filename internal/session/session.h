/* A run from its first event to its exit code: files, selection, baseline, results and reports.
 * It knows no format and no subject. The calls of a backend's `run`, in order:
 *
 *     session_start
 *     for each file from session_next_file:
 *         session_select for each of its cases, then session_file_read
 *         session_file_start
 *         session_record for each selected case, in the order of the report
 *         session_file_finish
 *     session_end_files, if crash_attribution events are to follow
 *
 * Several files may be open at once. But they are selected from one after another, and between a
 * file's first session_record and its session_file_finish no other file records anything. Every
 * file that was handed out must be finished, and every selected case recorded, if only as not run.
 *
 * Nothing here returns an error. An error is reported at once, goes into the exit code, and may
 * make session_stopped true; the backend then ends its work as soon as it can. */
#ifndef SESSION_SESSION_H
#define SESSION_SESSION_H

#include "session/session_file.h"

/* For command.c. Opens the reports and loads the baseline. `error`, if not NULL, says why the files
 * could not be collected. `settings` and `files` must outlive the session. */
struct session *session_open(struct settings *settings, struct file_set *files, const char *error);

/* For command.c. Finishes the reports, frees the session, and returns the exit code. */
int session_close(struct session *session);

const struct settings *session_settings(const struct session *session);

/* Takes what else the shards of one run must agree on, such as the files' contents. NULL if no
 * report shows it. */
struct digest *session_digest(struct session *session);

/* The same for what is read of the subject, such as headers or recorded answers. It stands apart
 * because two subjects are compared on one selection. NULL outside a shard too. */
struct digest *session_subject_digest(struct session *session);

/* All files found so far, those of other shards included, and their names in ids. */
const struct strvec *session_paths(const struct session *session);
const struct strvec *session_names(const struct session *session);

/* Sends the first event. `seed` is NULL unless the order of execution is shuffled. Errors may come
 * before it, in which case the toolchain is reported as unknown. */
void session_start(struct session *session, const char *toolchain, const uint64_t *seed);

/* After session_start, where the toolchain is a path: the summary's subject, which holds none. */
void session_name_subject(struct session *session, const char *name);

/* ---- Files ---- */

/* For session_file.c. The first fills in the next file's path and names, and what the session lends
 * it, or returns false. The second counts the file and sends its last event. */
bool session_take_file(struct session *session, struct session_file *file);
void session_report_file(struct session *session, const struct file_finished *details,
                         bool was_read);

/* Adds a file that another one includes to the end of the run, unless it is in the run already. */
void session_include(struct session *session, const char *path);

/* Warns that `path` is left out of the run, and counts it for the verdict line and the reports. */
void session_pass_over(struct session *session, const char *warning_kind, const char *path,
                       const char *reason);

/* Reports the files that were excluded or never reached, and the totals. */
void session_end_files(struct session *session);

/* ---- Everything else that happens ---- */

/* For the events that only a backend can make: builds, attributions. */
void session_emit(struct session *session, const struct event *event);

/* Reports an attempt that is followed by a retry. The number of planned attempts is filled here. */
void session_report_attempt(struct session *session, struct attempt_finished attempt);

/* Whether a report wants the row of one more such case. */
bool session_wants_row(const struct session *session, const struct case_group *group);

/* Prints a line of --list. */
void session_list(struct session *session, struct str id);

/* Call it whenever there is a wait. It draws the progress and flushes the reports, now and then. */
void session_tick(struct session *session);

void session_count_builds(struct session *session, uint64_t built_files, uint64_t cached_files);

void session_warn(struct session *session, const char *kind, const char *pattern,
                  const char *format, ...) PRINTF_LIKE(4);

/* Makes the exit code at least `code`. `error` says why; it is NULL if another event has. */
void session_fail(struct session *session, enum exit_code code, const struct run_error *error);

/* The same, and stops the run. `message` may be NULL too. */
void session_abort(struct session *session, enum exit_code code, const char *message);

/* After an abort, an interrupt, a lost report or too many failures. */
bool session_stopped(const struct session *session);

/* Too many failures: even the answers that are in by now should be recorded as not run. */
bool session_at_failure_limit(const struct session *session);

/* For a backend that holds rows back: whether the failures in `held` would stop the run. */
bool session_would_stop(const struct session *session, const struct tally *held);

#endif
