-- A line of Lua typed at the live world. It sees `world`, `state`, Emberbox's modules and the scene's globals.
local current = require("host.current")
local loader = require("host.loader")
local native = require("host.native")
local pretty = require("host.pretty")

local console = {}

local LAYOUT = { width = math.huge, members = 24, depth = 2, total = 1000 }

---@type table<string, any>
local names = { world = native.world }
for name, module in pairs(loader.builtIn) do
  names[string.match(name, "[^.]+$")] = module
end

---@param name any
---@return any
function console.lookUp(name) return name == "state" and current.state or names[name] or native.globals[name] end

-- A global set here would be lost at the next reload, and would not be in a save.
local environment = setmetatable({}, {
  __index = function(_, name) return console.lookUp(name) end,
  __newindex = function(_, name) error(string.format("keep %s in `state`, as state.%s", name, name), 2) end,
})

---An expression, or else statements.
---@param text string
---@return function? chunk
---@return string? problem
function console.compile(text)
  local chunk = load("return " .. text, "=console", "t", environment)
  if chunk then return chunk, nil end
  return load(text, "=console", "t", environment)
end

---Runs a line that compiles, and prints its results.
---@param text string
---@return string? problem
function console.run(text)
  local chunk = console.compile(text) --[[@as function]]
  local function evaluate()
    local results = table.pack(chunk())
    if results.n > 0 then print(pretty.results(results, LAYOUT)) end
  end
  return native.call("the console", false, function()
    local ran, problem = pcall(evaluate)
    return not ran and tostring(problem) or nil
  end)
end

return console
