local command = require "support.command"
local expect = require "support.expect"
local decode_json = require "utility.tune.base.decode_json"
local json = require "utility.files.json"
local shell = require "support.shell"
local statistics = require "utility.tune.simulate.statistics"
local tune = require "utility.tune"
local u = require "utility"

local brain = u.brain { u.action("a"), u.action("b", { weight = 2 }) }

-- A hill with its top at a.weight = 1.7 and b.weight = 0.6, and luck that depends on the seed.
local hill = {
  brain = brain,
  run = function(given, seed)
    local params = given:params()
    local a, b = params["a.weight"] - 1.7, params["b.weight"] - 0.6
    return { height = seed - a * a - b * b, odd = seed % 2 == 1 }
  end,
}

local WEIGHTS = { { path = "a.weight", from = 0, to = 2, count = 3 } }

local function shards_of(count, options)
  local list = {}
  for i = 1, count do
    local shard =
      tune.simulate(hill, { vary = options.vary, seeds = options.seeds, shard = { i, count } })
    list[i] = decode_json(tostring(shard))
  end
  return list
end

describe("confidence intervals", function()
  it("follow Student's t", function()
    for count, quantile in pairs { [2] = 12.7062, [10] = 2.2622, [11] = 2.2281, [31] = 2.0423 } do
      local samples = {}
      for i = 1, count do
        samples[i] = i
      end
      local estimate = statistics.estimate(samples)
      expect.near((count + 1) / 2, estimate.mean, 1e-12)
      expect.near(quantile, (estimate.high - estimate.mean) / math.sqrt((count + 1) / 12), 1e-4)
    end
    assert.same({ mean = 3 }, statistics.estimate { 3 })
  end)

  -- So many of the first value, then so many of the second, and zeros up to the count.
  local function samples_of(count, ones, minus_ones)
    local samples = {}
    for i = 1, count do
      samples[i] = i <= ones and 1 or i <= ones + (minus_ones or 0) and -1 or 0
    end
    return samples
  end

  local function binomial(count, hits, rate)
    local chance = rate ^ hits * (1 - rate) ^ (count - hits)
    for i = 1, hits do
      chance = chance * (count + 1 - i) / i
    end
    return chance
  end

  local function holds(estimate, truth)
    return estimate.low <= truth and truth <= estimate.high and 1 or 0
  end

  it("of a boolean cover its rate about 95 times in 100, however high or low", function()
    for _, count in ipairs { 10, 20, 100 } do
      local total = 0
      for percent = 1, 99 do
        local rate, covered = percent / 100, 0
        for hits = 0, count do
          local estimate = statistics.rate(samples_of(count, hits))
          covered = covered + binomial(count, hits, rate) * holds(estimate, rate)
        end
        assert(covered > 0.9, ("%d seeds cover %g with chance %g"):format(count, rate, covered))
        total = total + covered
      end
      expect.near(0.95, total / 99, 0.01)
    end
    local all = statistics.rate(samples_of(20, 20))
    expect.near(20 / (20 + 1.96 ^ 2), all.low, 1e-5)
    assert.same({ 1, 1 }, { all.mean, all.high })
  end)

  it("of the change in a boolean cover it as often, also where few seeds differ", function()
    local count, zeros = 20, samples_of(20, 0)
    for _, gain in ipairs { 0, 0.02, 0.05, 0.2, 0.5, 0.7 } do
      for _, loss in ipairs { 0, 0.02, 0.1, 0.25 } do
        local covered = 0
        for gains = 0, count do
          for losses = 0, count - gains do
            local change = statistics.change(zeros, samples_of(count, gains, losses), true)
            local chance = binomial(count, gains, gain)
              * binomial(count - gains, losses, loss / (1 - gain))
            covered = covered + chance * holds(change, gain - loss)
          end
        end
        assert(covered > 0.92, ("%g gained, %g lost: %g"):format(gain, loss, covered))
      end
    end
  end)
end)

describe("a sweep", function()
  it("runs every combination with the same seeds, and compares seed by seed", function()
    local vary = { WEIGHTS[1], { path = "b.weight", values = { 0.6, 1.6 } } }
    local rows = tune.simulate(hill, { vary = vary, seeds = 4 }).rows
    assert.equal(6, #rows)
    assert.same({ ["a.weight"] = 1, ["b.weight"] = 1.6 }, rows[4].params)
    expect.near(2.5 - 0.49 - 1, rows[4].metrics.height.mean)
    expect.near(0.5, rows[4].metrics.odd.mean)
    expect.near(-1, rows[2].metrics.height.change.low)
  end)

  it("prints a boolean with its interval, and marks no change that two seeds could fake", function()
    local function run(given, seed)
      return { won = given:params()["a.weight"] > 0, one = 1, mixed = seed > 1 and 5 }
    end
    local function sweep(seeds)
      return tune.simulate({ brain = brain, run = run }, { vary = WEIGHTS, seeds = seeds })
    end
    assert.matches("1 ± 0 +0.000 %(0.000 to 0.161%)\n", tostring(sweep(20)))
    assert.matches("1 ± 0 +1.000 %(0.839 to 1.000%) %*\n", tostring(sweep(20)))
    assert.is_nil(sweep(20).rows[1].metrics.mixed.is_rate)
    assert.not_matches("*", tostring(sweep(2)), 1, true)
    for direction, seeds in pairs { [true] = 20, [false] = 2 } do
      local options = { vary = WEIGHTS, seeds = seeds, minimise = "won" }
      assert.equal(direction, tune.simulate({ brain = brain, run = run }, options).improved)
    end
  end)

  it("is the same when merged from any number of shards, in any order", function()
    local options = { vary = WEIGHTS, seeds = 3 }
    for _, count in ipairs { 1, 4, 11 } do
      local list = shards_of(count, options)
      table.insert(list, table.remove(list, 1))
      assert.equal(json.encode(tune.simulate(hill, options)), json.encode(tune.merge(list)))
    end
  end)

  it("refuses shards that are missing, repeated, damaged or of another sweep", function()
    local one, two = (table.unpack or unpack)(shards_of(2, { seeds = 4 }))
    local cut = shards_of(2, { seeds = 4 })[2]
    local foreign, odd = shards_of(2, { seeds = 4 })[2], shards_of(2, { seeds = 4 })[2]
    table.remove(cut.runs)
    foreign.lua, odd.booleans = one.lua == "LuaJIT" and "Lua 5.4" or "LuaJIT", true
    assert.equal(package.loaded.jit and "LuaJIT" or _VERSION, one.lua)
    for fragment, list in pairs {
      ["shard 2/2 is missing"] = { one },
      ["shard 2/2 is given twice"] = { one, two, two },
      ["another sweep"] = { one, shards_of(2, { seeds = 6 })[2] },
      ["is damaged"] = { one, cut },
      ["damaged; run it again"] = { one, odd },
      ["run all under one Lua"] = { one, foreign },
      ["has version 2"] = { { format = "utility-shard", version = 2 } },
      ["no shards"] = {},
    } do
      expect.raises(function()
        tune.merge(list)
      end, fragment)
    end
  end)

  it("names a wrong option before it runs anything", function()
    for fragment, options in pairs {
      ['did you mean "a.weight"'] = { vary = { { path = "a.wieght", values = { 1 } } } },
      ["got -1"] = { vary = { { path = "a.weight", from = 1, to = -1, count = 2 } } },
      ["varied twice"] = { vary = { WEIGHTS[1], WEIGHTS[1] } },
      ["exceed the limit"] = { vary = WEIGHTS, seeds = 1e6 },
      ["I from 1 to N"] = { shard = { 3, 2 } },
      ["cannot be sharded"] = { shard = { 1, 2 }, maximise = "height" },
    } do
      expect.raises(function()
        tune.simulate({ brain = brain, run = error }, options)
      end, fragment)
    end
  end)

  it("gives nil and a message for a file that cannot be read", function()
    assert.matches("nowhere.lua", select(2, tune.simulate "nowhere.lua"))
    assert.matches("nowhere.csv", select(2, tune.simulate { brain = "nowhere.csv", run = error }))
  end)

  it("says that a trace cannot be played", function()
    assert.matches("it is a trace", (select(2, tune.simulate "tests/lua/fixtures/v1/guard.jsonl")))
  end)

  it("names the run in which the designer's code goes wrong", function()
    local function refuses(last, ...)
      local function run(_, seed)
        return seed < 3 and { n = 1 } or last()
      end
      expect.raises(function()
        tune.simulate({ brain = brain, run = run }, { vary = WEIGHTS })
      end, ...)
    end
    -- stylua: ignore start
    refuses(function() error("boom") end, "seed 3, a.weight=0", "boom")
    refuses(function() return { n = 0 / 0 } end, 'metric "n" must be a finite number')
    refuses(function() return { n = 1, m = 2 } end, 'only some runs give the metric "m"')
    refuses(function() return 7 end, "metrics by name")
    -- stylua: ignore end
  end)
end)

describe("a simulated project", function()
  local tea = u.action("make tea", { duration = 1 })
  local game =
    { guard = brain, dice = u.brain { select = u.weighted {}, u.action "a", u.action "b" } }
  game.tea, game.rules = tea, 7

  it("is varied by its own paths, adverts included, and comes fresh to each run", function()
    local function run(given)
      local world, agent, draws = u.world(), {}, 0
      world:add(agent, u.brain { adverts = true, u.action "idle" })
      world:advertise({}, given.tea)
      world:tick(0.1)
      for i = 1, 20 do
        draws = draws + (given.dice:decide {} == "a" and 2 ^ i or 0)
      end
      local b = given.guard:params()["b.weight"]
      return { tea = world:current(agent) == "make tea", b = b, draws = draws, rules = given.rules }
    end
    local vary = {
      { path = "make tea/weight", values = { 0.5, 2 } },
      { path = "guard/b.weight", values = { 5 } },
    }
    local rows = tune.simulate({ brain = game, run = run }, { vary = vary, seeds = 2 }).rows
    local first, second = rows[1].metrics, rows[2].metrics
    assert.same({ 0, 1, 5, 7 }, { first.tea.mean, second.tea.mean, first.b.mean, first.rules.mean })
    assert.equal(first.draws.mean, second.draws.high)
  end)

  it("names the nearest path", function()
    expect.raises(function()
      tune.simulate(
        { brain = game, run = error },
        { vary = { { path = "guard/a.wieght", values = { 1 } } } }
      )
    end, 'did you mean "guard/a.weight"')
  end)
end)

describe("a search", function()
  it("climbs over every weight unless told which, and confirms the gain", function()
    local result = tune.simulate(hill, { maximise = "height", seeds = 2 })
    expect.near(1.7, result.params["a.weight"], 0.04)
    expect.near(0.6, result.params["b.weight"], 0.04)
    assert.is_true(result.improved)
  end)

  it("climbs over a group's weight too", function()
    local grouped = u.brain { u.group("work", { u.action("dig", { weight = "zeal" }) }) }
    local function run(given)
      return { miss = math.abs(given:params()["work.weight"] - 1.5) }
    end
    local result = tune.simulate({ brain = grouped, run = run }, { minimise = "miss", seeds = 2 })
    expect.near(1.5, result.params["work.weight"], 0.04)
  end)

  it("keeps to its ranges and its budget", function()
    local result =
      tune.simulate(hill, { minimise = "height", vary = WEIGHTS, seeds = 2, budget = 4 })
    assert.same({ { ["a.weight"] = 0 }, 4 }, { result.params, result.tried })
  end)

  it("does not take luck for a gain", function()
    local function run(given, seed)
      return { luck = (given:params()["a.weight"] * 7919 * seed * seed + seed) % 13 }
    end
    local result = tune.simulate({ brain = brain, run = run }, { maximise = "luck", seeds = 6 })
    assert.is_number(result.params["a.weight"])
    assert.is_false(result.improved)
  end)

  it("names the nearest metric", function()
    expect.raises(function()
      tune.simulate(hill, { maximise = "hieght" })
    end, 'did you mean "height"')
  end)
end)

describe("utility simulate", function()
  local folder = require "support.folder"(teardown).path
  setup(function()
    shell.write(folder .. "/rules.lua", "return { top = 3 }")
    shell.write(
      folder .. "/sim.lua",
      [[
      local u, rules, runs = require "utility", require "rules", 0
      return {
        brain = u.brain { select = u.weighted {}, u.action("a"), u.action("b") },
        run = function(brain)
          runs = runs + 1
          print("chatter")
          local gap = brain:params()["a.weight"] - rules.top
          return { runs = runs, a = brain:decide {} == "a", luck = math.random(), fit = -gap * gap }
        end,
      }]]
    )
  end)

  it("gives the same bytes through GNU parallel as in one process #slow", function()
    for simulation, path in pairs {
      [folder .. "/sim.lua"] = "a.weight",
      ["examples/tuning/night.lua"] = "flee.weight",
    } do
      local line = ("%s simulate %s --vary %s=1:3:3 --seeds 5"):format(
        command.line,
        simulation,
        path
      )
      local spread = ("parallel --will-cite -q %s --shard {}/4 ::: 1 2 3 4"):format(line)
      local merged = shell.output(("%s | %s simulate --merge --json"):format(spread, command.line))
      assert.equal(shell.output(line .. " --json"), merged)
      assert.equal(3, #decode_json(merged).rows)
    end
  end)

  it("starts each run afresh, and keeps what it prints out of the result", function()
    local result = command.json { "simulate", folder .. "/sim.lua", "--seeds", "3" }
    assert.same({ mean = 1, low = 1, high = 1 }, result.rows[1].metrics.runs)
  end)

  it("writes what a search finds on top of the tuning that it was given", function()
    local given, found = shell.write(folder .. "/given", "b.weight = 7\n"), folder .. "/found"
    local line =
      "%s simulate %s/sim.lua --maximise fit --vary a.weight=0:8 --seeds 2 --tuning %s -o %s"
    shell.output(line:format(command.line, folder, given, found))
    assert.matches("b.weight = 7\na.weight = 3\n", shell.read(found), 1, true)
  end)

  it("searches a project from a path, and keeps the lines of a file that it replaces", function()
    shell.write(
      folder .. "/game.lua",
      'local u = require "utility" return { wolf = u.brain { u.action "a" } }'
    )
    local source = 'return { brain = "game.lua", run = function(game) '
      .. 'return { w = game.wolf:params()["a.weight"] } end }'
    local simulation, found =
      shell.write(folder .. "/wolves.lua", source), folder .. "/wolves.tuning"
    shell.write(found, "wolf/a.cooldown = 2\n")
    local result =
      command.run { "simulate", simulation, "--maximise", "w", "--seeds", "1", "-o", found }
    assert.matches("no longer apply", result.stderr)
    assert.matches("\nwolf/a.weight = 2\n", shell.read(found))
    assert.matches("# wolf/a.cooldown = 2", shell.read(found), 1, true)
  end)

  it("replaces only a shard with a shard, and no source with a tuning file", function()
    local simulation, shard = folder .. "/sim.lua", folder .. "/shard"
    local function status(option, argument, output)
      local words = { "simulate", simulation, "--seeds", "1", option, argument, "-o", output }
      return command.run(words).status
    end
    local before = shell.read(simulation)
    assert.same({ 0, 0 }, { status("--shard", "1/1", shard), status("--shard", "1/1", shard) })
    assert.same(
      { 2, 2 },
      { status("--shard", "1/1", simulation), status("--maximise", "fit", simulation) }
    )
    assert.equal(before, shell.read(simulation))
  end)

  it("merges shards that a shell has saved as UTF-16", function()
    local plain = "tests/lua/fixtures/v1/shards.jsonl"
    local wide = shell.write(folder .. "/wide", "\255\254" .. shell.read(plain):gsub(".", "%0\0"))
    local wanted = command.json { "simulate", "--merge", plain }
    assert.same(wanted, (command.json { "simulate", "--merge", wide }))
  end)

  it("merges shards of version 1", function()
    local result = command.json { "simulate", "--merge", "tests/lua/fixtures/v1/shards.jsonl" }
    assert.same(
      { 1.5, 4 },
      { result.rows[1].metrics.kills.mean, result.rows[2].metrics.kills.mean }
    )
  end)
end)
