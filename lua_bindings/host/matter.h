/// The matter files of one load of a scene: its mods', and then its own.
#ifndef EB_HOST_MATTER_H
#define EB_HOST_MATTER_H

#include "host/script.h"

/// Parses them into `arena`, as an array for eb_world_set_matter. `digest` changes when any of them does.
/// A failure leaves its message in the stage.
eb_status eb_script_read_matter(eb_script *script, eb_arena *arena, eb_value **files, uint64_t *digest);

typedef eb_status eb_matter_visitor(eb_script *script, const char *name, void *user);
/// Gives `visit` the name of each, in the order in which they apply, until it fails.
eb_status eb_script_visit_matter(eb_script *script, eb_matter_visitor *visit, void *user);

#endif
