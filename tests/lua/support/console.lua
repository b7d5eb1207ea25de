-- Runs the `$ ` lines of a page's console blocks, and holds each to the output that the page shows.
local assert = require "luassert"
local command = require "support.command"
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

-- Runs them in `folder`, which gets a copy of the files in `example`.
function console.run(page, example, folder)
  shell.output { "cp", "-R", example .. "/.", folder }
  shell.write(folder .. "/utility", ('#!/bin/sh\nexec %s "$@"\n'):format(command.line))
  shell.output { "chmod", "+x", folder .. "/utility" }
  local env = { PATH = ("%s:%s/bin:%s"):format(folder, shell.build, os.getenv "PATH") }
  local steps = steps_of(page)
  assert.is_true(#steps > 1)
  for _, step in ipairs(steps) do
    local result = shell.run(step.line, { cwd = folder, env = env })
    assert.equal(step.output, result.stdout, step.line .. result.stderr)
    assert.equal(step.output:find "^refuted" and 1 or 0, result.status, step.line)
  end
end

return console
