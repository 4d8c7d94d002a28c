/// The emberbox command: what its verbs share.
#ifndef EB_CLI_H
#define EB_CLI_H

#include <emberbox/host.h>

enum { EXIT_DONE = 0, EXIT_FAILED = 1, EXIT_USAGE = 2 }; // and 128 plus the signal after one

/// Each takes the arguments after its verb, and returns the exit status.
int run_verb(int count, char **arguments);
int play_verb(int count, char **arguments);
int check_verb(int count, char **arguments);
int list_verb(int count, char **arguments);
int sweep_verb(int count, char **arguments);
int repl_verb(int count, char **arguments);
int new_verb(int count, char **arguments);

/// Prints the message and where to find help, and returns EXIT_USAGE.
int usage_error(const char *format, ...) EB_PRINTF(1);

#endif
