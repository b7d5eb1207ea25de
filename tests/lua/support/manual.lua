-- Runs the code in the manual. A `text` block straight after a `lua` block is what that prints.
local assert = require "luassert"
local shell = require "support.shell"

local manual = {}

-- The Lua blocks of some Markdown, each { code =, output = }.
function manual.samples(markdown)
  local samples = {}
  for code, after in markdown:gmatch("\n```lua\n(.-)\n```()") do
    samples[#samples + 1] =
      { code = code, output = markdown:match("^%s*```text\n(.-\n)```", after) }
  end
  return samples
end

-- Runs the blocks as one script in a fresh interpreter, and compares what each prints.
function manual.expect_output(markdown, prelude)
  local samples, script = manual.samples(markdown), { prelude }
  assert.is_true(#samples > 0, "there is no Lua to run")
  for _, sample in ipairs(samples) do
    script[#script + 1] = sample.code .. '\nio.write("\\f")'
  end
  local path = shell.write(os.tmpname(), table.concat(script, "\n"))
  local result = shell.run { shell.lua, path }
  os.remove(path)
  assert.same({ 0, "" }, { result.status, result.stderr })
  local next_output = result.stdout:gmatch("(.-)\f")
  for _, sample in ipairs(samples) do
    local output = next_output()
    assert.equal(sample.output or output, output)
  end
end

-- The set of what a pattern captures.
function manual.set_of(source, pattern)
  local names = {}
  for name in source:gmatch(pattern) do
    names[name] = true
  end
  return names
end

return manual
