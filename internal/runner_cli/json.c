#include "runner_cli/json.h"

#include "base/scan.h"
#include "base/text.h"

/* Appends the character that `s` starts with, and returns its size. */
static size_t add_special(struct buf *out, struct str s)
{
    uint32_t c = 0;
    size_t size = utf8_decode(s, &c);

    if (size == 0)
        buf_add_text(out, TEXT_REPLACEMENT);
    else if (c == '"' || c == '\\')
        buf_add_text(out, c == '"' ? "\\\"" : "\\\\");
    else if (c == '\n' || c == '\t')
        buf_add_text(out, c == '\n' ? "\\n" : "\\t");
    else if (c < 0xA0 || c == 0x2028 || c == 0x2029) /* Some take those two for a newline. */
        buf_printf(out, "\\u%04x", c);
    else
        buf_add(out, s.data, size);
    return size ? size : 1;
}

void json_add_quoted(struct buf *out, struct str value)
{
    buf_add_char(out, '"');
    while (value.size) {
        /* The bracket of "##[" is escaped too: a CI runner would take it for a command. */
        size_t size = scan_printable(value, '"', '\\', '[');

        buf_add(out, value.data, size);
        value = str_after(value, size);
        if (str_starts_with(value, "[") && !str_ends_with(buf_str(out), "##")) {
            buf_add_char(out, '[');
            value = str_after(value, 1);
        } else if (value.size) {
            value = str_after(value, add_special(out, value));
        }
    }
    buf_add_char(out, '"');
}

void json_int(struct json *json, const char *key, int64_t value)
{
    json_key(json, key);
    if (value < 0)
        buf_add_char(json->out, '-');
    buf_add_u64(json->out, value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
}

void json_bool(struct json *json, const char *key, bool value)
{
    json_key(json, key);
    buf_add_text(json->out, value ? "true" : "false");
}

static void begin(struct json *json, const char *key, char bracket)
{
    json_key(json, key);
    buf_add_char(json->out, bracket);
    json->needs_comma = false;
}

static void end(struct json *json, char bracket)
{
    buf_add_char(json->out, bracket);
    json->needs_comma = true;
}

void json_begin_object(struct json *json, const char *key)
{
    begin(json, key, '{');
}

void json_end_object(struct json *json)
{
    end(json, '}');
}

void json_begin_array(struct json *json, const char *key)
{
    begin(json, key, '[');
}

void json_end_array(struct json *json)
{
    end(json, ']');
}
