/// Lines from standard input: with editing and history on a terminal, and as they come from a pipe.
#ifndef EB_CLI_REPL_LINES_H
#define EB_CLI_REPL_LINES_H

#include <emberbox/base.h>

typedef struct line_reader line_reader;

/// NULL when memory runs out.
line_reader *lines_open(void);
void lines_close(line_reader *reader);
bool lines_are_typed(const line_reader *reader);
/// The next line, which is good until the next call. NULL at the end of the input, or after a signal.
const char *lines_read(line_reader *reader, const char *prompt);

#endif
