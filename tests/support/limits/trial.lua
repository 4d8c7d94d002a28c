-- Going past one limit. A trial is one of:
--   size      function(n): makes something that large
--   prepared  function(n): returns a function that does, once all is ready for it
--   count     function(limit): returns a function that adds one more, or `by` more, given the number of its call
--   scene     function(n): gives a scene's files, with a main.lua, then any arguments, and the verb if not `run`
--             A file given as a number is that many zero bytes
-- The limit itself must be accepted, unless the trial has `onlyPast`: it would take too long, or another limit comes
-- first. `past` is the n to refuse, if not the next. `says` is in the refusal, if not the limit's figure.
-- `far` is a second trial, like `prepared`, of something far past the limit that would take long or fill the memory
-- if it were refused late.
-- `long` marks one that is left out under the sanitizers.
local command = require("support.command")
local page = require("support.limits.page")

local trial = { CAP_KILOBYTES = 1 << 20 }

function trial.all()
  local trials = {}
  for _, part in ipairs({ "world", "scenes", "matter", "systems" }) do
    for key, each in pairs(require("support.limits." .. part)) do trials[key] = each end
  end
  return trials
end

-- The page's rows that are refused, and again with `far` set for those that have such a trial.
function trial.cases()
  local cases, trials = {}, trial.all()
  for _, row in ipairs(page.rows()) do
    cases[#cases + 1] = row.refused and row or nil
    if row.refused and trials[row.key] and trials[row.key].far then cases[#cases + 1] = setmetatable({ far = true }, { __index = row }) end
  end
  return cases
end

local function justPast(row)
  local lower = row.key:find("MIN") or row.key:find("SHORTEST")
  local by = math.type(row.limit) == "integer" and not (lower and row.limit == 1) and 1 or math.abs(row.limit) / 100
  return lower and row.limit - by or row.limit + by
end

-- Gets all ready, and gives the step that is to be accepted or refused.
local function prepare(each, n, folder)
  if each.scene then
    local files, arguments, verb = each.scene(n)
    for name, text in pairs(files) do
      if type(text) == "number" then folder:shell(("truncate -s %d %s"):format(text, name)) else folder:write(name, text) end
    end
    return function()
      local output, status = folder:shell(("emberbox %s main.lua --steps 1 %s 2>&1"):format(verb or "run", arguments or ""))
      assert(status <= 2, "the command died")
      return status == 0 or error(output, 0)
    end
  end
  return each.prepared and each.prepared(n) or function() each.size(n) end
end

-- Returns the refusal's message, and the seconds that it took by `now`.
function trial.run(row, now)
  local each = trial.all()[row.key]
  local folder <close> = each.scene and command.folder()
  local last
  if row.far then
    last = each.far()
  elseif each.count then
    local add, limit = each.count(row.limit), row.limit // (each.by or 1)
    for count = 1, limit do add(count) end
    last = function() add(limit + 1) end
  else
    if not each.onlyPast then prepare(each, row.limit, folder)() end
    collectgarbage()
    last = prepare(each, each.past or justPast(row), folder)
  end
  local start = now()
  local accepted, message = pcall(last)
  local seconds = now() - start
  assert(not accepted, "it was not refused")
  return message, seconds
end

-- The same in a process of its own, which like its children may map only 1 GB.
function trial.runCapped(row)
  local source = ([[local message, seconds = require("support.limits.trial").run(
    { key = %q, limit = %q, far = %s }, require("support.bench").now) io.write(seconds, " ", message)]]):format(row.key, row.limit, row.far)
  local line = ("ulimit -v %d && exec lua5.4 -e '%s' 2>&1"):format(trial.CAP_KILOBYTES, (source:gsub("'", "'\\''")))
  local pipe = assert(io.popen(line))
  local output = pipe:read("a")
  assert(pipe:close(), output)
  local seconds, message = output:match("^(%S+) (.*)")
  return message, tonumber(seconds)
end

return trial
