-- PNG's framing, so that a changed file is not simply refused for its checksums.
local png = { SIGNATURE = "\137PNG\r\n\26\n" }

local REMAINDERS = {}
for byte = 0, 255 do
  local remainder = byte
  for _ = 1, 8 do remainder = remainder >> 1 ~ (remainder & 1) * 0xEDB88320 end
  REMAINDERS[byte] = remainder
end

function png.chunk(kind, data)
  local crc, covered = 0xFFFFFFFF, kind .. data
  for i = 1, #covered do crc = REMAINDERS[(crc ~ covered:byte(i)) & 0xFF] ~ crc >> 8 end
  return string.pack(">I4", #data) .. covered .. string.pack(">I4", crc ~ 0xFFFFFFFF)
end

-- A zlib stream of one stored block.
function png.stored(data)
  local low, high = 1, 0
  for i = 1, #data do
    low = (low + data:byte(i)) % 65521
    high = (high + low) % 65521
  end
  return "\x78\x01\x01" .. string.pack("<I2I2", #data, ~#data & 0xFFFF) .. data .. string.pack(">I2I2", high, low)
end

-- Anything that is not a PNG comes back as it is, and so does what follows the last whole chunk.
function png.withTrueChecksums(bytes)
  if bytes:sub(1, #png.SIGNATURE) ~= png.SIGNATURE then return bytes end
  local parts, at = { png.SIGNATURE }, #png.SIGNATURE + 1
  while at + 11 <= #bytes do
    local size, kind = string.unpack(">I4c4", bytes, at)
    if at + 11 + size > #bytes then break end
    local data = bytes:sub(at + 8, at + 7 + size)
    if kind == "IDAT" and size > 11 and size < 65536 and data:byte(3) == 1 then data = png.stored(data:sub(8, -5)) end
    parts[#parts + 1], at = png.chunk(kind, data), at + 12 + size
  end
  return table.concat(parts) .. bytes:sub(at)
end

return png
