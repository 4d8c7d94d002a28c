-- Reads LuaLS stub files into plain tables, for the reference, the schemas and the tests.
local stubs = {}

---A parameter, a result, a field, or one choice of an alias.
---@class reference.Slot
---@field name? string
---@field type string
---@field optional? boolean
---@field text string

---A class, an alias or a function.
---@class reference.Entry
---@field kind? "class"|"alias"|"function" nil until a line says which
---@field name string
---@field text string
---@field file reference.File
---@field slots reference.Slot[] Its fields, choices or parameters
---@field returns reference.Slot[]
---@field overloads string[]
---@field parents string[]
---@field type? string What an alias stands for, unless it lists its choices
---@field owner? string The variable that holds a function
---@field isMethod? boolean It was declared with a colon
---@field section string The comment that heads its part of the file

---@class reference.File
---@field path string
---@field name string
---@field module? string What `require` calls it
---@field text string
---@field entries reference.Entry[]
---@field classOf table<string, string> The class of each variable

---@class reference.Api
---@field files reference.File[]
---@field types table<string, reference.Entry[]> A class may be declared in parts

---@param before string
---@param more string
---@return string
local function joined(before, more)
  return before == "" and more or before .. " " .. more
end

---@param character string
---@return integer
local function nesting(character)
  return character:find("[<%[({]") and 1 or character:find("[>%])}]") and -1 or 0
end

---Splits "type description". A type may have spaces inside brackets, and after a colon or a comma.
---@param text string
---@return string type
---@return string description
local function splitType(text)
  local depth = 0
  for at, character in text:gmatch("()(.)") do
    depth = depth + nesting(character)
    if character == " " and depth == 0 and not text:sub(at - 1, at - 1):find("[:,]") then
      return text:sub(1, at - 1), (text:sub(at + 1):gsub("^# ", ""))
    end
  end
  return text, ""
end

---Splits at each separator that is outside brackets.
---@param text string
---@param separator string
---@return string[]
function stubs.split(text, separator)
  local parts, depth, start = {}, 0, 1
  for at, character in (text .. separator):gmatch("()(.)") do
    if character == separator and depth == 0 then
      parts[#parts + 1], start = text:sub(start, at - 1):match("^%s*(.-)%s*$"), at + 1
    end
    depth = depth + nesting(character)
  end
  return parts
end

---@param text string
---@return reference.Slot
local function namedSlot(text)
  local name, mark, rest = text:match("^([^%s?]+)(%??) (.*)")
  local declared, description = splitType(assert(rest, "no type in: " .. text))
  return { name = name, type = declared, optional = mark == "?", text = description }
end

---As LuaLS reads it, the word after the type is the result's name, unless a # comes first.
---@param text string
---@return reference.Slot
local function resultSlot(text)
  local declared, rest = splitType(text)
  if rest == "" or text:sub(#declared + 2, #declared + 2) == "#" then
    return { type = declared, text = rest }
  end
  local name, description = rest:match("^(%S+)[%s#]*(.*)")
  return { name = name, type = declared, text = description }
end

---@type table<string, fun(entry: reference.Entry, rest: string)>
local TAGS = {
  field = function(entry, rest) table.insert(entry.slots, namedSlot(rest)) end,
  param = function(entry, rest) table.insert(entry.slots, namedSlot(rest)) end,
  ["return"] = function(entry, rest) table.insert(entry.returns, resultSlot(rest)) end,
  overload = function(entry, rest) table.insert(entry.overloads, rest) end,
  class = function(entry, rest)
    entry.kind, entry.name = "class", rest:gsub("^%(exact%) ", ""):match("[%w_.]+")
    for parent in (rest:match(":(.*)") or ""):gmatch("[%w_.]+") do
      table.insert(entry.parents, parent)
    end
  end,
  alias = function(entry, rest)
    entry.kind, entry.name = "alias", rest:match("%S+")
    local declared, description = splitType(rest:sub(#entry.name + 2))
    entry.type, entry.text = declared ~= "" and declared or nil, joined(entry.text, description):gsub(" $", "")
  end,
}

---@param file reference.File
---@return reference.Entry
local function blankEntry(file)
  return { name = "", text = "", file = file, section = "", slots = {}, returns = {}, overloads = {}, parents = {} }
end

---@param path string
---@param source string
---@return reference.File
local function parse(path, source)
  local file = { path = path, name = path:match("([^/]+)%.lua$"), text = "", entries = {}, classOf = {} }
  local entry, section, inHeader = blankEntry(file), "Calls", true
  local function finish()
    if entry.kind then
      entry.section = section
      table.insert(file.entries, entry)
    end
    entry = blankEntry(file)
  end
  for line in (source .. "\n"):gmatch("(.-)\r?\n") do
    local tag, rest = line:match("^%-%-%-@(%a+) ?(.*)")
    local owner, joint, name = line:match("^function ([%w_]+)([.:])([%w_]+)%(")
    if entry.kind and (tag == "alias" or tag == "class" or line:find("^%-%-%-[^@|]")) then finish() end
    if tag == "meta" then
      file.module = rest ~= "_" and rest ~= "" and rest or nil
    elseif tag then
      if TAGS[tag] then TAGS[tag](entry, rest) end
    elseif line:find("^%-%-%-|") then
      local declared, description = splitType(line:match("|%s*(.*)"))
      table.insert(entry.slots, { type = declared, text = description })
    elseif line:find("^%-%-%-") then
      entry.text = joined(entry.text, line:match("^%-%-%-%s*(.*)"))
    elseif line:find("^%-%- ") and inHeader then
      file.text = joined(file.text, line:sub(4))
    elseif line:find("^%-%- ") then
      section = line:sub(4)
    else
      if owner then entry.kind, entry.owner, entry.name, entry.isMethod = "function", owner, name, joint == ":" end
      local variable = line:match("^local ([%w_]+) =")
      if variable and entry.kind == "class" then file.classOf[variable] = entry.name end
      inHeader = false
      finish()
    end
  end
  return file
end

---@param files reference.File[]
---@return reference.Api
local function gather(files)
  local types = {}
  for _, file in ipairs(files) do
    for _, entry in ipairs(file.entries) do
      if entry.kind ~= "function" then
        types[entry.name] = types[entry.name] or {}
        table.insert(types[entry.name], entry)
      end
    end
  end
  return { files = files, types = types }
end

---Reads every stub file below a folder.
---@param folder string
---@return reference.Api
function stubs.read(folder)
  local files = {}
  -- Under the sanitizers this interpreter has a library preloaded, which `find` must not inherit.
  local listing <close> = assert(io.popen(("exec env -u LD_PRELOAD find '%s' -name '*.lua'"):format(folder)))
  for path in listing:lines() do
    local source <close> = assert(io.open(path))
    files[#files + 1] = parse(path, source:read("a"))
  end
  table.sort(files, function(a, b) return a.path < b.path end)
  assert(#files > 0, "there are no stubs in " .. folder)
  return gather(files)
end

---A class's fields by name, from all its parts and its parents.
---@param api reference.Api
---@param class string
---@return table<string, reference.Slot>
function stubs.fields(api, class)
  local fields = {}
  for _, part in ipairs(api.types[class] or {}) do
    for _, parent in ipairs(part.parents) do
      for name, slot in pairs(stubs.fields(api, parent)) do
        fields[name] = fields[name] or slot
      end
    end
    for _, slot in ipairs(part.kind == "class" and part.slots or {}) do
      fields[slot.name] = slot
    end
  end
  return fields
end

---The alternatives of a type, with every alias resolved.
---@param api reference.Api
---@param declared string
---@param text? string
---@return reference.Slot[]
function stubs.alternatives(api, declared, text)
  local found = {}
  for _, part in ipairs(stubs.split((declared:gsub("%?$", "")), "|")) do
    local alias = api.types[part] and api.types[part][1]
    if alias and alias.kind == "alias" then
      for _, choice in ipairs(alias.type and { { type = alias.type, text = "" } } or alias.slots) do
        local inner = stubs.alternatives(api, choice.type, choice.text)
        table.move(inner, 1, #inner, #found + 1, found)
      end
    else
      found[#found + 1] = { type = part, text = text or "" }
    end
  end
  return found
end

return stubs
