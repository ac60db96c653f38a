/* The two shapes of a message on standard error. What they quote is made inert. */
#ifndef RUNNER_CLI_DIAGNOSTIC_H
#define RUNNER_CLI_DIAGNOSTIC_H

#include "base/buf.h"
#include "runner_cli/exit_code.h"

/* Appends the line `path:line:column: message`, with positions below 1 raised to 1. */
void format_diagnostic_at(struct buf *out, const char *path, int64_t line, int64_t column,
                          struct str message);

/* Appends the line `conform: message`, for what has no place in a file. */
void format_diagnostic(struct buf *out, struct str message);

/* Writes that line to standard error, for code that runs before or without any report. */
void print_diagnostic(const char *format, ...) PRINTF_LIKE(1);

/* Writes help or the like to standard output, and returns the exit code for that. */
enum exit_code print_information(struct str text);

#endif
