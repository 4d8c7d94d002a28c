-- The world's events and what the script prints, newest first.
local pointer = require("panel.pointer")
local theme = require("panel.theme")
local words = require("panel.words")

local log = {}

local KEPT, SHOWN = 200, 5

---@type { text: string, color: emberbox.Color, count: integer, key: string, tick: integer }[]
local entries = {}
local back = 0 -- entries newer than the first one shown
local now = 0 -- the last tick that was heard of

---@param text string
---@param color emberbox.Color
---@param key string? Entries in a row with the same key are counted on one line.
function log.add(text, color, key)
  text = words.head(text, 200)
  local last = entries[#entries]
  if last and last.key == (key or text) then
    last.text, last.count = text, last.count + 1
    return
  end
  entries[#entries + 1] = { text = text, color = color, count = 1, key = key or text, tick = now }
  if #entries > KEPT then table.remove(entries, 1) end
  if back > 0 then back = math.min(back + 1, #entries - SHOWN) end
end

---Forgets what came after a tick that the run has gone back to.
---@param tick integer
function log.moveTo(tick)
  while entries[1] and entries[#entries].tick > tick do
    entries[#entries], back = nil, 0
  end
  now = tick
end

---@param events table[]
---@param time number
---@param tick integer
function log.addEvents(events, time, tick)
  log.moveTo(tick)
  for i = math.max(#events - KEPT + 1, 1), #events do
    local e, details = events[i], {}
    for name, value in pairs(e) do
      if name ~= "type" and name ~= "system" and type(value) ~= "table" and value ~= "" then
        details[#details + 1] = name .. " " .. words.value(value)
      end
    end
    table.sort(details)
    local text = e.type .. "  " .. table.concat(details, ", ")
    log.add(words.clock(time) .. "  " .. text, theme.dim, text)
  end
end

---@param notches number
local function scroll(notches)
  back = math.max(math.min(back + (notches > 0 and -1 or 1), #entries - SHOWN), 0)
end

---@param column panel.Column
function log.draw(column)
  for i = #entries - back, math.max(#entries - back - SHOWN + 1, 1), -1 do
    local entry, y = entries[i], column:row(theme.small + 2)
    if y then
      if #entries > SHOWN then pointer.claim(column.x, y, column.width, theme.small + 2, { wheel = scroll }) end
      column:pairAt(y, entry.text, entry.count > 1 and "x" .. entry.count or "", entry.color, theme.small)
    end
  end
  if not entries[1] then column:pair("Nothing yet", "") end
end

return log
