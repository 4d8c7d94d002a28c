-- Two hosts, each with a world, on two threads under ThreadSanitizer.
local command = require("support.command")
local installed = require("support.installed")
local testing = require("support.testing")

local PROGRAM = os.getenv("EMBERBOX"):match("^(.*)/") .. "/tsan/two-threads"

local function race(folder, ticks, scene)
  -- The sanitizer fails the run at a race. It cannot map its memory under some kernels' address randomisation.
  local output = installed.must(folder, ("plain=$(setarch -R echo setarch -R 2> errors); $plain '%s' %d %s"):format(PROGRAM, ticks, scene))
  assert(output:find("^%x+ %x+ %x+\n$"), output)
end

testing.test("two worlds with every system and a matter file share nothing", function()
  local folder <close> = command.folder({ ["substances/wood.json"] = '{ "substances": { "elm": { "base": "oak", "density": 560 } } }' })
  installed.must(folder, ("cp '%s/tests/saves/everything.lua' main.lua"):format(installed.checkout))
  race(folder, 160, "main.lua") -- past its blast
end)

testing.test("nor do two runs of any bundled scene", function()
  local folder <close> = command.folder()
  local scenes = installed.must(folder, ("ls '%s/scenes'"):format(installed.checkout))
  assert(scenes:find("campfire"))
  for scene in scenes:gmatch("([%w_]+)%.lua") do
    race(folder, 10, scene)
  end
end)
