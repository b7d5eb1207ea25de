local lfs = require "lfs"
local shell = require "support.shell"

local function prose_of(path)
  return (("\n" .. shell.read(path)):gsub("\n```.-\n```", "\n"))
end

-- The anchors that GitHub gives a page's headings.
local function anchors_of(path)
  local anchors = {}
  for heading in prose_of(path):gmatch("\n#+ ([^\n]+)") do
    anchors[heading:lower():gsub("[^%w_ \128-\255-]", ""):gsub(" ", "-")] = true
  end
  return anchors
end

local function broken_links_of(page)
  local broken = {}
  for link in prose_of(page):gsub("`[^`\n]*`", ""):gmatch("%]%(([^%s):]+)%)") do
    local file, anchor = link:match("^([^#]*)#?(.*)")
    local path = file == "" and page or page:gsub("[^/]*$", "") .. file
    if not lfs.attributes(path) or anchor ~= "" and not anchors_of(path)[anchor] then
      broken[#broken + 1] = page .. ": " .. link
    end
  end
  return broken
end

describe("the manual's links", function()
  it("each lead to a file, and to a heading in it if they name one", function()
    local pages, broken = { "README.md", "CONTRIBUTING.md" }, {}
    for _, folder in ipairs { "docs", "docs/reference" } do
      for file in lfs.dir(folder) do
        pages[#pages + 1] = file:find("%.md$") and folder .. "/" .. file or nil
      end
    end
    for _, page in ipairs(pages) do
      for _, link in ipairs(broken_links_of(page)) do
        broken[#broken + 1] = link
      end
    end
    assert.is_true(#pages > 2)
    assert.equal("", table.concat(broken, "\n"))
  end)
end)
