-- Files as people save them, and programs in other locales.
local command = require("support.command")
local t = require("support.testing")

local SCENE = [[
local scene = {} -- à la française
function scene.setup(world, state)
  state.density = require("emberbox.chemistry").install(world):densityOf(require("thé vert"))
end

scene.actions = { fail = function() error("here") end }
function scene.report(world, state) return state end
return scene
]]
local MATTER = '{\n  // très dur\n  "substances": { "ébène": { "base": "oak", "density": 1150.5 } }\n}\n'

local function utf16(order, text)
  return (text:gsub(utf8.charpattern, function(letter) return string.pack(order .. "I2", utf8.codepoint(letter)) end))
end

local function crlf(text) return (text:gsub("\n", "\r\n")) end

t.test("a BOM, any line ending and UTF-16 give the same run and the same lines, under any path", function()
  local results = {}
  for _, save in ipairs({
    tostring,
    function(text) return "\u{FEFF}" .. crlf(text) end,
    function(text) return (text:gsub("\n", "\r")) end,
    function(text) return utf16("<", "\u{FEFF}" .. crlf(text)) end,
    function(text) return utf16(">", "\u{FEFF}" .. text) end,
  }) do
    local folder <close> = command.folder({
      ["ma scène/main.lua"] = save(SCENE),
      ["mon mod été/thé vert.lua"] = save('return "ébène"\n'),
      ["mon mod été/bois précieux.JSON"] = save(MATTER),
    })
    results[#results + 1] = folder:run("'ma scène' --mod 'mon mod été' --steps 1")
    t.equal(results[#results], results[1])
    folder:write("mon mod été/autre.json", save(MATTER:gsub("ébène", "éa"):gsub("1150", "-1") .. ""))
    local errors = folder:fails("check 'ma scène' --mod 'mon mod été' --steps 1")
    t.contains(errors, "ma scène/main.lua:6:1: here\nmon mod été/autre.json:3:42: substances.éa.density")
  end
  t.equal(results[1].report, { density = 1150.5 })
end)

t.test("a decimal comma or a number in quotes gets a message that names the cause", function()
  local function call(text) return command.error("function scene.setup(world) " .. text .. " end") end
  t.contains(call("world:setWeather({ rain = 1,5 })"), "the number 5 has no name; write decimals with a point")
  t.contains(call("world:setWeather({ wind = { 1,5, 0 } })"), "with a point for any decimals")
  t.contains(call('world:setWeather({ rain = "1.5" })'), "without quotes")
  t.contains(call('world:setWeather({ rain = "1,5" })'), "without quotes and with a point for decimals")
  t.contains(call('world:after("1.5", "x")'), "write the number without quotes")
  t.contains(call('world:after("1,5", "x")'), "with a point for decimals")
  t.contains(command.error("scene.params = { a = { default = 1,5 } }"), "write decimals with a point")
  t.contains(command.error('scene.seconds = "1.5"'), "write the number without quotes")
end)

t.test("a decimal comma that Lua accepts is warned of, and a list of two numbers is not", function()
  local _, errors = command.report([==[
    local mass = 1,5
    local a, b = 1,2 -- c = 1,5
    for i = 1,3 do a, b = 3,4 end
    local text = { "\"d = 1,5", [[e = 1,5]], a == 1,2, { 1,2 } } --[[
    f = 1,5 ]]
  ]==])
  t.equal(errors, 'warning: scene.lua:2: "1,5" is two numbers to Lua; write decimals with a point, and no thousands separator\n')
end)

t.test("the module gives the same numbers and words after os.setlocale", function()
  local folder <close> = command.folder({ ["s.lua"] = [[
    assert(os.setlocale(arg[1]))
    local emberbox = require("emberbox")
    local world = emberbox.world()
    local chem, fluids = require("emberbox.chemistry").install(world), require("emberbox.fluids").install(world)
    chem:define({ species = { x = { formula = "C1.5H2.25", phase = "solid", formationEnthalpy = 0, heatCapacity = 1e3 } } })
    chem:addHeat(chem:place("oak", 0.5, 0.1, 0, 0, 0), 1e4)
    world:step(0.25)
    io.write(tostring(0.5), "\n", emberbox.load(world:save()):fingerprint(), "\n")
    print(fluids:describe({ type = "fill", container = "cup", liquid = "tea", liters = 0.25 }))
    print(pcall(chem.define, chem, { substances = { x = { base = "oak", conductivity = -0.5 } } }))
    print(pcall(world.step, world, -0.5))
  ]] })
  t.equal({ folder:shell("localedef -i de_DE -f ISO-8859-1 ./de_DE 2>&1") }, { "", 0 })
  local function inLocale(name)
    local line = "LOCPATH=. LD_PRELOAD=%s LUA_CPATH=%s/?.so lua5.4 s.lua %s 2>&1"
    return folder:shell(line:format(os.getenv("LD_PRELOAD") or "", os.getenv("EMBERBOX"):match("^(.*)/"), name))
  end
  local plain = inLocale("C")
  t.contains(plain, "0.25 l")
  t.equal(inLocale("de_DE"), (plain:gsub("^0%.5", "0,5"))) -- Lua's own number shows that the locale is on
end)
