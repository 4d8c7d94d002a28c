-- A save and a recording of each format must always open whole. docs/saves.md says how to add one.
local command = require("support.command")
local t = require("support.testing")

local SAVES = assert(io.popen("pwd")):read("l") .. "/tests/saves/"

-- Readings are worked out afresh from what was stored, so their last digits may move.
local function same(got, want)
  if type(want) == "table" then
    for key, member in pairs(want) do same(got[key], member) end
  elseif type(want) == "number" then
    t.near(got, want, 1e-9)
  else
    t.equal(got, want)
  end
end

for _, name in ipairs({ "1", "2" }) do
  t.test("save " .. name .. " reads as it did when it was made, and runs on", function()
    local folder <close> = command.folder()
    local file <close> = assert(io.open(SAVES .. name .. ".json"))
    local made = command.decode(file:read("a"))
    local resume = ("'%severything.lua' --load '%s%s.save' --steps "):format(SAVES, SAVES, name)
    local opened = folder:run(resume .. 0)
    same({ opened.steps, opened.time, opened.report }, { made.steps, made.time, made.report })
    local later = folder:run(resume .. "60 --events events").report
    assert(later.pool.burning and later.pool.mass < made.report.pool.mass and later.liters.can < made.report.liters.can)
    t.contains(folder:read("events"), '"gauge"') -- the blast was on its way
  end)
end

for _, name in ipairs({ "recording-1" }) do
  t.test(name .. " replays as it did when it was made", function()
    local folder <close> = command.folder()
    local file <close> = assert(io.open(SAVES .. name .. ".json"))
    local made = command.decode(file:read("a"))
    local replayed = folder:run(("'%stally.lua' --replay '%s%s.rec'"):format(SAVES, SAVES, name))
    t.equal({ replayed.seed, replayed.steps, replayed.report }, { made.seed, made.steps, made.report })
    t.equal(replayed.report.heard, "key pointer wheel ")
  end)
end
