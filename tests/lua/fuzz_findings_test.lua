-- What the fuzzers have found, each in the fewest calls that show it.
local t = require("support.testing")
local worlds = require("support.worlds")

t.test("droplets far above their boiling point evaporate, and take no vapour from the air", function()
  local world = worlds.new({ "chemistry", chemistry = { libraries = {} } })
  local chem = world.chemistry
  chem:define({ reactions = { ["water boils"] = { replace = true, base = "water boils", temperature = 100, vapourPressure = { 89.9, 2 } } } })
  chem:release("H2O(l)", 0.01, 0.5, 0.5, 0.5)
  local vapour = chem:concentration("H2O(g)", 0.5, 0.5, 0.5)
  world:step(1 / 16)
  t.equal(chem:concentration("H2O(l)", 0.5, 0.5, 0.5), 0)
  t.between(chem:concentration("H2O(g)", 0.5, 0.5, 0.5), vapour, math.huge)
  worlds.resumes(world, 1)
end)
