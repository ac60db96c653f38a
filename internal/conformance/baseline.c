#include "conformance/baseline.h"

#include <stdlib.h>

#include "base/input.h"
#include "base/mem.h"

static const char *const verbs[] = {"", "fail", "crash", "timeout", "skip"};

static int add_line(struct baseline *baseline, struct str line, struct err *err)
{
    struct baseline_part *all = &baseline->all;
    struct str id = line, word;
    enum baseline_verb verb = BASELINE_SKIP;

    strvec_pushf(&baseline->lines, "%.*s", STR_ARGS(line));
    if (!str_next_word(&id, &word) || word.data[0] == '#')
        return 0;
    while (verb != BASELINE_NONE && !str_is(word, verbs[verb]))
        verb--;
    id = arena_str(&baseline->arena, str_trim(id));
    if (verb == BASELINE_NONE)
        return err_set(err,
                       "a baseline entry starts with fail, crash, timeout or skip, not \"%.*s\"",
                       STR_ARGS(str_head(word, 80)));
    if (!strstr(id.data, "::"))
        return err_set(err, "\"%s\" needs a case id, which has the form file::name", verbs[verb]);
    all->entries =
        mem_reserve(all->entries, &baseline->capacity, all->count + 1, sizeof *all->entries);
    all->entries[all->count++] = (struct baseline_entry){
        .id = id, .verb = verb, .revised = verb, .line_index = baseline->lines.count - 1};
    return 0;
}

static int compare_entries(const void *a, const void *b)
{
    const struct baseline_entry *first = a, *second = b;
    int order = str_compare(first->id, second->id);

    return order ? order : first->line_index < second->line_index ? -1 : 1;
}

/* An entry that only repeats another, as a merge of two branches leaves, loses its line. */
static int sort_entries(struct baseline *baseline, uint64_t *line, struct err *err)
{
    struct baseline_entry *entries = baseline->all.entries;
    size_t kept = 0;

    if (baseline->all.count)
        qsort(entries, baseline->all.count, sizeof *entries, compare_entries);
    for (size_t i = 0; i < baseline->all.count; i++) {
        if (!kept || !str_equal(entries[kept - 1].id, entries[i].id)) {
            entries[kept++] = entries[i];
        } else if (entries[kept - 1].verb == entries[i].verb) {
            free(baseline->lines.items[entries[i].line_index]);
            baseline->lines.items[entries[i].line_index] = NULL;
        } else {
            *line = entries[i].line_index + 1;
            return err_set(err, "%s is listed as %s here and as %s on line %zu", entries[i].id.data,
                           verbs[entries[i].verb], verbs[entries[kept - 1].verb],
                           entries[kept - 1].line_index + 1);
        }
    }
    baseline->all.count = kept;
    return 0;
}

int baseline_load(struct baseline *baseline, const char *path, uint64_t *line, struct err *err)
{
    struct input in;
    struct str text;
    int rc;

    *line = 0;
    if (input_open(&in, path, err) < 0)
        return -1;
    while ((rc = input_line(&in, &text, err)) > 0 && (rc = add_line(baseline, text, err)) == 0)
        continue;
    *line = in.line;
    input_close(&in);
    return rc < 0 ? -1 : sort_entries(baseline, line, err);
}

void baseline_release(struct baseline *baseline)
{
    free(baseline->all.entries);
    strvec_release(&baseline->lines);
    spool_release(&baseline->additions);
    arena_release(&baseline->arena);
    *baseline = (struct baseline){0};
}

void baseline_digest(const struct baseline *baseline, struct digest *digest)
{
    for (size_t i = 0; i < baseline->all.count; i++) {
        digest_add_field(digest, str_of(verbs[baseline->all.entries[i].verb]));
        digest_add_field(digest, baseline->all.entries[i].id);
    }
}

/* The index of the first entry that is not below `id`. */
static size_t lower_bound(struct baseline_part part, struct str id)
{
    size_t low = 0, high = part.count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;

        if (str_compare(part.entries[middle].id, id) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct baseline_part baseline_part_of(const struct baseline *baseline, struct str id_prefix)
{
    struct baseline_part all = baseline->all;
    size_t first = lower_bound(all, id_prefix), end = first;

    while (end < all.count && str_equal(str_head(all.entries[end].id, id_prefix.size), id_prefix))
        end++;
    return (struct baseline_part){end > first ? all.entries + first : NULL, end - first};
}

struct baseline_entry *baseline_find(struct baseline_part part, struct str id)
{
    size_t at = lower_bound(part, id);

    return at < part.count && str_equal(part.entries[at].id, id) ? &part.entries[at] : NULL;
}

static enum baseline_verb verb_for(enum disposition actual)
{
    return actual == CASE_FAILED      ? BASELINE_FAIL
           : actual == CASE_CRASHED   ? BASELINE_CRASH
           : actual == CASE_TIMED_OUT ? BASELINE_TIMEOUT
                                      : BASELINE_NONE;
}

enum disposition baseline_apply(const struct baseline_entry *entry, enum disposition actual)
{
    if (!entry)
        return actual;
    if (actual == CASE_PASSED)
        return CASE_UNEXPECTED_PASS;
    return verb_for(actual) == entry->verb ? CASE_EXPECTED_FAILURE : actual;
}

static void add_entry(struct buf *out, enum baseline_verb verb, struct str id)
{
    buf_printf(out, "%s %.*s\n", verbs[verb], STR_ARGS(id));
}

enum disposition baseline_revise(struct baseline *baseline, struct baseline_entry *entry,
                                 struct str id, enum disposition actual)
{
    enum baseline_verb verb = verb_for(actual);

    if (entry && entry->verb == BASELINE_SKIP) /* It did not run, so nothing was learnt. */
        return actual;
    if (verb == BASELINE_TIMEOUT) /* Or every later run would wait for it again. */
        verb = BASELINE_SKIP;
    if (entry) {
        entry->revised = verb;
    } else if (verb != BASELINE_NONE) {
        add_entry(&baseline->additions.tail, verb, id);
        spool_settle(&baseline->additions);
    }
    return verb == BASELINE_NONE   ? actual
           : verb == BASELINE_SKIP ? CASE_SKIPPED
                                   : CASE_EXPECTED_FAILURE;
}

static void revise_lines(struct baseline *baseline)
{
    for (size_t i = 0; i < baseline->all.count; i++) {
        const struct baseline_entry *entry = &baseline->all.entries[i];
        enum baseline_verb verb = baseline_entry_is_stale(entry) ? BASELINE_NONE : entry->revised;
        char **line = &baseline->lines.items[entry->line_index];
        struct buf revised = {0};

        if (verb == entry->verb)
            continue;
        if (verb != BASELINE_NONE)
            buf_printf(&revised, "%s %s", verbs[verb], entry->id.data);
        free(*line);
        *line = revised.size ? buf_detach(&revised) : NULL;
    }
}

int baseline_write(struct baseline *baseline, const char *path, struct err *err)
{
    struct atomic_file file;
    bool ends_in_text = false;

    if (atomic_file_open(&file, path, err) < 0)
        return -1;
    revise_lines(baseline);
    for (size_t i = 0; i < baseline->lines.count; i++) {
        const char *line = baseline->lines.items[i];

        if (line) {
            buf_printf(&file.out.pending, "%s\n", line);
            output_flush_if_full(&file.out);
            ends_in_text = *line != '\0';
        }
    }
    /* A blank line, so that the reason given for the last group does not seem to cover them. */
    if (ends_in_text && (baseline->additions.tail.size || baseline->additions.on_disk))
        buf_add_char(&file.out.pending, '\n');
    spool_drain(&baseline->additions, &file.out);
    return atomic_file_commit(&file, err);
}
