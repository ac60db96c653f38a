#include "gda/tokens.h"

#include "base/scan.h"

/* Where the blanks are in 64 bytes of a line. A loop over the bytes of each token would spend most
 * of its time on mispredicted exits. */
struct window {
    struct str line;
    size_t start;
    uint64_t blanks;
};

/* The first position from `at` that is a blank, or that is none; failing that, the line's end. */
static inline size_t seek(struct window *window, size_t at, bool blank)
{
    for (; at < window->line.size; at = window->start + 64) {
        if (at - window->start >= 64) {
            window->start = at;
            window->blanks = scan_blanks(window->line.data + at);
        }
        uint64_t found = (blank ? window->blanks : ~window->blanks) >> (at - window->start);

        if (found) {
            at += (size_t)__builtin_ctzll(found);
            break;
        }
    }
    return at < window->line.size ? at : window->line.size;
}

static bool starts_comment(struct str line, size_t at)
{
    return at + 1 < line.size && line.data[at] == '-' && line.data[at + 1] == '-';
}

/* Reads the token whose opening quote is at `*at`, and returns what is wrong with it, or NULL. */
static const char *read_quoted(struct str line, size_t *at, struct buf *unquoted, struct str *text)
{
    char quote = line.data[(*at)++];
    size_t start = unquoted->size;

    for (bool doubled = true; doubled;) {
        const char *closing = memchr(line.data + *at, quote, line.size - *at);

        if (!closing)
            return "this quote is never closed";
        *text = (struct str){line.data + *at, (size_t)(closing - line.data) - *at};
        *at += text->size + 1;
        doubled = *at < line.size && line.data[*at] == quote;
        if (doubled || unquoted->size > start) {
            buf_add(unquoted, text->data, text->size + doubled);
            *text = (struct str){unquoted->data + start, unquoted->size - start};
        }
        *at += doubled;
    }
    if (*at < line.size && !ascii_is_blank(line.data[*at]) && !starts_comment(line, *at))
        return "text follows this token's closing quote; a quote inside it must be doubled";
    return NULL;
}

void gda_tokenize(struct gda_tokens *tokens, struct str line)
{
    struct window window = {line, 0, scan_blanks(line.data)};

    tokens->count = 0;
    tokens->arrow = SIZE_MAX;
    tokens->problem = NULL;
    buf_clear(&tokens->unquoted);
    buf_reserve(&tokens->unquoted, line.size); /* So that it does not move under earlier tokens. */

    for (size_t at = 0; !tokens->problem;) {
        at = seek(&window, at, false);
        if (at == line.size || starts_comment(line, at))
            break;
        tokens->problem_column = at + 1;
        if (tokens->count == GDA_TOKENS_MAX) {
            tokens->problem = "a line has at most 256 tokens";
            break;
        }
        struct gda_token *token = &tokens->items[tokens->count];

        token->column = at + 1;
        token->quoted = line.data[at] == '\'' || line.data[at] == '"';
        if (token->quoted) {
            tokens->problem = read_quoted(line, &at, &tokens->unquoted, &token->text);
        } else {
            token->text = (struct str){line.data + at, seek(&window, at, true) - at};
            at += token->text.size;
            if (str_equal(token->text, STR("->")) && tokens->arrow == SIZE_MAX)
                tokens->arrow = tokens->count;
        }
        tokens->count += !tokens->problem;
    }
    if (tokens->arrow > tokens->count)
        tokens->arrow = tokens->count;
}

void gda_tokens_release(struct gda_tokens *tokens)
{
    buf_release(&tokens->unquoted);
}
