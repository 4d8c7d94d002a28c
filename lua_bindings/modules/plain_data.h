/// Plain Lua data as bytes: a scene's `state`, and timers' payloads. Equal data gives equal bytes, whatever
/// order it was built in. docs/saves.md has the format.
#ifndef EB_MODULES_PLAIN_DATA_H
#define EB_MODULES_PLAIN_DATA_H

#include "modules/bind.h"

/// Pushes the encoded value as a string. Handles must be those of the world at `world`. Anything that is not
/// plain raises an error with its path, which starts with `name` if that is not empty. With a NULL `name` it
/// is left out instead: a value, a metatable, or the contents of a table that has an object as a key.
/// Either way it raises rather than make more than `most_bytes`.
void eb_lua_encode(lua_State *L, int value, int world, const char *name, size_t most_bytes);
/// Pushes the value. Raises if the bytes are damaged.
void eb_lua_decode(lua_State *L, const char *bytes, size_t size, int world);
bool eb_lua_is_encoded(const char *bytes, size_t size);
/// Lets tables with the metatable at `metatable` be encoded, under that name.
void eb_lua_name_metatable(lua_State *L, const char *name, int metatable);

#endif
