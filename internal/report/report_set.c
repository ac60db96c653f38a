#include "report/report_set.h"

#include <stdlib.h>
#include <unistd.h>

#include "report/annotations.h"
#include "report/console.h"
#include "report/junit.h"
#include "report/stream.h"
#include "report/summary_report.h"
#include "report/text_report.h"
#include "runner_cli/diagnostic.h"

static bool is_capable_terminal(int fd)
{
    return isatty(fd) && !str_is(str_of(getenv("TERM")), "dumb");
}

static bool wants_color(enum color_choice choice, int fd)
{
    if (choice != COLOR_AUTO)
        return choice == COLOR_ALWAYS;
    return !str_of(getenv("NO_COLOR")).size && is_capable_terminal(fd);
}

static void add(struct report_set *set, struct renderer *renderer)
{
    set->renderers[set->count++] = renderer;
    set->lost = set->lost || !renderer;
}

/* Renderers finish in the order in which they are added. Those that may write the exit code into a
 * pipe come late, so that it counts every report lost before them. The summary is last, because a
 * merge trusts it. */
void report_set_open(struct report_set *set, const struct report_settings *s, int cancel_fd)
{
    bool stdout_is_data = s->json || str_is(str_of(s->events_path), "-");
    int text_fd = stdout_is_data ? STDERR_FILENO : STDOUT_FILENO;
    enum verbosity verbosity = s->quiet     ? VERBOSITY_QUIET
                               : s->verbose ? VERBOSITY_VERBOSE
                                            : VERBOSITY_NORMAL;
    bool show_progress = verbosity == VERBOSITY_NORMAL && !s->list && !s->annotations &&
                         !(stdout_is_data && !s->json && isatty(STDOUT_FILENO)) &&
                         is_capable_terminal(STDERR_FILENO);

    set->omits_warnings = s->is_silent;
    add(set, console_renderer_new(verbosity, show_progress, cancel_fd));
    if (s->junit_path)
        add(set, junit_renderer_new(s->junit_path, s->omit_passes, &set->unopened));
    if (s->annotations)
        add(set, annotations_renderer_new(text_fd, cancel_fd));
    if (!s->json && !s->list)
        add(set, text_renderer_new(text_fd, verbosity, wants_color(s->color, text_fd), cancel_fd));
    if (s->events_path)
        add(set, stream_renderer_new(s->events_path, s->omit_passes, cancel_fd, &set->unopened));
    if (s->json)
        add(set, summary_renderer_new(cancel_fd));
}

static bool render(struct report_set *set, size_t index, const struct event *event, struct err *err)
{
    struct renderer *renderer = set->renderers[index];

    if (!renderer || renderer->render(renderer, event, err) == 0)
        return true;
    renderer->free(renderer);
    set->renderers[index] = NULL;
    set->lost = true;
    return false;
}

/* Tells the renderers from `first` on. A second failure meanwhile goes without a message. */
static void emit_loss(struct report_set *set, size_t first, const struct err *loss)
{
    struct event event = {EVENT_ERROR, .error = &(struct run_error){.message = loss->text}};
    struct err ignored;

    for (size_t i = first; i < set->count; i++)
        render(set, i, &event, &ignored);
}

static void emit(struct report_set *set, const struct event *event)
{
    bool lost_now = false;
    struct err loss;

    for (size_t i = 0; i < set->count; i++)
        lost_now = !render(set, i, event, &loss) || lost_now;
    if (lost_now)
        emit_loss(set, 0, &loss);
}

static void emit_warnings(struct report_set *set)
{
    char *const *words = set->warnings.items;

    for (size_t i = 0; !set->omits_warnings && i < set->warnings.count; i += 3)
        emit(set, &(struct event){EVENT_WARNING, .warning = &(struct warning){
                                                     words[i], words[i + 1], words[i + 2]}});
    strvec_release(&set->warnings);
}

void report_set_emit(struct report_set *set, const struct event *event)
{
    emit(set, event);
    if (event->kind != EVENT_SESSION_STARTED)
        return;
    set->has_started = true;
    if (set->unopened.text[0])
        emit_loss(set, 0, &set->unopened);
    emit_warnings(set);
}

void report_set_warn(struct report_set *set, const char *kind, const char *pattern,
                     const char *format, ...)
{
    struct buf message = {0};
    va_list args;

    va_start(args, format);
    buf_vprintf(&message, format, args);
    va_end(args);
    strvec_push(&set->warnings, kind);
    strvec_push(&set->warnings, pattern);
    strvec_push(&set->warnings, buf_text(&message));
    buf_release(&message);
    if (set->has_started)
        emit_warnings(set);
}

bool report_set_wants_row(const struct report_set *set, const struct case_group *group)
{
    for (size_t i = 0; i < set->count; i++) {
        struct renderer *renderer = set->renderers[i];

        if (renderer && renderer->wants_row && renderer->wants_row(renderer, group))
            return true;
    }
    return false;
}

/* Gives a renderer that has finished the error that came later, and the new end. */
static void finish_again(struct report_set *set, size_t index, const struct event *end,
                         const struct err *loss)
{
    struct renderer *renderer = set->renderers[index];
    struct event error = {EVENT_ERROR, .error = &(struct run_error){.message = loss->text}};
    struct err ignored;

    if (renderer && renderer->reopen && renderer->reopen(renderer)) {
        render(set, index, &error, &ignored);
        render(set, index, end, &ignored);
    }
}

void report_set_finish(struct report_set *set, struct session_finished *finished)
{
    struct event end = {EVENT_SESSION_FINISHED, .session_finished = finished};
    struct err loss;

    if (set->lost)
        finished->summary.exit_code = EXIT_INTERNAL;
    for (size_t i = 0; i < set->count; i++) {
        if (render(set, i, &end, &loss))
            continue;
        finished->summary.exit_code = EXIT_INTERNAL;
        print_diagnostic("%s", loss.text);
        for (size_t earlier = 0; earlier < i; earlier++)
            finish_again(set, earlier, &end, &loss);
        emit_loss(set, i + 1, &loss);
    }
}

void report_set_release(struct report_set *set)
{
    for (size_t i = 0; i < set->count; i++)
        if (set->renderers[i])
            set->renderers[i]->free(set->renderers[i]);
    set->count = 0;
    strvec_release(&set->warnings);
}
