#include "yaml/event.h"

#define STYLES ":'\"|>"

static const struct shape {
    const char *kind;
    const char *spelling; /* An optional mark that follows the kind. */
    bool is_node;         /* It may have an anchor and a tag. */
} shapes[] = {
    {"+STR", ""},
    {"-STR", ""},
    {"+DOC", " ---"},
    {"-DOC", " ..."},
    {"+MAP", " {}", .is_node = true},
    {"-MAP", ""},
    {"+SEQ", " []", .is_node = true},
    {"-SEQ", ""},
    {"=VAL", "", .is_node = true},
    {"=ALI", ""},
    {0},
};

static bool skip(struct str *rest, const char *prefix)
{
    bool found = str_starts_with(*rest, prefix);

    if (found)
        *rest = str_after(*rest, strlen(prefix));
    return found;
}

/* Takes the space that `rest` starts with, and returns the `size` bytes after it. */
static struct str take(struct str *rest, size_t size)
{
    struct str part = str_head(str_after(*rest, 1), size);

    *rest = str_after(*rest, 1 + size);
    return part;
}

static struct str take_word(struct str *rest)
{
    struct str after = str_after(*rest, 1), word;

    str_cut(&after, ' ', &word);
    return take(rest, word.size);
}

static bool starts_with_style(struct str rest)
{
    return rest.size >= 2 && rest.data[0] == ' ' && rest.data[1] && strchr(STYLES, rest.data[1]);
}

/* A tag is percent-decoded, so it can hold a space or a `>`. It ends at the first `>` that the rest
 * of the event can follow. */
static struct str take_tag(struct str *rest, bool of_scalar)
{
    for (size_t end = 2; end < rest->size; end++) {
        struct str after = str_after(*rest, end + 1);

        if (rest->data[end] == '>' && (of_scalar ? starts_with_style(after) : !after.size))
            return take(rest, end);
    }
    return STR("");
}

bool parser_event_parse(struct parser_event *event, struct str line)
{
    const struct shape *shape = shapes;

    while (shape->kind && !skip(&line, shape->kind))
        shape++;
    if (!shape->kind)
        return false;
    *event = (struct parser_event){.kind = str_of(shape->kind)};
    bool is_scalar = str_is(event->kind, "=VAL");

    if (str_is(event->kind, "=ALI")) {
        if (str_starts_with(line, " *"))
            event->anchor = take_word(&line);
        return event->anchor.size > 1 && !line.size;
    }
    skip(&line, shape->spelling);
    if (shape->is_node && str_starts_with(line, " &"))
        event->anchor = take_word(&line);
    if (shape->is_node && str_starts_with(line, " <"))
        event->tag = take_tag(&line, is_scalar);
    if (!is_scalar)
        return !line.size;
    event->text = str_after(line, 2);
    return starts_with_style(line);
}

bool parser_event_same_structure(struct str a, struct str b)
{
    struct parser_event x, y;

    return parser_event_parse(&x, a) && parser_event_parse(&y, b) && str_equal(x.kind, y.kind) &&
           str_equal(x.anchor, y.anchor) && str_equal(x.tag, y.tag) && str_equal(x.text, y.text);
}
