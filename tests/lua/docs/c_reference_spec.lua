local shell = require "support.shell"

describe("docs/reference/c.md", function()
  local page = shell.read("docs/reference/c.md")
  local headers = shell.read("src/include/utility.h") .. shell.read("src/include/utility_lua.h")
  headers = headers:gsub("/%*.-%*/", "")

  local function tally(text, pattern)
    local counts = {}
    for name in text:gmatch(pattern) do
      counts[name] = (counts[name] or 0) + 1
    end
    assert.is_not_nil(next(counts), pattern)
    return counts
  end

  it("has one row for each public function, and for no other", function()
    local rows = page:gsub("\n### Who owns what.-\n## ", "")
    assert.same(tally(headers, "\nUT_API [^(]-(ut_[%w_]+)%("), tally(rows, "\n| `(ut_[%w_]+)` |"))
  end)

  it("names each public type, and nothing that the headers lack", function()
    local declared, named = tally(headers, "%f[%w_]ut_[%w_]+"), tally(page, "`(ut_[%w_]+)`")
    for name in pairs(declared) do
      assert.is_not_nil(named[name], name .. " is not in the reference")
    end
    for name in pairs(named) do
      assert.is_not_nil(declared[name], name .. " is not in the headers")
    end
  end)
end)
