-- Two sticks beside a bed of embers. Nothing here says when they catch: their substances decide.
--
--   emberbox play .   plays it in a window. Change a number and save, and the fire burns on under the new code.
--   emberbox run .    runs it with no window, and prints what `report` gives.
local emberbox = require("emberbox")
local chemistry = require("emberbox.chemistry")

-- Units are SI: metres with y up, kilograms, seconds, watts and kelvin.
local EMBER_KELVIN, EMBER_AREA = 1150, 0.2
local STICK = { 0.03, 0.03, 0.4 }

-- The next line tells an editor what the callbacks are handed, so that it can complete `world.` and explain it.
---@type emberbox.Scene
local scene = {
  title = "Two sticks",
  dt = 1 / 16, -- simulated seconds a tick
  seconds = 60, -- how long `emberbox run` goes on
  -- Each is a slider in the window, and `--set watts=40000` on the command line.
  params = {
    watts = { default = 60000, min = 0, max = 150000, label = "Embers", unit = "W" },
  },
  -- Keep all that changes in `state`: only that and the world outlast a reload or a save. It starts as this.
  defaults = { caught = 0 },
}

---Lays a stick at a distance from the embers. What it makes is a parcel: a piece of one substance.
---@param chem emberbox.Chemistry
---@param substance string
---@param x number
local function layStick(chem, substance, x)
  local size = chemistry.parcelFromBounds(STICK[1], STICK[2], STICK[3], chem:densityOf(substance))
  chem:spawn({ substance = substance, mass = size.mass, area = size.area, box = STICK, x = x, y = 0.03 })
end

-- Once, on a fresh world. After you edit it, restart with Ctrl+R.
function scene.setup(world, state)
  local chem = chemistry.install(world)
  layStick(chem, "oak", -0.35) -- built in
  layStick(chem, "balsa", 0.35) -- from substances/example.json
end

-- Every tick, before the world steps.
function scene.update(world, state, dt)
  local chem = world.chemistry
  chem:clearSources()
  chem:addSource(0, 0.05, 0, EMBER_KELVIN, EMBER_AREA, world.params.watts)
  for parcel in chem:parcels() do
    chem:ignite(parcel) -- offers a flame, which only what is hot enough takes
  end
end

-- For each thing that happened in the step.
function scene.event(world, state, e)
  if e.type == "Ignited" then
    state.caught = state.caught + 1
    print(("%s catches at %.1f s"):format(world.chemistry:substanceOf(e.parcel), world.time))
  end
end

-- Each is a key and a button in the window, and `--do 30:splash` on the command line.
scene.actions = {
  splash = {
    key = "w",
    label = "Splash water",
    run = function(world, state)
      local chem = world.chemistry
      for parcel in chem:parcels() do
        if chem:wettable(parcel) then chem:wet(parcel, 0.05) end
      end
    end,
  },
}

-- Emberbox draws the sticks and the fire by itself. This adds a camera and a line of text.
function scene.draw(world, state, view)
  view:camera({ eye = { 0, 0.7, 1.6 }, target = { 0, 0.2, 0 } })
  view:text(16, 16, ("Caught: %d"):format(state.caught))
end

-- Plain values, for the summary, the window's plots and `--csv`.
function scene.report(world, state)
  local chem, celsius = world.chemistry, {}
  for parcel in chem:parcels() do
    celsius[chem:substanceOf(parcel)] = emberbox.toDegC(chem:surfaceTemperature(parcel))
  end
  return { caught = state.caught, celsius = celsius }
end

return scene
