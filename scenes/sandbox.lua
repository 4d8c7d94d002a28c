-- An empty box. Pick a material from the palette at the top, and draw with the pointer.
--
-- To add a material of your own, put it in a JSON file in a substances/ folder beside this one, and save: it
-- appears in the palette at once.
local sand = require("emberbox.sand")

local WIDTH, HEIGHT = 400, 240 -- cells
local COLUMNS, SWATCH = 12, 13 -- of the palette; the height of one of its rows, in cells

---@type emberbox.Scene
local scene = {
  title = "Sandbox",
  params = {
    brush = { default = 5, min = 0, max = 30, step = 1, label = "Brush ([ and ])", unit = "cells" },
    overwrite = { default = false, label = "Paint over what is there" },
    climate = { default = 0.1, min = 0, max = 1, label = "Climate" },
    drain = { default = false, label = "Open the floor" },
  },
  defaults = { material = "sand" },
}

---@param by integer
---@return emberbox.Callback
local function resizeBrush(by)
  return function(world) world.params.brush = math.max(0, math.min(30, world.params.brush + by)) end
end

scene.actions = {
  smaller = { key = "[", label = "Smaller brush", run = resizeBrush(-1) },
  larger = { key = "]", label = "Larger brush", run = resizeBrush(1) },
  clear = { key = "c", label = "Clear", run = function(world) world.sand:clear() end },
  blast = {
    key = "x",
    label = "Explode at the pointer",
    run = function(world)
      local point = world:pointer().point or { WIDTH / 2, HEIGHT - 20 }
      world.sand:explode(point[1], point[2], 10 + 2 * world.params.brush)
    end,
  },
}

---The top left corner of a material's swatch. The palette lies above the grid, where y is below 0.
---@param index integer
---@return number x
---@return number y
local function swatchAt(index)
  return (index - 1) % COLUMNS * WIDTH / COLUMNS, -((index - 1) // COLUMNS + 1) * SWATCH - 1
end

function scene.setup(world)
  sand.install(world, { width = WIDTH, height = HEIGHT, enableHeat = true })
end

function scene.input(world, state, e)
  if e.type ~= "pointer" or not e.down or not e.point or e.button ~= 1 then return end
  for index, id in ipairs(world.sand:materials()) do
    local x, y = swatchAt(index)
    local right, down = e.point[1] - x, e.point[2] - y
    if right >= 0 and right < WIDTH / COLUMNS and down >= 0 and down < SWATCH then state.material = id end
  end
end

function scene.update(world, state)
  local grid, pointer = world.sand, world:pointer()
  grid:configure({ ambientTemperature = world.params.climate, openEdges = { world.params.drain and "bottom" or nil } })
  local to = pointer.down and pointer.point
  if to and to[2] >= 0 then
    local from, def = state.brushAt or to, grid:materialDef(state.material)
    -- What grows is sprinkled, and what pours comes loose.
    local chance = def.growth and 0.01 or def.moves == "powder" and 0.4 or 1
    local style = { overwrite = world.params.overwrite or state.material == "empty", chance = chance }
    grid:stampLine(from[1], from[2], to[1], to[2], world.params.brush, state.material, style)
  end
  state.brushAt = to or nil
end

function scene.draw(world, state, view)
  local materials, width, height = world.sand:materials(), view:size()
  local _, top = swatchAt(#materials)
  local cells = math.max(HEIGHT - top, WIDTH * height / width) + 4
  local letters = math.min(math.max(6.5 * height / cells, 4), 256) -- pixels, within what text may have
  view:sky("night")
  view:camera({ center = { WIDTH / 2, (HEIGHT + top) / 2 }, cells = cells })
  view:space("cells")
  view:rect(0, HEIGHT, WIDTH, 1, { color = "#8890A0", alpha = world.params.drain and 0.1 or 1 })
  view:rect(-1, 0, 1, HEIGHT + 1, "#8890A0")
  view:rect(WIDTH, 0, 1, HEIGHT + 1, "#8890A0")
  for index, id in ipairs(materials) do
    local x, y = swatchAt(index)
    local name = id == "empty" and "erase" or id:gsub("flammable_", ""):gsub("_", " ")
    view:rect(x + 0.5, y + 0.5, WIDTH / COLUMNS - 1, SWATCH - 1, id == state.material and "#5468A0" or "#20263A")
    view:rect(x + 0.5, y + SWATCH - 3.5, WIDTH / COLUMNS - 1, 3, (world.sand:materialDef(id).color))
    view:text(x + WIDTH / COLUMNS / 2, y + 1.5, name, { size = letters, align = "center" })
  end
  local point, brush = world:pointer().point, world.params.brush + 0.5
  if not point or point[2] < 0 then return end
  for i = 1, 12 do
    local x, y = point[1] + brush * math.cos(i * math.pi / 6), point[2] + brush * math.sin(i * math.pi / 6)
    view:rect(x - 0.4, y - 0.4, 0.8, 0.8, { alpha = 0.7 })
  end
end

function scene.report(world, state)
  local grid = world.sand
  return {
    material = state.material,
    cells = WIDTH * HEIGHT - grid:count("empty"),
    awakeChunks = grid:counters().activeChunkCount,
  }
end

return scene
