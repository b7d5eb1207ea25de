local shell = require "support.shell"

describe("a subprocess of a spec", function()
  it("reports its status and both outputs", function()
    local script = "io.write(os.getenv('WORD')) io.stderr:write('no') os.exit(3)"
    local result = shell.run({ shell.lua, "-e", script }, { env = { WORD = "it's" } })
    assert.same({ status = 3, stdout = "it's", stderr = "no" }, result)
  end)

  it("runs in the interpreter under test", function()
    assert.equal(_VERSION, shell.output { shell.lua, "-e", "io.write(_VERSION)" })
  end)
end)
