-- The real window, on an X server of its own. Each test waits for a line or a pixel, never for a time.
local command = require("support.command")
local screen = require("support.screen")
local t = require("support.testing")
local theme = dofile("scripts/panel/theme.lua")

local WIDTH, HEIGHT = 640, 480
local MIDDLE = (WIDTH - theme.width) // 2
local PANEL_LEFT, PANEL_RIGHT = WIDTH - theme.width + theme.pad, WIDTH - theme.pad
local RED, GREEN, BLUE, WHITE = "#FF0000", "#00FF00", "#0000FF", "#FFFFFF"

-- Along the foot of the scene: a bar of 3 pixels for each unit of `level`, and a lamp for each drop.
local function scene(extra)
  return ([[
local scene = { dt = 0.02, defaults = { drops = 0 } }
scene.params = { level = { default = 10, min = 0, max = 100, step = 25 } }
scene.actions = { drop = { key = "d", run = function(_, state) state.drops = state.drops + 1 print("drop " .. state.drops) end } }
local LAMP = "#00FF00"
function scene.report(world, state) return { level = world.params.level, drops = state.drops, tick = world.tick } end
function scene.draw(world, state, view)
  view:camera({ center = { 0, 0 }, cells = 45 })
  view:rect(0, 380, 400, 40, "#0000FF")
  view:rect(0, 380, 3 * world.params.level, 20, "#FF0000")
  for i = 1, state.drops do view:rect(20 * i - 20, 400, 20, 20, LAMP) end
end
%s
return scene]]):format(extra or "")
end

local function awaitDrops(display, count, color)
  display:await(count .. " lamps", function(pixels)
    return (count == 0 or pixels:is(20 * count - 10, 410, color or GREEN)) and pixels:is(20 * count + 10, 410, BLUE)
  end)
end

local function awaitError(display, shown)
  display:await(shown and "an error" or "no error", function(pixels) return pixels:is(18, 18, theme.fault) == shown end)
end

-- Quits as a user would, and returns the report.
local function quit(display, live)
  display:act("key ctrl+q")
  local result = command.decode(live:await('"fingerprint"'))
  local rest, status = live:stop("0") -- signal 0 only waits
  assert(status == 0, rest)
  return result.report
end

local function evaluate(display, live, line, answer)
  display:act("key F4 type '%s'", line)
  display:act("key Return")
  local heard = live:await(answer)
  display:act("key Escape")
  return heard
end

t.test("a slider and an action change the world and the screen", function()
  local folder <close> = command.folder({ ["s.lua"] = scene() })
  local display <close> = screen.start(folder, WIDTH, HEIGHT)
  local live = display:play("s.lua --json")
  local x = PANEL_RIGHT - 3
  local slider = display:await("a slider", function(pixels) return pixels:band(x, theme.control, 4) end)
  local button = display:await("a button", function(pixels) return pixels:band(x, theme.control, 22) end)
  display:awaitColor(100, 390, BLUE)

  local threeQuarters = PANEL_LEFT + (PANEL_RIGHT - PANEL_LEFT) * 3 // 4
  display:act("mousemove %d %d mousedown 1 mousemove %d %d mouseup 1", PANEL_LEFT + 20, slider, threeQuarters + 15, slider + 60)
  display:await("a level of 75", function(pixels) return pixels:is(223, 390, RED) and pixels:is(227, 390, BLUE) end)
  display:act("mousemove %d %d click 1", x, button)
  awaitDrops(display, 1)
  display:act("key d")
  awaitDrops(display, 2)
  local report = quit(display, live)
  t.equal({ report.level, report.drops }, { 75, 2 })
end)

t.test("a broken script stops the world under its error, and mending it carries on", function()
  local folder <close> = command.folder({ ["s.lua"] = scene() })
  local display <close> = screen.start(folder, WIDTH, HEIGHT)
  local live = display:play("s.lua --json --set level=40 --do 0:drop")
  awaitDrops(display, 1)

  folder:write("s.lua", scene("this is not Lua"))
  live:await("s.lua:12:")
  awaitError(display, true)
  folder:write("s.lua", scene("function scene.update(_, state) return state.missing.field end"))
  live:await("Reloaded")
  live:await("s.lua:12: attempt to index")
  awaitError(display, true)
  local stoppedAt = evaluate(display, live, '"at " .. world.tick', "at "):match("%d+")
  t.equal(evaluate(display, live, '"still " .. world.tick', "still "):match("%d+"), stoppedAt)

  folder:write("s.lua", scene('LAMP = "#FFFFFF" function scene.afterStep(world) print("going", world.tick) end'))
  t.equal(live:await("going"), "going\t" .. tonumber(stoppedAt) + 1)
  awaitError(display, false)
  awaitDrops(display, 1, WHITE)
  local report = quit(display, live)
  t.equal({ report.level, report.drops }, { 40, 1 })
end)

t.test("a scene that is broken from the start opens, and starts once mended", function()
  local folder <close> = command.folder({ ["s.lua"] = scene("function scene.setup() error('not yet') end") })
  local display <close> = screen.start(folder, WIDTH, HEIGHT)
  local live = display:play("s.lua --json --do 0:drop")
  awaitError(display, true)
  display:act("key d F5 F9")
  live:await("Not loaded")
  folder:write("s.lua", scene())
  awaitDrops(display, 1)
  awaitError(display, false)
  t.equal(quit(display, live).drops, 1)
end)

t.test("keys and the pointer reach the scene, through the viewer's camera", function()
  local folder <close> = command.folder({ ["s.lua"] = scene([[function scene.input(world, _, e)
    if e.type == "key" then print("key " .. e.key, world:isDown(e.key)) end
    if e.down and e.button then print(("press %d at %.0f %.0f"):format(e.button, e.point[1], e.point[2])) end
    if e.type == "wheel" then print("wheel", e.amount) end
  end]]) })
  local display <close> = screen.start(folder, WIDTH, HEIGHT)
  local live = display:play("s.lua --json")
  awaitDrops(display, 0)
  display:act("key F3 ctrl+Home space Left") -- the first two are the window's
  for _, line in ipairs({ "key space\ttrue", "key space\tfalse", "key left\ttrue", "key left\tfalse" }) do
    t.equal(live:await("key "), line)
  end
  -- 45 cells in 450 pixels, with cell 0, 0 in the middle of what the panel leaves. A click on that is not the scene's.
  local x = MIDDLE - 100
  display:act("mousemove %d 470 click 1 click 3 mousemove %d 275 click 1 click 3", PANEL_LEFT, x)
  t.equal({ live:await("press"), live:await("press") }, { "press 1 at -10 5", "press 3 at -10 5" })
  display:act("mousedown 3 mousemove %d 275 mouseup 3 key d", x - 50)
  awaitDrops(display, 1) -- so a frame has been drawn from the new place
  display:act("mousemove %d 275 click 4 click 4 click 4", x)
  t.equal(live:await("wheel"), "wheel\t1.0")
  display:act("key d")
  awaitDrops(display, 2)
  display:act("click 1 mousemove %d 275 click 1", x + 152) -- three notches make a cell 10 * 2 ^ 0.6 pixels
  t.equal({ live:await("press"), live:await("press") }, { "press 1 at -5 5", "press 1 at 5 5" })
  quit(display, live)
end)

t.test("a switch and a choice set their parameters", function()
  local folder <close> = command.folder({
    ["s.lua"] = [[return { params = { lit = false, wood = { default = "oak", choices = { "oak", "pine" } } },
      report = function(world) return { lit = world.params.lit, wood = world.params.wood } end }]],
  })
  local display <close> = screen.start(folder, WIDTH, HEIGHT)
  local live = display:play("s.lua --json")
  local x = PANEL_RIGHT - 2
  local switch = display:await("a switch", function(pixels) return pixels:band(x, theme.control, 14) end)
  local pine = display:await("a choice", function(pixels) return pixels:band(x, theme.control, 20, switch) end)
  display:act("mousemove %d %d click 1 mousemove %d %d click 1", x, switch, x, pine)
  display:awaitColor(x, pine, theme.accent)
  t.equal(quit(display, live), { lit = true, wood = "pine" })
end)

t.test("the thing under the pointer shows its readings, and the scene is told of it", function()
  local folder <close> = command.folder({ ["s.lua"] = [[return {
    setup = function(world) require("emberbox.chemistry").install(world, { libraries = { "metal" } }):place("iron", 8, 0.06, 0, 1, 0) end,
    input = function(_, _, e) if e.down then print("on", e.target.system, e.target.id) end end,
    draw = function(_, _, view)
      view:camera({ eye = { 0, 1, 1 }, target = { 0, 1, 0 } })
      view:rect(0, 0, 640, 480, "#FFFFFF")
    end }]] })
  local display <close> = screen.start(folder, WIDTH, HEIGHT)
  local live = display:play("s.lua --json")
  local x, y = MIDDLE, HEIGHT // 2
  display:act("mousemove 10 10")
  display:awaitColor(x + 20, y + 20, WHITE)
  display:act("mousemove %d %d click 1", x, y)
  t.equal(live:await("on\t"), "on\tchemistry\t0")
  display:await("the readings", function(pixels) return not pixels:is(x + 20, y + 20, WHITE) end)
  quit(display, live)
end)

t.test("pause, one tick, the console, quick save and load, and restart", function()
  local folder <close> = command.folder({ ["s.lua"] = scene() })
  local display <close> = screen.start(folder, WIDTH, HEIGHT)
  local live = display:play("s.lua --json")
  display:act("key F6 ctrl+r F7 F7 F7")
  live:await("Restarted")
  evaluate(display, live, 'state.drops = 3 print("set")', "set")
  awaitDrops(display, 3)
  display:act("key F5")
  live:await("Wrote s-quick.save")
  display:act("key d F7")
  awaitDrops(display, 4)
  display:act("key F9")
  awaitDrops(display, 3)
  t.equal(quit(display, live), { level = 10, drops = 3, tick = 3 })
  t.equal(folder:run("s.lua --load s-quick.save --steps 0").report, { level = 10, drops = 3, tick = 3 })
end)

t.test("a key that was down at a quick save does not stay down after the quick load", function()
  local folder <close> = command.folder({ ["s.lua"] = 'return { report = function(world) return { held = world:isDown("a") } end }' })
  local display <close> = screen.start(folder, WIDTH, HEIGHT)
  local live = display:play("s.lua --json")
  display:act("key F6 keydown a key F5 keyup a key F9 F7")
  live:await("Loaded")
  t.equal(folder:run("s.lua --load s-quick.save --steps 1").report.held, true)
  t.equal(quit(display, live).held, false)
end)

t.test("screenshots and GIFs get new names", function()
  local folder <close> = command.folder({ ["s.lua"] = scene(), ["s-001.png"] = "mine" })
  local display <close> = screen.start(folder, WIDTH, HEIGHT)
  local live = display:play("s.lua --json")
  display:act("key F10 F12")
  live:await("Wrote s-002.png")
  quit(display, live) -- which ends the GIF
  t.equal(folder:read("s-001.png"), "mine")
  t.equal({ (">c8xxxxxxxxI4I4"):unpack(folder:read("s-002.png")) }, { "\137PNG\r\n\26\n", 2 * MIDDLE, HEIGHT - theme.timeline, 25 })
  t.equal({ ("<c6I2I2"):unpack(folder:read("s-001.gif")) }, { "GIF89a", 2 * MIDDLE, HEIGHT - theme.timeline, 11 })
end)

t.test("a played scene that nobody touches ends as a headless run does", function()
  local folder <close> = command.folder()
  local _ <close> = screen.start(folder, WIDTH, HEIGHT)
  local flags = "campfire --steps 40 --set wind=2 --do 1:green"
  local played = command.decode((folder:emberbox("play --json --speed 1000 --size 320x200 " .. flags)))
  t.equal(played, (folder:run(flags)))
end)

t.test("play says when there is no display, and refuses the flags for headless pictures", function()
  local folder <close> = command.folder()
  local output, status = folder:shell("env -u DISPLAY -u WAYLAND_DISPLAY -u XDG_RUNTIME_DIR -u SDL_VIDEODRIVER emberbox play campfire --steps 1 2>&1")
  t.contains(output, "display")
  t.equal(status, 1)
  t.contains(folder:fails("play campfire --png a.png", 2), "F12")
end)
