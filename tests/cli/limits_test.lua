-- docs/limits.md against the source, and against what happens past each limit.
local page = require("support.limits.page")
local t = require("support.testing")
local trial = require("support.limits.trial")

local SANITIZED = os.getenv("LD_PRELOAD") -- ASan maps terabytes, so it cannot run under a cap
local rows, trials = page.rows(), trial.all()

t.test("the page of limits has every EB_MAX_ and EB_MIN_ constant, at its value", function()
  local constants, problems, listed = page.constants(), {}, {}
  for _, row in ipairs(rows) do
    if listed[row.key] then table.insert(problems, row.key .. " is there twice") end
    listed[row.key] = true
    if row.constant and not (constants[row.constant] or {})[row.limit] then
      table.insert(problems, ("%s is %s there, and %s in the source"):format(row.constant, row.figure, next(constants[row.constant] or {})))
    end
  end
  for name in pairs(constants) do
    if name:find("^EB_") and (name:find("_MAX_") or name:find("_MIN_")) and not listed[name] then table.insert(problems, name .. " is missing") end
  end
  assert(#problems == 0, "docs/limits.md: " .. table.concat(problems, "; "))
end)

local function givesFigure(message, row)
  for _, form in ipairs({ row.figure, tostring(row.limit), ("%g"):format(row.limit) }) do
    if message:find("%f[%d%-]" .. form:gsub("%p", "%%%0") .. "%f[%W]") then return true end
  end
  return false
end

for _, row in ipairs(trial.cases()) do
  local each = trials[row.key]
  if not (SANITIZED and each and each.long) then
    t.test((row.far and "far " or "") .. "past this limit there is a clear refusal: " .. row.key, function()
      assert(each, "tests/support/limits has no trial of it")
      local message = SANITIZED and trial.run(row, os.clock) or trial.runCapped(row)
      assert(each.says and message:find(each.says, 1, true) or givesFigure(message, row), "the refusal does not give the limit: " .. message)
    end)
  end
end
