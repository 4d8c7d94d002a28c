local command = require("support.command")
local t = require("support.testing")

local ROOT = os.getenv("PWD")

local function tree(folder)
  return (folder:shell("find . ! -name .errors | sort"))
end

t.test("a copy of the command makes a scene that runs with no warning, on its own substance", function()
  local folder <close> = command.folder()
  local output, status = folder:shell([[cp "$(command -v emberbox)" copy && ./copy new "mods/Zoë's camp"]])
  t.equal(status, 0)
  local offered = assert(output:match("\n  emberbox run ([^\n]+)"))
  local result, errors = folder:run(offered .. " --do 50:splash")
  t.between(result.report.caught, 2, math.huge)
  t.contains(errors, "balsa catches")
  assert(not errors:find("warning"), errors)
end)

t.test("the folder has all the stubs and schemas, where its settings look for them", function()
  local folder <close> = command.folder()
  folder:emberbox("new camp/")
  local library = command.decode(folder:read("camp/.luarc.json"))["workspace.library"][1]
  t.equal({ folder:shell(("diff -r camp/%s '%s/scripts/stubs'"):format(library, ROOT)) }, { "", 0 })
  t.equal({ folder:shell(("diff -r camp/.emberbox/schemas '%s/scripts/schemas'"):format(ROOT)) }, { "", 0 })
end)

t.test("a scene's file in the way stops it before it writes anything", function()
  for _, name in ipairs({ "camp/main.lua", "camp/substances/example.json" }) do
    local folder <close> = command.folder({ [name] = "mine" })
    local before = tree(folder)
    t.contains(folder:fails("new camp"), name .. " exists, so nothing was written")
    t.equal({ tree(folder), folder:read(name) }, { before, "mine" })
  end
end)

t.test("--editor adds only what editors need, and keeps the user's own settings", function()
  local folder <close> = command.folder({ ["main.lua"] = "mine", [".luarc.json"] = "{}" })
  t.contains(folder:emberbox("new --editor ."), "Kept ./.luarc.json")
  t.equal({ folder:read("main.lua"), folder:read(".luarc.json"), folder:read("substances/example.json") }, { "mine", "{}" })
  t.contains(folder:read(".emberbox/stubs/scene.lua"), "emberbox.Scene")
  local again = folder:emberbox("new --editor .")
  t.contains(again, "Added 0 files")
  assert(not again:find("stubs"), again)
end)

t.test("a link is not written through, even one that leads nowhere", function()
  local folder <close> = command.folder()
  folder:shell("ln -s elsewhere.lua main.lua")
  t.contains(folder:fails("new ."), "main.lua exists")
  t.equal(folder:read("elsewhere.lua"), nil)
end)

t.test("a failure part of the way takes back all that was made", function()
  local folder <close> = command.folder({ ["camp/substances"] = "a file, where a folder must go" })
  local before = tree(folder)
  t.contains(folder:fails("new camp"), "camp/substances/example.json: cannot write it: Not a directory")
  t.equal(tree(folder), before)
end)

t.test("new wants one folder", function()
  local folder <close> = command.folder()
  for _, arguments in ipairs({ "", "''", "a b", "a --force" }) do
    t.contains(folder:fails("new " .. arguments, 2), "new ")
  end
  t.equal(tree(folder), ".\n")
end)
