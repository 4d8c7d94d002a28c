// emberbox sweep
#include "cli/contact_sheet.h"
#include "cli/runner.h"
#include "cli/sweep/commands.h"
#include "cli/sweep/pool.h"
#include "cli/sweep/table.h"

#include <string.h>

typedef struct sweep {
    sweep_plan plan;
    runner scene; ///< Opened and never started: it checks the flags, and holds the files as they were.
    result_store store;
    eb_error error;
} sweep;

static int fail(const eb_error *error)
{
    fprintf(stderr, "%s\n", error->message);
    return EXIT_FAILED;
}

static int check_axis(runner *scene, const sweep_axis *axis)
{
    eb_input input = eb_input_default(EB_INPUT_PARAM);
    snprintf(input.name, sizeof input.name, "%s", axis->name);
    for (int i = 0; i < axis->count; i++) {
        snprintf(input.value, sizeof input.value, "%s", axis->values[i]);
        if (eb_host_check_input(scene->host, &input) != EB_OK)
            return usage_error("--vary %s=%s: %s", axis->name, input.value,
                               eb_host_error(scene->host)->message);
    }
    int settings = 0;
    for (int i = 0; i < scene->options.plan_size; i++)
        settings +=
            scene->options.plan[i].time < 0 && strcmp(scene->options.plan[i].input.name, axis->name) == 0;
    return settings > 1 ? usage_error("give %s to --set or to --vary, not both", axis->name) : EXIT_DONE;
}

/// Finds what is wrong with the scene or the flags before any time is spent.
static int open_scene(sweep *whole)
{
    runner *scene = &whole->scene;
    int status = plan_run_options(&whole->plan, 0, NULL, &whole->plan.arena, &scene->options);
    scene->options.threads = 1; // a process with threads cannot safely fork
    scene->options.json = true; // what the script prints must stay out of a --list
    if (status == EXIT_DONE)
        status = runner_open(scene);
    if (status == EXIT_DONE && eb_host_open(scene->host) != EB_OK)
        return fail(eb_host_error(scene->host));
    for (int i = 0; i < whole->plan.varied && status == EXIT_DONE; i++)
        status = check_axis(scene, &whole->plan.axes[i]);
    for (int i = 0; i < scene->options.plan_size && status == EXIT_DONE; i++) {
        const planned_input *planned = &scene->options.plan[i];
        if (eb_host_check_input(scene->host, &planned->input) != EB_OK)
            return usage_error("%s %s: %s", planned->time < 0 ? "--set" : "--do", planned->text,
                               eb_host_error(scene->host)->message);
    }
    return status;
}

/// The file is not held open, since a sweep that is killed would leave it behind.
static eb_status check_writable(const char *path, eb_error *error)
{
    output_file output = {0};
    eb_status status = path ? output_open(&output, path, error) : EB_OK;
    output_discard(&output);
    return status;
}

static eb_status do_runs(sweep *whole, int *failures)
{
    EB_TRY(check_writable(whole->plan.csv, &whole->error));
    EB_TRY(check_writable(whole->plan.png, &whole->error));
    EB_TRY(output_folder(whole->store.folder.data, &(bool){false}, &whole->error));
    return pool_run(&whole->store, &whole->scene.term, failures, &whole->error);
}

/// Counts the runs by outcome. It fails if there are no results at all, and so spares the old files.
static eb_status take_stock(sweep *whole, int counts[RUN_OUTCOMES])
{
    eb_error why = {0};
    for (int run = 0; run < whole->plan.run_count; run++) {
        run_result result;
        results_load(&whole->store, run, &result);
        if (counts[result.outcome]++ == 0 && result.outcome == RUN_MISSING)
            why = result.why;
        result_free(&result);
    }
    if (counts[RUN_MISSING] < whole->plan.run_count)
        return EB_OK;
    if (terminal_interruption())
        return eb_fail(&whole->error, EB_BAD_DATA, "No run had ended, so nothing is written.");
    return eb_fail(
        &whole->error, EB_BAD_DATA,
        "%s has no result of this sweep; as for its first run, %s. --collect needs the scene and the "
        "flags that --list had",
        whole->store.folder.data, why.message);
}

static void print_stock(const sweep *whole, const int counts[RUN_OUTCOMES])
{
    const sweep_plan *plan = &whole->plan;
    printf("%d run%s: %d ok", plan->run_count, plan->run_count == 1 ? "" : "s", counts[RUN_OK]);
    for (int outcome = 0; outcome < RUN_OUTCOMES; outcome++) {
        if (outcome != RUN_OK && counts[outcome] > 0)
            printf(", %d %s", counts[outcome], outcome_names[outcome]);
    }
    printf(". Wrote %s%s%s.\n", plan->csv ? plan->csv : "", plan->csv && plan->png ? " and " : "",
           plan->png ? plan->png : "");
    if (counts[RUN_OK] < plan->run_count)
        printf("The results stay in %s, and the same command%s does the %d that %s left.\n",
               whole->store.folder.data, plan->mode == SWEEP_COLLECT ? " without --collect" : "",
               plan->run_count - counts[RUN_OK], plan->run_count - counts[RUN_OK] == 1 ? "is" : "are");
}

static eb_status write_outputs(sweep *whole, int *failures)
{
    const sweep_plan *plan = &whole->plan;
    int counts[RUN_OUTCOMES] = {0};
    EB_TRY(take_stock(whole, counts));
    if (plan->csv)
        EB_TRY(write_sweep_table(&whole->store, &whole->error));
    if (plan->png)
        EB_TRY(write_contact_sheet(&whole->store, whole->scene.options.width > 0, &whole->error));
    print_stock(whole, counts);
    *failures = plan->run_count - counts[RUN_OK];
    if (*failures == 0 && plan->mode == SWEEP_WHOLE)
        results_remove(&whole->store);
    return EB_OK;
}

static eb_status carry_out(sweep *whole, int *failures)
{
    const sweep_plan *plan = &whole->plan;
    if (plan->png)
        EB_TRY(check_contact_sheet(plan->run_count, &whole->error));
    if (plan->mode == SWEEP_LIST)
        return print_run_commands(plan, &whole->error);
    EB_TRY(results_open(&whole->store, plan, whole->scene.host, &whole->scene.options, &whole->error));
    if (plan->mode != SWEEP_COLLECT)
        EB_TRY(do_runs(whole, failures));
    return plan->mode == SWEEP_PART ? EB_OK : write_outputs(whole, failures);
}

int sweep_verb(int count, char **arguments)
{
    sweep whole = {0};
    int failures = 0, status = parse_sweep_plan(count, arguments, &whole.plan);
    if (status == EXIT_DONE)
        status = open_scene(&whole);
    if (status == EXIT_DONE && carry_out(&whole, &failures) != EB_OK)
        status = fail(&whole.error);
    status = runner_finish(&whole.scene, failures > 0 ? EXIT_FAILED : status);
    eb_buffer_free(&whole.store.folder);
    eb_arena_free(&whole.plan.arena);
    return status;
}
