-- Unpacked saves: of each system alone, of those that meet, of each old format, and of scenes as the host saves them.
local emberbox = require("emberbox")
local command = require("support.command")
local furnished = require("support.furnished")

local HEADER_SIZE = 32
local folder <close> = command.folder({ ["scene.lua"] = furnished.read("tests/fuzz/scene.lua") })
local seeds = {}

local function add(save)
  folder:write("packed", save:sub(HEADER_SIZE + 1))
  local sections, status = folder:shell("zstd -dc packed")
  assert(status == 0, "zstd could not unpack a save")
  seeds[#seeds + 1] = sections
end

for _, system in ipairs({ "chemistry", "fluids", "sand", "terrain", "bodies" }) do add(furnished.world({ system }):save()) end
add(furnished.world(emberbox.systems):save())

-- What those leave empty.
local liquids = furnished.world({ "fluids" })
local film = liquids.fluids:films()[1]
film:addSource({ row = 1, column = 1, rate = 0.01 })
film:addDrip({ position = film:pointAt(2, 2) })
film:launch({ 0, 3, 0.05 }, { 0, 0, 0 }, 3)
liquids.fluids:setGround(function(x) return x / 10 end, { bounds = { 0, 0, 2, 2 }, resolution = 1 })
liquids.fluids:createItemUse("thing", "sip")
liquids:every(0.1, "bell", "payload")
liquids:ignite({ 0, 0, 0 }, 5)
add(liquids:save())

local sand = furnished.world({ "sand" })
sand.sand:setGravity(require("emberbox.sand").customGravity({ gravityAt = function() return 0.2, 1 end, resolution = 16 }))
sand.sand:explode(27, 3, 3, 4)
sand.sand:injectLiquid({ x = 2, y = 8, material = "water", color = "#102030" })
add(sand:save())

local room = emberbox.world()
local chem = require("emberbox.chemistry").install(room, { libraries = {}, room = { min = { 0, 0, 0 }, max = { 3, 3, 3 } } })
chem:setSolid({ 2, 0, 0 }, { 3, 1, 1 })
chem:release("CH4", 0.06, 1, 1, 1)
room:ignite({ 1, 1, 1 }, 1)
room:step(furnished.DT)
add(room:save())

local blast, samplesOf = furnished.world({ "terrain", "bodies", "explosions" })
blast.terrain:dig({ footprint = { box = { 0.4, 0.4, 1.1, 1.1 } }, depth = 1.2 })
blast.explosions:detonate(samplesOf.explosions["detonate.charge"])
blast:step(0.002)
add(blast:save())

-- A puddle that burns, a rider of each kind, and things in the air.
local coupled, samples = furnished.world({ "chemistry", "fluids", "terrain", "bodies", "explosions" })
coupled:mountParcel(samples.chemistry.parcel, "crate")
coupled:mountContainer("other", "ball")
coupled.fluids:splash("fuel", { 2, 1.5, 1 }, 1)
coupled.fluids:createItemUse("thing", "sip")
coupled.chemistry:addSource(2, 2, 1, 1300, 0.2, 1e4)
coupled:ignite({ 2, 1.5, 1 }, 5)
for _ = 1, 8 do coupled:step(furnished.DT) end
coupled.explosions:detonate({ at = { 1.2, 1.6, 1 }, tnt = 0.05 })
coupled:step(0.01)
add(coupled:save())

-- Without the host's attachment, so that they are stepped whatever scene made them.
for path in assert(io.popen("ls tests/saves/*.save")):lines() do
  add(furnished.read(path))
  local attachment = seeds[#seeds]:find(string.pack("<s4", "attachment"), 1, true)
  seeds[#seeds] = seeds[#seeds]:sub(1, attachment and attachment - 1)
end

for _, arguments in ipairs({ "--steps 2", "--steps 12 --do 0.1:kick --set side=right" }) do
  folder:run("scene.lua --save scene.save " .. arguments)
  add(folder:read("scene.save"))
end

return seeds
