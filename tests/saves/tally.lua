-- The scene of the recordings here. It has no physics, so that a corrected law cannot change them.
local scene = { defaults = { total = 0, heard = "" }, params = { step = { default = 1, min = 0, max = 9 } } }
scene.actions = { bump = { run = function(_, state) state.total = state.total + 1000 end } }

function scene.input(_, state, e) state.heard = state.heard .. e.type .. " " end

function scene.update(world, state) state.total = state.total + world.params.step * math.random(10) end

function scene.report(_, state) return state end

return scene
