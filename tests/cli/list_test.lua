local command = require("support.command")
local t = require("support.testing")

-- The ids under a heading, sorted.
local function idsUnder(listing, heading)
  local ids = {}
  local section = assert((listing .. "\n"):match("\n" .. heading .. "\n(.-\n)\n"), heading):gsub(",\n   ", ",")
  for list in section:gmatch(": ([^\n]+)") do
    for id in (list .. ", "):gmatch("(.-), ") do
      ids[#ids + 1] = id
    end
  end
  table.sort(ids)
  return ids
end

local function sorted(ids)
  table.sort(ids)
  return ids
end

t.test("list shows the built-in matter of each kind, as the systems have it", function()
  local folder <close> = command.folder()
  local listing = folder:emberbox("list")
  local chem = require("emberbox.chemistry").install(require("emberbox").world(), { air = false })
  t.equal(idsUnder(listing, "Built%-in substances"), sorted(chem:substances()))
  t.equal(idsUnder(listing, "Built%-in materials"), sorted(require("emberbox.sand").materials()))
  t.equal(#idsUnder(listing, "Built%-in liquids"), #require("emberbox.fluids").LIQUIDS)
  for _, kind in ipairs({ "elements", "species", "reactions", "films", "itemUses", "locales", "soils" }) do
    t.between(#idsUnder(listing, "Built%-in " .. kind), 2, math.huge)
  end
  t.contains(listing, "organic: oak, pine")
end)

t.test("list SCENE shows its actions' keys, and its own matter by file", function()
  local folder <close> = command.folder({
    ["main.lua"] = 'return { actions = { jump = { key = "j", run = function() end } } }',
    ["substances/a.json"] = '{ "$schema": "s.json", "liquids": { "mead": { "base": "wine" } }, "soils": {} }',
  })
  local listing = folder:emberbox("list .")
  t.contains(listing, "--do SECONDS:jump   key j")
  t.equal(idsUnder(listing, "Its own liquids"), { "mead" })
  t.contains(listing, "a.json: mead")
  assert(not listing:find("soils"), listing)
end)

t.test("list SCENE shows what a mod adds, and the files for editors do not disturb a mod", function()
  local folder <close> = command.folder({
    ["teak/wood.json"] = '{ "substances": { "teak": { "base": "oak" } } }',
    ["teak/mod.lua"] = "return function(scene) scene.actions.teak = function() end end",
  })
  folder:emberbox("new --editor teak")
  for _, flag in ipairs({ "--mod teak", "--mod=teak" }) do
    local listing = folder:emberbox("list campfire " .. flag)
    t.contains(listing, "--do SECONDS:teak")
    t.contains(listing, "teak/wood.json: teak")
  end
  t.contains(folder:fails("list --mod teak", 2), "needs a scene")
  t.contains(folder:fails("list campfire --mod", 2), "--mod DIR")
end)
