/* A baseline: one `fail|crash|timeout|skip <id>` a line, with blank lines and `#` comments.
 * Valid when zeroed, when it lists nothing. */
#ifndef CONFORMANCE_BASELINE_H
#define CONFORMANCE_BASELINE_H

#include "base/arena.h"
#include "base/output.h"
#include "conformance/digest.h"
#include "report/tally.h"

enum baseline_verb {
    BASELINE_NONE,
    BASELINE_FAIL,
    BASELINE_CRASH,
    BASELINE_TIMEOUT,
    BASELINE_SKIP
};

struct baseline_entry {
    struct str id;
    enum baseline_verb verb;
    enum baseline_verb revised; /* What a rewrite puts in its place; BASELINE_NONE drops it. */
    size_t line_index;
    bool names_a_case;
    bool file_was_read; /* To its end, so that naming no case means something. */
};

/* The entries of one file, in the order of their ids. */
struct baseline_part {
    struct baseline_entry *entries;
    size_t count;
};

struct baseline {
    struct baseline_part all;
    struct strvec lines;
    struct spool additions;
    struct arena arena;
    size_t capacity;
};

/* A failure's message has no position; `*line` gets it, or 0 if the file could not be opened. The
 * caller owes baseline_release either way. */
int baseline_load(struct baseline *baseline, const char *path, uint64_t *line, struct err *err);
void baseline_release(struct baseline *baseline);

/* Covers the entries, and not their order, the comments or the line endings. */
void baseline_digest(const struct baseline *baseline, struct digest *digest);

struct baseline_part baseline_part_of(const struct baseline *baseline, struct str id_prefix);
struct baseline_entry *baseline_find(struct baseline_part part, struct str id);

static inline bool baseline_entry_is_stale(const struct baseline_entry *entry)
{
    return entry->file_was_read && !entry->names_a_case;
}

/* What a case that ended as `actual` counts as. `entry` may be NULL. */
enum disposition baseline_apply(const struct baseline_entry *entry, enum disposition actual);

/* Notes the entry that `actual` calls for, and returns what a rerun would then count it as. */
enum disposition baseline_revise(struct baseline *baseline, struct baseline_entry *entry,
                                 struct str id, enum disposition actual);

/* Replaces the file. Comments and untouched entries stay where they are, stale entries go, and new
 * ones follow at the end. */
int baseline_write(struct baseline *baseline, const char *path, struct err *err);

#endif
