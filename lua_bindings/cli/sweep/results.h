/// The results of a sweep's runs, a file each, in a folder beside its CSV. A file is named by its run's
/// flags, and lists what the run read, so that no result is ever taken for that of another run or scene.
#ifndef EB_CLI_SWEEP_RESULTS_H
#define EB_CLI_SWEEP_RESULTS_H

#include "cli/sweep/plan.h"

#define THIS_PROGRAM "/proc/self/exe"

typedef enum run_outcome { RUN_MISSING, RUN_OK, RUN_FAILED, RUN_CRASHED, RUN_OUTCOMES } run_outcome;
extern const char *const outcome_names[RUN_OUTCOMES];

/// Start from zeros.
typedef struct run_result {
    run_outcome outcome;
    bool stale;   ///< It is missing because it is of other files, or from another build.
    eb_error why; ///< Unless it is RUN_OK.
    uint64_t fingerprint;
    int64_t steps;
    double time;
    eb_buffer cells; ///< The report, from csv_flatten.
    eb_buffer files; ///< From result_note_files.
    eb_buffer frame; ///< A PNG file.
} run_result;

void result_free(run_result *result);
/// Lists the files that the host has read, each with a digest of its text.
void result_note_files(run_result *result, const eb_host *host);

typedef struct result_store {
    const sweep_plan *plan;
    eb_host *host; ///< An opened scene. Results must be of the files as it first saw them.
    eb_buffer folder;
    uint64_t build;
    int frame_size[2];
} result_store;

/// Makes nothing on disk. Free `folder` afterwards, even if this fails.
eb_status results_open(result_store *store, const sweep_plan *plan, eb_host *host, const run_options *options,
                       eb_error *error);
/// Appends the path of a run's file, with that ending.
void results_path(const result_store *store, int run, const char *ending, eb_buffer *out);
eb_status results_save(const result_store *store, int run, const run_result *result, eb_error *error);
/// A result that is absent, damaged, stale, or lacks a frame that is wanted, is RUN_MISSING with the reason.
void results_load(const result_store *store, int run, run_result *result);
void results_forget(const result_store *store, int run);
/// Removes every result, and the folder unless something else is in it.
void results_remove(const result_store *store);

#endif
