-- The rows of docs/limits.md, and the constants in the source.
local page = {}

local MULTIPLIERS = { KB = 1 << 10, MB = 1 << 20, GB = 1 << 30, million = 1000000 }

-- Each row has `what`, `figure` as written, its value `limit`, `refused`, maybe a `constant`, and a `key` that is
-- the constant or else `what`.
function page.rows()
  local rows = {}
  for line in io.lines("docs/limits.md") do
    local what, figure, past, constant = line:match("^| (.-) | (%-?%d.-) | (.-) |(.-)|$")
    if what then
      local digits, unit = figure:match("^(%S+) ?(%a*)")
      local limit = assert(tonumber((digits:gsub(",", ""))), line) * (MULTIPLIERS[unit] or 1)
      constant = constant:match("`(.*)`")
      rows[#rows + 1] = {
        what = what, figure = figure, limit = math.tointeger(limit) or limit, refused = past == "Refused",
        constant = constant, key = constant or what,
      }
    end
  end
  return rows
end

-- By name, each #define, enumerator and constant, as the set of the values that files give it. Only those that are
-- plain arithmetic on numbers are worked out.
function page.constants()
  local values = {}
  local function note(name, expression)
    local compute = load("return " .. expression:gsub("//.*", ""):gsub("(%d)u", "%1"), name, "t", {})
    local computed, value = pcall(compute or error)
    values[name] = values[name] or {}
    if computed and value then values[name][value] = true end
  end
  local paths <close> = assert(io.popen("exec env -u LD_PRELOAD find core lua_bindings -name '*.[ch]'"))
  for path in paths:lines() do
    for line in io.lines(path) do
      for name, expression in line:gmatch("#define ([%u%d_]+) +(.*)") do note(name, expression) end
      for name, expression in line:gmatch("%f[%w_](%u[%u%d_]+) = ([^,;}]+)") do note(name, expression) end
    end
  end
  return values
end

return page
