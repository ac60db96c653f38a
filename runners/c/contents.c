#include "c/contents.h"

#include <search.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/mem.h"

struct known_file {
    char *path;
    struct content content;
    ino_t inode;
    off_t size;
};

static int compare_paths(const void *a, const void *b)
{
    return strcmp(((const struct known_file *)a)->path, ((const struct known_file *)b)->path);
}

static void add_bytes(void *digest, const void *bytes, size_t size)
{
    digest_add(digest, bytes, size);
}

void contents_digest(struct digest *digest, const char *path)
{
    digest_add_field(digest, file_feed(path, add_bytes, digest) ? STR("unread") : STR("read"));
}

static bool is_current(const struct known_file *known)
{
    struct stat now;

    return known->content.hash[0] && stat(known->path, &now) == 0 && now.st_ino == known->inode &&
           now.st_size == known->size && now.st_ctim.tv_sec == known->content.changed.tv_sec &&
           now.st_ctim.tv_nsec == known->content.changed.tv_nsec;
}

/* The time is taken after the bytes, so that it tells of an edit made while they were read. */
static void look(struct known_file *known)
{
    struct digest *digest = digest_new();
    struct stat status;

    *known = (struct known_file){.path = known->path};
    if (file_feed(known->path, add_bytes, digest) == 0 && stat(known->path, &status) == 0) {
        digest_hex(digest, known->content.hash);
        known->content.changed = status.st_ctim;
        known->inode = status.st_ino;
        known->size = status.st_size;
    }
    digest_free(digest);
}

static const struct content *find(struct contents *contents, const char *path, bool refresh)
{
    struct known_file **found =
        tfind(&(struct known_file){.path = (char *)path}, &contents->tree, compare_paths);
    struct known_file *known = found ? *found : mem_new(1, sizeof *known);

    if (!found) {
        known->path = mem_strdup(path);
        mem_checked(tsearch(known, &contents->tree, compare_paths));
    }
    if (!found || (refresh && !is_current(known)))
        look(known);
    return &known->content;
}

const struct content *contents_recall(struct contents *contents, const char *path)
{
    return find(contents, path, false);
}

const struct content *contents_refresh(struct contents *contents, const char *path)
{
    return find(contents, path, true);
}

static void free_known(void *known)
{
    free(((struct known_file *)known)->path);
    free(known);
}

void contents_release(struct contents *contents)
{
    tdestroy(contents->tree, free_known);
    contents->tree = NULL;
}
