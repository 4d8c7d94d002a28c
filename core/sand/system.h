/// What the world, and systems built on the grid, use beyond its public calls.
#ifndef EB_SAND_SYSTEM_H
#define EB_SAND_SYSTEM_H

#include "base/stream.h"

#include <emberbox/sand.h>

extern const char *const eb_sand_matter_kinds[];
extern const eb_record eb_material_reaction_record;

eb_context *eb_sand_context(const eb_sand *sand);
/// Reserves all that a frame needs, and changes no state. The caller then releases the event queue.
eb_status eb_sand_prepare(eb_sand *sand);
/// One frame, which cannot fail once prepared.
void eb_sand_advance(eb_sand *sand);
/// After this, setting and throwing cells of that material needs no more memory, even within a frame.
eb_status eb_sand_expect(eb_sand *sand, eb_material material);

void eb_sand_write(eb_sand *sand, eb_stream *stream);
/// NULL, with the stream failed, if it cannot be read.
eb_sand *eb_sand_read(eb_context *context, eb_stream *stream);

/// Other materials for a grid, checked against its cells and ready to be put in.
typedef struct sand_catalog eb_sand_materials;
eb_status eb_sand_rebuild(eb_sand *sand, const eb_value *files, bool keep_missing,
                          eb_sand_materials **materials);
bool eb_sand_materials_have(const eb_sand_materials *materials, const char *id);
/// Puts them in, and gives back the old ones.
void eb_sand_swap_materials(eb_sand *sand, eb_sand_materials **materials);
void eb_sand_materials_destroy(eb_context *context, eb_sand_materials *materials);

#endif
