/* JUnit XML, in the dialect of Jenkins's xunit schema: a testsuite for each file.
 *
 * Counts are attributes and so precede what they count. Cases therefore wait in one spool for the
 * end of their file, and suites in another for the end of the run. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/mem.h"
#include "base/path.h"
#include "base/text.h"
#include "report/describe.h"
#include "report/renderer.h"

/* Past this many cases, a pass is only counted. */
enum {
    LISTED_CASES_MAX = 100000,
    MESSAGE_SIZE = 400
};

struct counts {
    uint64_t tests, failures, errors, skipped;
};

struct suite {
    struct spool cases;
    struct counts counts;
};

struct junit {
    struct renderer renderer;
    const char *path;
    struct suite file;
    struct suite run; /* What went wrong outside any case. */
    uint64_t listed, listed_passes_of_file;
    struct spool suites;
    struct counts totals;
    struct buf inert, text;
};

/* Inert text has no character that XML forbids, so only markup is left to escape. */
static void add_xml(struct junit *junit, struct buf *out, struct str value, const char *newline)
{
    for (struct str line; value.size;) {
        bool more = str_cut(&value, '\n', &line);

        buf_clear(&junit->inert);
        text_add_inert(&junit->inert, line);
        for (size_t i = 0; i < junit->inert.size; i++) {
            char c = junit->inert.data[i];

            if (c == '<' || c == '>' || c == '&' || c == '"' || c == '\t')
                buf_printf(out, "&#%d;", c);
            else
                buf_add_char(out, c);
        }
        if (more)
            buf_add_text(out, newline);
    }
}

static void add_attribute(struct junit *junit, struct buf *out, const char *name, struct str value)
{
    buf_printf(out, " %s=\"", name);
    add_xml(junit, out, value, "&#10;");
    buf_add_char(out, '"');
}

static void add_time(struct buf *out, int64_t us)
{
    buf_printf(out, " time=\"%" PRId64 ".%03" PRId64 "\"", us / US_PER_SECOND,
               us % US_PER_SECOND / US_PER_MS);
}

static void add_counts(struct buf *out, const struct counts *counts)
{
    buf_printf(out, " tests=\"%" PRIu64 "\" failures=\"%" PRIu64 "\" errors=\"%" PRIu64 "\"",
               counts->tests, counts->failures, counts->errors);
}

/* Counts a case, and returns the element that goes inside it: NULL for a pass. */
static const char *count_case(struct counts *counts, enum disposition disposition)
{
    counts->tests++;
    switch (disposition) {
    case CASE_PASSED:
        break;
    case CASE_FAILED:
    case CASE_UNEXPECTED_PASS:
        counts->failures++;
        return "failure";
    case CASE_CRASHED:
    case CASE_TIMED_OUT:
    case CASE_MALFORMED:
    case CASE_NOT_RUN:
        counts->errors++;
        return "error";
    case CASE_EXPECTED_FAILURE:
    case CASE_UNSUPPORTED:
    case CASE_SKIPPED:
        counts->skipped++;
        return "skipped";
    }
    return NULL;
}

static void add_case(struct junit *junit, struct suite *suite, const struct test_reported *row)
{
    struct buf *out = &suite->cases.tail;
    const char *element = count_case(&suite->counts, row->disposition);

    buf_add_text(out, "    <testcase");
    add_attribute(junit, out, "classname", str_of(path_base(row->path)));
    add_attribute(junit, out, "name", row->name);
    if (row->duration_us > 0)
        add_time(out, row->duration_us);
    if (element) {
        struct buf message = {0};

        buf_clear(&junit->text);
        describe_failure(&junit->text, row->failure);
        text_add_window(&message, buf_str(&junit->text), MESSAGE_SIZE, 0);
        buf_printf(out, "><%s", element);
        add_attribute(junit, out, "type", str_of(row->failure->kind));
        add_attribute(junit, out, "message", buf_str(&message));
        buf_add_char(out, '>');
        buf_clear(&junit->text);
        if (disposition_outcome(row->disposition, false) != OUTCOME_SKIP)
            describe_case(&junit->text, "", row);
        add_xml(junit, out, buf_str(&junit->text), "\n");
        buf_printf(out, "</%s></testcase>\n", element);
        buf_release(&message);
    } else {
        buf_add_text(out, "/>\n");
    }
    spool_settle(&suite->cases);
}

static void add_error(struct junit *junit, struct suite *suite, const char *path, const char *kind,
                      struct str message)
{
    struct failure failure = {.kind = kind, .message = message};
    char name[32] = "(file)";

    if (suite == &junit->run)
        snprintf(name, sizeof name, "(run %" PRIu64 ")", suite->counts.tests + 1);
    add_case(junit, suite,
             &(struct test_reported){.path = path ? path : "conform",
                                     .name = str_of(name),
                                     .disposition = CASE_NOT_RUN,
                                     .failure = &failure});
}

static void close_suite(struct junit *junit, struct suite *suite, const char *name, int64_t us,
                        uint64_t folded_passes)
{
    struct buf *out = &junit->suites.tail;

    suite->counts.tests += folded_passes;
    if (!suite->counts.tests)
        return;
    buf_add_text(out, "  <testsuite");
    add_attribute(junit, out, "name", str_of(name));
    add_counts(out, &suite->counts);
    buf_printf(out, " skipped=\"%" PRIu64 "\"", suite->counts.skipped);
    add_time(out, us);
    buf_add_text(out, ">\n");
    if (folded_passes)
        buf_printf(out,
                   "    <properties><property name=\"folded_passes\" value=\"%" PRIu64
                   "\"/></properties>\n",
                   folded_passes);
    spool_append(&junit->suites, &suite->cases);
    buf_add_text(out, "  </testsuite>\n");
    junit->totals.tests += suite->counts.tests;
    junit->totals.failures += suite->counts.failures;
    junit->totals.errors += suite->counts.errors;
    suite->counts = (struct counts){0};
}

static void note_row(struct junit *junit, const struct test_reported *row)
{
    if (row->disposition == CASE_PASSED && !junit->renderer.wants_passes)
        return;
    add_case(junit, &junit->file, row);
    junit->listed_passes_of_file += row->disposition == CASE_PASSED;
    junit->renderer.wants_passes = ++junit->listed < LISTED_CASES_MAX;
}

static void note_file(struct junit *junit, const struct file_finished *file)
{
    if ((file->outcome == OUTCOME_NOT_RUN || file->outcome == OUTCOME_PRECOMPILE_ERROR) &&
        !junit->file.counts.errors && !junit->file.counts.failures)
        add_error(junit, &junit->file, file->path, outcome_token(file->outcome),
                  STR("the file was not run to its end"));
    close_suite(junit, &junit->file, file->path, file->duration_us,
                file->tally.of[CASE_PASSED] - junit->listed_passes_of_file);
    junit->listed_passes_of_file = 0;
}

static void note_error(struct junit *junit, const struct run_error *error)
{
    struct buf message = {0};

    if (error->path)
        buf_printf(&message, "%s:%" PRIu64 ": ", error->path, error->line ? error->line : 1);
    buf_add_text(&message, error->message);
    add_error(junit, &junit->run, NULL, "error", buf_str(&message));
    buf_release(&message);
}

static int write_file(struct junit *junit, const struct session_finished *end, struct err *err)
{
    struct atomic_file file;

    /* Whatever the cause, a run that failed must not look green here. */
    if (end->summary.exit_code != EXIT_PASSED && !junit->run.counts.errors &&
        !junit->totals.errors && !junit->totals.failures)
        add_error(junit, &junit->run, NULL, "error", STR("the run did not succeed"));
    close_suite(junit, &junit->run, "conform", 0, 0);
    if (atomic_file_open(&file, junit->path, err) < 0)
        return -1;
    struct buf *out = &file.out.pending;
    buf_printf(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"conform %s\"",
               end->summary.runner);
    add_counts(out, &junit->totals);
    add_time(out, end->wall_time_us);
    buf_add_text(out, ">\n");
    spool_drain(&junit->suites, &file.out);
    buf_add_text(out, "</testsuites>\n");
    return atomic_file_commit(&file, err);
}

static int render(struct renderer *self, const struct event *event, struct err *err)
{
    struct junit *junit = (struct junit *)self;

    if (event->kind == EVENT_TEST_REPORTED)
        note_row(junit, event->test_reported);
    else if (event->kind == EVENT_FILE_FINISHED)
        note_file(junit, event->file_finished);
    else if (event->kind == EVENT_ERROR)
        note_error(junit, event->error);
    else if (event->kind == EVENT_PRECOMPILE_FAILED)
        add_error(junit, &junit->run, event->precompile_failed->step, "precompile_error",
                  event->precompile_failed->compiler_output);
    else if (event->kind == EVENT_SESSION_FINISHED)
        return write_file(junit, event->session_finished, err);
    return renderer_status(junit->suites.error, junit->path, err);
}

static void junit_free(struct renderer *self)
{
    struct junit *junit = (struct junit *)self;

    spool_release(&junit->file.cases);
    spool_release(&junit->run.cases);
    spool_release(&junit->suites);
    buf_release(&junit->inert);
    buf_release(&junit->text);
    free(junit);
}

struct renderer *junit_renderer_new(const char *path, struct err *err)
{
    if (atomic_file_probe(path, err) < 0)
        return NULL;
    struct junit *junit = mem_new(1, sizeof *junit);

    junit->renderer = (struct renderer){render, junit_free, .wants_passes = true};
    junit->path = path;
    return &junit->renderer;
}
