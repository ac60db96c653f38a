#include "runner_cli/diagnostic.h"

#include <inttypes.h>
#include <unistd.h>

#include "base/output.h"
#include "base/text.h"

void format_diagnostic_at(struct buf *out, const char *path, int64_t line, int64_t column,
                          struct str message)
{
    text_add_inert(out, str_of(path));
    buf_printf(out, ":%" PRId64 ":%" PRId64 ": ", line < 1 ? 1 : line, column < 1 ? 1 : column);
    text_add_inert(out, message);
    buf_add_char(out, '\n');
}

void format_diagnostic(struct buf *out, struct str message)
{
    buf_add_text(out, "conform: ");
    text_add_inert(out, message);
    buf_add_char(out, '\n');
}

void print_diagnostic(const char *format, ...)
{
    struct buf message = {0}, line = {0};
    va_list args;

    va_start(args, format);
    buf_vprintf(&message, format, args);
    va_end(args);
    format_diagnostic(&line, buf_str(&message));
    write_all(STDERR_FILENO, buf_str(&line));
    buf_release(&message);
    buf_release(&line);
}

enum exit_code print_information(struct str text)
{
    int error = write_all(STDOUT_FILENO, text);

    if (error)
        print_diagnostic("cannot write to standard output: %s", strerror(error));
    return error ? EXIT_INTERNAL : EXIT_PASSED;
}
