-- Lua tells only the line of a fault. This finds the column, from what the message speaks of.
local columns = {}

---What a message may name, the most telling first.
local SUBJECTS = {
  "^the %a+ ([%w_]+)", -- a local or a global
  "^[%w_]+: [^:]-([%w_]+): ", -- a call's option
  "^[^%s:]*%.([%w_]+): ", -- a member of the scene
  '^[^;"]-"([^"]+)"',
  "^[^;']-'([^']+)'",
  "^([%w_]+): ", -- a call
  "^state%S*%.([%w_]+)",
  "^([%w_]+) ",
}

---A syntax error is at the first of its tokens that the file, if cut off there, has the same error at.
---@param source string
---@param first integer Where the line starts.
---@param line string
---@param message string
---@return integer?
local function tokenAt(source, first, line, message)
  local token = string.match(message, "near '(.-)'$") or string.match(message, "near '(.-)'; ")
  if string.find(message, "near <eof>$") then return #line + 1 end
  if not token then return nil end
  local byte = string.match(token, "^<\\(%d+)>$")
  token = byte and string.char(tonumber(byte) --[[@as integer]]) or token
  local at = string.find(line, token, 1, true)
  local fallback = at
  while at do
    local _, problem = load(string.sub(source, 1, first + at + #token - 2), "=", "t")
    problem = problem and string.match(problem, "^:%d+: (.*)")
    if problem and string.sub(message, 1, #problem) == problem then return at end
    at = string.find(line, token, at + 1, true)
  end
  return fallback
end

---@param line string
---@param message string
---@return integer?
local function subjectAt(line, message)
  for _, pattern in ipairs(SUBJECTS) do
    local subject = string.match(message, pattern)
    local word = subject and string.find(subject, "^[%w_]+$") and "%f[%w_]" .. subject .. "%f[^%w_]"
    local at = subject and string.find(line, word or subject, 1, not word)
    if at then return at end
  end
  return nil
end

---Counted in characters from 1. With nothing to go by, it is where the line's code starts.
---@param source string
---@param number integer
---@param message string
---@return integer
function columns.find(source, number, message)
  local first = 1
  for _ = 2, math.min(number, #source + 1) do
    first = (string.find(source, "\n", first, true) or #source) + 1
  end
  local line = string.match(source, "[^\n]*", first)
  local at = tokenAt(source, first, line, message) or subjectAt(line, message) or string.find(line, "%S") or 1
  return select(2, string.gsub(string.sub(line, 1, at - 1), "[^\128-\191]", "")) + 1
end

return columns
