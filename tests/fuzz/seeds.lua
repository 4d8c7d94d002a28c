-- Writes a target's first inputs, which NAME_seeds.lua returns as a list: lua5.4 tests/fuzz/seeds.lua NAME FOLDER
local target, folder = ...

for i, bytes in ipairs(require("fuzz." .. target .. "_seeds")) do
  local file <close> = assert(io.open(("%s/%04d"):format(folder, i), "wb"))
  assert(file:write(bytes))
end
