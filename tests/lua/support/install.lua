-- What the specs of each way to install share. Their games are in tests/install.
local assert = require "luassert"
local shell = require "support.shell"

local install = {}

local UNSET_PATHS = "unset LUA LUA_PATH LUA_CPATH; "

install.games = shell.root .. "/tests/install"
install.probe = install.games .. "/probe.lua"

-- Runs a line of shell in `directory`, out of sight of this checkout's module.
function install.run(directory, line)
  return shell.run(UNSET_PATHS .. line, { cwd = directory })
end

-- As `run`, for a line that must succeed. Returns what it prints.
function install.output(directory, line)
  return shell.output(UNSET_PATHS .. line, { cwd = directory })
end

-- A new directory, with a copy of the checkout's sources in its folder `utility`.
function install.workspace()
  local directory = shell.tempdir()
  local skipped = "--exclude='./build*' --exclude=.git --exclude=node_modules --exclude='*.o'"
  local line = "mkdir utility && tar -C %s %s -c . | tar -C utility -x"
  install.output(directory, line:format(shell.quote(shell.root), skipped))
  return directory
end

-- Makes the workspace's folder `utility` a repository, whose one commit has the tag `release`.
function install.commit(workspace)
  local commit = "git -c user.name=test -c user.email= commit -qm Test"
  install.output(
    workspace .. "/utility",
    "git init -q && git add . && " .. commit .. " && git tag release"
  )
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

-- Checks a game that was built from cxx_host.cpp.
function install.assert_exceptions(directory, command)
  local script = shell.quote(install.games .. "/exceptions.lua")
  assert.equal("32 made, 32 destroyed\n", install.output(directory, command .. " " .. script))
end

-- Configures and builds one of the games for CMake, in a folder of the workspace with its name.
function install.with_cmake(workspace, game, options)
  local line = "cmake -G Ninja -S %s -B %s %s && cmake --build %s"
  install.output(
    workspace,
    line:format(shell.quote(install.games .. "/" .. game), game, options, game)
  )
end

-- Checks that a game finds what is installed in the workspace's folder `prefix`.
function install.assert_cmake_package(workspace)
  install.with_cmake(workspace, "package", '-DCMAKE_PREFIX_PATH="$PWD/prefix"')
  assert.equal("flee 0.75\n", install.output(workspace, "package/host"))
  install.assert_probe(workspace, "package/lua_host")
end

-- The sources of a Lua's library, such as lua5.4's, as a game would vendor them in that folder.
function install.vendor_lua(workspace, name, folder)
  local line = 'source scripts/lib/common.sh && cp -r "$(upstream_sources "$0")/src" "$1"'
  shell.output { "bash", "-c", line, name, workspace .. "/" .. folder }
  install.output(workspace .. "/" .. folder, "rm -f lua.c luac.c print.c")
end

return install
