-- Runs of calls that between them make every call once with its sample, and once with other values.
local furnished = require("support.furnished")
local walk = require("support.walk")

local CALLS_IN_A_SEED, STEP = 12, 0xFFFF
local seeds, count = {}, #walk.readStubs(furnished.stubs()).calls

for _, boldness in ipairs({ 0, 100 }) do
  for first = 0, count - 1, CALLS_IN_A_SEED do
    local seed = "\0"
    for call = first, first + CALLS_IN_A_SEED - 1 do
      seed = seed .. string.pack("<I2BI3", call, boldness, call) .. (call % 4 == 3 and string.pack("<I2BI3", STEP, 0, call) or "")
    end
    seeds[#seeds + 1] = seed
  end
end

return seeds
