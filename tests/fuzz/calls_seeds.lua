-- Runs that between them make every call once with its sample, and then random runs in each kind of world.
local furnished = require("support.furnished")
local walk = require("support.walk")

local CALLS_IN_A_SEED, STEP = 32, 0xFFFF
local seeds, count = {}, #walk.readStubs(furnished.stubs()).calls

local function add(start, first, stride, boldness)
  local seed = string.char(start)
  for i = 0, CALLS_IN_A_SEED - 1 do
    local call = first + i * stride
    seed = seed .. string.pack("<I2BI3", call, boldness, call) .. (i % 4 == 3 and string.pack("<I2BI3", STEP, 0, call) or "")
  end
  seeds[#seeds + 1] = seed
end

for first = 0, count - 1, CALLS_IN_A_SEED do add(0, first, 1, 0) end
for start = 0, #require("fuzz.companies") + 1 do
  for boldness = 40, 200, 40 do add(start, boldness, 37, boldness) end
end

return seeds
