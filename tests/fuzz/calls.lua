-- An input's first byte chooses a world. Each six bytes after it are a call: two for which, one for how bold its
-- arguments are, and three for their seed. FUZZ_TRACE=1 prints the calls.
local arguments = require("fuzz.arguments")
local emberbox = require("emberbox")
local fuzz = require("fuzz")
local furnished = require("support.furnished")
local t = require("support.testing")
local walk = require("support.walk")
local worlds = require("support.worlds")

local MOST_CALLS, FIRST_STEP = 48, 0xE000 -- a number from there up is a step
local STEPS = { 1 / 60, 1 / 16, 1 / 240, 1 / 60, 0.25, 1e-9, 2 }
local trace = os.getenv("FUZZ_TRACE")

local stubs = walk.readStubs(furnished.stubs())
local everything, samplesOf = furnished.world(emberbox.systems)
local starts = { everything:save(), emberbox.world():save() }
for _, systems in ipairs(require("fuzz.companies")) do starts[#starts + 1] = furnished.world(systems):save() end
samplesOf.Film, samplesOf.ItemUse = samplesOf.fluids, samplesOf.fluids
samplesOf.World = { parcel = samplesOf.chemistry.parcel, bodyId = "crate", id = "thing", dt = furnished.DT, ["setCoupling.name"] = "rain" }
samplesOf.emberbox = { bytes = starts[2] }

local function classOf(owner) return "emberbox." .. owner:gsub("^.", string.upper) end

-- The calls that a world can take, so that one with few systems is not mostly given those of others.
local function callsFor(world)
  local calls, all = {}, (world.chemistry and world.sand) or world.tick == 0
  for _, call in ipairs(stubs.calls) do
    local system = (call.owner == "Film" or call.owner == "ItemUse") and "fluids" or samplesOf[call.owner] and call.owner:match("^%l.*")
    local suits = all or call.owner == "World" or system and system ~= "emberbox" and world[system]
    if suits and call.name ~= "metatable" then calls[#calls + 1] = call end
  end
  return calls
end

local function functionOf(call, handles)
  if call.owner:find("^%u") then return handles[classOf(call.owner)] and handles[classOf(call.owner)][call.name] end
  if call.owner == "vector" or call.owner == "quaternion" then return emberbox[call.owner][call.name] end
  return require(call.owner == "emberbox" and "emberbox" or "emberbox." .. call.owner)[call.name]
end

-- Returns whether the call may have left a function with the world.
local function make(call, boldness, world, handles)
  for _, system in ipairs(emberbox.systems) do handles[classOf(system)] = world[system] end
  handles["emberbox.Film"] = world.fluids and world.fluids:films()[1]
  local run = functionOf(call, handles)
  if not run then return false end
  local source = { stubs = stubs, samples = setmetatable(handles, { __index = samplesOf[call.owner] }), boldness = boldness }
  local given = arguments.draw(source, call)
  if trace then io.stderr:write(call.owner, ".", call.name, " ", t.show(given, -2), "\n") end
  local before = world:fingerprint()
  local accepted, result = pcall(run, table.unpack(given, 1, given.n))
  if accepted then
    if call.name == "createItemUse" then handles["emberbox.ItemUse"] = result end
  elseif trace then
    io.stderr:write("  ", result, "\n")
  end
  -- A listener or a callback fails after the step that calls it.
  local stepped = call.name == "step" or call.name == "update" or call.name == "simulate"
  assert(accepted or stepped or world:fingerprint() == before, ("%s was refused, and changed the world: %s"):format(call.name, result))
  return accepted and source.drewFunction
end

return function(input)
  local world = emberbox.load(starts[(input:byte(1) or 0) % #starts + 1])
  local calls, handles, hasCallbacks = callsFor(world), { ["emberbox.World"] = world }, false
  for at = 2, math.min(#input - 5, 6 * MOST_CALLS), 6 do
    local which, boldness, seed = string.unpack("<I2BI3", input, at)
    math.randomseed(seed)
    if which >= FIRST_STEP then
      if trace then io.stderr:write("step ", STEPS[seed % #STEPS + 1], "\n") end
      pcall(world.step, world, STEPS[seed % #STEPS + 1])
    else
      hasCallbacks = make(calls[which % #calls + 1], boldness, world, handles) or hasCallbacks
    end
  end
  fuzz.draw(world)
  worlds.booksClose(world)
  local twin = emberbox.load(world:save())
  assert(twin:fingerprint() == world:fingerprint(), "the world is not the same after a save")
  twin:step(furnished.DT)
  worlds.booksClose(twin)
  if hasCallbacks then return end -- which a save does not keep
  world:step(furnished.DT)
  assert(twin:fingerprint() == world:fingerprint(), "the world's copy took another path")
end
