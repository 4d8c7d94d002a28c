-- The pinned fingerprint of every bundled scene at its own length, and the ways of running that must all give it.
-- Usage: pins.lua repin | WAY...
local command = require("support.command")

local FILE = "tests/pins/fingerprints.txt"
local NO_FMA = "GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX2,-FMA,-FMA4"
local FRAMES = 24

local function run(folder, environment, arguments)
  local output, status = folder:shell(("%s emberbox run %s --json 2> errors"):format(environment, arguments))
  assert(status == 0, folder:read("errors"))
  return command.decode(output)
end

local function halves(folder, scene, steps, environment, flags)
  run(folder, environment, ("%s --steps %d --save half %s"):format(scene, steps // 2, flags))
  return run(folder, environment, ("%s --steps %d --load half %s"):format(scene, steps - steps // 2, flags))
end

local function drawing(steps) return ("--frames frames --size 160x90 --every %d"):format(steps // FRAMES + 1) end

local ways = {
  plain = function(folder, scene) return run(folder, "", scene) end,
  scalar = function(folder, scene) return run(folder, "EMBERBOX_SIMD=off", scene) end,
  threads = function(folder, scene) return run(folder, "", scene .. " --threads 3") end,
  nofma = function(folder, scene) return run(folder, NO_FMA, scene) end,
  drawn = function(folder, scene, steps) return run(folder, "", scene .. " " .. drawing(steps)) end,
  resumed = function(folder, scene, steps) return halves(folder, scene, steps, "", "") end,
  all = function(folder, scene, steps) return halves(folder, scene, steps, "EMBERBOX_SIMD=off " .. NO_FMA, "--threads 3 " .. drawing(steps)) end,
}

local scenes = {}
for path in assert(io.popen("LC_ALL=C ls scenes/*.lua")):lines() do
  scenes[#scenes + 1] = path:match("([^/]*)%.lua$")
end
local folder <close> = command.folder()

if arg[1] == "repin" then
  local lines = { "# Scene, ticks and fingerprint. `make pins` writes this file, and `make determinism` checks it.\n" }
  for _, scene in ipairs(scenes) do
    local result = ways.plain(folder, scene)
    lines[#lines + 1] = ("%s %d %s\n"):format(scene, result.steps, result.fingerprint)
  end
  assert(assert(io.open(FILE, "w")):write(table.concat(lines))):close()
  return
end

local pins, missed = {}, 0
for line in io.lines(FILE) do
  local scene, steps, fingerprint = line:match("^(%S+) (%d+) (%x+)$")
  if scene then pins[scene] = { steps = tonumber(steps), fingerprint = fingerprint } end
end
for _, way in ipairs(arg) do
  for _, scene in ipairs(scenes) do
    local pin = assert(pins[scene], scene .. " has no pin; run `make pins`")
    local got = ways[way](folder, scene, pin.steps).fingerprint
    if got ~= pin.fingerprint then
      missed = missed + 1
      print(("%s, run the %s way, gives %s and not %s"):format(scene, way, got, pin.fingerprint))
    end
  end
end
print(("%s: %d scenes, %s: %s"):format(os.getenv("EMBERBOX"):match("([^/]*)/[^/]*$"), #scenes, table.concat(arg, ", "), missed == 0 and "as pinned"
  or "NOT as pinned. If the physics or a scene was changed on purpose, run `make pins`"))
os.exit(missed == 0, true)
