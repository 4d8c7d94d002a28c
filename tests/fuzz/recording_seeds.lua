-- Unpacked recordings: with no input, with each kind, from a save, and edited on the way.
local command = require("support.command")
local furnished = require("support.furnished")
local host = require("emberbox.host")

local HEADER_SIZE = 32
local text = furnished.read("tests/fuzz/scene.lua")
local folder <close> = command.folder({ ["scene.lua"] = text })
local seeds = {}

local function open(options)
  options.record, options.checkEvery = true, 8
  return host.open(folder.path .. "/scene.lua", options)
end

local function add(run)
  run:tick(4)
  folder:write("packed", run:recording():sub(HEADER_SIZE + 1))
  local contents, status = folder:shell("zstd -dc packed")
  assert(status == 0, "zstd could not unpack a recording")
  seeds[#seeds + 1] = contents
end

local run <close> = open({ params = { side = "right" } })
add(run)
run:input({ type = "key", name = "k", down = true })
run:input({ type = "pointer", button = 1, down = true, point = { 1, 2, 3 }, target = { system = "bodies", id = 0 } })
run:input({ type = "wheel", amount = 1 })
run:act("kick")
run:set("push", 3)
run:evaluate("state.rung = 0")
add(run)
local loaded <close> = open({ load = run:save() })
loaded:act("kick")
add(loaded)
run:restart()
add(run)
folder:write("scene.lua", (text:gsub("random%(3%)", "random(4)")))
folder:write("substances/wood.json", '{ "substances": { "balsa": { "base": "oak", "density": 160 } } }')
run:reload()
add(run)

return seeds
