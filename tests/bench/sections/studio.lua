-- How soon the studio's page repaints after an edit, alone and while a long trace is being read.
-- This makes the files, and ../studio.js drives the browser.
local settings = require "bench.settings"
local shell = require "support.shell"
local u = require "utility"
local workloads = require "bench.workloads"

local AGENTS, RECORDED_TICKS, DECISIONS = 100, 50, 1e6

local BRAIN = [[
package.path = %q .. package.path
local workload = require("bench.workloads").skirmish { agents = 1 }
return require("bench.contenders").brain(workload, "fields")
]]

local function record(brain, path)
  local agents, world = workloads.skirmish({ agents = AGENTS }).agents, u.world()
  for _, agent in ipairs(agents) do
    world:add(agent, brain)
  end
  local recorder = assert(world:record(path))
  for tick = 1, RECORDED_TICKS do
    local name = "input" .. tick % 12 + 1
    for _, agent in ipairs(agents) do
      agent[name] = (agent[name] + 37) % 100
    end
    world:tick(1)
  end
  recorder:stop()
end

-- Repeats the recorded decisions at later and later times.
local function lengthen(path)
  local head, body = shell.read(path):match('^(.-\n)({"t":.*)$')
  local file = assert(io.open(path, "wb"))
  file:write(head)
  for round = 1, settings.check and 1 or DECISIONS / AGENTS / RECORDED_TICKS do
    file:write((body:gsub('{"t":(%d+)', function(t)
      return '{"t":' .. tonumber(t) + (round - 1) * RECORDED_TICKS
    end)))
  end
  assert(file:close())
end

local function run()
  local folder = shell.tempdir()
  local search_path = ("%s/tests/?.lua;%s/tests/lua/?.lua;"):format(shell.root, shell.root)
  local brain = shell.write(folder .. "/brain.lua", BRAIN:format(search_path))
  local trace = folder .. "/trace.jsonl"
  record(assert(u.load(brain)), trace)
  lengthen(trace)
  local result = shell.run { "node", "tests/bench/studio.js", brain, trace }
  shell.remove(folder)
  io.write(result.stdout)
  assert(result.status == 0, result.stderr)
end

return { run = run }
