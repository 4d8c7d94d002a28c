/// For tests that make a Lua state of their own.
#ifndef TESTS_SUPPORT_MODULES_H
#define TESTS_SUPPORT_MODULES_H

#include "modules/handles.h"

/// Pushes `package.loaded`, with Emberbox's modules in it.
static inline void push_loaded_modules(lua_State *L)
{
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    eb_lua_push_module(L, NULL);
    lua_setfield(L, -2, "emberbox");
    for (const eb_lua_module *const *module = eb_lua_modules; *module; module++) {
        lua_pushfstring(L, "emberbox.%s", (*module)->system);
        eb_lua_push_module(L, *module);
        lua_settable(L, -3);
    }
}

#endif
