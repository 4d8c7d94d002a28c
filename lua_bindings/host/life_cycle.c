// Opening, loading, reloading and restarting. Each builds a whole new script beside the running one, and only
// takes it on once nothing more can fail.
#include "host/matter.h"
#include "host/state.h"

#include <string.h>

typedef struct attempt {
    eb_host *host;
    eb_world *world; // owned, unless it is the host's
    eb_script *script;
    eb_arena arena;
    eb_value *matter;
    uint64_t matter_digest;
    eb_buffer snapshot, carried; // from the running script or a save
    eb_buffer *used;             // gets the files that were read, for the journal; may be NULL
} attempt;

static attempt begin(eb_host *host)
{
    eb_allocator allocator = host->stage.def.world.allocator;
    return (attempt){.host = host,
                     .arena.allocator = allocator,
                     .snapshot.allocator = allocator,
                     .carried.allocator = allocator};
}

/// Takes the attempt on if it succeeded, and frees whichever side is no longer needed.
static eb_status conclude(attempt *trial, eb_status status, bool started)
{
    eb_host *host = trial->host;
    eb_world *unused_world = trial->world;
    eb_script *unused_script = trial->script;
    if (status == EB_OK) {
        unused_world = host->world;
        unused_script = host->script;
        host->world = trial->world;
        host->script = trial->script;
        host->matter_digest = trial->matter_digest;
        host->started = started;
    }
    eb_script_destroy(unused_script);
    if (unused_world != host->world)
        eb_world_destroy(unused_world);
    eb_arena_free(&trial->arena);
    eb_buffer_free(&trial->snapshot);
    eb_buffer_free(&trial->carried);
    return status;
}

static eb_status give_matter(attempt *trial, eb_world *world, bool keep_missing)
{
    if (eb_world_set_matter(world, trial->matter, keep_missing) == EB_OK)
        return EB_OK;
    const eb_error *why = eb_world_error(world);
    return eb_fail(&trial->host->stage.error, why->status == EB_INVALID ? EB_BAD_DATA : why->status, "%s",
                   why->message);
}

static void call_load(lua_State *L, void *unused)
{
    (void)unused;
    eb_script_call(L, "load", 0, 0);
}

/// Makes the script on `trial->world`, reads the matter files and runs the scene's top level.
static eb_status load_code(attempt *trial, const char *files, size_t size)
{
    eb_stage *stage = &trial->host->stage;
    EB_TRY(eb_script_create(stage, trial->world, &trial->script));
    if (files)
        EB_TRY(eb_sources_unpack(&trial->script->sources, files, size, &stage->error));
    EB_TRY(eb_script_run(trial->script, call_load, NULL));
    return eb_script_read_matter(trial->script, &trial->arena, &trial->matter, &trial->matter_digest);
}

static eb_status pack_used_files(attempt *trial)
{
    if (trial->used)
        eb_sources_pack(&trial->script->sources, trial->used);
    return trial->used && trial->used->failed ? eb_fail_memory(&trial->host->stage.error) : EB_OK;
}

static eb_status open_fresh(attempt *trial, int64_t seed, const char *files, size_t size)
{
    eb_world_def def = trial->host->stage.def.world;
    def.seed = seed;
    EB_TRY(eb_world_create(&def, &trial->world, &trial->host->stage.error));
    EB_TRY(load_code(trial, files, size));
    return give_matter(trial, trial->world, false);
}

static void push_bytes_or_nil(lua_State *L, const eb_buffer *bytes)
{
    if (bytes && bytes->size > 0)
        lua_pushlstring(L, bytes->data, bytes->size);
    else
        lua_pushnil(L);
}

static void call_start(lua_State *L, void *carried)
{
    push_bytes_or_nil(L, carried);
    eb_script_call(L, "start", 1, 0);
}

static void call_resume(lua_State *L, void *argument)
{
    const attempt *trial = argument;
    push_bytes_or_nil(L, &trial->snapshot);
    push_bytes_or_nil(L, &trial->carried);
    eb_script_call(L, "resume", 2, 1);
    eb_script_of(L)->info.finished = lua_toboolean(L, -1);
}

eb_status eb_host_open(eb_host *host)
{
    attempt trial = begin(host);
    return conclude(&trial, open_fresh(&trial, host->stage.def.world.seed, NULL, 0), false);
}

eb_status eb_host_start(eb_host *host)
{
    EB_TRY(eb_host_require(host, false));
    if (host->started)
        return eb_fail(&host->stage.error, EB_INVALID, "the scene has started already");
    eb_status status = eb_script_run(host->script, call_start, NULL);
    host->started = status == EB_OK;
    if (!host->started) {
        attempt nothing = begin(host);
        conclude(&nothing, EB_OK, false); // a half-built world is of no use
    }
    return status;
}

static eb_status try_restart(attempt *trial, const char *files, size_t size)
{
    EB_TRY(eb_host_fetch(trial->host, "carry", &trial->carried));
    EB_TRY(open_fresh(trial, eb_world_seed(trial->host->world), files, size));
    EB_TRY(eb_script_run(trial->script, call_start, &trial->carried));
    return pack_used_files(trial); // last, so that it has what `setup` read
}

eb_status eb_host_restart(eb_host *host, const char *files, size_t size, eb_buffer *used)
{
    attempt trial = begin(host);
    trial.used = used;
    return conclude(&trial, try_restart(&trial, files, size), true);
}

static eb_status try_load(attempt *trial, const char *name, const void *bytes, size_t size)
{
    eb_error *error = &trial->host->stage.error;
    eb_status status =
        eb_world_load(&trial->host->stage.def.world, bytes, size, &trial->world, &trial->snapshot, error);
    if (status == EB_OK && trial->snapshot.size == 0)
        status = eb_fail(error, EB_BAD_DATA,
                         "this save has a world but no scene's state; open it with emberbox.load");
    if (status != EB_OK) {
        return eb_fail(error, status == EB_BAD_DATA ? EB_INVALID : status, "%s: %s", name, error->message);
    }
    EB_TRY(load_code(trial, NULL, 0));
    EB_TRY(give_matter(trial, trial->world, true));
    return eb_script_run(trial->script, call_resume, trial);
}

eb_status eb_host_load(eb_host *host, const char *name, const void *bytes, size_t size)
{
    attempt trial = begin(host);
    return conclude(&trial, try_load(&trial, name, bytes, size), true);
}

/// `attach` must see the new matter, and may still fail. So it runs on a copy, and the world is changed last.
static eb_status resume_on_new_matter(attempt *trial)
{
    eb_stage *stage = &trial->host->stage;
    eb_buffer saved = {.allocator = stage->def.world.allocator};
    eb_world *copy = NULL;
    eb_status status = eb_world_save(trial->world, NULL, 0, &saved);
    if (status == EB_OK)
        status = eb_world_load(&stage->def.world, saved.data, saved.size, &copy, NULL, &stage->error);
    else
        stage->error = *eb_world_error(trial->world);
    eb_buffer_free(&saved);
    if (status == EB_OK)
        status = give_matter(trial, copy, false);
    if (status == EB_OK) {
        eb_lua_set_world(trial->script->world, copy);
        status = eb_script_run(trial->script, call_resume, trial);
        eb_lua_set_world(trial->script->world, trial->world);
    }
    eb_world_destroy(copy);
    return status == EB_OK ? give_matter(trial, trial->world, false) : status;
}

static eb_status try_reload(attempt *trial, const char *files, size_t size)
{
    trial->world = trial->host->world;
    EB_TRY(load_code(trial, files, size));
    EB_TRY(pack_used_files(trial));
    EB_TRY(eb_host_fetch(trial->host, "handOver", &trial->snapshot));
    EB_TRY(eb_host_fetch(trial->host, "carry", &trial->carried));
    if (trial->matter_digest != trial->host->matter_digest)
        return resume_on_new_matter(trial);
    return eb_script_run(trial->script, call_resume, trial);
}

eb_status eb_host_reload(eb_host *host, const char *files, size_t size, eb_buffer *used)
{
    attempt trial = begin(host);
    trial.used = used;
    return conclude(&trial, try_reload(&trial, files, size), true);
}
