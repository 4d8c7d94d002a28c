-- Writes JSON for people to read: keys in a fixed order, and on one line whatever fits.
local json = {}

local WIDTH = 116

---Stands for null.
json.null = {}

---The keys that come first, in this order. The rest follow by name.
local RANK = {}
for rank, key in ipairs({ "$schema", "title", "description", "type", "minimum", "maximum", "if", "then", "else" }) do
  RANK[key] = rank
end

---@param value string|number|boolean
---@return string
local function scalar(value)
  if type(value) == "string" then
    return '"' .. value:gsub('[\\"]', "\\%0") .. '"'
  elseif type(value) == "number" then
    return ("%.15g"):format(value)
  end
  return tostring(value)
end

---@param value any A table with no first item is an object
---@param indent? string
---@return string
function json.encode(value, indent)
  if value == json.null then return "null" end
  if type(value) ~= "table" then return scalar(value) end
  local keys, parts, inner, isList = {}, {}, (indent or "") .. "  ", value[1] ~= nil
  for key in pairs(value) do
    keys[#keys + 1] = key
  end
  table.sort(keys, function(a, b)
    local first, second = RANK[a] or math.huge, RANK[b] or math.huge
    return first < second or first == second and a < b
  end)
  for i, key in ipairs(keys) do
    parts[i] = (isList and "" or scalar(key) .. ": ") .. json.encode(value[key], inner)
  end
  local open, close, line = isList and "[" or "{", isList and "]" or "}", table.concat(parts, ", ")
  if #inner + #line < WIDTH - 24 and not line:find("\n") then return open .. line .. close end
  return open .. "\n" .. inner .. table.concat(parts, ",\n" .. inner) .. "\n" .. (indent or "") .. close
end

return json
