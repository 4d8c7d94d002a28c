/// A sweep's CSV: a row for each run.
#ifndef EB_CLI_SWEEP_TABLE_H
#define EB_CLI_SWEEP_TABLE_H

#include "cli/sweep/results.h"

eb_status write_sweep_table(const result_store *store, eb_error *error);

#endif
