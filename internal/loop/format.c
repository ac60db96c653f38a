#include "loop/format.h"

#include "loop/ring.h"

enum {
    /* The size of the ring, for each process of the subject. */
    LARGE_CHUNKS = 4,  /* One being filled, two with the subject, one being reported. */
    SMALL_CHUNKS = 32, /* Room for the other processes to run ahead of a slow batch. */

    /* The size of a chunk of text. With several processes it is smaller, to share a file out. */
    CASES_ALONE = 512,
    CASES_SHARED = 64,
};

static void start_subject(struct ring *ring, struct subject *subject)
{
    struct chunk_context *context = ring->context;
    const struct settings *settings = context->session->settings;
    const struct format *format = context->judge.format;
    struct err err;

    if (subject_options_start(format, settings, format->judge_vector ? ring->size : 0, subject,
                              &err) < 0) {
        ring_give_up(ring, subject, &err);
        return;
    }
    context->subject = subject;
    if (subject->spec.driver->is_per_case)
        context->cases_a_chunk = 1;
    digest_add_field(context->session->digest, str_of(subject->greeting.features));
    session_start(context->session, subject->greeting.name, subject->greeting.name, NULL);
    if (settings->requests_path &&
        requests_open(&context->requests, settings->requests_path, format->backend.name, &err) < 0)
        session_abort(context->session, EXIT_INTERNAL, err.text);
}

static void warn_of_output(struct session *session, const struct subject *subject, const char *kind,
                           const char *message, struct capture *output)
{
    struct warning warning = {kind, subject->spec.name, message, capture_str(output)};

    if (warning.output.size)
        session_emit(session, &(struct event){EVENT_WARNING, .warning = &warning});
}

/* A complaint that is the same for inputs which were never read is about something else. */
static void check_rejections(struct ring *ring, struct subject *subject)
{
    struct session *session = ring->context->session;
    struct uniform_rejections *rejections = &subject->rejections;

    if (rejections->count < 2 || !rejections->message.total)
        return;
    warn_of_output(session, subject, "all-rejected",
                   "the subject rejected every input with this one message; did it start?",
                   &rejections->message);
    if (rejections->input_size && rejections->unread_size == rejections->input_size &&
        !ring->failure_count)
        session_abort(session, EXIT_NO_VERDICT,
                      "cannot tell that the subject started: it read none of the inputs that it "
                      "rejected");
}

static void finish_subject(struct ring *ring, struct subject *subject)
{
    struct session *session = ring->context->session;
    struct err err;
    int rc = session_stopped(session) ? 0 : subject_finish(subject, &err);

    /* What it printed with a case in hand has gone out with that case's file. */
    if (subject->checker_reports.total)
        warn_of_output(session, subject, "checker-report",
                       "valgrind or a sanitizer reported on the subject",
                       &subject->checker_reports);
    else if (ring->case_count == 1)
        warn_of_output(session, subject, "subject-output",
                       "the subject wrote to stderr before or after the case",
                       &subject->outside_cases.err);
    check_rejections(ring, subject);
    if (rc < 0)
        ring_give_up(ring, subject, &err);
}

void format_run(struct session *session)
{
    const struct settings *settings = session->settings;
    const struct format *format = (const struct format *)settings->backend;
    bool has_small_chunks = settings->jobs > 1 && !format->judge_vector;
    size_t ring_size = settings->jobs * (has_small_chunks ? SMALL_CHUNKS : LARGE_CHUNKS);
    struct chunk_context context = {
        session, .cases_a_chunk = settings->jobs > 1 ? CASES_SHARED : CASES_ALONE,
        .judge = {format, settings->strictness}};
    struct subject subject = {0};
    struct ring ring;

    ring_init(&ring, &context, ring_size);
    if (!settings->list)
        start_subject(&ring, &subject);
    for (struct session_file *file; (file = session_next_file(session)) != NULL;)
        feed_read_file(&ring, file);
    ring_drain(&ring);
    if (context.subject)
        finish_subject(&ring, &subject);
    struct subject_spec spec = subject.spec;

    subject_release(&subject);
    session_end_files(session);
    if (!session_stopped(session) || session_at_failure_limit(session))
        crash_list_attribute(&context.crashes, session, &spec);
    crash_list_release(&context.crashes);
    requests_close(&context.requests);
    judge_release(&context.judge);
    ring_release(&ring);
}
