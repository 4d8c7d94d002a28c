-- Reads CSV as RFC 4180 has it, and fails on a row of the wrong length or on text with no quotes.
local csv = {}

local function readRow(text, at)
  local cells = {}
  repeat
    local cell
    if text:find('^"', at) then
      cell = ""
      repeat
        local part, stop = assert(text:match('^"([^"]*)"()', at))
        at = stop
        cell = cell .. part .. (text:find('^"', at) and '"' or "")
      until not text:find('^"', at)
    else
      cell, at = text:match("^([^,\n]*)()", at)
      assert(cell == "" or cell == "true" or cell == "false" or tonumber(cell), "text with no quotes: " .. cell)
    end
    table.insert(cells, cell)
    local separator = assert(text:match("^[,\n]", at), "no separator after " .. cell)
    at = at + 1
  until separator == "\n"
  return cells, at
end

-- Returns the rows, each a map from a column's name to its text, and the names.
function csv.read(text)
  local rows, names, at = {}, readRow(text, 1)
  while at <= #text do
    local cells
    cells, at = readRow(text, at)
    assert(#cells == #names, "a row has " .. #cells .. " cells under " .. #names .. " names")
    local row = {}
    for i, name in ipairs(names) do
      row[name] = cells[i]
    end
    table.insert(rows, row)
  end
  return rows, names
end

-- One column, with spaces between its cells.
function csv.column(rows, name)
  local cells = {}
  for i, row in ipairs(rows) do
    cells[i] = row[name]
  end
  return table.concat(cells, " ")
end

return csv
