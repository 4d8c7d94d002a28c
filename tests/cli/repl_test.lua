-- emberbox repl
local command = require("support.command")
local t = require("support.testing")
local terminal = require("support.terminal")

local COUNTER = [[
local scene = { title = "Counter", dt = 0.25, defaults = { n = 0 }, params = { by = 1, last = 1e9 } }
scene.actions = { bump = function(_, state) state.n = state.n + 1000 end, again = function(world) world:restart() end }
function scene.update(world, state)
  state.n = state.n + world.params.by
  if state.broken then error("broken") end
  if world.tick + 1 == world.params.last then world:finish() end
end
function scene.report(_, state) return { twice = 2 * state.n } end
return scene
]]

local function piped(input, arguments, status)
  local folder <close> = command.folder({ ["s.lua"] = COUNTER, ["helper.lua"] = "return 42", input = input })
  return folder:emberbox("repl " .. (arguments or "") .. " < input", status)
end

t.test("expressions print, variables last, and an entry may span lines", function()
  local input = '\u{FEFF}1 + 1\r\nx = 3\nlocal y, z = 4, 5\nlocal function f(n)\n  return n *\n x\nend\nf(y) +\nz\n\n"a", nil\nrequire("helper")'
  t.equal(piped(input), "2\n17\na  nil\n42\n")
end)

t.test("with no scene there is an empty world to fill and tick", function()
  local output = piped([[
chem = chemistry.install(world, { air = false })
water = chem:place("water", 1, 0.05, 0, 0, 0)
before = chem:temperature(water)
do chem:addHeat(water, 4184) tick() end
chem:temperature(water) - before
]], "--seed 3")
  t.near(tonumber(output), 1, 0.1) -- a kilocalorie warms a kilogram by a kelvin
end)

t.test("tables print in order, over lines when wide, and safely", function()
  t.equal(piped('{ 1, "a\\n", b = { true }, ["a b"] = {}, [10] = 0.5 }'), '{ 1, "a\\n", [10] = 0.5, ["a b"] = {}, b = { true } }\n')
  local long = ("x"):rep(40)
  t.equal(piped(("{ b = { %q }, a = { k = %q, l = %q } }"):format(long, long, long)),
    ('{\n  a = {\n    k = %q,\n    l = %q,\n  },\n  b = { %q },\n}\n'):format(long, long, long))
  t.equal(piped("a = { [{}] = 1 } a.me = a\na"), "{ me = <cycle>, [table] = 1 }\n")
  t.equal(piped("setmetatable({}, { __tostring = function() return 'a pot' end })"), "a pot\n")
  t.contains(piped("a = {} for i = 1, 1000 do a[i] = i end\na"), "200, ... 800 more")
  t.contains(piped("a = {} for i = 1, 50 do a = { a, a, a } end\na"), "{...}")
end)

t.test("a scene's world and state can be read, changed and ticked", function()
  local output = piped([[
world.params
tick()
run(0.75)
state.n
world.params.by = 10
act("bump")
for _ = 1, 2 do print(tick(), state.n) end
report()
]], "s.lua --set by=2 --do 1.25:by=100")
  t.equal(output, "{ by = 2, last = 1000000000.0 }\n0.25\n1.0\n8\n1.25\t1018\n1.5\t1118\n{ twice = 2236 }\n")
end)

t.test("ticking ends where the scene finishes or restarts", function()
  t.equal(piped("while tick(2) do end\nstate.n, tick()", "s.lua --set last=5"), "5  nil\n")
  local output, errors = piped('x = 1\ndo act("again") tick() end\nx, state.n', "s.lua", 1)
  t.equal(output, "nil  0\n")
  t.contains(errors, "restarted")
end)

t.test("an error names its line, the rest goes on, and the status is 1", function()
  local output, errors = piped([[
x = = 1
nope()
state.broken = true
do tick() print("not reached") end
do tick(-1) end
do act("bum") end
do world:step(1) end
do coroutine.wrap(tick)() end
error({ code = 7 })
io, os
if true then]], "s.lua", 1)
  t.equal(output, "nil  nil\n")
  for _, part in ipairs({
    "repl:1: unexpected symbol", "repl:2: attempt to call", "s.lua:5: broken", "repl:5: tick: the count", 'did you mean "bump"',
    "call tick()", "from a coroutine", "{ code = 7 }", "repl:11: 'end' expected",
  }) do
    t.contains(errors, part)
  end
  t.contains(select(2, piped("", "s.lua --csv a", 2)), 'repl has no flag "--csv"')
  t.contains(select(2, piped("", "absent.lua", 1)), "absent.lua")
end)

t.test("an endless loop is stopped", function()
  local output, errors = piped("while true do string.rep('x', 1e6) end\n'alive'", "", 1)
  t.contains(errors, "budget")
  t.equal(output, "alive\n")
end)

local UP, LEFT, HOME, BACKSPACE, CTRL_C, CTRL_D, CTRL_R = "\27[A", "\27[D", "\1", "\127", "\3", "\4", "\18"

local function enter(session, keys, shown)
  session:type(keys .. "\r")
  session:await("\n" .. shown .. "\r\n> ")
end

t.test("on a terminal lines can be edited and recalled, in a later session too", function()
  local folder <close> = command.folder({ ["s.lua"] = COUNTER })
  local first <close> = terminal.start(folder, "repl s.lua")
  t.contains(first:await("> "), "Counter")
  enter(first, "2 * 9" .. BACKSPACE .. "3" .. LEFT .. "1" .. HOME .. "100 + ", "126")
  enter(first, "utf8.len('éèx" .. BACKSPACE .. BACKSPACE .. "') * 7", "7")
  enter(first, UP .. UP .. " + 1", "127")
  first:type("(5 +\r")
  first:await(">> ")
  enter(first, "6)", "11")
  first:type(CTRL_D)
  t.equal(first:finish(), 0)

  local second <close> = terminal.start(folder, "repl")
  second:await("> ")
  enter(second, UP:rep(3), "127")
  enter(second, CTRL_R .. "utf8", "7")
end)

t.test("Ctrl-C drops an entry or stops the ticking, and the session goes on", function()
  local folder <close> = command.folder({ ["s.lua"] = COUNTER })
  local session <close> = terminal.start(folder, "repl s.lua")
  session:await("> ")
  session:type("if true then\r")
  session:await(">> ")
  session:type(CTRL_C)
  session:await("\n> ")
  session:type("tick() print('tick' .. 'ing') run(1e9)\r")
  session:await("ticking")
  session:press(CTRL_C)
  session:await("Stopped at")
  session:await("> ")
  enter(session, "state.n == world.tick and state.n > 0", "true")
end)
