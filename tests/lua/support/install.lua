-- What the specs of each way to install share. Their games are in tests/install.
local assert = require "luassert"
local shell = require "support.shell"

local install = {}

install.games = shell.root .. "/tests/install"
install.probe = install.games .. "/probe.lua"

-- Runs a line of shell in `directory`, out of sight of this checkout's module.
function install.run(directory, line)
  return shell.run("unset LUA LUA_PATH LUA_CPATH; " .. line, { cwd = directory })
end

-- As `run`, for a line that must succeed. Returns what it prints.
function install.output(directory, line)
  return shell.output("unset LUA LUA_PATH LUA_CPATH; " .. line, { cwd = directory })
end

-- A new directory, with a copy of the checkout's sources in its folder `utility`.
function install.workspace()
  local directory = shell.tempdir()
  local skipped = "--exclude='./build*' --exclude=.git --exclude=node_modules --exclude='*.o'"
  local line = "mkdir utility && tar -C %s %s -c . | tar -C utility -x"
  install.output(directory, line:format(shell.quote(shell.root), skipped))
  return directory
end

-- Installs into the workspace's folder `prefix`, then removes the sources and the build.
function install.with_meson(workspace, options)
  local setup = 'meson setup build utility --prefix "$PWD/prefix" --libdir lib ' .. options
  install.output(workspace, setup .. " && meson install -C build && rm -r build utility")
end

-- Variables with which Lua finds only the modules under the workspace's folder `prefix`.
function install.lua_paths(version)
  local format =
    'LUA_PATH="$PWD/prefix/share/lua/%s/?.lua" LUA_CPATH="$PWD/prefix/lib/lua/%s/?.so" '
  return format:format(version, version)
end

-- Checks that a command runs the probe to the same instruction set and bits as this build does.
function install.assert_probe(directory, command)
  local expected = shell.output { shell.lua, install.probe }
  assert.matches("^%w+\nflee\n.*\nfalse\tfalse\n$", expected)
  assert.equal(expected, install.output(directory, command .. " " .. shell.quote(install.probe)))
end

-- Compiles one of the games, with warnings as errors, to the workspace's file `game`.
function install.compile(workspace, compiler, game, flags)
  local line = 'export PKG_CONFIG_PATH="$PWD/prefix/lib/pkgconfig"; '
    .. '%s -Wall -Wextra -Wpedantic -Werror %s -x none %s -Wl,-rpath,"$PWD/prefix/lib" -o game'
  install.output(workspace, line:format(compiler, shell.quote(install.games .. "/" .. game), flags))
end

return install
