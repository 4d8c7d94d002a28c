-- What the trials share.
local emberbox = require("emberbox")

local making = { STRATA = { { soil = "clay", thickness = 2 } } }

function making.system(name, options) return require("emberbox." .. name).install(emberbox.world(), options) end

function making.list(count, item)
  local list = {}
  for i = 1, count do list[i] = type(item) == "function" and item(i) or item end
  return list
end

-- With the keys "x1", "x2" and so on.
function making.map(count, item)
  local map = {}
  for i, each in ipairs(making.list(count, item)) do map["x" .. i] = each end
  return map
end

function making.name(i) return "x" .. i end

return making
