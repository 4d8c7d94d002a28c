-- What `make reference` and `make gallery` write.
local command = require("support.command")
local t = require("support.testing")

local ROOT, BUILD = os.getenv("PWD"), os.getenv("EMBERBOX"):match("^(.*)/")

local function read(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read("a")
end

t.test("the API reference and the schemas are current", function()
  local folder <close> = command.folder()
  local line = "cd '%s' && LUA_PATH='scripts/?.lua' lua5.4 scripts/reference/write.lua '%s/matter-fields' '%s' 2>&1"
  t.equal({ folder:shell(line:format(ROOT, BUILD, folder.path)) }, { "", 0 })
  for _, made in ipairs({ "docs/api", "scripts/schemas" }) do
    local difference, status = folder:shell(("diff -r %s '%s/%s'"):format(made, ROOT, made))
    assert(status == 0, "run `make reference`:\n" .. difference)
  end
end)

t.test("the reference has a heading for each call that the modules offer, and for each link to a type", function()
  local emberbox = require("emberbox")
  for _, name in ipairs({ "emberbox", table.unpack(emberbox.systems) }) do
    local page = read("docs/api/" .. name .. ".md")
    for call, member in pairs(name == "emberbox" and emberbox or require("emberbox." .. name)) do
      assert(type(member) ~= "function" or page:find("\n### `%w+[.:]" .. call .. "%("), name .. " lacks " .. call)
    end
    for file, anchor in page:gmatch("%]%(([%w.]*)#(%w+)%)") do
      t.contains((file == "" and page or read("docs/api/" .. file)):lower(), "\n### " .. anchor .. "\n")
    end
  end
end)

t.test("the gallery has a small picture and a command for each scene", function()
  local gallery, count = read("docs/gallery.md"), 0
  local folder <close> = command.folder()
  for name in folder:shell(("ls '%s/scenes'"):format(ROOT)):gmatch("([%w_]+)%.lua") do
    t.contains(gallery, "(gallery/" .. name .. ".png)")
    t.contains(gallery, "<br>`emberbox run " .. name .. " ")
    t.between(#read("docs/gallery/" .. name .. ".png"), 1000, 100000)
    count = count + 1
  end
  t.between(count, 12, math.huge)
end)

t.test("the gallery's recording still draws in the sandbox", function()
  local folder <close> = command.folder({ ["sandbox.rec"] = read("docs/gallery/sandbox.rec") })
  t.between(folder:run("sandbox --replay sandbox.rec --unchecked").report.cells, 5000, 400 * 240)
end)
