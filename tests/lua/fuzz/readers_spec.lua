-- Feeds damaged files to each reader. Whatever it gets, a reader gives a result, or nil and a
-- message that names the file. UTILITY_FUZZ sets the number of rounds, for a longer run.
local check = require "utility.declare.check"
local load = require "utility.tune.trace.load"
local mutate = require "support.mutate"
local new_random = require "support.random"
local projects = require "utility.declare.project"
local rounds = require "support.rounds"
local shell = require "support.shell"
local tune = require "utility.tune"
local tuning = require "utility.files.tuning"
local u = require "utility"
local village = require "support.village"

local ROUNDS = rounds.fuzz(400)
local FIXTURE = "tests/lua/fixtures/v1/guard"

describe("a damaged", function()
  local folder = require "support.folder"(teardown)

  -- `read(path, seed)` returns what the reader does; `verify` checks a result.
  local function fuzz(name, sample_for, read, verify)
    local path, accepted = folder:fresh(name), 0
    for seed = 1, ROUNDS do
      local content = mutate(new_random(seed), sample_for(seed))
      local ok, problem = pcall(function()
        local result, message = read(shell.write(path, content), seed)
        if result then
          accepted = accepted + 1
          verify(result, content)
        else
          assert(message:find(name, 1, true) and not message:find("%.lua:%d"), message)
        end
      end)
      assert(ok, ("seed %d: %s"):format(seed, tostring(problem)))
    end
    assert.is_true(accepted > ROUNDS / 20 and accepted < ROUNDS)
  end

  it("sheet is refused, or is a brain that survives export", function()
    local sample = shell.read(FIXTURE .. ".csv")
    local samples = { sample, (sample:gsub(",", ";")), "\255\254" .. sample:gsub(".", "%0\0") }
    fuzz("brain.csv", function(seed)
      return samples[seed % 5] or sample
    end, function(path)
      return u.load(path)
    end, function(brain)
      local sheet = tune.export(brain)
      local copy = assert(u.load(shell.write(folder.path .. "/copy.csv", sheet.csv)))
      assert.equal(sheet.csv, tune.export(copy).csv)
    end)
  end)

  it("tuning file is refused, or can be rewritten with other numbers", function()
    local brain, sample = u.load(FIXTURE .. ".csv"), shell.read(FIXTURE .. ".tuning")
    fuzz("brain.tuning", function()
      return sample
    end, function(path)
      local tuned, changes = tuning.apply(brain, path)
      return tuned and { path = path, changes = changes }, changes
    end, function(read)
      read.changes["flee.health.m"], read.changes.momentum = -1.125, nil
      assert(tuning.write(read.path, brain, read.changes))
      assert.same(read.changes, (select(2, tuning.apply(brain, read.path))))
    end)
  end)

  local brains, traces = {}, {}
  setup(function()
    for i, select in ipairs { u.best(), u.weighted {}, u.softmax {}, u.best() } do
      local made, path = village.new(3 * i, select), folder:fresh("t")
      local recorder =
        made.world:record(path, { agents = { made.agents[1] }, candidates = 2 ^ i / 2 })
      for _ = 1, 3 do
        made.tick()
      end
      recorder:stop()
      brains[i], traces[i] = made.brain, shell.read(path)
    end
  end)

  local function verify_replay(result)
    assert.is_true(result.changed <= result.decisions)
    assert.matches("would change", tostring(result))
  end

  it("trace is refused, or gives a result that prints", function()
    fuzz("trace.jsonl", function(seed)
      return traces[seed % 4 + 1]
    end, function(path, seed)
      return tune.replay(brains[seed % 4 + 1], path)
    end, verify_replay)
  end)

  -- Any other error than a failed check passes through.
  local function try_tools(read)
    local project = projects.of("test", read.subject)
    projects.list_params(project)
    local brain = project.brains[1].value
    for _, name in ipairs { "explain", "plot", "export" } do
      check.try(require("utility.tune.tools." .. name).run, brain)
    end
    local result, message = tune.replay(read.subject, read.path)
    return result and verify_replay(result)
      or assert(result or not message:find("%.lua:%d"), message)
  end

  it("definition in a trace is refused, or is a project that the tools take", function()
    local before, after = {}, {}
    fuzz("project.jsonl", function(seed)
      local trace, starts = traces[seed % 4 + 1], {}
      for start in trace:gmatch('"definition":()') do
        starts[#starts + 1] = start
      end
      local start = starts[math.floor(seed / 4) % #starts + 1]
      local definition, stop = trace:match("(%b{})()", start)
      before[seed], after[seed] = trace:sub(1, start - 1), trace:sub(stop)
      return definition
    end, function(path, seed)
      shell.write(path, before[seed] .. shell.read(path) .. after[seed])
      before[seed], after[seed] = nil, nil
      local subject, message = load(path)
      return subject and { subject = subject, path = path }, message
    end, try_tools)
  end)
end)
