/// `--list`: a shell command for each run of a sweep.
#ifndef EB_CLI_SWEEP_COMMANDS_H
#define EB_CLI_SWEEP_COMMANDS_H

#include "cli/sweep/plan.h"

/// A line each, in the order of the rows. Each is a sweep of one run, with --part.
eb_status print_run_commands(const sweep_plan *plan, eb_error *error);

#endif
