-- What the parts of the runtime share: the scene's code, and everything of its run that lasts.

---What the host keeps beside `state`. It is saved and fingerprinted with it, so it is plain data too.
---@class host.Run
---@field params table<string, number|boolean|string>
---@field readBySetup table<string, number|boolean|string> The parameters that `setup` read, as they were.
---@field sequences table<string, { step: integer, since: number }>
---@field queue table[] Input for the next tick.
---@field held table<string|integer, boolean> Keys by name, and buttons by number.
---@field pointer { point: number[]?, target: emberbox.Target? }
---@field defaulted table<string, boolean> The paths in `defaults` that have been offered to `state`.
---@field nextEvent integer? While the step's events are being handed over.
---@field finished boolean?
---@field wantsRestart boolean? Until the end of the tick, which for a console line is the next one.

---@class host.Current
---@field scene host.Scene
---@field state table
---@field run host.Run
---@field inSetup boolean?
local current = {
  state = {},
  run = { params = {}, readBySetup = {}, sequences = {}, queue = {}, held = {}, pointer = {}, defaulted = {} },
}

return current
