-- Arguments for any call, drawn from its stub. Boldness, from 0 to 255, is how often one strays from its sample.
local walk = require("support.walk")

local arguments = {}
local random = math.random

local NAMES = {
  "crate", "ball", "pane", "thing", "other", "gauge", "water", "fuel", "honey", "blood", "oak", "petrol", "straw", "ice", "iron",
  "sand", "lava", "rock", "clay", "mud", "CH4", "O2", "H2O(l)", "cellulose", "sip", "terrain.dig", "explosion.detonate",
}
local ODD = { 0 / 0, math.huge, -math.huge, 1e300, math.maxinteger, math.mininteger, 1e-300, "", "1", true }

local function oneOf(list) return list[random(#list)] end

-- Most are of the size of the furnished world, so that things meet.
local function number(sample)
  local how = random(16)
  if how <= 4 then return random(0, 4) end
  if how <= 8 then return 3 * random() end
  if how <= 10 then return random(-4, 36) end
  if how <= 12 then return sample * 4 ^ (2 * random() - 1) end
  if how == 13 then return -random() end
  return oneOf({ 1, 1, 1, -1 }) * 10 ^ (how == 14 and random(-12, 15) or random(-4, 6))
end

local function sampleFor(source, slot, path)
  while path and source.samples[path] == nil do path = path:match("%.(.*)") end
  return source.samples[path or slot.type]
end

local function strays(source) return random(0, 254) < source.boldness end

local function vary(source, sample)
  if type(sample) == "table" then
    local keys, twin = {}, {}
    for key in pairs(sample) do keys[#keys + 1] = key end
    table.sort(keys)
    for _, key in ipairs(keys) do twin[key] = vary(source, sample[key]) end
    return twin
  end
  if type(sample) == "number" and strays(source) then return number(sample) end
  return type(sample) == "string" and strays(source) and random(6) == 1 and oneOf(NAMES) or sample
end

local function draw(source, slot, path, depth)
  if strays(source) and random(120) == 1 then return oneOf(ODD) end
  local sample, forms = sampleFor(source, slot, path), walk.formsOf(source.stubs, slot.type)
  local form = strays(source) and oneOf(forms) or forms[1]
  if slot.optional and (depth > 4 or random(sample == nil and 4 or 2) > 1) then return nil end
  if form.whole then
    local drawn = random(3) == 1 and vary(source, sample or 1) or sample or 1
    return type(drawn) == "number" and math.floor(drawn) or drawn
  elseif sample ~= nil and not (strays(source) and (form.literal or form.slots and type(sample) == "table" and random(2) == 1)) then
    return vary(source, sample)
  elseif form.lua == "table" then
    local value = {}
    for _, inner in ipairs(form.slots or {}) do value[inner.name] = draw(source, inner, path .. "." .. inner.name, depth + 1) end
    for i = 1, form.item and random(3) or 0 do value[i] = draw(source, { type = form.item }, path .. "." .. i, depth + 1) end
    if form.member then value[oneOf(NAMES)] = draw(source, { type = form.member }, path .. ".member", depth + 1) end
    return value
  elseif form.lua == "function" then
    local first, second = vary(source, 1), vary(source, 1)
    source.drewFunction = true
    return function() return first, second end
  end
  return form.literal or form.lua == "boolean" and random(2) == 1 or form.lua ~= "boolean" and vary(source, form.lua == "number" and 1 or oneOf(NAMES))
end

-- `source` has the `stubs` that walk.readStubs gave, the `samples` as walk.run takes them, and the `boldness`. Its
-- `drewFunction` is set if there is a function among them.
function arguments.draw(source, call)
  local drawn = { n = #call.parameters }
  for i, parameter in ipairs(call.parameters) do drawn[i] = draw(source, parameter, call.name .. "." .. parameter.name, 0) end
  return drawn
end

return arguments
