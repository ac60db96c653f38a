#include "itl/cursor.h"

#include "base/text.h"

static bool is_space(char c)
{
    return ascii_is_blank(c) || c == '\n';
}

static bool is_letter(char c)
{
    return ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z';
}

static bool is_in_name(char c)
{
    return is_letter(c) || ascii_is_digit(c) || c == '_' || c == '-';
}

static bool is_in_atom(char c)
{
    return is_in_name(c) || c == '+' || c == '.' || c == '@';
}

struct str itl_peek(struct itl_cursor *cursor)
{
    while (cursor->at < cursor->text.size && is_space(cursor->text.data[cursor->at]))
        cursor->at++;
    return str_after(cursor->text, cursor->at);
}

static struct str take_while(struct itl_cursor *cursor, bool (*belongs)(char c))
{
    struct str rest = itl_peek(cursor);
    size_t size = 0;

    while (size < rest.size && belongs(rest.data[size]))
        size++;
    cursor->at += size;
    return str_head(rest, size);
}

bool itl_take_mark(struct itl_cursor *cursor, const char *mark)
{
    bool found = str_starts_with(itl_peek(cursor), mark);

    cursor->at += found ? strlen(mark) : 0;
    return found;
}

bool itl_take_keyword(struct itl_cursor *cursor, const char *keyword)
{
    struct str name = itl_take_name(cursor);
    bool found = str_is(name, keyword);

    cursor->at -= found ? 0 : name.size;
    return found;
}

struct str itl_take_name(struct itl_cursor *cursor)
{
    struct str rest = itl_peek(cursor);

    return rest.size && is_letter(rest.data[0]) ? take_while(cursor, is_in_name) : STR("");
}

struct str itl_take_atom(struct itl_cursor *cursor)
{
    return take_while(cursor, is_in_atom);
}

struct str itl_take_string(struct itl_cursor *cursor)
{
    struct str rest = itl_peek(cursor);

    if (!str_starts_with(rest, "\""))
        return STR("");
    for (size_t i = 1; i < rest.size; i += rest.data[i] == '\\' ? 2 : 1) {
        if (rest.data[i] == '"') {
            cursor->at += i + 1;
            return str_head(rest, i + 1);
        }
    }
    return STR("");
}

int itl_refuse(struct itl_cursor *cursor, struct str token, const char *problem, struct err *err)
{
    struct buf quoted = {0};

    cursor->at = (size_t)(token.data - cursor->text.data);
    text_add_excerpt(&quoted, token);
    err_set(err, "%s %s", buf_text(&quoted), problem);
    buf_release(&quoted);
    return -1;
}

int itl_missing(struct itl_cursor *cursor, const char *what, struct err *err)
{
    size_t end_of_last = cursor->at;
    struct str rest = itl_peek(cursor), line;
    struct buf quoted = {0};

    if (!rest.size) {
        while (end_of_last && is_space(cursor->text.data[end_of_last - 1]))
            end_of_last--;
        cursor->at = end_of_last;
        return err_set(err, "expected %s", what);
    }
    str_cut(&rest, '\n', &line);
    text_add_excerpt(&quoted, str_trim(line));
    err_set(err, "expected %s at %s", what, buf_text(&quoted));
    buf_release(&quoted);
    return -1;
}
