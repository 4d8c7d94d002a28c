-- Writes to standard output a recording of someone who draws in the sandbox scene, for its picture in the gallery.
local run <close> = require("emberbox.host").open("sandbox", { record = true })

---Drags the brush through points, at six cells a tick.
---@param material string
---@param radius integer
---@param path number[] x and y of each point in turn, in cells
local function stroke(material, radius, path)
  run:evaluate(("state.material = %q"):format(material))
  run:set("brush", radius)
  run:input({ type = "pointer", button = 1, down = true, point = { path[1], path[2], 0 } })
  for i = 3, #path, 2 do
    local x, y, dx, dy = path[i - 2], path[i - 1], path[i] - path[i - 2], path[i + 1] - path[i - 1]
    local ticks = math.ceil(math.sqrt(dx * dx + dy * dy) / 6)
    for tick = 0, ticks do
      run:input({ type = "pointer", point = { x + dx * tick / ticks, y + dy * tick / ticks, 0 } })
      run:tick()
    end
  end
  run:input({ type = "pointer", button = 1, down = false, point = { path[#path - 1], path[#path], 0 } })
  run:tick()
end

stroke("rock", 4, { 150, 238, 158, 175 })
stroke("rock", 4, { 290, 238, 282, 175 })
stroke("rock", 3, { 20, 80, 85, 110 })
stroke("sand", 24, { 20, 200, 110, 200, 70, 160, 50, 200, 70, 130 })
stroke("water", 28, { 190, 205, 250, 205, 200, 170 })
stroke("oil", 5, { 175, 150, 265, 150 })
stroke("wood", 3, { 320, 238, 320, 180, 350, 150, 380, 180, 380, 238 })
stroke("wood", 3, { 320, 180, 380, 180 })
run:tick(150)
stroke("fire", 6, { 315, 172, 345, 142 })
run:tick(10)
stroke("lava", 6, { 215, 90, 225, 60, 215, 40, 225, 60, 220, 30 })
stroke("sand", 7, { 30, 50, 60, 30, 30, 30, 60, 50, 30, 40, 60, 30, 30, 30, 50, 30 })
run:tick(10)
io.write(run:recording())
