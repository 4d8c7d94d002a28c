-- emberbox sweep
local command = require("support.command")
local csv = require("support.csv")
local images = require("support.images")
local t = require("support.testing")

-- It ends after four ticks, but fails when `by` is 13 and goes on for ever when it is 99.
local COUNTER = [[
local scene = { dt = 0.25, seconds = 1e9, defaults = { n = 0 } }
scene.params = { by = { default = 1, min = -10, max = 100 }, loud = false, mood = { default = "calm", choices = { "calm", "it's wild", "=1+1" } } }
scene.actions = { bump = function(_, state) state.n = state.n + 1000 end }
function scene.update(world, state)
  state.n, state.roll = state.n + world.params.by * require("gain"), math.random(1000000)
  if world.params.by == 13 then error("unlucky") end
  if world.params.by ~= 99 and world.tick == 3 then print("chatter") world:finish() end
end
function scene.report(world, state) return { n = state.n, roll = state.roll, extra = world.params.loud and { a = 1 } or nil } end
return scene
]]

local function counter()
  return command.folder({ ["s.lua"] = COUNTER, ["gain.lua"] = "return 1" })
end

-- Returns the rows, standard error and standard output.
local function sweep(folder, arguments, status)
  local output, errors = folder:emberbox("sweep s.lua --csv out.csv " .. arguments, status)
  return csv.read(folder:read("out.csv")), errors, output
end

local function listing(folder)
  return (folder:shell("ls"):gsub("\n", " "))
end

-- The process of a live sweep's one run, once it has one.
local function workerOf(live)
  while true do
    local file <close> = assert(io.open(("/proc/%s/task/%s/children"):format(live.pid, live.pid)))
    local child = file:read("n")
    if child then return child end
  end
end

t.test("a row for each combination, in a fixed order, with the fingerprint of the same run", function()
  local folder <close> = counter()
  local rows, errors, output = sweep(folder, "--vary by=2,0.5 --vary loud=false,true --seeds 7:8 --do 0.5:bump --jobs 3")
  t.equal(select(2, csv.read(folder:read("out.csv"))), { "by", "loud", "seed", "n", "roll", "extra.a", "fingerprint", "steps", "time", "status", "error" })
  t.equal(csv.column(rows, "by"), "2 2 2 2 0.5 0.5 0.5 0.5")
  t.equal(csv.column(rows, "loud"), "false false true true false false true true")
  t.equal(csv.column(rows, "seed"), "7 8 7 8 7 8 7 8")
  t.equal(csv.column(rows, "extra.a"), "  1 1   1 1")
  for _, row in ipairs(rows) do
    local alone = folder:run(("s.lua --set by=%s --set loud=%s --seed %s --do 0.5:bump"):format(row.by, row.loud, row.seed))
    t.equal({ row.fingerprint, tonumber(row.roll), row.status }, { alone.fingerprint, alone.report.roll, "ok" })
    t.equal({ tonumber(row.n), row.steps, row.time }, { 1000 + 4 * row.by, "4", "1" })
  end
  t.contains(errors, "8 of 8 runs")
  t.equal(output, "8 runs: 8 ok. Wrote out.csv.\n")
  t.equal(listing(folder), "gain.lua out.csv s.lua ")

  local first = folder:read("out.csv")
  sweep(folder, "--vary by=2,0.5 --vary loud=false,true --seeds 7:8 --do 0.5:bump --jobs 1 --threads 2")
  t.equal(folder:read("out.csv"), first)
end)

t.test("a bundled scene takes a length and --set", function()
  local folder <close> = command.folder()
  folder:emberbox("sweep campfire --seconds 1 --set rain=true --vary wind=1.5 --csv out.csv")
  t.equal(csv.read(folder:read("out.csv"))[1].fingerprint, folder:run("campfire --seconds 1 --set rain=true --set wind=1.5").fingerprint)
end)

t.test("each run gets the mods, and an edit to one sets its results aside", function()
  local folder <close> = command.folder({
    ["s.lua"] = [[return { setup = function(world) require("emberbox.chemistry").install(world) end,
      report = function(world) return { density = world.chemistry:densityOf("teak") } end }]],
    ["teak/substances/teak.json"] = '{ "substances": { "teak": { "base": "oak", "density": 650 } } }',
  })
  t.equal(sweep(folder, "--steps 1 --mod teak")[1].fingerprint, folder:run("s.lua --steps 1 --mod teak").fingerprint)
  folder:emberbox("sweep s.lua --steps 1 --mod teak --csv out.csv --part")
  folder:shell("sed -i s/650/800/ teak/substances/teak.json")
  t.equal(sweep(folder, "--steps 1 --mod teak")[1].density, "800")
end)

t.test("ranges land on round numbers and include their end", function()
  local folder <close> = counter()
  local function values(arguments, pattern)
    local found = {}
    for value in folder:emberbox("sweep s.lua --csv out.csv --list " .. arguments):gmatch(pattern) do
      table.insert(found, value)
    end
    return table.concat(found, " ")
  end
  t.equal(values("--vary by=-0.3:0.3:0.1", "by=(%S+)"), "-0.3 -0.2 -0.1 0 0.1 0.2 0.3")
  t.equal(values("--vary by=30:0:-10", "by=(%S+)"), "30 20 10 0")
  t.equal(values("--vary=by=1:3.5", "by=(%S+)"), "1 2 3")
  t.equal(values("--seeds 9007199254740993:9007199254740995:2", "seeds (%S+)"), "9007199254740993 9007199254740995")
  t.equal(values("--seeds 5,-3", "seeds (%S+)"), "5 -3")
end)

t.test("bad flags are refused before any run", function()
  local folder <close> = counter()
  for arguments, message in pairs({
    ["--vary bye=1,2"] = 'did you mean "by"',
    ["--vary by=1,500"] = "--vary by=500",
    ["--vary by"] = "NAME=A,B,C",
    ["--vary by=1,,2"] = "value 2 is empty",
    ["--vary by=1,2,1"] = "1 comes twice",
    ["--vary by=0,5:2:0,5"] = "decimals with a point",
    ["--vary by=1:2:0"] = "cannot be 0",
    ["--vary by=2:1"] = "step below 0",
    ["--vary by=1:2:3:4"] = "FROM:TO:STEP",
    ["--vary by=0:1:1e-9"] = "100000 runs",
    ["--vary by=0:99 --seeds 1:1001"] = "100100 runs",
    ["--vary by=1 --vary by=2"] = "twice",
    ["--vary by=1,2 --set by=3"] = "not both",
    ["--seeds 1.5"] = "whole numbers",
    ["--do 1:jump"] = "unknown action",
    ["--steps 1 --seconds 1"] = "not both",
    ["--jobs 0"] = "--jobs must be",
    ["--list --collect"] = "only one",
    ["--watch"] = 'sweep has no flag "--watch"',
    ["--png ./s.lua"] = "overwrite",
    ["--png ."] = "ordinary file",
  }) do
    t.contains(folder:fails("sweep s.lua --csv out.csv " .. arguments, 2), message)
  end
  t.contains(folder:fails("sweep s.lua", 2), "--csv FILE or --png FILE")
  t.contains(folder:fails("sweep s.lua --csv no/out.csv"), "no/out.csv: cannot write")
  t.contains(folder:fails("sweep s.lua --seeds 1:1025 --png a.png"), "1024 frames")
  t.contains(folder:fails("sweep gain.lua --csv out.csv"), "gain.lua")
  t.equal(listing(folder), "gain.lua s.lua ")
end)

t.test("text is quoted and is never a formula, and no two columns share a name", function()
  local folder <close> = command.folder({
    ["s.lua"] = [[return { params = { seed = { default = "=1+1", choices = { "=1+1", "+2" } } }, report = function()
      return { ["=name"] = ' @x, "y"\nz', status = -1, big = math.maxinteger } end }]],
  })
  local rows = sweep(folder, "--steps 1 --vary seed==1+1,+2")
  t.equal(csv.column(rows, "params.seed"), "'=1+1 '+2")
  t.equal({ rows[1]["'=name"], rows[1]["report.status"], rows[1].big }, { "' @x, \"y\"\nz", "-1", tostring(math.maxinteger) })
end)

t.test("a run that fails or crashes is a marked row, and the rest go on", function()
  local folder <close> = counter()
  local live = folder:start("sweep s.lua --vary by=13,99,2 --jobs 1 --csv out.csv")
  t.contains(live:await("failed"), "by=13 seed=1 failed: s.lua:6: unlucky")
  live:await("1 of 3 runs")
  folder:shell("kill -KILL " .. workerOf(live))
  live:await("3 runs: 1 ok, 1 failed, 1 crashed")
  t.equal(select(2, live:stop("0")), 1)
  local rows = csv.read(folder:read("out.csv"))
  t.equal(csv.column(rows, "status"), "failed crashed ok")
  t.equal({ rows[1].error, rows[1].fingerprint, rows[2].n, rows[3].n }, { "s.lua:6: unlucky", "", "", "8" })
  t.contains(rows[2].error, "signal 9")
end)

t.test("a sweep resumes after Ctrl-C or a kill, and leaves no run going", function()
  for signal, status in pairs({ INT = 130, KILL = 137 }) do
    local folder <close> = counter()
    local live = folder:start("sweep s.lua --vary by=1,2,99 --jobs 1 --csv out.csv")
    live:await("2 of 3 runs")
    local worker = workerOf(live)
    t.equal(select(2, live:stop(signal)), status)
    local gone = ("timeout 30 sh -c 'while grep -qs \"^State:.[RSD]\" /proc/%d/status; do sleep 0.02; done'"):format(worker)
    t.equal(select(2, folder:shell(gone)), 0)
    if signal == "INT" then t.equal(csv.column(csv.read(folder:read("out.csv")), "status"), "ok ok missing") end

    local rows, errors = sweep(folder, "--vary by=1,2,3")
    t.equal(errors, "Resuming: 2 of 3 runs are done.\n3 of 3 runs\n")
    t.equal(csv.column(rows, "n"), "4 8 12")
    t.equal(listing(folder), "gain.lua out.csv s.lua ")
  end
end)

t.test("a result is never taken for that of other flags or other files, nor is a damaged one", function()
  local folder <close> = counter()
  local function after(change, arguments)
    folder:emberbox("sweep s.lua --vary by=1 --csv out.csv --part")
    folder:shell(change)
    local rows, errors = sweep(folder, "--vary by=1,2 " .. (arguments or ""))
    return csv.column(rows, "n"), errors:find("Resuming") ~= nil, errors
  end
  t.equal({ after("true") }, { "4 8", true, "Resuming: 1 of 2 runs are done.\n2 of 2 runs\n" })
  t.equal(after("true", "--steps 2"), "2 4")
  t.equal(after("true", "--do 0:bump"), "1004 1008")
  t.equal(after("sed -i 's/n\\x004/n\\x005/' out.csv.runs/*"), "4 8")
  t.equal(select(2, after("truncate -s 20 out.csv.runs/*")), false)
  t.equal(after("sed -i 's/n = 0/n = 100/' s.lua"), "104 108")
  local n, _, errors = after("echo 'return 10' > gain.lua") -- which only `update` reads
  t.equal(n, "140 180")
  t.contains(errors, "another version of gain.lua")
  t.equal(select(2, after("mkdir substances && echo {} > substances/new.json")), false)

  folder:shell('cp "$(command -v emberbox)" other && echo >> other && ./other sweep s.lua --csv out.csv --part')
  t.contains(folder:fails("sweep s.lua --csv out.csv --collect"), "another build")
end)

t.test("an edit during a sweep stops it, and the old table stays", function()
  local folder <close> = counter()
  folder:write("out.csv", "old")
  local live = folder:start("sweep s.lua --vary by=1,99,2 --jobs 1 --csv out.csv")
  live:await("1 of 3 runs")
  folder:write("s.lua", COUNTER .. "-- edited")
  folder:shell("kill -KILL " .. workerOf(live))
  t.contains(live:await("the sweep stops"), "another version of s.lua")
  t.equal(select(2, live:stop("0")), 1)
  t.equal(folder:read("out.csv"), "old")
end)

t.test("--list through GNU parallel, and then --collect, gives the same table", function()
  local folder <close> = command.folder({ ["my scène/main.lua"] = 'print("noise") ' .. COUNTER, ["my scène/gain.lua"] = "return 1" })
  local line = [[sweep 'my scène' --vary by=1,13 --vary "mood=it's wild,=1+1" --seeds 1:2 --do 0:bump --csv "$1"]]
  local function emberbox(name, more, status) return folder:emberbox(line:gsub("%$1", name) .. " " .. more, status) end
  emberbox("here.csv", "", 1)
  local commands = emberbox("the parts.csv", "--list")
  t.equal(select(2, commands:gsub("\n", "")), 8)
  t.contains(select(2, emberbox("the parts.csv", "--collect", 1)), "has no result")
  t.equal(folder:read("the parts.csv"), nil)

  folder:write("runs.txt", commands)
  folder:shell("sed -n 2p runs.txt | sh 2>&1") -- as one task of a Slurm array
  emberbox("the parts.csv", "--collect", 1)
  t.equal(csv.column(csv.read(folder:read("the parts.csv")), "status"), "missing ok" .. (" missing"):rep(6))

  local output, failures = folder:shell("HOME=$PWD LC_ALL=C parallel -j 3 < runs.txt 2>&1")
  assert(failures == 4, output)
  t.contains(emberbox("the parts.csv", "--collect", 1), "8 runs: 4 ok, 4 failed")
  t.equal(folder:read("the parts.csv"), folder:read("here.csv"))
end)

t.test("--png has each run's last frame in order, with a label, and marks a failure", function()
  local folder <close> = command.folder({
    ["s.lua"] = [[return { params = { color = { default = "#FF0000", choices = { "#FF0000", "#0000FF", "bad" } } },
      draw = function(world, _, view) view:rect(0, 0, 120, 40, world.params.color) end }]],
  })
  folder:emberbox("sweep s.lua --steps 1 --vary 'color=#FF0000,#0000FF,bad' --size 120x40 --png sheet.png", 1)
  local sheet = images.png(folder, "sheet.png")
  local red = sheet:bounds(function(r, g, b) return r == 255 and g == 0 and b == 0 end)
  local blue = sheet:bounds(function(r, g, b) return r == 0 and g == 0 and b == 255 end)
  local alarm = sheet:bounds(function(r, g, b) return r < 150 and r > 3 * g and r > 3 * b end)
  for _, frame in ipairs({ red, blue, alarm }) do
    t.equal({ frame[3] - frame[1], frame[4] - frame[2] }, { 120, 40 })
  end
  assert(red[3] < blue[1] and blue[3] < alarm[1])
  local function inkUnder(frame)
    local count = 0
    for y = frame[4], sheet.height - 1 do
      for x = frame[1], frame[3] - 1 do
        count = count + (sheet:at(x, y)[2] > 128 and 1 or 0)
      end
    end
    return count
  end
  t.between(inkUnder(alarm), 50, inkUnder(red) - 1) -- "color=bad" is the shorter label
end)
