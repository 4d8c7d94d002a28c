-- The window's panel, as lua_bindings/cli/play/panel.c calls it. It has a Lua state of its own, so it outlives
-- every reload and no scene can break it.
local console = require("panel.console")
local history = require("panel.history")
local log = require("panel.log")
local notices = require("panel.notices")
local overlays = require("panel.overlays")
local pointer = require("panel.pointer")
local shortcuts = require("panel.shortcuts")
local sidebar = require("panel.sidebar")
local theme = require("panel.theme")
local timeline = require("panel.timeline")

local panel = { pointer = pointer.take, report = history.add, events = log.addEvents }

---@return integer pixels
function panel.width() return sidebar.shown and theme.width or 0 end

---@return integer pixels
function panel.height() return sidebar.shown and theme.timeline or 0 end

local forkedInDrag = nil ---@type integer?

---A slider's drag forks at every move, and the curves worth keeping are those from before it.
---@param tick integer
---@param supersedes boolean
function panel.fork(tick, supersedes)
  history.fork(tick, supersedes or (pointer.drag ~= nil and pointer.drag == forkedInDrag))
  forkedInDrag = pointer.drag
  log.moveTo(tick)
end

---@param name string
---@param repeated boolean
---@return boolean taken
function panel.key(name, repeated)
  if shortcuts.key(name, repeated) then return true end
  if name == "escape" and shortcuts.helpShown then
    shortcuts.helpShown = false
    return true
  end
  if not console.shown then return false end
  console.key(name)
  return true
end

---@param text string
function panel.type(text)
  if console.shown then console.type(text) end
end

---@param kind "print"|"warning"|"stale"|"notice"
---@param text string
function panel.message(kind, text)
  if kind == "print" then
    (console.evaluating and console.say or log.add)(text, theme.ink)
  elseif kind == "notice" then
    notices.post("notice", text)
  else
    notices.post("warning", kind == "stale" and text .. "; Ctrl+R restarts" or text)
    log.add(text, theme.warning)
  end
end

---@param view emberbox.View
---@param frame panel.Frame
function panel.draw(view, frame)
  local width, height = view:size()
  local room = math.max(width - panel.width(), 0)
  height = height - panel.height()
  local bottom = console.shown and height - console.HEIGHT or height
  pointer.forgetAreas()
  log.moveTo(frame.timeline.now)
  if sidebar.shown then
    sidebar.draw(view, frame)
    timeline.draw(view, frame, room, height)
  end
  if frame.recording then overlays.recording(view, room) end
  if frame.readings then overlays.readings(view, frame.readings, room, height) end
  if frame.fault then overlays.fault(view, frame.fault, room) end
  if console.shown then console.draw(view, room, bottom) end
  notices.draw(view, frame.clock, room, bottom)
  if pointer.hint then overlays.hint(view, pointer.hint, room, height) end
  if shortcuts.helpShown then shortcuts.drawHelp(view, room, height) end
end

return panel
