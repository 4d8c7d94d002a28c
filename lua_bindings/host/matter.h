/// The matter files of one load of a scene.
#ifndef EB_HOST_MATTER_H
#define EB_HOST_MATTER_H

#include "host/script.h"

/// Parses them into `arena`, as an array for eb_world_set_matter. `digest` changes when any of them does.
/// A failure leaves its message in the stage.
eb_status eb_script_read_matter(eb_script *script, eb_arena *arena, eb_value **files, uint64_t *digest);

#endif
