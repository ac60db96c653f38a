#include "conformance/reports.h"

#include <stdlib.h>
#include <unistd.h>

#include "process/signals.h"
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

static void add(struct reports *reports, struct renderer *renderer)
{
    reports->renderers[reports->count++] = renderer;
    reports->lost = reports->lost || !renderer;
}

/* The order is that of the last event. Those that record the exit code come last, so that it tells
 * of every failure before them; the summary, which a merge trusts, is the very last. */
void reports_open(struct reports *reports, const struct settings *s)
{
    bool stdout_is_data = s->json || str_is(str_of(s->events_path), "-");
    int text_fd = stdout_is_data ? STDERR_FILENO : STDOUT_FILENO,
        cancel_fd = signals_interrupt_fd();
    enum verbosity verbosity = s->quiet     ? VERBOSITY_QUIET
                               : s->verbose ? VERBOSITY_VERBOSE
                                            : VERBOSITY_NORMAL;
    bool show_progress = verbosity == VERBOSITY_NORMAL && !s->list && !s->annotations &&
                         !(stdout_is_data && !s->json && isatty(STDOUT_FILENO)) &&
                         is_capable_terminal(STDERR_FILENO);

    add(reports, console_renderer_new(show_progress, cancel_fd));
    if (s->junit_path) {
        struct renderer *junit = junit_renderer_new(s->junit_path, &reports->unopened);

        if (junit && s->omit_passes)
            junit->wants_passes = false;
        add(reports, junit);
    }
    if (s->annotations)
        add(reports, annotations_renderer_new(text_fd, cancel_fd));
    if (!s->json && !s->list)
        add(reports,
            text_renderer_new(text_fd, verbosity, wants_color(s->color, text_fd), cancel_fd));
    if (s->events_path)
        add(reports,
            stream_renderer_new(s->events_path, s->omit_passes, cancel_fd, &reports->unopened));
    if (s->json)
        add(reports, summary_renderer_new(cancel_fd));
}

static bool render(struct reports *reports, size_t index, const struct event *event,
                   struct err *err)
{
    struct renderer *renderer = reports->renderers[index];

    if (!renderer || renderer->render(renderer, event, err) == 0)
        return true;
    renderer->free(renderer);
    reports->renderers[index] = NULL;
    reports->lost = true;
    return false;
}

/* Tells the renderers from `first` on. A second failure meanwhile goes without a message. */
static void tell_of_loss(struct reports *reports, size_t first, const struct err *loss)
{
    struct event event = {EVENT_ERROR, .error = &(struct run_error){.message = loss->text}};
    struct err ignored;

    for (size_t i = first; i < reports->count; i++)
        render(reports, i, &event, &ignored);
}

void reports_emit(struct reports *reports, const struct event *event)
{
    bool lost_now = false;
    struct err loss;

    for (size_t i = 0; i < reports->count; i++)
        lost_now = !render(reports, i, event, &loss) || lost_now;
    if (lost_now)
        tell_of_loss(reports, 0, &loss);
    if (event->kind == EVENT_SESSION_STARTED && reports->unopened.text[0])
        tell_of_loss(reports, 0, &reports->unopened);
}

bool reports_want_passes(const struct reports *reports)
{
    for (size_t i = 0; i < reports->count; i++)
        if (reports->renderers[i] && reports->renderers[i]->wants_passes)
            return true;
    return false;
}

void reports_finish(struct reports *reports, struct session_finished *finished)
{
    struct event event = {EVENT_SESSION_FINISHED, .session_finished = finished};
    struct err loss;

    for (size_t i = 0; i < reports->count; i++) {
        if (!render(reports, i, &event, &loss)) {
            print_diagnostic("%s", loss.text);
            tell_of_loss(reports, i + 1, &loss);
        }
        if (reports->lost)
            finished->summary.exit_code = EXIT_INTERNAL;
    }
}

void reports_release(struct reports *reports)
{
    for (size_t i = 0; i < reports->count; i++)
        if (reports->renderers[i])
            reports->renderers[i]->free(reports->renderers[i]);
    reports->count = 0;
}
