#include "process/capture.h"

#define HALF (CAPTURE_MAX / 2)

void capture_add(struct capture *capture, struct str bytes)
{
    capture->total += bytes.size;
    buf_add_str(&capture->bytes, bytes);
    if (capture->bytes.size > CAPTURE_MAX + HALF)
        capture_str(capture);
}

struct str capture_str(struct capture *capture)
{
    struct buf *bytes = &capture->bytes;

    if (bytes->size > CAPTURE_MAX) {
        memmove(bytes->data + HALF, bytes->data + bytes->size - HALF, HALF);
        bytes->size = CAPTURE_MAX;
    }
    return buf_str(&capture->bytes);
}

void capture_clear(struct capture *capture)
{
    buf_clear(&capture->bytes);
    capture->total = 0;
}

void capture_release(struct capture *capture)
{
    buf_release(&capture->bytes);
    capture_clear(capture);
}
