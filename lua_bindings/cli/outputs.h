/// The files that a run writes: --csv, --events, --save, --record and the pictures.
#ifndef EB_CLI_OUTPUTS_H
#define EB_CLI_OUTPUTS_H

#include "cli/csv.h"
#include "cli/files.h"
#include "cli/pictures.h"

/// Start from zeros. Each call leaves its message in `error`.
typedef struct run_outputs {
    output_file csv, events, save, recording;
    csv_table table;
    run_pictures *pictures; ///< NULL when none is asked for.
    int64_t every, last_row;
    eb_error error;
    bool scene_failed; ///< The error is the script's, so an edit can mend it.
} run_outputs;

/// Before the run, so that a path that cannot be written costs no time.
eb_status outputs_open(run_outputs *outputs, const run_options *options);
/// Adds a CSV row and a frame for the present tick, unless it has them.
eb_status outputs_add_row(run_outputs *outputs, eb_host *host);
eb_status outputs_after_tick(run_outputs *outputs, eb_host *host);
eb_status outputs_commit(run_outputs *outputs, eb_host *host);
/// A run that failed writes only this, since it shows how.
eb_status outputs_commit_recording(run_outputs *outputs, eb_host *host);
void outputs_close(run_outputs *outputs);

#endif
