-- What `make install` puts where, and what its libraries and headers offer.
local command = require("support.command")
local installed = require("support.installed")
local testing = require("support.testing")
local test, equal, contains = testing.test, testing.equal, testing.contains

test("DESTDIR stages everything under a prefix with a space, and uninstall leaves only what was not ours", function()
  local folder <close> = command.folder({ ["stage/opt/my games/share/emberbox/mine.lua"] = "" })
  local variables = ("DESTDIR=%s/stage PREFIX='/opt/my games'"):format(folder.path)
  installed.makeHere(folder, "install " .. variables)
  equal(installed.must(folder, "ls stage stage/opt"), "stage:\nopt\n\nstage/opt:\nmy games\n")
  for _, file in ipairs({ "bin/emberbox", "lib/libemberbox.so", "lib/libemberbox-view.so", "lib/lua/5.4/emberbox.so",
    "share/emberbox/stubs/emberbox/sand.lua", "share/emberbox/schemas/matter.schema.json",
    "share/doc/emberbox/substances/organic.json", "share/doc/emberbox/scenes/campfire.lua",
    "share/man/man1/emberbox.1", "share/bash-completion/completions/emberbox" }) do
    assert(folder:read("stage/opt/my games/" .. file), file .. " is missing")
  end
  local flags = installed.must(folder, "PKG_CONFIG_PATH='stage/opt/my games/lib/pkgconfig' pkg-config --cflags emberbox-host")
  equal(flags:match("^.*%S"), "-I/opt/my\\ games/include")
  equal(installed.must(folder, "find stage/opt/*/* -type f ! -name mine.lua ! -perm -444"), "")

  installed.makeHere(folder, "uninstall " .. variables)
  equal(installed.must(folder, "find stage ! -type d"), "stage/opt/my games/share/emberbox/mine.lua\n")
  equal(installed.must(folder, "find stage -name emberbox"), "stage/opt/my games/share/emberbox\n")
end)

test("a relative prefix is refused before anything is written", function()
  local folder <close> = command.folder()
  testing.fails('must be absolute paths, got "~/.local"', installed.makeHere, folder, "install 'PREFIX=~/.local' DESTDIR=" .. folder.path .. "/")
  equal(installed.must(folder, "ls"), "")
end)

local function symbols(folder, library)
  local options = library:find("%.a$") and "-gP" or "-DP"
  local names = {}
  for name in installed.must(folder, ("nm %s --defined-only %s/lib/%s"):format(options, installed.prefix(), library)):gmatch("(%S+) %a ") do
    names[#names + 1] = name
  end
  assert(#names > 5, library .. " defines next to nothing")
  return names
end

test("the libraries export only eb_ symbols, and the module its openers too", function()
  local folder <close> = command.folder()
  for _, library in ipairs({ "libemberbox.so", "libemberbox.a", "libemberbox-view.so", "libemberbox-view.a", "libemberbox-host.a", "lua/5.4/emberbox.so" }) do
    for _, name in ipairs(symbols(folder, library)) do
      assert(name:find("^eb_") or library:find("^lua") and name:find("^luaopen_emberbox"), library .. " exports " .. name)
    end
  end
end)

test("the shared libraries have sonames and name all that they need, and the core needs no Lua or graphics", function()
  local folder <close> = command.folder()
  for _, library in ipairs({ "libemberbox.so", "libemberbox-view.so" }) do
    local path = installed.prefix() .. "/lib/" .. library
    local soname = installed.must(folder, "readelf -d " .. path):match("soname: %[(.-)%]")
    assert(soname and soname:match("^(.*)%.%d+$") == library, library .. " has no soname")
    local needs = installed.use(folder, ("ldd -r %s/lib/%s"):format(installed.prefix(), soname))
    assert(not needs:find("undefined symbol") and not needs:find("not found"), needs)
    equal(needs:find("libSDL") ~= nil, library == "libemberbox-view.so")
    assert(not needs:find("liblua"), needs)
  end
end)

test("each header compiles alone, as C and as C++", function()
  local folder <close> = command.folder()
  local count = 0
  for header in installed.must(folder, "ls " .. installed.prefix() .. "/include/emberbox"):gmatch("%S+") do
    folder:write("use.c", "#include <emberbox/" .. header .. ">\n")
    local flags = " -fsyntax-only -Wall -Wextra -Wpedantic -Werror $(pkg-config --cflags emberbox) use.c"
    installed.use(folder, "cc -std=c11" .. flags .. " && g++ -std=c++11 -x c++" .. flags)
    count = count + 1
  end
  testing.between(count, 10, 100)
end)

test("C++ links every call and object that the headers declare", function()
  local folder <close> = command.folder()
  local source, uses = {}, {}
  for header in installed.must(folder, "ls " .. installed.prefix() .. "/include/emberbox"):gmatch("%S+") do
    source[#source + 1] = "#include <emberbox/" .. header .. ">"
    local text = installed.must(folder, ("cat %s/include/emberbox/%s"):format(installed.prefix(), header))
    for name in text:gmatch("\nEB_API[^;(%[]-([%w_]+)[;(%[]") do
      uses[#uses + 1] = "(const void *)&" .. name .. ","
    end
  end
  testing.between(#uses, 300, 5000)
  folder:write("all.cpp", table.concat(source, "\n") .. "\nconst void *all[] = {(const void *)&lua_pushnumber,\n" .. table.concat(uses, "\n") .. "};\n"
    .. "int main() { return eb_world_default_def().threads != 1; }\n")
  installed.use(folder, "g++ all.cpp $(pkg-config --cflags --libs emberbox-host emberbox-view) -o all && ./all")
end)

test("the man page has no fault that groff can find", function()
  local folder <close> = command.folder()
  equal(installed.must(folder, "groff -man -Tutf8 -ww -z " .. installed.prefix() .. "/share/man/man1/emberbox.1"), "")
end)

test("stock Lua loads each system from the installed module", function()
  local folder <close> = command.folder({ ["use.lua"] = [[
    for _, system in ipairs(require("emberbox").systems) do assert(require("emberbox." .. system).install) end
    print(package.searchpath("emberbox", package.cpath))]] })
  contains(installed.use(folder, "lua5.4 use.lua"), installed.prefix())
end)
