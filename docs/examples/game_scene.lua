-- The scene that game.c hosts. Change the words or the watts, and save.
-- luacheck: read globals showBanner
---@diagnostic disable: undefined-global
local chemistry = require("emberbox.chemistry")
local emberbox = require("emberbox")

local WATTS = 10000

local scene = { dt = 0.1 }

function scene.setup(world, state)
  state.pot = chemistry.install(world, { air = false }):place("water", 1, 0.05, 0, 0, 0)
end

function scene.update(world, state, dt)
  world.chemistry:addHeat(state.pot, WATTS * dt)
  local celsius = emberbox.toDegC(world.chemistry:temperature(state.pot))
  showBanner(string.format("The pot is at %.0f C", celsius))
  if celsius > 99 then world:finish() end
end

return scene
