/* An ordered JSON writer: members appear as they are added, on one line.
 *
 * There are no floats, and the output is UTF-8 whatever goes in: a byte that is not becomes
 * U+FFFD. Every function takes the member's key, or NULL inside an array and at the top. Keys are
 * the program's own and are not escaped. Start with `struct json json = {.out = &buf}`. */
#ifndef RUNNER_CLI_JSON_H
#define RUNNER_CLI_JSON_H

#include "base/buf.h"

struct json {
    struct buf *out;
    bool needs_comma;
};

/* Inline, so that the size of a literal key is known where it is written. */
static inline void json_key(struct json *json, const char *key)
{
    if (json->needs_comma)
        buf_add_char(json->out, ',');
    json->needs_comma = true;
    if (key) {
        buf_add_char(json->out, '"');
        buf_add_text(json->out, key);
        buf_add_text(json->out, "\":");
    }
}

void json_add_quoted(struct buf *out, struct str value);

static inline void json_string(struct json *json, const char *key, struct str value)
{
    json_key(json, key);
    json_add_quoted(json->out, value);
}

/* NULL is the empty string. */
static inline void json_text(struct json *json, const char *key, const char *value)
{
    json_string(json, key, str_of(value));
}

static inline void json_uint(struct json *json, const char *key, uint64_t value)
{
    json_key(json, key);
    buf_add_u64(json->out, value);
}

void json_int(struct json *json, const char *key, int64_t value);
void json_bool(struct json *json, const char *key, bool value);
void json_begin_object(struct json *json, const char *key);
void json_end_object(struct json *json);
void json_begin_array(struct json *json, const char *key);
void json_end_array(struct json *json);

#endif
