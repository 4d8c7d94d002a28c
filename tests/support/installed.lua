-- A copy of the product, installed outside the checkout, and shell lines that see only that copy.
local command = require("support.command")

local installed = {}

local function pwd()
  local pipe <close> = assert(io.popen("pwd"))
  return pipe:read("l")
end

installed.checkout = pwd()
-- Not a part of the make that runs the tests, so that it has jobs of its own.
installed.make = "env -u MAKEFLAGS -u MAKELEVEL -u MFLAGS -u DESTDIR make"

-- Returns both outputs, and fails unless the line succeeds.
function installed.must(folder, line)
  local output, status = folder:shell("{ " .. line .. "\n} 2>&1")
  assert(status == 0, ("%s\nexited with %d:\n%s"):format(line, status, output:sub(-4000)))
  return output
end

-- Runs make in the checkout.
function installed.makeHere(folder, arguments)
  return installed.must(folder, ("%s -C '%s' %s"):format(installed.make, installed.checkout, arguments))
end

local home

-- The one copy that the tests share. It goes when the interpreter closes.
function installed.prefix()
  if not home then
    local folder = command.folder()
    installed.makeHere(folder, "install PREFIX=" .. folder.path)
    home = setmetatable({ path = folder.path }, { __gc = function() local _ <close> = folder end })
  end
  return home.path
end

-- What a user exports after installing to a prefix of their own.
function installed.environment(prefix)
  local exports = "export PATH='@/bin':$PATH PKG_CONFIG_PATH='@/lib/pkgconfig' LD_LIBRARY_PATH='@/lib' LUA_CPATH='@/lib/lua/5.4/?.so'; "
  return (exports:gsub("@", function() return prefix or installed.prefix() end))
end

function installed.use(folder, line)
  return installed.must(folder, installed.environment() .. line)
end

return installed
