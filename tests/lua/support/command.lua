-- Runs the `utility` command of this build: `command.run { "explain", path, "health=3" }`.
local dkjson = require "dkjson"
local shell = require "support.shell"

local command = {}

-- The start of a line of shell that runs it.
command.line = shell.join { shell.lua, shell.root .. "/scripts/lib/command.lua" }

-- Returns { status =, stdout =, stderr = }. `options` are those of `shell.run`.
function command.run(arguments, options)
  return shell.run(command.line .. " " .. shell.join(arguments), options)
end

-- Adds --json, and returns the decoded output and the exit status.
function command.json(arguments, options)
  local words = { (table.unpack or unpack)(arguments) }
  words[#words + 1] = "--json"
  local result = command.run(words, options)
  local data = dkjson.decode(result.stdout)
  assert(data, "no JSON from the command:\n" .. result.stdout .. result.stderr)
  return data, result.status
end

return command
