-- Where the pointer is, and the areas of the last frame that answer to it. Later areas lie over earlier ones.
---@class panel.Pointer
---@field x number
---@field y number
---@field hint? string The whole of a text under it that was cut short
---@field drag? integer Which press this is, while the panel holds one
local pointer = { x = -1, y = -1 }

---@class panel.Handlers
---@field press? fun()
---@field drag? fun(x: number) From the press until the release, wherever the pointer goes
---@field wheel? fun(notches: number)

---@type { left: number, top: number, right: number, bottom: number, on: panel.Handlers }[]
local areas = {}
---@type panel.Handlers?
local held
local presses = 0

function pointer.forgetAreas() areas, pointer.hint = {}, nil end

---@param x number
---@param y number
---@param width number
---@param height number
---@return boolean
function pointer.within(x, y, width, height)
  return pointer.x >= x and pointer.x < x + width and pointer.y >= y and pointer.y < y + height
end

---Takes an area from the scene, and says whether the pointer is in it.
---@param x number
---@param y number
---@param width number
---@param height number
---@param on panel.Handlers
---@return boolean
function pointer.claim(x, y, width, height, on)
  areas[#areas + 1] = { left = x, top = y, right = x + width, bottom = y + height, on = on }
  return pointer.within(x, y, width, height)
end

---@param need string? The handler that it must have.
---@return panel.Handlers?
local function topmost(need)
  local x, y = pointer.x, pointer.y
  for i = #areas, 1, -1 do
    local area = areas[i]
    local inside = x >= area.left and x < area.right and y >= area.top and y < area.bottom
    if inside and (not need or area.on[need]) then return area.on end
  end
  return nil
end

---@param what "move"|"press"|"release"|"wheel"
---@param x number
---@param y number
---@param notches number
---@return boolean taken
function pointer.take(what, x, y, notches)
  pointer.x, pointer.y = x, y
  if what == "press" then
    held, presses = topmost(), presses + 1
    pointer.drag = held and presses
    if held and held.press then held.press() end
  elseif what == "release" then
    held, pointer.drag = nil, nil
  elseif what == "wheel" then
    local scroller = topmost("wheel")
    if scroller then scroller.wheel(notches) end
  end
  if held and held.drag then held.drag(x) end
  return (held or topmost()) ~= nil
end

return pointer
