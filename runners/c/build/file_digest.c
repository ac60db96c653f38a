#include "c/build/file_digest.h"

#include <sys/stat.h>

#include "base/file.h"
#include "base/os.h"

bool file_digest_add(struct digest *digest, const char *path)
{
    bool was_read = file_feed(path, digest_observe, digest) == 0;

    digest_add_field(digest, was_read ? STR("read") : STR("unread"));
    return was_read;
}

void file_digest_add_status(struct digest *digest, const struct strvec *paths)
{
    for (size_t i = 0; i < paths->count; i++) {
        struct stat file;

        if (stat(paths->items[i], &file) < 0 || !S_ISREG(file.st_mode))
            continue;
        uint64_t status[] = {i, file.st_ino, (uint64_t)file.st_size,
                             (uint64_t)os_change_time_ns(&file)};

        digest_add(digest, status, sizeof status);
    }
}
