/* A baseline: one known failure a line, with blank lines and `#` comments. Valid when zeroed, when
 * it lists nothing. */
#ifndef SESSION_BASELINE_H
#define SESSION_BASELINE_H

#include "base/arena.h"
#include "report/report_set.h"
#include "session/digest.h"
#include "session/known_failure.h"

struct baseline_entry {
    struct str id; /* Followed by a NUL. */
    struct known_failure known;
    struct known_failure revised; /* What an update puts in its place; BASELINE_NONE drops it. */
    size_t line_index;
    bool names_a_case;
    bool skipped_a_line;    /* It has left out a case whose name is a line number. */
    bool case_was_replaced; /* The case with its id has another fingerprint. */
    bool file_was_read;     /* To its end, so that an entry without a case is stale. */
};

/* The entries of one file, in the order of their ids. */
struct baseline_part {
    struct baseline_entry *entries;
    size_t count;
    const uint64_t *lines; /* The names that are numbers, rising, and then UINT64_MAX. */
};

struct baseline {
    struct baseline_part all;
    struct baseline_update update; /* Complete after baseline_write. */

    /* Private. */
    struct strvec lines;
    struct spool additions;
    struct arena arena;
    struct buf answer;
    size_t capacity;
};

/* How a case ended, before any baseline. */
struct case_result {
    enum disposition disposition;
    const struct failure *failure; /* NULL for a pass. */
};

/* A failure's message has no position; `*line` gets it, or 0 if the file could not be opened. The
 * caller owes baseline_release either way. */
int baseline_load(struct baseline *baseline, const char *path, uint64_t *line, struct err *err);
void baseline_release(struct baseline *baseline);

/* Covers the entries, and not their order, the comments or the line endings. */
void baseline_digest(const struct baseline *baseline, struct digest *digest);

struct baseline_part baseline_part_of(struct baseline *baseline, struct str id_prefix);

/* NULL if there is none, or if its case is known to have been replaced. */
struct baseline_entry *baseline_find(struct baseline_part part, struct str id);

/* Notes that the case with the entry's id exists. False if the entry was made for another case. */
bool baseline_bind(struct baseline_entry *entry, uint32_t fingerprint);

/* Warns of each entry whose case is gone or was replaced, and once of those that skipped a line and
 * have no fingerprint. `path` is that of the baseline. */
void baseline_warn(const struct baseline *baseline, const char *path, struct report_set *reports);

/* Whether the case is not to be run. An update runs those that an update left out as timeouts. */
bool baseline_skips(const struct baseline_entry *entry, bool updating);

/* What the case counts as. `entry` may be NULL. */
enum disposition baseline_apply(struct baseline *baseline, const struct baseline_entry *entry,
                                struct case_result result);

/* Notes the entry that `result` calls for, and returns what a rerun would count the case as. */
enum disposition baseline_revise(struct baseline *baseline, struct baseline_entry *entry,
                                 struct str id, uint32_t fingerprint, struct case_result result);

/* Replaces the file. Comments and untouched entries stay where they are, stale entries go, and new
 * ones follow at the end. */
int baseline_write(struct baseline *baseline, const char *path, struct err *err);

#endif
