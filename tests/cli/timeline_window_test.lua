-- The timeline in the real window. The scene's ticks are paused and stepped, so no test depends on a time.
local command = require("support.command")
local screen = require("support.screen")
local t = require("support.testing")
local theme = dofile("scripts/panel/theme.lua")

local WIDTH, HEIGHT = 640, 480
local TRACK_LEFT, TRACK_RIGHT, TRACK = 150, WIDTH - theme.width - theme.pad, HEIGHT - theme.timeline + 16
local RED, BLUE = "#FF0000", "#0000FF"

-- Two bars: 3 pixels for each tick, and 1 for each unit of `total`.
local function scene(start, gain)
  return ([[
local scene = { dt = 0.25, speed = 1e-6, params = { level = { default = 0, min = 0, max = 2, step = 1 } } }
scene.actions = { drop = { key = "d", run = function(_, state) state.total = state.total + 100 end } }
function scene.setup(world, state) state.total = %d world:after(5, "bell") end
function scene.update(world, state) state.total = state.total + %d + world.params.level end
function scene.report(world, state) return { total = state.total, down = world:isDown("d") } end
function scene.draw(world, state, view)
  view:camera({ center = { 0, 0 }, cells = 48 })
  view:rect(0, 200, 400, 40, "#0000FF")
  view:rect(0, 200, 3 * world.tick, 20, "#FF0000")
  view:rect(0, 220, state.total, 20, "#FF0000")
end
return scene]]):format(start, gain)
end

local function shows(display, tick, total)
  local function bar(pixels, length, y) return (length == 0 or pixels:is(length - 1, y, RED)) and pixels:is(length, y, BLUE) end
  display:await(("tick %d and a total of %d"):format(tick, total), function(pixels) return bar(pixels, 3 * tick, 210) and bar(pixels, total, 230) end)
end

local function step(display, ticks) display:act("key --delay 0 --repeat %d F7", ticks) end

local function quit(display, live)
  display:act("key ctrl+q")
  local result = command.decode(live:await('"fingerprint"'))
  local rest, status = live:stop("0")
  assert(status == 0, rest)
  return result
end

t.test("the window plays, rewinds and edits, and its recording replays headless to the same fingerprint", function()
  local folder <close> = command.folder({ ["s.lua"] = scene(0, 1) })
  local display <close> = screen.start(folder, WIDTH, HEIGHT)
  local live = display:play("s.lua --record r --json")
  step(display, 10)
  display:act("keydown d")
  step(display, 20)
  shows(display, 30, 130)
  display:act("keyup d")
  step(display, 10)
  shows(display, 40, 140)
  local halfWay = (TRACK_LEFT + TRACK_RIGHT) // 2
  display:awaitColor(halfWay, TRACK - 10, theme.dim) -- the bell's mark

  display:act("mousemove %d %d mousedown 1 mousemove %d %d mouseup 1", TRACK_RIGHT - 5, TRACK, halfWay, TRACK - 60)
  shows(display, 20, 120)
  display:act("key F8")
  shows(display, 19, 119)
  step(display, 6) -- the pointer has moved, and that is no new input
  shows(display, 25, 125)
  display:act("key ctrl+End")
  shows(display, 40, 140)

  display:act("mousemove %d %d click 1", halfWay, TRACK)
  shows(display, 20, 120)
  folder:write("s.lua", scene(0, 2))
  live:await("Reloaded")
  step(display, 10)
  shows(display, 30, 140)
  display:act("key ctrl+End F7") -- the old future is gone
  shows(display, 31, 142)

  local played = quit(display, live)
  t.equal(played.report, { total = 142, down = false }) -- it was down at the tick that the run went back to
  t.equal(folder:run("s.lua --replay r"), played)

  for _, flag in ipairs({ "", "--unchecked" }) do
    live = display:play("s.lua --replay r --speed 100 --json " .. flag)
    live:await("The recording ends here")
    t.equal(quit(display, live), played)
  end
end)

t.test("with a pin, an edit and a slider run the same input again, and the old curve stays faint", function()
  local folder <close> = command.folder({ ["s.lua"] = scene(0, 1) })
  local display <close> = screen.start(folder, WIDTH, HEIGHT)
  local live = display:play("s.lua --record r --json")
  local right = WIDTH - theme.pad - 3
  local slider = display:await("a slider", function(pixels) return pixels:band(right, theme.control, 4) end)
  step(display, 10)
  shows(display, 10, 10)
  display:act("key d")
  step(display, 30)
  shows(display, 40, 140)

  local FAINT = "#603E1F" -- the first line's colour, at 35% over the well's
  local function faintPixels(pixels)
    local count = 0
    for y = slider, HEIGHT - 1 do
      for x = right - 70, right do count = count + (pixels:is(x, y, FAINT) and 1 or 0) end
    end
    return count
  end
  local before = faintPixels(display:pixels())

  display:act("key ctrl+b")
  live:await("Pinned before setup")
  folder:write("s.lua", scene(120, 1))
  shows(display, 40, 260)
  display:await("a faint curve", function(pixels) return faintPixels(pixels) > before + 25 end)
  folder:write("s.lua", "return {")
  live:await("Not reloaded")
  folder:write("s.lua", (scene(20, 1):gsub("world.params.level end", "0 assert(world.tick < 5) end")))
  live:await("Paused until")
  display:act("mousemove 20 400 click 1 key x ctrl+b ctrl+b") -- no new input; the pin's notice shows that it was heard
  live:await("Pinned before setup")
  folder:write("s.lua", scene(20, 1))
  shows(display, 40, 160)

  display:act("mousemove %d %d click 1", (TRACK_LEFT + TRACK_RIGHT) // 2, TRACK)
  shows(display, 20, 140)
  display:act("key ctrl+p")
  live:await("Pinned at 5.0 s")
  display:act("mousemove %d %d click 1", right, slider)
  shows(display, 40, 200)
  local played = quit(display, live)
  t.equal(folder:run("s.lua --replay r"), played)
end)

t.test("each --do happens once, through a rewind and through changes of dt at a pin", function()
  local function withDt(dt) return (scene(0, 1):gsub("dt = 0.25", "dt = " .. dt)) end
  local folder <close> = command.folder({ ["s.lua"] = scene(0, 1) })
  local display <close> = screen.start(folder, WIDTH, HEIGHT)
  local live = display:play("s.lua --do 2:drop --do 4:drop --json")
  step(display, 9)
  shows(display, 9, 109)
  display:act("key F8 F8")
  shows(display, 7, 7)
  display:act("key x")
  step(display, 5)
  shows(display, 12, 112)

  display:act("key ctrl+b")
  live:await("Pinned before setup")
  folder:write("s.lua", withDt(0.125)) -- 2 s is to come again
  live:await("Ran again")
  step(display, 8)
  shows(display, 20, 120)
  folder:write("s.lua", withDt(0.5)) -- 4 s is now past
  live:await("Ran again")
  step(display, 1)
  shows(display, 21, 221)
end)
