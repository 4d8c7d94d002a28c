-- A small scene with one of each thing that a host keeps in a save or a journal.
local emberbox = require("emberbox")
local bodies = require("emberbox.bodies")

local Counter = emberbox.metatable("Counter", { __index = { add = function(self, n) self.total = self.total + n end } })

local scene = {
  title = "Fuzz",
  defaults = { rung = 0, keys = {} },
  params = { push = { default = 1, min = 0, max = 5 }, loud = { default = false }, side = { default = "left", choices = { "left", "right" } } },
  actions = { kick = { key = "k", run = function(world, state) state.bodies:applyImpulse("ball", { world.params.push, 1, 0 }) end } },
  sequences = {
    intro = { { wait = 0.1, run = function(_, state) state.begun = true end }, { when = function(world) return world.time > 9 end } },
  },
}

function scene.setup(world, state)
  state.world, state.bodies = world, bodies.install(world)
  state.bodies:add({ id = "ball", shape = "sphere", radius = 0.2, position = { 0, 2, 0 } })
  state.counter = setmetatable({ total = 0 }, Counter)
  state.cycle = { state, 1.5, "text", [true] = false }
  world:every(1 / 60, "bell", { by = 2, from = world })
  world:start("intro")
end

function scene.input(_, state, e)
  if e.type == "key" then state.keys[e.key] = e.down end
end

function scene.update(world, state)
  state.counter:add(world:isDown("a") and 2 or math.random(3))
end

function scene.event(_, state, e)
  if e.type == "timer" then state.rung = state.rung + e.payload.by end
end

function scene.report(world, state)
  return { total = state.counter.total, rung = state.rung, side = world.params.side, pointer = world:pointer() }
end

return scene
