/// Runs a Lua scene on a world: the sandbox, the life cycle, the journal and hot reload.
/// Its library has a Lua of its own; pkg-config calls it emberbox-host. docs/embedding.md is the guide.
#ifndef EMBERBOX_HOST_H
#define EMBERBOX_HOST_H

#include <emberbox/present.h>

#define EB_EMPTY_SCENE "(empty)"      ///< A scene with no code, whose folder is the current one.
#define EB_MAX_SOURCE_BYTES (4 << 20) ///< Of one script or matter file.
#define EB_MAX_SOURCE_FILES 1024
#define EB_MAX_SCENE_BYTES (256 << 20) ///< Of all the files that a scene reads.
#define EB_MAX_MODS 64                 ///< That are given to a host.

typedef struct eb_host eb_host;
struct lua_State;

typedef enum eb_message_kind {
    EB_MESSAGE_PRINT,   ///< A line from the script's `print`.
    EB_MESSAGE_WARNING, ///< Something that will not do what its author expects.
    EB_MESSAGE_STALE,   ///< `setup` would now build another world, so a restart is worth offering.
} eb_message_kind;

typedef struct eb_host_def {
    const char *scene; ///< A file, a folder with main.lua, or the name of a bundled scene.
    eb_world_def world;
    size_t memory_limit;      ///< Bytes of Lua memory.
    double instruction_limit; ///< For each callback. 0 switches the count off, and scripts run faster.
    bool
        keep_journal; ///< Keep every input, with the text of each reload, for eb_host_journal and recordings.
    void (*on_message)(void *user, eb_message_kind kind, const char *text); ///< May be NULL.
    void *user;
    /// May be NULL. Runs on each new Lua state before any of the scene's code: at every open, load, reload,
    /// restart and rewind. Add globals here, with the Lua of <emberbox/host_lua.h>. A Lua error fails the
    /// call that made the state. Ticks may be run again, so what you add must be pure, or stay out of the
    /// simulation.
    void (*on_new_lua)(void *user, struct lua_State *L);
    const char *const *mods; ///< Folders, in the order in which they apply. The paths are copied.
    int32_t mod_count;
    size_t history_limit; ///< Bytes for the snapshots and the journal.
    int32_t check_every;  ///< With `keep_journal`: ticks between a recording's fingerprints, or 0 for none.
    bool keep_history;    ///< Keep snapshots, for <emberbox/timeline.h> and to undo a tick that fails.
} eb_host_def;

/// The world that a function added by `on_new_lua` is to work on, for this call only. While a scene opens,
/// loads or restarts, that is not yet eb_host_world. With `writes`, it raises a Lua error in a callback that
/// may only read.
EB_API eb_world *eb_host_calling_world(struct lua_State *L, bool writes);

EB_API eb_host_def eb_host_default_def(void);
/// The files in scenes/.
EB_API const eb_embedded_file *eb_bundled_scenes(void);

/// Finds the scene, and runs none of it. Then call eb_host_open and eb_host_start, or eb_host_load.
EB_API eb_status eb_host_create(const eb_host_def *def, eb_host **host, eb_error *error);
EB_API void eb_host_destroy(eb_host *host);
/// Why the last failed call failed. A script's error has its file and line, and then a traceback.
EB_API const eb_error *eb_host_error(const eb_host *host);

/// Loads the code on a fresh world. Parameters can then be set before `setup` reads them.
EB_API eb_status eb_host_open(eb_host *host);
/// Runs `setup` and `attach` on an opened scene. After a failure, open it again.
EB_API eb_status eb_host_start(eb_host *host);
/// Loads the code on the world and `state` of a save, and runs `attach`. Where the scene's matter files
/// differ from the save's, the files win. `name` is for messages. A fault in the save is EB_INVALID, and
/// one in the scene EB_BAD_DATA.
EB_API eb_status eb_host_load(eb_host *host, const char *name, const void *bytes, size_t size);
/// Input and actions, sequences, `update`, the world's step, `event` for each event, and `afterStep`.
/// After a script's error, a host that keeps its history is back at the start of the tick. In any other,
/// what the script had changed by then stays changed.
EB_API eb_status eb_host_tick(eb_host *host);

typedef struct eb_scene_info {
    char title[128];
    double dt, seconds, speed;
    bool bundled;  ///< It is compiled in, so there is no file to watch.
    bool finished; ///< The script has called `world:finish()`.
    int64_t ticks; ///< Since the run began. Unlike the world's count, a restart or a load does not set it.
} eb_scene_info;

EB_API eb_scene_info eb_host_info(const eb_host *host);
/// NULL until the scene is opened. A reload keeps the pointer; opening, loading, restarting, seeking and
/// undoing a tick replace it.
EB_API eb_world *eb_host_world(const eb_host *host);
/// What the scene's `report` gives, as an object.
EB_API eb_status eb_host_report(eb_host *host, eb_arena *arena, eb_value **report);
/// Fills a picture that has been begun: the scene's `draw`, then eb_present_world. If `draw` fails, the
/// picture still gets the default look. It is good until the next reload, or until the world is replaced.
EB_API eb_status eb_host_draw(eb_host *host, eb_picture *picture);
/// The last tick's events, as an array of objects.
EB_API eb_status eb_host_events(eb_host *host, eb_arena *arena, eb_value **events);
/// The scene's `params`, with their values, and its `actions`: two arrays of objects, sorted by name. And
/// `held`, the names of the keys and the numbers of the buttons that it knows to be down.
EB_API eb_status eb_host_describe(eb_host *host, eb_arena *arena, eb_value **description);
/// Covers the world, `state`, the parameters, the sequences and held input. Fails if `state` is not plain.
EB_API eb_status eb_host_fingerprint(eb_host *host, uint64_t *fingerprint);
/// Appends a save of all that the fingerprint covers.
EB_API eb_status eb_host_save(eb_host *host, eb_buffer *out);
/// The files that the scene has read or failed to find, from 0, each with a digest of its text; NULL past the
/// last.
EB_API const char *eb_host_file(const eb_host *host, int index, uint64_t *digest);
/// The digest of such a file as the opened scene has read it, or would now. 0 if there is no such file.
EB_API uint64_t eb_host_file_digest(eb_host *host, const char *name);
/// Bytes that the scene's Lua state holds.
EB_API size_t eb_host_memory(const eb_host *host);

typedef enum eb_input_type {
    EB_INPUT_KEY,     ///< `name`, `down`. Pressing an action's key also runs the action.
    EB_INPUT_POINTER, ///< `point`, `target`; with `button` above 0, also `down`.
    EB_INPUT_WHEEL,   ///< `amount`, `point`, `target`.
    EB_INPUT_ACTION,  ///< `name`.
    EB_INPUT_PARAM,   ///< `name`, and `value` as text, such as "2.5", "true" or one of its choices.
    EB_INPUT_CONSOLE, ///< `text`: Lua that sees `world` and `state`. Its results are sent as
                      ///< EB_MESSAGE_PRINT.
    EB_INPUT_RELOAD,  ///< Carries the world and `state` over to the files as they are now.
    EB_INPUT_RESTART, ///< Begins again from those files, keeping the parameters that were set.
    EB_INPUT_LOAD,    ///< `save`, as eb_host_load.
} eb_input_type;

/// One change from outside. Start from eb_input_default.
typedef struct eb_input {
    int32_t type;
    int64_t tick; ///< Stamped by the host: eb_scene_info.ticks when it came.
    char name[EB_NAME_SIZE], value[EB_NAME_SIZE];
    char text[1024];
    bool down;
    int32_t button;
    double amount, point[3];
    struct eb_input_target {
        char system[EB_NAME_SIZE]; ///< Empty when the pointer is on nothing.
        int32_t id;
    } target;
    /// For a reload or restart from a journal: the files as they were then. NULL reads them from disk.
    const char *files;
    size_t files_size;
    const void *save;
    size_t save_size;
} eb_input;

EB_API eb_input eb_input_default(eb_input_type type);
/// Fails with EB_INVALID, and a hint, for an unknown action or parameter or a value that does not suit it.
EB_API eb_status eb_host_check_input(eb_host *host, const eb_input *input);
/// The one way in for outside changes. Parameters, console lines, reloads and restarts apply at once; the
/// rest at the start of the next tick. If it fails, the code and the world are as they were, except that a
/// console line keeps what it did before its error, and so is journalled all the same.
EB_API eb_status eb_host_submit(eb_host *host, const eb_input *input);
/// The inputs so far, from 0, when the journal is kept; NULL past the last. Submitting them to a new host at
/// the same ticks repeats the run. Each lasts until the next call.
EB_API const eb_input *eb_host_journal(const eb_host *host, int index);

/// Where an entry at a prompt has got to.
typedef struct eb_entry {
    bool incomplete; ///< It does not compile, but might with more lines.
    bool waiting;    ///< Run `ticks` ticks, and then go on with it.
    int64_t ticks;
} eb_entry;

/// Runs Lua as `emberbox repl` does, and sends its results as EB_MESSAGE_PRINT. `line` is the number of its
/// first line. A NULL `text` goes on with an entry that is waiting. Its variables last until the next reload
/// or restart. Since they are in no save, a host that keeps its journal or its history refuses.
EB_API eb_status eb_host_evaluate(eb_host *host, const char *text, int line, eb_entry *entry);

/// Reads again every file that the scene read or failed to find, and its folders of matter and mods. True
/// once for each change, when two polls in a row agree on it, so that a half-written file is passed over.
EB_API bool eb_host_poll(eb_host *host);

#endif
