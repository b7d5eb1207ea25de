-- Feeds damaged files to each reader. Whatever it gets, a reader gives a result, or nil and a
-- message that names the file. UTILITY_FUZZ sets the number of rounds, for a longer run.
local check = require "utility.declare.check"
local decode_json = require "utility.tune.base.decode_json"
local fuzz = require "support.fuzz"
local load = require "utility.tune.trace.load"
local mutate = require "support.mutate"
local projects = require "utility.declare.project"
local rounds = require "support.rounds"
local scenario_edit = require "utility.tune.model.scenario_edit"
local scenario_file = require "utility.tune.model.scenario_file"
local shards = require "utility.tune.simulate.shards"
local shell = require "support.shell"
local spoil = require "support.spoil"
local test = require "utility.tune.tools.test"
local tune = require "utility.tune"
local tuning = require "utility.files.tuning"
local u = require "utility"

local ROUNDS = rounds.fuzz(400)
local FIXTURES = "tests/lua/fixtures/v1/"

local PROJECT = [[
local u = require "utility"
return {
  guard = dofile "tests/lua/fixtures/grouped.lua",
  cook = dofile "examples/tuning/cook.lua",
  host = u.brain { name = "host", adverts = true, u.action("rest", { weight = 0.2 }) },
  tea = u.action("make tea", { duration = 3, u.consider(u.input "thirst") }),
  helpers = { limit = 2 },
}
]]

local PROJECT_TUNING = [[
# utility tuning 1
guard/combat.weight = 3   # shared
"guard/combat.health.y2": 0.25
rest.weight = 0,5
cook/buy.cost	9
make tea/duration = 2
# set aside: cook/fry.cost = 5
]]

-- stylua: ignore
local SCENARIOS = {
  {
    brain = "guard", name = "fights", expect = "combat", avoid = { "stab" },
    given = {
      health = { 60, 100 }, max_health = 100, ammo = 30, current = "shoot",
      targets = { combat = { { name = "wolf", current = true }, { same = 0 } } },
    },
  },
  {
    brain = "cook", expect = { "eat" }, avoid = "pick",
    given = { hunger = { 0.5, 1 }, cold = 0, has_meal = false, has_coin = { false, true } },
  },
  { brain = "host", adverts = { "make tea" }, given = { thirst = { 0.5, 1 } }, avoid = "rest" },
}

describe("a damaged", function()
  local folder = require "support.folder"(teardown)
  local project, recordings
  setup(function()
    project, recordings = assert(u.load(folder:write("game.lua", PROJECT))), fuzz.recordings(folder)
  end)

  -- `damage(random, seed)` gives a file's content, `read(path, seed)` returns what the reader does,
  -- and `verify` checks a result.
  local function fuzz_file(name, count, damage, read, verify)
    local path = folder:fresh(name)
    fuzz.run(count, function(random, seed)
      local result, message = read(shell.write(path, damage(random, seed)), seed)
      if result then
        verify(result, path)
      else
        assert(message:find(name, 1, true), message)
        if not message:find(name .. ":%d") then -- Lua's own errors in a user's code are the user's.
          fuzz.expect_words(message)
        end
      end
      return result
    end)
  end

  local function one_of(samples)
    return function(random)
      return mutate(random, random:pick(samples))
    end
  end

  it("sheet is refused, or is a brain that survives export", function()
    local sample = shell.read(FIXTURES .. "guard.csv")
    local samples = { sample, (sample:gsub(",", ";")), "\255\254" .. sample:gsub(".", "%0\0") }
    for i = 4, 7, 2 do
      samples[i], samples[i + 1] = tune.export(project.guard).csv, tune.export(project.cook).csv
    end
    fuzz_file("brain.csv", ROUNDS, one_of(samples), function(path)
      return u.load(path)
    end, function(brain)
      local sheet = tune.export(brain)
      local copy = assert(u.load(shell.write(folder.path .. "/copy.csv", sheet.csv)))
      assert.equal(sheet.csv, tune.export(copy).csv)
    end)
  end)

  local function fuzz_tuning(subject, sample, changed, dropped)
    fuzz_file("brain.tuning", ROUNDS, one_of { sample }, function(path)
      local tuned, changes = tuning.apply(subject, path)
      return tuned and changes, changes
    end, function(changes, path)
      changes[changed], changes[dropped] = 1.125, nil
      assert(tuning.write(path, subject, changes))
      assert.same(changes, (select(2, tuning.apply(subject, path))))
    end)
  end

  it("tuning file is refused, or can be rewritten with other numbers", function()
    local brain, sample = u.load(FIXTURES .. "guard.csv"), shell.read(FIXTURES .. "guard.tuning")
    fuzz_tuning(brain, sample, "flee.health.m", "momentum")
    fuzz_tuning(project, PROJECT_TUNING, "guard/rest.weight", "cook/buy.cost")
  end)

  it("project file is refused, or is a project that can be tuned", function()
    fuzz_file("game.lua", ROUNDS / 4, one_of { PROJECT }, function(path)
      return u.load(path)
    end, function(loaded)
      local whole = projects.of("test", loaded)
      local path = projects.list_params(whole)[1].path
      assert.equal(7, projects.list_params(projects.with(whole, { [path] = 7 }))[1].value)
    end)
  end)

  it("scenario file is refused, or gets verdicts and can be edited", function()
    local sample = "return " .. scenario_file.format(SCENARIOS):gsub("}, ", "}, -- ]] }\n")
    fuzz_file("scenarios.lua", ROUNDS / 4, function(random)
      local spoiled = random:chance(0.75)
        and check.try(scenario_file.format, spoil(random, SCENARIOS))
      return spoiled and "return " .. spoiled or mutate(random, sample)
    end, function(path)
      local scenarios, message = scenario_file.read(path)
      if not scenarios then
        return nil, message
      end
      return check.try(test.start, project, scenarios, { budget = 1e4 }, path)
    end, function(job, path)
      local verdicts, message = check.try(job.finish, job)
      fuzz.expect_words(message or tostring(verdicts))
      local bytes, problem = check.try(scenario_edit.apply, path, shell.read(path), 1, SCENARIOS[3])
      assert(problem or scenario_edit.same(SCENARIOS[3], scenario_file.parse(path, bytes)[1]))
    end)
  end)

  it("shard is refused, or joins the others in a sweep that prints", function()
    local simulation = { brain = project.host }
    function simulation.run(_, seed)
      return { kills = seed, won = seed == 1 }
    end
    local vary = { { path = "rest.weight", values = { 1, 2 } } }
    local lone = tune.simulate(simulation, { vary = vary, seeds = 2, shard = { 1, 1 } })
    local samples = { shell.read(FIXTURES .. "shards.jsonl"), tostring(lone) }
    fuzz.run(ROUNDS, function(random)
      local list = {}
      for line in fuzz.json_lines(random, random:pick(samples)):gmatch("[^\n]+") do
        list[#list + 1] = decode_json(line) or false
      end
      local sweep, message = check.try(shards.merge, list)
      fuzz.expect_words(message or tostring(sweep))
      assert(message or #sweep.rows * sweep.seeds == #list[1].runs * #list)
      return sweep
    end)
  end)

  local function verify_replay(result)
    assert.is_true(result.changed <= result.decisions)
    assert.matches("would change", tostring(result))
  end

  local function recording(seed)
    return recordings[seed % #recordings + 1]
  end

  it("trace is refused, or gives a result that prints", function()
    fuzz_file("trace.jsonl", ROUNDS, function(random, seed)
      return fuzz.json_lines(random, recording(seed).trace)
    end, function(path, seed)
      return tune.replay(recording(seed).brain, path)
    end, verify_replay)
  end)

  -- Any other error than a failed check passes through.
  local function try_tools(subject, path)
    local whole = projects.of("test", subject)
    projects.list_params(whole)
    for _, name in ipairs { "explain", "plot", "export" } do
      check.try(require("utility.tune.tools." .. name).run, whole.brains[1].value)
    end
    local result, message = tune.replay(subject, path)
    return result and verify_replay(result) or fuzz.expect_words(message or "")
  end

  it("definition in a trace is refused, or is a project that the tools take", function()
    fuzz_file("project.jsonl", ROUNDS, function(random, seed)
      local trace, starts = recording(seed).trace, {}
      for start in trace:gmatch('"definition":()') do
        starts[#starts + 1] = start
      end
      local start = random:pick(starts)
      local definition, stop = trace:match("(%b{})()", start)
      local damaged = fuzz.json_lines(random, definition):gsub("\n$", "")
      return trace:sub(1, start - 1) .. damaged .. trace:sub(stop)
    end, function(path)
      return load(path)
    end, try_tools)
  end)
end)
