#include "cli/outputs.h"

#include <emberbox/text.h>
#include <emberbox/timeline.h>

#include <inttypes.h>

static const char *const CLOCK_COLUMNS[] = {"tick", "time"};

eb_status outputs_open(run_outputs *outputs, const run_options *options)
{
    outputs->every = options->every > 0 ? options->every : 1;
    outputs->last_row = -1;
    outputs->table = (csv_table){.own_names = CLOCK_COLUMNS, .own_count = 2, .leading = 2};
    if (options->png || options->gif || options->frames)
        EB_TRY(pictures_open(&outputs->pictures, options, &outputs->error));
    if (options->csv)
        EB_TRY(output_open(&outputs->csv, options->csv, &outputs->error));
    if (options->events)
        EB_TRY(output_open(&outputs->events, options->events, &outputs->error));
    if (options->record)
        EB_TRY(output_open(&outputs->recording, options->record, &outputs->error));
    return options->save ? output_open(&outputs->save, options->save, &outputs->error) : EB_OK;
}

static eb_status from_host(run_outputs *outputs, const eb_host *host, eb_status status)
{
    outputs->scene_failed = status != EB_OK;
    if (status != EB_OK)
        outputs->error = *eb_host_error(host);
    return status;
}

static eb_status add_report(run_outputs *outputs, const eb_world *world, const eb_value *report)
{
    char clock[64], time[32];
    snprintf(clock, sizeof clock, "%" PRId64 ",%s", eb_world_tick(world),
             eb_number_text(eb_world_time(world), time));
    eb_buffer cells = {0};
    eb_status status = csv_flatten(report, &cells, &outputs->error);
    if (status == EB_OK)
        status = csv_add_row(&outputs->table, clock, cells.data, cells.size, "", &outputs->error);
    eb_buffer_free(&cells);
    return status;
}

static eb_status add_csv_row(run_outputs *outputs, eb_host *host)
{
    int64_t ticks = eb_host_info(host).ticks;
    if (!outputs->csv.file || outputs->last_row == ticks)
        return EB_OK;
    const eb_world *world = eb_host_world(host);
    eb_arena arena = {0};
    eb_value *report;
    eb_status status = from_host(outputs, host, eb_host_report(host, &arena, &report));
    if (status == EB_OK) {
        outputs->last_row = ticks;
        status = add_report(outputs, world, report);
    }
    eb_arena_free(&arena);
    return status;
}

static eb_status add_frame(run_outputs *outputs, eb_host *host)
{
    return pictures_add_frame(outputs->pictures, host, &outputs->scene_failed, &outputs->error);
}

eb_status outputs_add_row(run_outputs *outputs, eb_host *host)
{
    EB_TRY(add_csv_row(outputs, host));
    return outputs->pictures ? add_frame(outputs, host) : EB_OK;
}

static eb_status write_events(run_outputs *outputs, eb_host *host)
{
    const eb_world *world = eb_host_world(host);
    eb_arena arena = {0};
    eb_buffer lines = {0};
    eb_value *events = NULL;
    eb_status status = from_host(outputs, host, eb_host_events(host, &arena, &events));
    for (eb_value *event = status == EB_OK ? events->first : NULL; event; event = event->next) {
        eb_value tick = {.type = EB_NUMBER, .is_integer = true, .integer = eb_world_tick(world)};
        eb_value time = {.type = EB_NUMBER, .number = eb_world_time(world)};
        eb_value_append(event, "tick", &tick);
        eb_value_append(event, "time", &time);
        eb_json_write(&lines, event);
        eb_buffer_print(&lines, "\n");
    }
    if (lines.failed)
        status = eb_fail_memory(&outputs->error);
    else if (lines.size > 0)
        fwrite(lines.data, 1, lines.size, outputs->events.file); // a failure shows when the file is committed
    eb_buffer_free(&lines);
    eb_arena_free(&arena);
    return status;
}

eb_status outputs_after_tick(run_outputs *outputs, eb_host *host)
{
    if (outputs->events.file && eb_world_next_event(eb_host_world(host), &(size_t){0}, &(eb_event){0}))
        EB_TRY(write_events(outputs, host));
    if (eb_host_info(host).ticks % outputs->every == 0)
        EB_TRY(add_csv_row(outputs, host));
    return outputs->pictures && pictures_frame_due(outputs->pictures, host) ? add_frame(outputs, host)
                                                                            : EB_OK;
}

static eb_status commit_bytes(run_outputs *outputs, output_file *output, eb_host *host,
                              eb_status (*make)(eb_host *, eb_buffer *))
{
    if (!output->file)
        return EB_OK;
    eb_buffer bytes = {0};
    eb_status status = from_host(outputs, host, make(host, &bytes));
    if (status == EB_OK)
        fwrite(bytes.data, 1, bytes.size, output->file);
    eb_buffer_free(&bytes);
    return status == EB_OK ? output_commit(output, &outputs->error) : status;
}

eb_status outputs_commit_recording(run_outputs *outputs, eb_host *host)
{
    return commit_bytes(outputs, &outputs->recording, host, eb_host_record);
}

static eb_status commit_records(run_outputs *outputs, eb_host *host)
{
    EB_TRY(output_commit(&outputs->events, &outputs->error));
    if (outputs->csv.file)
        EB_TRY(csv_write(&outputs->table, outputs->csv.file, &outputs->error));
    EB_TRY(output_commit(&outputs->csv, &outputs->error));
    return outputs->pictures ? pictures_commit(outputs->pictures, host, &outputs->error) : EB_OK;
}

// A `state` that cannot be saved does not cost the other files, nor a `draw` that fails the save.
eb_status outputs_commit(run_outputs *outputs, eb_host *host)
{
    eb_status recorded = outputs_commit_recording(outputs, host);
    eb_status saved = commit_bytes(outputs, &outputs->save, host, eb_host_save);
    EB_TRY(commit_records(outputs, host));
    return saved != EB_OK ? saved : recorded;
}

void outputs_close(run_outputs *outputs)
{
    output_discard(&outputs->csv);
    output_discard(&outputs->events);
    output_discard(&outputs->save);
    output_discard(&outputs->recording);
    csv_free(&outputs->table);
    pictures_close(outputs->pictures);
}
