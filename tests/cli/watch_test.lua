-- Hot reload, as it goes under --watch. Each test waits for what the run says, never for a time.
local command = require("support.command")
local t = require("support.testing")

-- Says "VERSION n" every tick, where n counts ticks in `state`.
local function scene(version, extra)
  return ([[
local scene = { dt = 0.01, defaults = { n = 0 }, params = { size = 1 } }
function scene.update(world, state) state.n = state.n + 1 print("%s", state.n) end
%s
return scene]]):format(version, extra or "")
end

local function count(line)
  return tonumber(line:match("%d+$"))
end

t.test("an edit takes effect, and the world and state carry on", function()
  local folder <close> = command.folder({ ["s.lua"] = scene("one") })
  local live = folder:start("run s.lua --watch --json --set size=7")
  live:await("one\t5")
  folder:write("s.lua", scene("two", [[scene.defaults.added = { deep = 3 }
    function scene.report(world, state) return { n = state.n, tick = world.tick, size = world.params.size, added = state.added } end]]))
  t.between(count(live:await("two")), 6, math.huge)
  local rest, status = live:stop()
  local report = command.decode(rest:match("{.*")).report
  t.equal({ status, report }, { 130, { n = report.tick, tick = report.tick, size = 7, added = { deep = 3 } } })
end)

t.test("a bad save leaves the old code running, and watching goes on", function()
  local folder <close> = command.folder({ ["s.lua"] = scene("one") })
  local live = folder:start("run s.lua --watch")
  live:await("one")
  for _, case in ipairs({
    { "return {{ oops", "s.lua:1:" },
    { "", "the file is empty" },
    { scene("bad", "function scene.attach() error('no') end"), "s.lua:3: no" },
    { scene("bad", "require('helper')"), 'no module "helper"' },
  }) do
    folder:write("s.lua", case[1])
    live:await(case[2])
    live:await("one")
  end
  assert(not live.heard:find("bad\t"))
  folder:write("helper.lua", "return 1") -- a file that it failed to find is watched too
  live:await("bad\t")
end)

t.test("a run-time error pauses the world until the next good save", function()
  local folder <close> = command.folder({
    ["s.lua"] = scene("one", "function scene.afterStep(_, state) assert(state.n < 3, 'three') end"),
  })
  local live = folder:start("run s.lua --watch")
  live:await("s.lua:3: three")
  live:await("Paused")
  folder:write("s.lua", scene("two"))
  t.equal(count(live:await("two")), 3) -- the tick that failed is run again
end)

t.test("a scene that is broken from the start begins once it is mended", function()
  local folder <close> = command.folder({ ["s.lua"] = scene("one", "function scene.setup() error('early') end") })
  local live = folder:start("run s.lua --watch --steps 2 --set size=4")
  live:await("early")
  folder:write("s.lua", scene("two", "function scene.setup(world) print('size', world.params.size) end"))
  live:await("size\t4")
  live:await("2 steps")
end)

t.test("a change to setup, or to what it reads, is pointed out; other changes are not", function()
  local function withSetup(version, depth, comment)
    return scene(version, ([[local DEPTH = %d %s
      local function dig(state) state.depth = DEPTH end
      function scene.setup(world, state) dig(state) state.size = world.params.size end]]):format(depth, comment))
  end
  local folder <close> = command.folder({ ["s.lua"] = withSetup("one", 1, "") })
  local live = folder:start("run s.lua --watch")
  live:await("one")
  folder:write("s.lua", withSetup("two", 1, "\n-- moved down a line"))
  live:await("two")
  assert(not live.heard:find("setup"), live.heard)
  folder:write("s.lua", withSetup("three", 2, ""))
  t.contains(live:await("setup has changed"), "to restart")
  t.contains(select(2, folder:run("s.lua --steps 2 --do 0.01:size=3")), 'setup read the parameter "size"')
end)

t.test("on a terminal, r restarts", function()
  local folder <close> = command.folder({
    ["s.lua"] = "return { setup = function() print('set up') end }",
    -- Each key is typed once the run has answered the one before.
    ["typist.sh"] = [[await() { for i in $(seq 600); do grep -q "$1" log && return; sleep 0.1; done; }
      await 'set up'; echo r; await Restarted; printf '\003'; await fingerprint]],
    ["log"] = "",
  })
  folder:shell("sh typist.sh | script -qfec 'exec emberbox run s.lua --watch' log")
  t.equal(select(2, folder:read("log"):gsub("set up", "")), 2)
end)

t.test("changed JSON reloads into the living world, and what is in use cannot be removed", function()
  local function teak(density)
    return ('{ "substances": { "teak": { "base": "oak", "density": %d } } }'):format(density)
  end
  local folder <close> = command.folder({
    ["substances/wood.json"] = teak(650),
    ["s.lua"] = [[return { dt = 0.01,
      setup = function(world)
        require("emberbox.chemistry").install(world, { air = false }):spawn({ substance = "teak", mass = 2, area = 0.1, temperature = 330 })
      end,
      attach = function(world) assert(world.chemistry:densityOf("teak") ~= 13, "unlucky") end,
      update = function(world)
        local chem = world.chemistry
        print(("%g kg/m3 %.6f kg %.6f K %d"):format(chem:densityOf("teak"), chem:mass(0), chem:temperature(0), #chem:substances()))
      end }]],
  })
  local live = folder:start("run s.lua --watch")
  local substances = count(live:await("650 kg/m3 2.000000 kg 330.000000 K"))
  folder:write("substances/wood.json", teak(600))
  live:await("600 kg/m3 2.000000 kg 330.000000 K")
  for _, case in ipairs({ { "{}", '"teak" is in use by parcel 0' }, { "{\n oops", "wood.json:2:2" }, { teak(13), "unlucky" } }) do
    folder:write("substances/wood.json", case[1])
    live:await(case[2])
    t.contains(live:await("kg/m3"), "600 kg/m3 2.000000 kg")
  end
  folder:write("substances/wood.json", teak(600))
  folder:write("substances/more.json", '{ "substances": { "elm": { "base": "teak" } } }')
  live:await("K " .. substances + 1)
end)

t.test("a function in state pauses the run, and the mending reload drops it", function()
  local unnoticed = "function scene.afterStep(_, state) state.f = state.n >= 3 and print end" -- until the audit of tick 4
  local folder <close> = command.folder({ ["s.lua"] = scene("one", unnoticed) })
  local live = folder:start("run s.lua --watch")
  live:await("state.f is a function")
  folder:write("s.lua", scene("two"))
  live:await("leaves this out")
  t.equal(count(live:await("two")), 4)
  t.equal(select(2, live:stop()), 130)
end)

t.test("the events that an error cut short reach the mended scene, each once", function()
  local function withHandler(check)
    return scene("tick", ([[function scene.setup(world) for _, name in ipairs({ "a", "b", "c" }) do world:after(0, name) end end
      function scene.event(_, state, e) %s state.got = (state.got or "") .. e.name end
      function scene.report(_, state) return { got = state.got } end]]):format(check))
  end
  local folder <close> = command.folder({ ["s.lua"] = withHandler("assert(e.name ~= 'b')") })
  local live = folder:start("run s.lua --watch --steps 3 --json")
  live:await("Paused")
  folder:write("s.lua", withHandler(""))
  t.equal(command.decode(live:await("fingerprint")).report.got, "abc")
end)

t.test("a file too large to read at every poll is still watched", function()
  local folder <close> = command.folder({
    ["s.lua"] = [[return { draw = function(_, _, view) view:sprite("big.png", 0, 0, 8, 8) print("drawn") end }]],
  })
  folder:shell("ppmmake red 8 8 | pnmtopng > small.png")
  local padded = folder:read("small.png") .. ("\0"):rep(5 << 20)
  folder:write("big.png", padded .. "a")
  local live = folder:start("run s.lua --watch --size 16x16 --gif a.gif")
  for _ = 1, 5 do
    live:await("drawn")
  end
  assert(not live.heard:find("Reloaded"))
  folder:write("big.png", padded .. "b")
  live:await("Reloaded")
end)
