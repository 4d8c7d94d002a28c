-- The examples, as installed, built by the command that each gives in its first lines.
local command = require("support.command")
local installed = require("support.installed")
local testing = require("support.testing")
local test, equal, contains = testing.test, testing.equal, testing.contains

local function examples()
  local folder = command.folder()
  installed.must(folder, "cp " .. installed.prefix() .. "/share/doc/emberbox/docs/examples/* .")
  return folder
end

local function build(folder, name)
  local line = assert(folder:read(name):match("\n//   (cc .-) &&"), name .. " does not say how to build it")
  installed.use(folder, line .. " -Wall -Wextra -Werror")
end

-- A kilogram of water at 4,184 J/(kg K), from 20 to 99.5 degrees at 2 kW.
local BOILING_SECONDS = 4184 * 79.5 / 2000

test("the kettle boils when its heat capacity says, with no Lua in the program", function()
  local folder <close> = examples()
  build(folder, "kettle.c")
  testing.near(tonumber(installed.use(folder, "./kettle"):match("after (%d+) s")), BOILING_SECONDS, 0.01)
  local needs = installed.use(folder, "ldd kettle && nm kettle")
  contains(needs, installed.prefix() .. "/lib/libemberbox.so.")
  assert(not needs:find("lua"), needs)
end)

test("the kettle also builds as C++, and against the static core", function()
  local folder <close> = examples()
  installed.use(folder, "g++ -x c++ kettle.c $(pkg-config --cflags --libs --static emberbox | sed 's/-lemberbox/-l:libemberbox.a/') -o kettle")
  assert(not installed.use(folder, "ldd kettle"):find("emberbox"))
  testing.near(tonumber(installed.must(folder, "./kettle"):match("after (%d+) s")), BOILING_SECONDS, 0.01)
end)

test("the game keeps its world and its own function through good and bad edits", function()
  local folder <close> = examples()
  build(folder, "game.c")
  local scene = folder:read("game_scene.lua")
  local game <close> = assert(io.popen(folder:line("{ " .. installed.environment() .. "timeout 60 ./game 2>&1; }")))
  local function await(pattern)
    for line in game:lines() do
      if line:find(pattern) then return line:match(pattern) end
    end
    error("the game ended without saying " .. pattern, 2)
  end

  local before = tonumber(await("^ *1%.0 s  The pot is at (%d+) C"))
  folder:write("game_scene.lua", scene:gsub("return scene", "return scene +"))
  await("game_scene.lua:%d+: unexpected symbol")
  await("The pot is at")
  folder:write("game_scene.lua", scene:gsub("showBanner%(s.-\n", "showBanner(nil)\n"))
  await("game_scene.lua:%d+: bad argument #1 to 'showBanner'")
  equal(await("^ *(%S+) s  "), await("^ *(%S+) s  ")) -- paused
  folder:write("game_scene.lua", scene:gsub("The pot is at", "Edited:"):gsub("10000", "200000"))
  -- A fresh pot would be below 26 degrees after one such tick.
  testing.between(tonumber(await("Edited: (%d+) C")), before + 4, 99)
  await("Edited: 100 C")
  equal(game:read("a"), "")
end)

-- The game's own Lua computes what it is asked, and the scene's prints it and its own version.
local OWN_LUA = [[
#include <lauxlib.h>
#include <lualib.h>
const char *own_version(void)
{
    lua_State *L = luaL_newstate();
    luaL_openlibs(L);
    return luaL_dostring(L, "return jit and 'LuaJIT' or os and 'stock ' .. _VERSION") ? "" : lua_tostring(L, -1);
}]]
local HOSTING = [[
#include <emberbox/host_lua.h>
#include <stdio.h>
const char *own_version(void);
static int l_own(lua_State *L) { lua_pushstring(L, own_version()); return 1; }
static void add(void *user, lua_State *L) { lua_register(L, "own", l_own); }
static void say(void *user, eb_message_kind kind, const char *text) { puts(text); }
int main(void)
{
    eb_host_def def = eb_host_default_def();
    def.scene = "scene.lua";
    def.on_new_lua = add;
    def.on_message = say;
    eb_host *host;
    return eb_host_create(&def, &host, NULL) || eb_host_open(host) || eb_host_start(host) || eb_host_tick(host);
}]]

test("a game may link a Lua of its own beside the host's, in either order", function()
  local folder <close> = command.folder({ ["own.c"] = OWN_LUA, ["hosting.c"] = HOSTING,
    ["scene.lua"] = "return { update = function() print(own(), _VERSION, os) end }" })
  local host = "$(pkg-config --libs emberbox-host)"
  for _, own in ipairs({
    { "luajit", "$(pkg-config --libs luajit)", "LuaJIT" },
    { "lua5.4", "$(pkg-config --libs lua5.4)", "stock Lua 5.4" },
    { "lua5.4", "-l:liblua5.4.a", "stock Lua 5.4" },
  }) do
    installed.use(folder, ("cc -c own.c hosting.c $(pkg-config --cflags emberbox-host %s)"):format(own[1]))
    for _, libraries in ipairs({ host .. " " .. own[2], own[2] .. " " .. host }) do
      equal(installed.use(folder, "cc own.o hosting.o " .. libraries .. " -o game && ./game"), own[3] .. "\tLua 5.4\tnil\n")
    end
  end
  folder:write("mixed.c", "#include <lua.h>\n#include <emberbox/host_lua.h>\n")
  testing.fails("from separate files", installed.use, folder, "cc -c mixed.c $(pkg-config --cflags emberbox-host luajit)")
end)

test("LuaJIT pours sand through the FFI, and every grain ends in a pile on the floor", function()
  local folder <close> = examples()
  local rows = {}
  for row in installed.use(folder, "luajit sand_ffi.lua"):gmatch("[^\n]+") do
    rows[#rows + 1] = select(2, row:gsub("#", ""))
  end
  local grains = rows[1]
  for y = 2, #rows do
    assert(rows[y] >= rows[y - 1], "a row overhangs the one below it")
    grains = grains + rows[y]
  end
  equal({ #rows, grains }, { 12, 100 })
end)

test("the structs that the FFI example declares match the headers", function()
  local folder <close> = examples()
  local declared = folder:read("sand_ffi.lua"):match("ffi%.cdef%(%[%[(.-)%]%]%)")
  local inC, inLua = {}, {}
  local function compare(c, lua)
    inC[#inC + 1], inLua[#inLua + 1] = ('printf("%s %%zu\\n", %s);'):format(c, c), ('io.write("%s ", %s, "\\n")'):format(c, lua)
  end
  for body, name in declared:gmatch("typedef struct (%b{}) ([%w_]+);") do
    compare("sizeof(" .. name .. ")", ("ffi.sizeof(%q)"):format(name))
    for member in body:gsub("%b[]", ""):gmatch("([%w_]+)[,;]") do
      compare(("offsetof(%s, %s)"):format(name, member), ("ffi.offsetof(%q, %q)"):format(name, member))
    end
  end
  testing.between(#inC, 30, 100)
  folder:write("sizes.c", "#include <emberbox/sand.h>\n#include <stdio.h>\nint main(void) {\n" .. table.concat(inC, "\n") .. "}\n")
  folder:write("sizes.lua", 'local ffi = require("ffi") ffi.cdef[[' .. declared .. "]]\n" .. table.concat(inLua, "\n"))
  equal(installed.use(folder, "luajit sizes.lua"), installed.use(folder, "cc sizes.c $(pkg-config --cflags emberbox) -o sizes && ./sizes"))
end)
