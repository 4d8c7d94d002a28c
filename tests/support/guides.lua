-- Follows a page of the manual as its reader would, in a folder from support/command.lua.
--   A block that starts with a file's name in a comment is written to that file. With `, above "LINE"` it is put in there.
--   Each line of an `sh` block is run; `play` needs a display, so one tick of `run` stands for it.
--   Each line of a `text` block that follows one must be in what it printed.
local t = require("support.testing")

local guides = {}

local function insertAbove(folder, name, line, code)
  local old = assert(folder:read(name), name .. " has not been written")
  local at = assert(old:find("\n" .. line .. "\n", 1, true), name .. " has no line " .. line)
  folder:write(name, old:sub(1, at) .. code .. "\n" .. old:sub(at + 1))
end

local function runLines(folder, code)
  local printed = ""
  for line in code:gmatch("[^\n]+") do
    local output, status = folder:shell(line:gsub("^emberbox play ", "emberbox run --steps 1 ") .. " 2>&1")
    assert(status == 0, ("%s exited with %d: %s"):format(line, status, output))
    printed = printed .. output
  end
  return printed
end

-- Returns how many blocks of each sort there were.
function guides.follow(path, folder)
  local page <close> = assert(io.open(path))
  local done, printed = { files = 0, commands = 0, outputs = 0 }, nil
  for language, code in page:read("a"):gmatch("\n```(%a+)\n(.-\n)```") do
    local name, rest = code:match("^[-/][-/] ([%w/]+%.%a+)([^\n]*)")
    if language == "sh" then
      printed, done.commands = runLines(folder, code), done.commands + 1
    elseif language == "text" then
      for line in printed and code:gmatch("[^\n]+") or function() end do
        t.contains(printed, line)
      end
      done.outputs = done.outputs + (printed and 1 or 0)
    else
      assert(name, "a block of " .. path .. " names no file, and so would go untested:\n" .. code)
      if rest == "" then folder:write(name, code) else insertAbove(folder, name, rest:match('^, above "(.*)"$'), code) end
      done.files = done.files + 1
    end
  end
  return done
end

return guides
