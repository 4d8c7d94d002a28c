-- Writes docs/api and scripts/schemas below a folder. `make reference` runs it.
-- Usage: write.lua MATTER_FIELDS_PROGRAM FOLDER
local pages = require("reference.pages")
local schemas = require("reference.schemas")
local stubs = require("reference.stubs")

---@param text string
---@return string
local function quoted(text)
  return "'" .. text:gsub("'", "'\\''") .. "'"
end

---Leaves the folder with those files, and no other of that ending.
---@param folder string
---@param ending string
---@param texts table<string, string>
local function replace(folder, ending, texts)
  assert(os.execute(("mkdir -p %s && rm -f %s/*%s"):format(quoted(folder), quoted(folder), ending)))
  for name, text in pairs(texts) do
    assert(assert(assert(io.open(folder .. "/" .. name, "w")):write(text)):close())
  end
end

local program = assert(io.popen(quoted(arg[1])))
local printed = program:read("a")
assert(program:close())

local api = stubs.read("scripts/stubs")
local madePages, madeSchemas = pages.make(api), schemas.make(api, assert(load(printed))())
replace(arg[2] .. "/docs/api", ".md", madePages)
replace(arg[2] .. "/scripts/schemas", ".schema.json", madeSchemas)
