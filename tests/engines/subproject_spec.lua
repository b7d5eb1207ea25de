local install = require "support.install"
local shell = require "support.shell"

local wrap = [[
[wrap-git]
url = file://%s/utility
revision = head

[provide]
dependency_names = utility, utility-lua
]]

describe("a Meson subproject, fetched by a wrap file from a git URL #slow", function()
  local workspace

  setup(function()
    workspace = install.workspace()
    install.commit(workspace)
    install.output(workspace, "cp -r utility/tests/install game && mkdir game/subprojects")
    shell.write(workspace .. "/game/subprojects/utility.wrap", wrap:format(workspace))
    install.output(workspace, "meson setup build game --wrap-mode=forcefallback -Dbuildtype=plain")
    install.output(workspace, "ninja -C build")
  end)

  teardown(function()
    shell.remove(workspace)
  end)

  it("gives a game the C API", function()
    assert.equal("flee 0.75\n", install.output(workspace, "build/host"))
  end)

  it("gives a game the Lua module with no files", function()
    install.assert_probe(workspace, "build/lua_host")
  end)

  it("builds a Lua file that has changed since into the game", function()
    shell.write(workspace .. "/game/subprojects/utility/lua/utility/text.lua", "return 42")
    shell.write(workspace .. "/script.lua", 'print((require "utility.text"))')
    assert.equal(
      "42\n",
      install.output(workspace, "ninja -C build >&2 && build/lua_host script.lua")
    )
  end)

  it("needs no Lua with -Dlua=none", function()
    local setup = "PKG_CONFIG_LIBDIR=/nowhere meson setup plain utility -Dlua=none"
    local targets = install.output(workspace, setup .. " >&2 && ninja -C plain -t targets all")
    assert.matches("libutility%.a", targets)
    assert.not_matches("libutility%-lua", targets)
  end)
end)
