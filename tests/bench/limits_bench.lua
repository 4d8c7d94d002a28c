-- How long the refusal takes past each limit of docs/limits.md, under a cap of 1 GB. For a scene it is the whole command.
local bench = require("support.bench")
local trial = require("support.limits.trial")

local SHOWN = 8

local timings = {}
for _, row in ipairs(trial.cases()) do
  timings[#timings + 1] = { key = row.key .. (row.far and ", far past" or ""), seconds = select(2, trial.runCapped(row)) }
end
table.sort(timings, function(a, b) return a.seconds > b.seconds end)

for i, timing in ipairs(timings) do
  if i <= SHOWN or timing.seconds > 1 then bench.show(timing.key, timing.seconds, "s", 1) end
end
bench.show(("The median of all %d"):format(#timings), timings[(#timings + 1) // 2].seconds, "s", 1)
