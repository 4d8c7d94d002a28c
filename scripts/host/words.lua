-- The pieces that the host's messages are made of.
local native = require("host.native")

local words = {}

---A value as a message quotes it.
---@param value any
---@return string
function words.describe(value)
  local kind = type(value)
  if kind == "string" then return string.format('the text "%s"', string.sub(value, 1, 64)) end
  if kind == "nil" or kind == "number" or kind == "boolean" then return tostring(value) end
  return "a " .. kind
end

---The end of a message about text where a number belongs, if it is a number in quotes.
---@param value any
---@return string
function words.numberAdvice(value)
  if type(value) ~= "string" then return "" end
  if tonumber(value) then return "; write the number without quotes" end
  return string.find(value, "^%-?[%d.]+,[%d,.]+$") and "; write it without quotes, and with a point for decimals" or ""
end

---A table's string keys, in order.
---@param of table
---@return string[]
function words.names(of)
  local names = {}
  for key in native.rawNext, of do
    if type(key) == "string" then names[#names + 1] = key end
  end
  table.sort(names)
  return names
end

---Says that `name` is not a key of `known`, and suggests one that is.
---@param kind string
---@param name any
---@param known table
---@return string
function words.unknown(kind, name, known)
  if type(name) ~= "string" then return kind .. " must be named by a string, got " .. words.describe(name) end
  return string.format('unknown %s "%s"%s', kind, string.sub(name, 1, 64), native.hint(name, words.names(known)))
end

return words
