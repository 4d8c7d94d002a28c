#!/bin/sh
# Gives the host's Lua names of its own, so that a game can link any other Lua beside it.
# Usage: private_lua.sh archive FROM TO               copies the host's archive, with Lua's symbols renamed
#        private_lua.sh header LUA_ARCHIVE LUA_FOLDER  prints host_lua.h, which maps Lua's API to those names
set -eu
prefix=eb_private_
symbols=$(nm -gP --defined-only "$2")
starting() { echo "$symbols" | awk -v start="^$1" '$1 ~ start && NF > 1 { print $1 }' | sort -u; }

if [ "$1" = archive ]; then
    starting lua | sed "s/.*/& $prefix&/" > "$3.names"
    exec objcopy --redefine-syms="$3.names" "$2" "$3"
fi

cat <<END
/// Lua 5.4's C API, bound to the host's own copy of Lua, for eb_host_def.on_new_lua. Include it in place of
/// lua.h and lauxlib.h. Code that calls a Lua of the game's own belongs in another file.
#ifndef EMBERBOX_HOST_LUA_H
#define EMBERBOX_HOST_LUA_H

#ifdef lua_h
#error "another lua.h came first: call the host's Lua and your own from separate files"
#endif

#include <emberbox/host.h>

$(starting 'luaL?_' | sed "s/.*/#define & $prefix&/")

// By their full paths, as the include path may hold another Lua's.
#ifdef __cplusplus
extern "C" {
#endif
#include "$3/lua.h"
#include "$3/lauxlib.h"
#ifdef __cplusplus
}
#endif

#endif
END
