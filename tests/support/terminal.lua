-- Types at the emberbox command through a pseudo-terminal, which script(1) provides.
local terminal = {}

local Terminal = {}
Terminal.__index = Terminal

-- Hold it in a <close> variable. One that hangs is ended after a minute.
function terminal.start(folder, arguments)
  folder:shell("rm -f .keys && mkfifo .keys")
  folder:write(".session", folder:line(
    ("HOME=$PWD XDG_STATE_HOME= TERM=xterm SHELL=/bin/sh exec timeout -s KILL 60 script -qec %s /dev/null < .keys"):format(
      "'stty cols 100 rows 40; echo pid $$ ready; exec emberbox " .. arguments .. "'")))
  local self = setmetatable({ screen = assert(io.popen("exec env -u LD_PRELOAD sh " .. folder.path .. "/.session")) }, Terminal)
  self.keys = assert(io.open(folder.path .. "/.keys", "w"))
  self.pid = self:await(" ready"):match("pid (%d+)")
  return self
end

-- Returns what is shown from now until `text`.
function Terminal:await(text)
  local shown = ""
  while shown:sub(-#text) ~= text do
    shown = shown .. (self.screen:read(1) or error(("the session ended without showing %q:\n%s"):format(text, shown), 2))
  end
  return shown
end

function Terminal:press(keys)
  assert(self.keys:write(keys)):flush()
end

-- Presses them once the command waits for input, as a person would.
function Terminal:type(keys)
  repeat
    local stat <close> = assert(io.open("/proc/" .. self.pid .. "/stat"))
  until stat:read("a"):find("%) S ")
  self:press(keys)
end

-- Waits for the end, and returns the exit status.
function Terminal:finish()
  self.screen:read("a")
  self.keys:close()
  return select(3, self.screen:close())
end

function Terminal:__close()
  if io.type(self.keys) == "file" then
    os.execute("kill -KILL " .. self.pid)
    self:finish()
  end
end

return terminal
