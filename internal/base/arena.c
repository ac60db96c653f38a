#include "base/arena.h"

#include <stdalign.h>
#include <stdlib.h>

#include "base/mem.h"
#include "base/text.h"

enum {
    BLOCK_SIZE = 64 * 1024
};

struct arena_block {
    struct arena_block *older;
    size_t size;
    alignas(max_align_t) char bytes[];
};

void *arena_alloc(struct arena *arena, size_t size)
{
    size = (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (!arena->blocks || arena->blocks->size - arena->used < size) {
        size_t room = size > BLOCK_SIZE ? size : BLOCK_SIZE;
        struct arena_block *block = mem_resize(NULL, 1, sizeof *block + room);

        block->older = arena->blocks;
        block->size = room;
        *arena = (struct arena){.blocks = block};
    }
    arena->used += size;
    return arena->blocks->bytes + arena->used - size;
}

void *arena_copy(struct arena *arena, const void *object, size_t size)
{
    void *copy = arena_alloc(arena, size);

    return size ? memcpy(copy, object, size) : copy;
}

struct str arena_str(struct arena *arena, struct str s)
{
    if (!s.size)
        return STR("");
    char *copy = arena_alloc(arena, s.size + 1);
    memcpy(copy, s.data, s.size);
    copy[s.size] = '\0';
    return (struct str){copy, s.size};
}

struct str arena_window(struct arena *arena, struct str s, size_t head, size_t tail)
{
    struct buf window = {0};

    if (s.size <= head + tail)
        return arena_str(arena, s);
    text_add_window(&window, s, head, tail);
    s = arena_str(arena, buf_str(&window));
    buf_release(&window);
    return s;
}

static void drop_newest(struct arena *arena)
{
    struct arena_block *block = arena->blocks;

    arena->blocks = block->older;
    free(block);
}

void arena_clear(struct arena *arena)
{
    while (arena->blocks && (arena->blocks->older || arena->blocks->size > BLOCK_SIZE))
        drop_newest(arena);
    arena->used = 0;
}

void arena_release(struct arena *arena)
{
    while (arena->blocks)
        drop_newest(arena);
    arena->used = 0;
}
