-- What the terrain exports, and a small PNG of each colour type and depth.
local furnished = require("support.furnished")
local png = require("fuzz.png")

local ground = furnished.world({ "terrain" }).terrain
ground:dig({ footprint = { centre = { 1, 1 }, radius = 0.6 }, depth = 0.5 })
local seeds = {
  "\0\0\0" .. ground:exportHeights({ format = "png" }),
  "\0\0\0" .. ground:exportHeights({ format = "r16" }),
  "\18\8\2" .. ground:exportHeights({ format = "r16" }),
  "\2\1\0" .. require("support.samples.sand").png,
}

local SIDE, PALETTE = 4, 3
for _, form in ipairs({ { 0, 16, 16 }, { 0, 8, 8 }, { 0, 2, 2 }, { 2, 8, 24 }, { PALETTE, 8, 8 }, { 4, 16, 32 }, { 6, 8, 32 } }) do
  local colourType, depth, bitsInAPixel = table.unpack(form)
  local row = "\0" .. ("\128\0\129\1"):rep(SIDE):sub(1, SIDE * bitsInAPixel // 8)
  seeds[#seeds + 1] = table.concat({
    string.char(SIDE, SIDE, 0), png.SIGNATURE, png.chunk("IHDR", string.pack(">I4I4BBBBB", SIDE, SIDE, depth, colourType, 0, 0, 0)),
    colourType == PALETTE and png.chunk("PLTE", ("\221\190\124"):rep(130)) .. png.chunk("tRNS", "\0") or "",
    png.chunk("IDAT", png.stored(row:rep(SIDE))), png.chunk("IEND", ""),
  })
end

return seeds
