-- The links of the README and the manual.
local t = require("support.testing")

local function prose(path)
  local file <close> = assert(io.open(path))
  return (("\n" .. file:read("a")):gsub("\n```.-\n```", ""))
end

-- As GitHub makes them: small letters, no punctuation, hyphens for spaces, and a number on a repeat.
local function anchorsOf(path)
  local anchors, seen = {}, {}
  for heading in prose(path):gmatch("\n#+ ([^\n]+)") do
    local anchor = heading:lower():gsub("[^%w\128-\255 _-]", ""):gsub(" ", "-")
    anchors[seen[anchor] and anchor .. "-" .. seen[anchor] or anchor] = true
    seen[anchor] = (seen[anchor] or 0) + 1
  end
  return anchors
end

local function listed(arguments)
  return assert(io.popen("find " .. arguments)):lines()
end

-- Each relative link, as the page that has it, the path that it leads to and its anchor.
local function links()
  local all = {}
  for page in listed("README.md docs -name '*.md'") do
    for target, anchor in prose(page):gmatch("%]%(([^%s():#]*)#?([^%s():]*)%)") do
      all[#all + 1] = { page = page, path = target == "" and page or (page:match(".*/") or "") .. target, anchor = anchor }
    end
  end
  assert(#all > 100)
  return all
end

t.test("every link leads to a file, and to a heading in it", function()
  local broken, anchors = {}, {}
  for _, link in ipairs(links()) do
    local file <close> = io.open(link.path)
    if file and link.anchor ~= "" then anchors[link.path] = anchors[link.path] or anchorsOf(link.path) end
    if not file or link.anchor ~= "" and not anchors[link.path][link.anchor] then
      broken[#broken + 1] = ("%s: %s#%s"):format(link.page, link.path, link.anchor)
    end
  end
  t.equal(table.concat(broken, "\n"), "")
end)

t.test("the README links to every page, and some page shows every picture", function()
  local fromReadme, fromAny = {}, {}
  for _, link in ipairs(links()) do
    fromAny[link.path] = true
    if link.page == "README.md" then fromReadme[link.path] = true end
  end
  for page in listed("docs -maxdepth 1 -name '*.md'") do assert(fromReadme[page], page .. " is not in the README") end
  for picture in listed("docs -name '*.png'") do assert(fromAny[picture], picture .. " is on no page") end
end)
