-- What history costs, how long a seek takes, and how much memory it all holds.
local bench = require("support.bench")
local command = require("support.command")
local host = require("emberbox.host")

local LEAST_SECONDS, BLOCK, SEEKS, BUDGET = 3, 10, 40, 256

local function open(scene, history) return host.open(scene, { history = history, onMessage = function() end }) end

local function timed(action, ...)
  local start = os.clock()
  action(...)
  return os.clock() - start
end

-- Two runs take turns, so that a drift in the machine's speed falls on both. A short scene is begun again and again.
local function slowdown(scene, steps)
  local kept <close> = open(scene, BUDGET)
  local bare <close> = open(scene, 0)
  local with, without, block = 0, 0, steps // BLOCK + 1
  repeat
    for done = 0, steps - 1, block do
      with = with + timed(kept.tick, kept, math.min(block, steps - done))
      without = without + timed(bare.tick, bare, math.min(block, steps - done))
    end
    kept:restart()
    bare:restart()
  until without > LEAST_SECONDS
  return 100 * (with / without - 1)
end

-- From the end each time, so no seek starts from where the last one left off.
local function slowestSeek(run, ticks)
  local last, slowest = run:timeline().last, 0
  for i = 1, SEEKS do
    slowest = math.max(slowest, timed(run.seek, run, math.max(last - ticks * i // SEEKS, 0)))
    slowest = math.max(slowest, timed(run.seek, run, last))
  end
  return 1000 * slowest
end

local folder <close> = command.folder()
for path in assert(io.popen("ls scenes/*.lua")):lines() do
  local scene = path:match("([^/]*)%.lua$")
  local whole = folder:run(scene)
  bench.show(scene .. ": slower with history", slowdown(scene, whole.steps), "%", 10)
  local run <close> = open(scene, BUDGET)
  local slowest, tenSeconds = 0, math.ceil(10 * whole.steps / whole.time)
  for _ = 1, 2 do
    run:tick(whole.steps // 2)
    slowest = math.max(slowest, slowestSeek(run, tenSeconds))
  end
  bench.show("  slowest seek in the last ten seconds, half way and at the end", slowest, "ms", 250)
end

local function holds(what, scene, seconds)
  local most, resident = bench.apart(([[
    local bench, run = require("support.bench"), require("emberbox.host").open("%s", { onMessage = function() end })
    local most, before = 0, bench.residentBytes()
    while run:world().time < %d and run:tick(16) do most = math.max(most, run:timeline().bytes) end
    print(most, bench.residentBytes() - before)]]):format(scene, seconds)):match("(%d+)%s+(%d+)")
  bench.show(what, most / (1 << 20), "MB", BUDGET)
  bench.show("  growth of the whole process", resident / (1 << 20), "MB")
end

holds("An hour of the campfire: history at its largest", "campfire", 3600)
holds("A minute of the wildfire, whose snapshots are the largest", "wildfire", 60)
