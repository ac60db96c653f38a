#include "base/buf.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/mem.h"

void buf_grow(struct buf *buf, size_t extra)
{
    buf->data = mem_reserve(buf->data, &buf->capacity, buf->size + extra + 32, 1);
}

void buf_add_u64(struct buf *buf, uint64_t value)
{
    char digits[20];
    size_t at = sizeof digits;

    do
        digits[--at] = (char)('0' + value % 10);
    while ((value /= 10) != 0);
    buf_add(buf, digits + at, sizeof digits - at);
}

void buf_vprintf(struct buf *buf, const char *format, va_list args)
{
    enum {
        USUAL_SIZE = 128
    };
    va_list again;

    va_copy(again, args);
    int size = vsnprintf(buf_reserve(buf, USUAL_SIZE), USUAL_SIZE + 1, format, args);
    if (size > USUAL_SIZE)
        vsnprintf(buf_reserve(buf, (size_t)size), (size_t)size + 1, format, again);
    if (size > 0)
        buf->size += (size_t)size;
    va_end(again);
}

void buf_printf(struct buf *buf, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    buf_vprintf(buf, format, args);
    va_end(args);
}

void buf_drop(struct buf *buf, size_t size)
{
    buf->size -= size;
    if (size && buf->size)
        memmove(buf->data, buf->data + size, buf->size);
}

char *buf_detach(struct buf *buf)
{
    buf_text(buf);
    char *text = buf->data;
    *buf = (struct buf){0};
    return text;
}

void buf_release(struct buf *buf)
{
    free(buf->data);
    *buf = (struct buf){0};
}

static void strvec_adopt(struct strvec *vec, char *text)
{
    vec->items = mem_reserve(vec->items, &vec->capacity, vec->count + 2, sizeof *vec->items);
    vec->items[vec->count++] = text;
    vec->items[vec->count] = NULL;
}

void strvec_push(struct strvec *vec, const char *text)
{
    strvec_adopt(vec, mem_strdup(text));
}

void strvec_pushf(struct strvec *vec, const char *format, ...)
{
    struct buf text = {0};
    va_list args;

    va_start(args, format);
    buf_vprintf(&text, format, args);
    va_end(args);
    strvec_adopt(vec, buf_detach(&text));
}

void strvec_extend(struct strvec *vec, const struct strvec *more)
{
    for (size_t i = 0; i < more->count; i++)
        strvec_push(vec, more->items[i]);
}

void strvec_truncate(struct strvec *vec, size_t count)
{
    while (vec->count > count) {
        free(vec->items[--vec->count]);
        vec->items[vec->count] = NULL;
    }
}

static int compare_texts(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void strvec_sort(struct strvec *vec)
{
    if (vec->count)
        qsort(vec->items, vec->count, sizeof *vec->items, compare_texts);
}

void strvec_release(struct strvec *vec)
{
    strvec_truncate(vec, 0);
    free(vec->items);
    *vec = (struct strvec){0};
}
