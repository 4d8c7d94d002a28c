/// For a verb that takes only some of run's flags.
#ifndef EB_CLI_ALLOWED_FLAGS_H
#define EB_CLI_ALLOWED_FLAGS_H

/// The place in `names`, which ends with NULL, of the flag in an argument such as "--seed" or "--seed=3".
/// For any other it prints a usage error, and returns -1.
int find_allowed_flag(const char *verb, const char *const *names, const char *argument);

#endif
