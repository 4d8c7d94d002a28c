/// Layers of matter files, merged into one record for each id. Every system's data goes through this, so
/// `base`, `replace` and the order of files mean the same for all of them.
#ifndef EB_BASE_MATTER_H
#define EB_BASE_MATTER_H

#include "base/stream.h"

#define EB_MAX_DEFINITIONS 4096     ///< Of one kind.
#define EB_MAX_MERGED_VALUES 262144 ///< Keys in the records of one kind, with those that they inherit.

/// In the order in which they apply.
typedef enum eb_matter_layer {
    EB_MATTER_BUILT_IN,
    EB_MATTER_KEPT,    ///< Files that a save carried. They fill in for what the present files lack.
    EB_MATTER_FILES,   ///< A scene's or a mod's.
    EB_MATTER_DEFINED, ///< Given by calls at run time.
    EB_MATTER_LAYERS
} eb_matter_layer;

typedef struct eb_matter {
    eb_arena arena;
    eb_value *layers[EB_MATTER_LAYERS]; ///< Each is an array of files.
    eb_value *merged;                   ///< { kind: { id: record } }, with `base` applied.
} eb_matter;

/// The files in substances/.
extern const eb_embedded_file eb_embedded_substances[];

eb_status eb_matter_init(eb_matter *matter, const eb_allocator *allocator, eb_error *error);
void eb_matter_free(eb_matter *matter);
/// Parses substances/`library`.json.
eb_status eb_matter_parse_built_in(eb_arena *arena, const char *library, eb_value **file, eb_error *error);
/// Fails unless the file is an object whose keys are all in one of the lists, or "$schema". Each level ends
/// with NULL.
eb_status eb_matter_check_kinds(const eb_value *file, const char *const *const *lists, eb_error *error);
/// Adds a copy of one file to a layer.
eb_status eb_matter_add(eb_matter *matter, eb_matter_layer layer, const eb_value *file, eb_error *error);
/// Adds a copy of each file in an array, which may be NULL.
eb_status eb_matter_add_all(eb_matter *matter, eb_matter_layer layer, const eb_value *files, eb_error *error);
/// Fills a fresh `matter` from `old`, with `files` in place of its files. See eb_world_set_matter.
eb_status eb_matter_derive(eb_matter *matter, const eb_matter *old, const eb_value *files, bool keep_missing,
                           eb_error *error);
/// Merges the layers' records of the given kinds, a list that ends with NULL. Other kinds are left alone.
eb_status eb_matter_merge(eb_matter *matter, const char *const *kinds, eb_error *error);
/// Walks the layers.
void eb_matter_stream(eb_matter *matter, eb_stream *stream);

#endif
