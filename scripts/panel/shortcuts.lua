-- The window's own keys, and the help that lists them. All are function keys or Ctrl chords.
local console = require("panel.console")
local sidebar = require("panel.sidebar")
local theme = require("panel.theme")
local widgets = require("panel.widgets")
local window = require("panel.window")
local words = require("panel.words")

local shortcuts = { helpShown = false }

---@type { key: string, does: string, command: string?, run: function?, repeats: boolean? }[]
local KEYS = {
  { key = "f1", does = "This help", run = function() shortcuts.helpShown = not shortcuts.helpShown end },
  { key = "f2", does = "Hide or show the panel", run = function() sidebar.shown = not sidebar.shown end },
  { key = "f3", does = "Natural, temperature or oxygen view", command = "nextLook" },
  { key = "f4", does = "Lua console", run = function() console.shown = not console.shown end },
  { key = "f5", does = "Quick save", command = "quickSave" },
  { key = "f6", does = "Pause or go on", command = "pause" },
  { key = "f7", does = "One tick", command = "step", repeats = true },
  { key = "f8", does = "One tick back", command = "stepBack", repeats = true },
  { key = "f9", does = "Quick load", command = "quickLoad" },
  { key = "f10", does = "Start or end a GIF", command = "gif" },
  { key = "f12", does = "Screenshot", command = "screenshot" },
  { key = "ctrl+up", does = "Twice as fast", command = "faster" },
  { key = "ctrl+down", does = "Half as fast", command = "slower" },
  { key = "ctrl+left", does = "Ten seconds back", command = "leapBack", repeats = true },
  { key = "ctrl+right", does = "Ten seconds on, up to the present", command = "leapForward", repeats = true },
  { key = "ctrl+end", does = "To the present", command = "present" },
  { key = "ctrl+p", does = "Pin this moment, or unpin", command = "pin" },
  { key = "ctrl+b", does = "Pin the time before setup, or unpin", command = "pinSetup" },
  { key = "ctrl+r", does = "Restart", command = "restart" },
  { key = "ctrl+home", does = "Back to the scene's camera", command = "resetCamera" },
  { key = "ctrl+q", does = "Quit", command = "quit" },
}

local POINTER = {
  { "Right drag", "Orbit; in 2D, pan" },
  { "Middle drag", "Pan, as does Shift with right drag" },
  { "Wheel", "Zoom" },
  { "Hover", "A thing's readings" },
}

---@param name string
---@param repeated boolean
---@return boolean taken
function shortcuts.key(name, repeated)
  for _, shortcut in ipairs(KEYS) do
    if shortcut.key == name then
      if shortcut.repeats or not repeated then (shortcut.run or window.command)(shortcut.command) end
      return true
    end
  end
  return false
end

---@param view emberbox.View
---@param room number The width that the scene has.
---@param height number
function shortcuts.drawHelp(view, room, height)
  local rows = {}
  for i, shortcut in ipairs(KEYS) do
    rows[i] = { words.key(shortcut.key), shortcut.does }
  end
  table.move(POINTER, 1, #POINTER, #rows + 1, rows)
  local line, width = theme.text + 2, 400
  local tall = #rows * line + 84
  local x, y = math.max((room - width) // 2, 0), math.max((height - tall) // 2, 0)
  view:rect(x, y, width, tall, theme.back) -- it may lie over other text
  widgets.card(view, x, y, width, tall, { press = function() shortcuts.helpShown = false end })
  view:text(x + 20, y + 16, "Keys", { size = theme.title, color = theme.ink })
  for i, row in ipairs(rows) do
    view:text(x + 20, y + 26 + i * line, row[1], { size = theme.text, color = theme.accent })
    view:text(x + 130, y + 26 + i * line, row[2], { size = theme.text, color = theme.ink })
  end
  local rest = "The other keys and all clicks are the scene's."
  view:text(x + 20, y + tall - 28, rest, { size = theme.text, color = theme.dim })
end

return shortcuts
