-- Rewinding and changing the past, through emberbox.host. Each is held against a fresh run that never left its way.
local command = require("support.command")
local host = require("emberbox.host")
local t = require("support.testing")

-- A kettle, and a tally of everything that reaches the scene.
local function kettle(edits)
  return ([[
local chemistry = require("emberbox.chemistry")
local scene = { dt = 0.5, params = { watts = { default = 100, min = 0, max = 3000 }, mass = { default = 1, min = 0.1, max = 9 } } }
scene.actions = { bump = { run = function(_, state) state.bumps = state.bumps + BUMP end } }
function scene.setup(world, state)
  state.bumps, state.sum, state.keys = 0, 0, ""
  state.water = chemistry.install(world, { air = false, libraries = { "food" } }):place("water", world.params.mass, 0.05, WHERE, 0, 0)
  world:after(10, "bell")
end
function scene.input(_, state, e) if e.down then state.keys = state.keys .. e.key end end
function scene.update(world, state, dt)
  world.chemistry:addHeat(state.water, world.params.watts * dt)
  state.sum = state.sum + GAIN * math.random(100)
  UPDATE
end
function scene.afterStep(world, state) AFTER end
function scene.report(world, state)
  return { kelvin = world.chemistry:temperature(state.water), bumps = state.bumps, sum = state.sum, keys = state.keys, watts = world.params.watts }
end
return scene]]):gsub("%u%u%u+", setmetatable(edits or {}, { __index = { BUMP = "1", WHERE = "0", GAIN = "1", UPDATE = "", AFTER = "" } }))
end

local function open(folder, options)
  options = options or {}
  options.onMessage = options.onMessage or function() end
  return host.open(folder.path .. "/s.lua", options)
end

-- Ticks up to `last`, and does what `plan` has for each tick on the way. Returns the fingerprint at each.
local function play(run, last, plan)
  local prints = {}
  for tick = run:timeline().now, last do
    if plan and plan[tick] then plan[tick](run) end
    prints[tick] = run:fingerprint()
    if tick < last then run:tick() end
  end
  return prints
end

local function bump(run) run:act("bump") end
local function watts(value) return function(run) run:set("watts", value) end end
local function edit(folder, edits)
  return function(run)
    folder:write("s.lua", (kettle(edits)))
    run:reload()
  end
end

local function fresh(edits, last, plan, options)
  local folder <close> = command.folder({ ["s.lua"] = (kettle(edits)) })
  local run <close> = open(folder, options)
  return play(run, last, plan and plan(folder))[last]
end

t.test("a seek to any tick gives what was there, under the code that ran then", function()
  local folder <close> = command.folder({ ["s.lua"] = (kettle()) })
  local run <close> = open(folder, { params = { watts = 500 } })
  local prints = play(run, 60, {
    [5] = bump,
    [10] = function() run:input({ type = "key", name = "a", down = true }) end,
    [15] = function() run:pin() run:unpin() end, -- leaves a snapshot
    [20] = edit(folder, { GAIN = "2" }),
    [25] = function() run:evaluate("state.sum = 0") end,
    [30] = function() run:pin() run:unpin() end,
    [40] = function() run:restart() end,
    [50] = watts(7),
  })
  folder:write("s.lua", "this is not Lua")
  for _, tick in ipairs({ 59, 0, 19, 20, 21, 60, 14, 15, 16, 39, 40, 41, 5, 6, 29, 31, 60 }) do
    run:seek(tick)
    t.equal({ tick, run:timeline().now, run:fingerprint() }, { tick, tick, prints[tick] })
  end
  run:seek(3)
  t.equal(play(run, 60)[60], prints[60]) -- ticks repeat the input that they had
  t.fails("tick must be from 0 to 60, got 61", run.seek, run, 61)
end)

t.test("new input in the past starts a new future, and a look does not", function()
  local folder <close> = command.folder({ ["s.lua"] = (kettle()) })
  local run <close> = open(folder)
  play(run, 40, { [5] = bump, [30] = bump })
  run:seek(20)
  run:evaluate("state.bumps")
  t.fails("unknown action", run.act, run, "bumb")
  t.equal(run:timeline().last, 40)
  run:set("watts", 900)
  t.equal(run:timeline().last, 20)
  t.equal(play(run, 40)[40], fresh(nil, 40, function() return { [5] = bump, [20] = watts(900) } end))
end)

t.test("the files on disk count as changed once the reload that brought them is gone", function()
  local folder <close> = command.folder({ ["s.lua"] = (kettle()) })
  local run <close> = open(folder)
  play(run, 20, { [10] = edit(folder, { GAIN = "2" }) })
  run:seek(5)
  assert(not run:changed() and not run:changed())
  bump(run)
  assert(run:changed() or run:changed())
end)

t.test("a module that is first required late is the same when that tick is run again", function()
  local scene = kettle({ UPDATE = "if world.tick == 8 then state.sum = require('late') end" })
  local folder <close> = command.folder({ ["s.lua"] = scene, ["late.lua"] = "return 1" })
  local run <close> = open(folder)
  local prints = play(run, 10)
  folder:write("late.lua", "return 2")
  run:seek(0)
  run:seek(10)
  t.equal(run:fingerprint(), prints[10])
end)

t.test("with the time before setup pinned, an edit gives the run that the edited scene would have had", function()
  local folder <close> = command.folder({ ["s.lua"] = (kettle()) })
  local run <close> = open(folder, { params = { watts = 300 }, record = true })
  play(run, 40, { [5] = bump, [12] = edit(folder, { GAIN = "2" }), [30] = watts(50) })
  run:pin("setup")
  local edits = { WHERE = "3", BUMP = "10" }
  edit(folder, edits)(run)
  t.equal(run:fingerprint(), fresh(edits, 40, function() return { [5] = bump, [30] = watts(50) } end, { params = { watts = 300 } }))
  run:set("mass", 2)
  run:set("watts", 800) -- in place of both the earlier values
  t.equal(run:fingerprint(), fresh(edits, 40, function() return { [5] = bump } end, { params = { watts = 800, mass = 2 } }))
  local replayed <close> = open(folder, { replay = run:recording() })
  replayed:seek(40)
  t.equal(replayed:fingerprint(), run:fingerprint())
end)

t.test("with a tick pinned, each edit goes in there in place of the last", function()
  local folder <close> = command.folder({ ["s.lua"] = (kettle()) })
  local run <close> = open(folder, { record = true })
  play(run, 40, { [5] = bump, [25] = bump })
  run:seek(15)
  run:pin()
  run:set("watts", 2000)
  edit(folder, { GAIN = "5" })(run)
  edit(folder, { GAIN = "3", BUMP = "10" })(run)
  run:set("watts", 1000)
  t.equal(run:report().bumps, 11)
  t.equal(run:fingerprint(), fresh(nil, 40, function(other)
    return { [5] = bump, [25] = bump, [15] = function(twin) edit(other, { GAIN = "3", BUMP = "10" })(twin) watts(1000)(twin) end }
  end))
  local replayed <close> = open(folder, { replay = run:recording() })
  replayed:seek(40)
  t.equal(replayed:fingerprint(), run:fingerprint())
  run:seek(10)
  bump(run)
  t.equal(run:timeline().pin, nil)
end)

t.test("an edit to a matter file goes in at the pin too", function()
  local function wood(density) return ('{ "substances": { "balsa": { "base": "oak", "density": %d } } }'):format(density) end
  local scene = [[return { setup = function(world) world:after(1, "later") end,
    event = function(world, state) state.density = require("emberbox.chemistry").install(world):densityOf("balsa") end,
    report = function(_, state) return state end }]]
  local folder <close> = command.folder({ ["s.lua"] = scene, ["substances/wood.json"] = wood(160) })
  local run <close> = open(folder)
  run:tick(30)
  run:pin() -- before the system is installed
  run:tick(60)
  run:seek(31)
  run:seek(90)
  t.equal(run:report().density, 160)
  folder:write("substances/wood.json", wood(120))
  run:reload()
  t.equal(run:report().density, 120)
end)

t.test("a revision that cannot start changes nothing, and one that fails on the way keeps the input", function()
  local folder <close> = command.folder({ ["s.lua"] = (kettle()) })
  local run <close> = open(folder)
  local prints = play(run, 40, { [30] = bump })
  run:pin("setup")
  t.fails("s.lua:6", edit(folder, { WHERE = "nil + 1" }), run)
  t.fails("watts", run.set, run, "watts", -1)
  t.equal({ run:timeline().now, run:timeline().forks, run:fingerprint() }, { 40, 0, prints[40] })
  t.fails("too late", edit(folder, { UPDATE = "assert(world.tick < 20, 'too late')" }), run)
  t.equal({ run:timeline().now, run:timeline().last }, { 20, 40 })
  edit(folder, { UPDATE = "if world.tick == 9 then world:finish() end" })(run)
  t.equal(run:timeline().now, 10)
  edit(folder)(run)
  t.equal(run:fingerprint(), prints[40])
end)

for _, place in ipairs({ "UPDATE", "AFTER" }) do
  t.test("an error in " .. place:lower() .. " puts the world back at the start of its tick", function()
    local folder <close> = command.folder({ ["s.lua"] = (kettle({ [place] = "print('ran') assert(state.bumps == 0, 'oops')" })) })
    local heard = 0
    local run <close> = open(folder, { onMessage = function() heard = heard + 1 end })
    local prints = play(run, 20, { [20] = bump })
    t.fails("oops", run.tick, run)
    t.equal({ run:timeline().now, run:fingerprint(), heard }, { 20, prints[20], 21 })
    edit(folder)(run)
    t.equal(play(run, 30)[30], fresh(nil, 30, function() return { [20] = bump } end))
  end)
end

for _, line in ipairs({ "world:restart()", "world:finish()" }) do
  t.test(line .. " from the console is new input, and a snapshot keeps it for the next tick", function()
    local folder <close> = command.folder({ ["s.lua"] = (kettle()) })
    local run <close> = open(folder)
    run:tick(20)
    run:seek(10)
    run:evaluate(line)
    t.equal(run:timeline().last, 10)
    run:pin()
    local prints = play(run, 11)
    run:seek(10)
    run:tick()
    t.equal(run:fingerprint(), prints[11])
  end)
end

local function replays(folder, run)
  local replayed <close> = open(folder, { replay = run:recording() })
  replayed:seek(run:timeline().now)
  t.equal(replayed:fingerprint(), run:fingerprint())
end

for name, change in pairs({
  ["to a module that only setup reads"] = function(run, folder) folder:write("place.lua", "return 5") run:reload() end,
  ["that does not load"] = function(run, folder) t.fails("s.lua", edit(folder, { GAIN = "(" }), run) end,
  ["that a rewind has left in the future"] = function(run, folder)
    edit(folder, { GAIN = "2" })(run)
    run:seek(5)
  end,
}) do
  t.test("a recording replays after an edit " .. name, function()
    local folder <close> = command.folder({ ["s.lua"] = (kettle({ WHERE = "(require('place'))" })), ["place.lua"] = "return 1" })
    local run <close> = open(folder, { record = true })
    run:tick(10)
    change(run, folder)
    replays(folder, run)
  end)
end

t.test("input that revised code refuses is passed over with one warning, and the recording replays", function()
  local folder <close> = command.folder({ ["s.lua"] = (kettle()) })
  local heard = {}
  local run <close> = open(folder, { record = true, onMessage = function(_, text) heard[#heard + 1] = text end })
  play(run, 20, { [5] = bump })
  run:pin("setup")
  folder:write("s.lua", (kettle():gsub("bump =", "shove =")))
  run:reload()
  run:seek(0)
  run:seek(20)
  t.equal(#heard, 1)
  t.contains(heard[1], 'the input at tick 5 is passed over: unknown action "bump"')
  replays(folder, run)
end)

t.test("the timeline marks events and input", function()
  local folder <close> = command.folder({ ["s.lua"] = (kettle()) })
  local run <close> = open(folder)
  play(run, 30, { [5] = bump })
  local wanted = { { tick = 5, last = 5, system = "input", type = "action" }, { tick = 20, last = 20, system = "world", type = "timer" } }
  run:seek(0)
  run:seek(30)
  t.equal(run:marks(), wanted)
  run:seek(10)
  run:set("watts", 1)
  t.equal(run:marks(), { wanted[1], { tick = 10, last = 10, system = "input", type = "param" } })
end)

-- A pin leaves a snapshot, so these do not depend on how fast the machine is.
local function snapshotEach(run, ticks, each)
  local prints = {}
  for tick = 1, ticks do
    if each then each() end
    run:tick()
    run:pin()
    run:unpin()
    prints[tick] = run:fingerprint()
    t.between(run:timeline().bytes, 0, 1 << 20)
  end
  return prints
end

t.test("history keeps inside its budget, and still reaches every tick", function()
  local folder <close> = command.folder({ ["s.lua"] = (kettle({ UPDATE = "state.ballast = ('x'):rep(30000)" })) })
  local run <close> = open(folder, { history = 1 })
  local prints = snapshotEach(run, 100)
  t.between(run:timeline().snapshots, 2, 20)
  for _, tick in ipairs({ 99, 1, 50, 100 }) do
    run:seek(tick)
    t.equal(run:fingerprint(), prints[tick])
  end
end)

t.test("a journal that outgrows the budget loses its oldest part", function()
  local folder <close> = command.folder({ ["s.lua"] = (kettle()) .. "\n--" .. ("x"):rep(50000) })
  local run <close> = open(folder, { history = 1 })
  local prints = snapshotEach(run, 40, function() run:reload() bump(run) end)
  local first = run:timeline().first
  t.between(first, 20, 39)
  t.fails("tick must be from " .. first, run.seek, run, first - 1)
  t.fails("forgotten", run.pin, run, "setup")
  run:seek(first)
  run:seek(40)
  t.equal(run:fingerprint(), prints[40])
end)

t.test("a run that began with a save rewinds to it, and can be changed there", function()
  local folder <close> = command.folder({ ["s.lua"] = (kettle()) })
  local first <close> = open(folder)
  first:tick(10)
  local run <close> = open(folder, { load = first:save(), record = true })
  run:tick(10)
  run:seek(0)
  t.equal(run:fingerprint(), first:fingerprint())
  run:pin("setup")
  run:set("watts", 5)
  first:set("watts", 5)
  first:tick(10)
  local replayed <close> = open(folder, { replay = run:recording() })
  replayed:tick(10)
  t.equal({ run:fingerprint(), replayed:fingerprint() }, { first:fingerprint(), first:fingerprint() })
end)

t.test("the world can be read from outside through every seek, and not changed", function()
  local folder <close> = command.folder({ ["s.lua"] = (kettle()) })
  local run = open(folder)
  local world = run:world()
  local chem = world.chemistry
  run:tick(20)
  run:seek(8)
  t.equal({ world.time, chem:temperature(0) }, { 4, run:report().kelvin })
  t.fails("may only read", chem.addHeat, chem, 0, 1)
  run:close()
  run:close()
  t.fails("closed", run.tick, run)
  t.fails("not installed", chem.temperature, chem, 0)
end)

t.test("mods are given as the command's are", function()
  local folder <close> = command.folder({ ["s.lua"] = "return { report = function() return require('extra') end }", ["m/extra.lua"] = "return { n = 3 }" })
  local run <close> = open(folder, { mods = { folder.path .. "/m" } })
  t.equal(run:report(), { n = 3 })
  t.fails("a list of folders", open, folder, { mods = { 1 } })
end)

t.test("bad arguments are refused by name", function()
  local folder <close> = command.folder({ ["s.lua"] = (kettle()) })
  t.fails("history", open, folder, { histroy = 1 })
  t.fails("watts", open, folder, { params = { wats = 1 } })
  t.fails("not an Emberbox recording", open, folder, { replay = "hello" })
  t.fails("replay must be", open, folder, { replay = true })
  t.fails("campfire", host.open, "campfier")
  local run <close> = open(folder, { history = 0 })
  run:tick(2)
  t.fails("keeps its history", run.seek, run, 1)
  t.fails("keeps its history", run.pin, run)
  t.fails("keeps its journal", run.recording, run)
  t.fails("a whole number", run.tick, run, 1.5)
  t.fails("calls of their own", run.input, run, { type = "reload" })
  t.fails("a colon", run.tick)
end)

for path in assert(io.popen("ls scenes/*.lua")):lines() do
  t.test(path .. " is the same when it is run again from a snapshot", function()
    local run <close> = host.open(path, { onMessage = function() end })
    run:tick(25)
    run:pin()
    run:tick(25)
    local unbroken = run:fingerprint()
    run:seek(26)
    run:seek(50)
    t.equal(run:fingerprint(), unbroken)
  end)
end
