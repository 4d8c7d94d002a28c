---@meta panel.window
-- What the window gives the panel. lua_bindings/cli/play/panel.c supplies the real module.

---@class panel.Param: emberbox.Param
---@field name string
---@field value number|boolean|string

---@class panel.Action
---@field name string
---@field key? string
---@field label? string

---@class panel.Frame
---@field title string
---@field look "natural"|"temperature"|"oxygen"
---@field lastLook "natural"|"temperature"|"oxygen" Of those, in that order, that this world has
---@field fault? string The error that holds the world still
---@field readings? string Of the thing under the pointer: a title, then lines of a name, a tab and a value
---@field paused boolean
---@field finished boolean
---@field recording boolean
---@field clock number Real seconds
---@field time number Simulated seconds
---@field speed number Simulated seconds asked for in each real one
---@field achieved number And those that the machine manages
---@field dt number
---@field timeline emberbox.Timeline
---@field goal? number The tick that a seek or a revision is still on its way to
---@field drawSeconds number
---@field frameSeconds number
---@field costs { name: string, seconds: number }[] The parts of a tick
---@field controls? { params: panel.Param[], actions: panel.Action[] }

---`setParam`, `runAction` and `evaluate` return why they were refused, or nil.
---@class panel.Window
---@field command fun(name: string) One of those in lua_bindings/cli/play/commands.c
---@field setParam fun(name: string, text: string): string?
---@field runAction fun(name: string): string?
---@field evaluate fun(line: string): string? Its results come back as messages
---@field seek fun(tick: integer)
---@field marks fun(): emberbox.TimelineMark[]
---@field clipboard fun(): string
local window = {}

return window
