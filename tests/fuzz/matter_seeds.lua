-- Built-in records, each as a file that replaces it, and the examples of the manual.
local furnished = require("support.furnished")

local seeds, shapesSeen = {}, {}

-- Records with the same keys in the same order reach the same code, so the first stands for all.
local function isNewShape(kind, record)
  local shape = kind .. record:gsub("%b[]", ""):gsub('"%a+ts?": %b{}', ""):gsub('"composition": %b{}', ""):gsub(":[^,{}]*", ""):gsub("%s", "")
  local seen = shapesSeen[shape]
  shapesSeen[shape] = true
  return not seen
end

for path in assert(io.popen("LC_ALL=C ls substances/*.json")):lines() do
  for kind, records in furnished.read(path):gmatch('"(%a+)": (%b{})') do
    for id, record in records:gmatch('("[^"\n]+"): (%b{})') do
      if isNewShape(kind, record) then
        seeds[#seeds + 1] = ('{ "%s": { %s: { "replace": true, %s } }'):format(kind, id, record:sub(2))
      end
    end
  end
end

for example in furnished.read("docs/matter.md"):gmatch("```jsonc?\n(.-)```") do
  seeds[#seeds + 1] = example
  seeds[#seeds + 1] = "\xFF\xFE" .. example:gsub("\n", "\r\n"):gsub(".", "%0\0")
end

return seeds
