-- Runs the `$ ` lines of a page's console blocks, and holds each to the output that the page shows.
local assert = require "luassert"
local command = require "support.command"
local lfs = require "lfs"
local shell = require "support.shell"

local console = {}

-- Each is { line =, output = }.
local function steps_of(page)
  local list = {}
  for block in shell.read(page):gmatch "\n```console\n(.-\n)```" do
    for line in block:gsub("\\\n", ""):gmatch "[^\n]*\n" do
      if line:find "^%$ " then
        list[#list + 1] = { line = line:sub(3), output = "" }
      else
        list[#list].output = list[#list].output .. line
      end
    end
  end
  return list
end

-- A Lua block that starts like `-- guard.lua` is that file: a quotation if `folder` has it, else new.
local function write_files(page, folder)
  for name, code in shell.read(page):gmatch "\n```lua\n%-%- ([%w_]+%.lua)\n(.-\n)```" do
    local path = folder .. "/" .. name
    if lfs.attributes(path) then
      assert.matches(code, shell.read(path), 1, true)
    else
      shell.write(path, code)
    end
  end
end

local function status_of(output)
  local lines = "\n" .. output
  return (lines:find "\nrefuted " or lines:find "\nwarning: ") and 1 or 0
end

-- Runs them in `folder`, which gets the files of `example` and of the page.
function console.run(page, example, folder)
  shell.output { "cp", "-R", example .. "/.", folder }
  write_files(page, folder)
  shell.write(folder .. "/utility", ('#!/bin/sh\nexec %s "$@"\n'):format(command.line))
  shell.output { "chmod", "+x", folder .. "/utility" }
  local env = { PATH = ("%s:%s/bin:%s"):format(folder, shell.build, os.getenv "PATH") }
  local steps = steps_of(page)
  assert.is_true(#steps > 1)
  for _, step in ipairs(steps) do
    local result = shell.run(step.line, { cwd = folder, env = env })
    assert.equal(step.output, result.stdout, step.line .. result.stderr)
    assert.equal(status_of(step.output), result.status, step.line)
  end
end

return console
