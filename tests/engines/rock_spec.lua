local install = require "support.install"
local shell = require "support.shell"

describe("LuaRocks #slow", function()
  local workspace

  local function luarocks(version, arguments, folder)
    local line = "HOME=%s luarocks --lua-version %s --tree %s/prefix %s"
    local home = shell.quote(workspace)
    install.output(
      workspace .. "/" .. (folder or "utility"),
      line:format(home, version, home, arguments)
    )
  end

  -- No other spec has a module that is optimised and has no assertions, as a game's is.
  local function assert_agrees_with_reference_model()
    local env = { LUA_PATH = workspace .. "/prefix/share/lua/5.4/?.lua;;" }
    env.UTILITY_QUICK = "1"
    env.LUA_CPATH = workspace .. "/prefix/lib/lua/5.4/?.so;;"
    for _, spec in ipairs { "decide/random_brains_spec.lua", "world/random_worlds_spec.lua" } do
      local command = { "lua5.4", "tests/lua/support/busted.lua", "tests/lua/" .. spec }
      assert.matches("[1-9]%d* successes / 0 failures", shell.output(command, { env = env }))
    end
  end

  before_each(function()
    workspace = install.workspace()
  end)

  after_each(function()
    shell.remove(workspace)
  end)

  it("makes the rock and its command, and packs it for a machine without the sources", function()
    luarocks("5.4", "make CFLAGS=-fPIC") -- The next test optimises.
    install.assert_probe(workspace, install.lua_paths("5.4") .. "lua5.4")
    assert.matches("explain", install.output(workspace, "prefix/bin/utility --help"))

    luarocks("5.4", "pack utility", ".")
    install.output(workspace, "rm -r prefix utility")
    luarocks("5.4", "install utility-*.rock", ".")
    install.assert_probe(workspace, install.lua_paths("5.4") .. "lua5.4")
  end)

  it("packs a source rock, which gives the right bits on each path under careless flags", function()
    install.output(workspace, "utility/scripts/rockspec --pack && rm -r utility")
    luarocks("5.4", "install utility-*.src.rock CFLAGS='-fPIC -O3 -march=native -ffast-math'", ".")
    install.assert_probe(workspace, install.lua_paths("5.4") .. "lua5.4")
    local probe = install.lua_paths("5.4") .. "lua5.4 " .. shell.quote(install.probe) .. " | sed 1d"
    assert.equal(
      install.output(workspace, probe),
      install.output(workspace, "UTILITY_SIMD=portable " .. probe)
    )
    assert_agrees_with_reference_model()
  end)
end)
