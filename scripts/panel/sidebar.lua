-- The column down the right of the window.
local controls = require("panel.controls")
local history = require("panel.history")
local log = require("panel.log")
local plots = require("panel.plots")
local pointer = require("panel.pointer")
local theme = require("panel.theme")
local widgets = require("panel.widgets")
local window = require("panel.window")
local words = require("panel.words")

local sidebar = { shown = true }

local NOTCH = 40 -- pixels that the wheel scrolls
local KEEPING_UP = 0.9 -- of the speed asked for

local scroll, mostScroll = 0, 0
---@type table<string, boolean>
local folded = {}

---@param label string
---@param command string
---@param chosen boolean?
---@return panel.Button
local function button(label, command, chosen)
  return { label = label, chosen = chosen, press = function() window.command(command) end }
end

---@param frame panel.Frame
---@return string
local function pace(frame)
  if frame.fault then return "Stopped by an error" end
  if frame.goal then return "On its way" end
  if frame.finished then return "Finished" end
  if frame.paused then return "Paused" end
  local behind = frame.achieved > 0 and frame.achieved < KEEPING_UP * frame.speed
  return ("Speed %.3gx"):format(frame.speed) .. (behind and (", managing %.3gx"):format(frame.achieved) or "")
end

---@param column panel.Column
---@param frame panel.Frame
local function drawHead(column, frame)
  local y = column:row(21)
  if y then column:pairAt(y, frame.title, words.clock(frame.time), theme.ink, theme.title) end
  column:pair(pace(frame), "F1 for help")
  column:row(4)
  column:buttons({
    button("Pause", "pause", frame.paused),
    button("Step", "step"),
    button("Slower", "slower"),
    button("Faster", "faster"),
    button("Restart", "restart"),
  })
  if frame.lastLook == "natural" and frame.look == "natural" then return end
  column:buttons({
    button("Natural", "natural", frame.look == "natural"),
    button("Temperature", "temperature", frame.look == "temperature"),
    frame.lastLook == "oxygen" and button("Oxygen", "oxygen", frame.look == "oxygen") or nil,
  })
end

---@param column panel.Column
---@param frame panel.Frame
local function drawCosts(column, frame)
  for _, cost in ipairs(frame.costs) do
    column:pair(cost.name, ("%.2f ms a tick"):format(1000 * cost.seconds))
  end
  local rate = frame.frameSeconds > 0 and 1 / frame.frameSeconds or 0
  local format = frame.achieved > 0 and "%.0f ms, %.0f frames/s" or "%.0f ms" -- a still world is drawn seldom
  column:pair("drawing", format:format(1000 * frame.drawSeconds, rate))
end

---@param column panel.Column
---@param frame panel.Frame
---@param title string
---@param draw fun(column: panel.Column, frame: panel.Frame)
local function section(column, frame, title, draw)
  column:heading(title, not folded[title], function() folded[title] = not folded[title] end)
  if not folded[title] then draw(column, frame) end
end

---@param notches number
local function wheel(notches) scroll = math.min(math.max(scroll - NOTCH * notches, 0), mostScroll) // 1 end

---@param view emberbox.View
---@param frame panel.Frame
function sidebar.draw(view, frame)
  local width, height = view:size()
  local left, inner = width - theme.width, theme.width - 2 * theme.pad
  view:rect(left, 0, theme.width, height, theme.back)
  pointer.claim(left, 0, theme.width, height, { wheel = wheel })
  local head = widgets.column(view, left + theme.pad, inner, 8, height, 0)
  drawHead(head, frame)

  local column = widgets.column(view, left + theme.pad, inner, head.y, height, scroll)
  if frame.controls and frame.controls.params[1] then section(column, frame, "PARAMETERS", controls.drawParams) end
  if frame.controls and frame.controls.actions[1] then section(column, frame, "ACTIONS", controls.drawActions) end
  if history.groups[1] then section(column, frame, "REPORT", plots.draw) end
  section(column, frame, "EVENTS", log.draw)
  section(column, frame, "TIMING", drawCosts)

  local whole, room = column.y + scroll - head.y + 4, math.max(height - head.y, 0)
  mostScroll = math.max(whole - room, 0)
  scroll = math.min(scroll, mostScroll)
  if mostScroll > 0 then view:rect(width - 4, head.y + room * scroll / whole, 3, room * room / whole, theme.lit) end
end

return sidebar
