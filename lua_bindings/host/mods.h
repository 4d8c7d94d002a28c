/// Where a scene's mods are. A load knows a mod only by its root, the start of its files' names: "mods/NAME/"
/// for one beside the scene, and "--mod/1/" for the first that was given. So no name holds a path of the
/// machine, and a pack serves anywhere.
#ifndef EB_HOST_MODS_H
#define EB_HOST_MODS_H

#include "host/sources.h"

/// Reading this name gives the root of each mod, in the order in which they apply, with a newline after each.
#define EB_MODS_FOLDER "mods/"

/// Adds the folders to a location that has its scene. One that is named twice counts once.
eb_status eb_locate_mods(const char *const *folders, int count, eb_location *location, eb_error *error);
/// Appends what EB_MODS_FOLDER reads as. Returns 0 or an errno.
int eb_list_mods(const eb_location *location, eb_buffer *out);

/// The length of the mod's root that `name` starts with, or 0 for a file of the scene's own.
int eb_mod_root_length(const char *name);
/// Where the file of that name lies, to open it or to tell a person. False, with the name itself in `path`,
/// when it is not on disk: it is of a bundled scene, or of a mod that only a pack has.
bool eb_source_path(const eb_location *location, const char *name, char path[EB_SOURCE_PATH_SIZE]);

#endif
