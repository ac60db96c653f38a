#include "gda/tokens.h"

static bool starts_comment(struct str line, size_t at)
{
    return at + 1 < line.size && line.data[at] == '-' && line.data[at + 1] == '-';
}

/* Reads the token whose opening quote is at `*at`, and returns what is wrong with it, or NULL. */
static const char *read_quoted(struct str line, size_t *at, struct buf *unquoted, struct str *text)
{
    char quote = line.data[(*at)++];
    size_t start = unquoted->size;

    for (;; (*at)++) {
        if (*at == line.size)
            return "this quote is never closed";
        if (line.data[*at] == quote && (++*at == line.size || line.data[*at] != quote))
            break;
        buf_add_char(unquoted, line.data[*at]);
    }
    *text = (struct str){unquoted->data + start, unquoted->size - start};
    if (*at < line.size && !ascii_is_blank(line.data[*at]) && !starts_comment(line, *at))
        return "text follows this token's closing quote; a quote inside it must be doubled";
    return NULL;
}

void gda_tokenize(struct gda_tokens *tokens, struct str line)
{
    tokens->count = 0;
    tokens->arrow = SIZE_MAX;
    tokens->problem = NULL;
    buf_clear(&tokens->unquoted);
    buf_reserve(&tokens->unquoted, line.size); /* So that it does not move under earlier tokens. */

    for (size_t at = 0; !tokens->problem;) {
        while (at < line.size && ascii_is_blank(line.data[at]))
            at++;
        if (at == line.size || starts_comment(line, at))
            break;
        struct gda_token token = {.text.data = line.data + at, .column = at + 1};

        tokens->problem_column = token.column;
        token.quoted = line.data[at] == '\'' || line.data[at] == '"';
        if (token.quoted) {
            tokens->problem = read_quoted(line, &at, &tokens->unquoted, &token.text);
        } else {
            while (at < line.size && !ascii_is_blank(line.data[at]))
                at++;
            token.text.size = at + 1 - token.column;
            if (tokens->arrow == SIZE_MAX && str_equal(token.text, STR("->")))
                tokens->arrow = tokens->count;
        }
        if (tokens->count == GDA_TOKENS_MAX)
            tokens->problem = "a line has at most 256 tokens";
        if (!tokens->problem)
            tokens->items[tokens->count++] = token;
    }
    if (tokens->arrow > tokens->count)
        tokens->arrow = tokens->count;
}

void gda_tokens_release(struct gda_tokens *tokens)
{
    buf_release(&tokens->unquoted);
}
