-- Installing from the tarball and from a git URL, with make and with LuaRocks.
local command = require("support.command")
local installed = require("support.installed")
local testing = require("support.testing")
local test, equal, must = testing.test, testing.equal, installed.must

-- Unoptimised, these builds take seconds. Their runs must still match the checkout's, bit for bit.
local QUICKLY = "unset BUILD MAKEFLAGS MAKELEVEL MFLAGS DESTDIR LUA_PATH LUA_CPATH; export CFLAGS=-O0; "
local LUAROCKS = "luarocks --lua-version 5.4 --tree \"$here/installed\" "

-- A folder with the tarball and the rockspec in it, and the name that they share.
local function released()
  local folder = command.folder()
  installed.makeHere(folder, "dist BUILD=" .. folder.path)
  return folder, (folder:emberbox("--version"):match("^(.-)\n"):gsub(" ", "-"))
end

local function repository(folder, name)
  must(folder, ("tar xf %s.tar.gz && mv %s origin && cd origin && git init -q && git add -A"):format(name, name)
    .. " && git -c user.name=test -c user.email= -c commit.gpgsign=false commit -qm Release")
  return "file://" .. folder.path .. "/origin"
end

local expected = {}

-- With the source gone, the installed command runs every scene as the checkout's does, and the module loads.
local function checkInstalled(folder)
  must(folder, "find . -mindepth 1 -maxdepth 1 ! -name installed -exec rm -rf {} +")
  local environment, count = installed.environment(folder.path .. "/installed"), 0
  equal(must(folder, environment .. "command -v emberbox"), folder.path .. "/installed/bin/emberbox\n")
  for scene in must(folder, ("ls '%s/scenes'"):format(installed.checkout)):gmatch("([%w_]+)%.lua") do
    local arguments = "run " .. scene .. " --steps 3 --json"
    expected[scene] = expected[scene] or folder:emberbox(arguments)
    equal(must(folder, environment .. "emberbox " .. arguments .. " 2> errors"), expected[scene])
    count = count + 1
  end
  testing.between(count, 12, 100)
  local steps = 'local world = require("emberbox").world() require("emberbox.chemistry").install(world) world:step(2) print(world.time)'
  equal(must(folder, environment .. "lua5.4 -e '" .. steps .. "'"), "2.0\n")
end

test("the tarball installs with make, and packs itself again to the same bytes", function()
  local folder <close>, name = released()
  must(folder, QUICKLY .. ("tar xf %s.tar.gz && make -C %s install dist PREFIX=\"$PWD/installed\""):format(name, name))
  must(folder, ("cmp %s.tar.gz %s/build/%s.tar.gz"):format(name, name, name))
  checkInstalled(folder)
end)

test("the rockspec installs the tarball", function()
  local folder <close>, name = released()
  must(folder, QUICKLY .. "here=$PWD; " .. LUAROCKS .. "install " .. name .. "-1.rockspec")
  checkInstalled(folder)
end)

test("a clone of a git URL installs with LuaRocks, and with make and no pictures", function()
  local folder <close>, name = released()
  local other <close> = command.folder()
  must(folder, QUICKLY .. ("here=$PWD; git clone -q %s clone && cd clone && "):format(repository(folder, name))
    .. LUAROCKS .. "make scripts/package/*.rockspec && make install PICTURES=no PREFIX=" .. other.path .. "/installed")
  checkInstalled(folder)
  checkInstalled(other)
  equal(must(other, "find installed/lib installed/include -name '*view*'"), "")
end)
