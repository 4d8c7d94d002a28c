-- Gives a matter file to a running world, and makes something of each record in it.
local emberbox = require("emberbox")
local fuzz = require("fuzz")
local furnished = require("support.furnished")
local worlds = require("support.worlds")

local SYSTEM_OF = {
  liquids = "fluids", films = "fluids", itemUses = "fluids", locales = "fluids", materials = "sand", soils = "terrain",
}
local MOST_USED = 4 -- records of one kind
local LAYOUT = { columns = 8, wallRows = 4, walkRows = 4, curbRows = 2, roadRows = 2 }

local saves = setmetatable({}, { __index = function(made, system)
  made[system] = furnished.world({ system }):save()
  return made[system]
end })

local function burn(chem, substance)
  local parcel = chem:place(substance, 0.1, 0.05, 1, 1, 1)
  chem:setFlux(parcel, 1e5)
  chem:setTemperature(chem:place(substance, 0.01, 0.05, 1, 1.2, 1), 1200)
  chem:ignite(parcel)
end

local USES = {}

function USES.substances(world, id) burn(world.chemistry, id) end

function USES.species(world, id)
  world.chemistry:define({ substances = { sample = { replace = true, composition = { [id] = 1 }, density = 900, conductivity = 0.2 } } })
  burn(world.chemistry, "sample")
end

function USES.reactions(world, _, record)
  for species in pairs(record.reactants) do
    pcall(USES.species, world, species)
    pcall(world.chemistry.release, world.chemistry, species, 0.05, 1, 1, 1)
  end
end

function USES.liquids(world, id)
  world.fluids:splash(id, { 1, 0.5, 1 }, 1, { 1, -1, 0 })
  world.fluids:addTap({ position = { 0, 2, 0 }, liquid = id, rate = 1 })
  world.fluids:fill("other", id, 100)
  world.fluids:drink("other", 1)
end

function USES.films(world, id)
  local film = world.fluids:createFilm({ layout = LAYOUT, profile = id })
  film:deposit(1, 1, 3)
  film:launch(film:pointAt(2, 2), { 0, 0, -1 }, 3)
end

function USES.itemUses(world, id) world.fluids:createItemUse("thing", id) end

function USES.locales(world, id)
  world.fluids:setLocale(id)
  world.fluids:describe(world.fluids:drink("thing", 1))
end

function USES.materials(world, id)
  world.sand:fillRect(2, 2, 20, 5, id)
  world.sand:fillRect(4, 7, 4, 1, "lava")
  world.sand:explode(20, 8, 3, 4)
  world.sand:plant(12, 1, id)
end

function USES.soils(world, id)
  world.terrain:fill({ footprint = { box = { 0.4, 0.4, 1.6, 1.6 } }, soil = id, height = 2.5 })
  world.terrain:dig({ footprint = { centre = { 1, 1 }, radius = 0.3 }, depth = 1.5 })
end

local function sortedNames(map)
  local names = {}
  for name in pairs(type(map) == "table" and map or {}) do names[#names + 1] = tostring(name) end
  table.sort(names)
  return names
end

local function try(system, json, file)
  local world = emberbox.load(saves[system])
  local before = world:fingerprint()
  if not fuzz.setMatter(world, json) then
    return assert(world:fingerprint() == before, "a refused file changed the world")
  end
  for _, kind in ipairs(sortedNames(file)) do
    local ids = sortedNames(file[kind])
    for i = 1, USES[kind] and math.min(#ids, MOST_USED) or 0 do pcall(USES[kind], world, ids[i], file[kind][ids[i]]) end
  end
  for _, dt in ipairs({ 1 / 60, 1 / 16, 1 }) do world:step(dt) end
  fuzz.draw(world)
  worlds.booksClose(world)
  worlds.resumes(world, 1)
end

return function(json)
  local file, tried = fuzz.parse(json), {}
  for _, kind in ipairs(sortedNames(file)) do
    local system = SYSTEM_OF[kind] or (USES[kind] or kind == "elements") and "chemistry" or "bodies"
    if not tried[system] then try(system, json, file) end
    tried[system] = true
  end
end
