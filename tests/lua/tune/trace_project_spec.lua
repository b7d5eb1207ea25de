local command = require "support.command"
local json = require "utility.files.json"
local load = require "utility.tune.trace.load"
local new_game = require "support.random_game"
local new_random = require "support.random"
local projects = require "utility.declare.project"
local rounds = require "support.rounds"
local shell = require "support.shell"
local tune = require "utility.tune"
local u = require "utility"
local value = require "utility.declare.value"

local SEEDS = math.ceil(rounds.fuzz(400) / 16)

local health = u.input("health", { range = { 0, 100 } })

local function guard(extra)
  local definition = extra or { name = "guard" }
  table.insert(definition, u.action("flee", { u.consider(health, u.linear { m = -1, b = 1 }) }))
  table.insert(definition, u.action("rest", { u.consider(health) }))
  return u.brain(definition)
end

local function plan_of(member)
  return value.spec(member, "brain") and value.spec(member).plan
    or require("utility.declare.advert").plan(member)
end

local function input_of(member, name)
  return require("utility.tables").by_name(plan_of(member).inputs)[name]
end

local UNRECORDED =
  { label = 1, identity = 1, is_boolean = 1, start = 1, stop = 1, update = 1, valid = 1 }

-- A plan as data, in which each of the game's tables and functions is numbered as it is first met.
local function as_data(item, key, met)
  local is_list = key == "value" and type(item) == "table" and not (item.keys or item.table)
  if type(item) == "function" or key == "table" or is_list then
    met[item], met.count = met[item] or met.count + 1, met.count + (met[item] and 0 or 1)
    return type(item) .. met[item]
  elseif type(item) ~= "table" then
    return item
  end
  local data = {}
  for i, inner in ipairs(item) do
    data[i] = as_data(inner, i, met)
  end
  for _, name in ipairs(require("utility.text").sorted_keys(item)) do
    data[name] = not UNRECORDED[name] and as_data(item[name], name, met) or nil
  end
  return data
end

describe("the project of a trace", function()
  local folder = require "support.folder"(teardown)

  -- `play(world)` adds agents and ticks.
  local function recorded(play, options)
    local world, path = u.world(options), folder:fresh("trace.jsonl")
    local recorder = assert(world:record(path))
    play(world)
    world:tick(1)
    recorder:stop()
    return path
  end

  local function recorded_brains(...)
    local brains = { ... }
    return recorded(function(world)
      for _, brain in ipairs(brains) do
        world:add({ health = 30, x = 0, y = 0 }, brain)
      end
    end)
  end

  it("has the plans, the paths and the score bits of a random game", function()
    local explained, adverts = 0, 0
    for seed = 1, SEEDS do
      local selectors = { u.weighted { top = 3, reroll = 0.3 }, u.softmax { per_action = true } }
      local options = { agents = 3, list_size = 3, select = selectors[seed % 5] }
      options.groups, options.control = seed % 2 == 0, seed % 2 == 0
      local game = new_game(seed, options)
      local path, brain = folder:fresh("trace"), game.brains[1]
      local recorder = game.world:record(path)
      for _ = 1, 4 do
        game:tick()
      end
      recorder:stop()
      local loaded = assert(load(path))
      local project = projects.of("test", loaded)
      local rebuilt = project.brains[1].value
      assert.same(
        as_data(plan_of(brain), nil, { count = 0 }),
        as_data(plan_of(rebuilt), nil, { count = 0 })
      )
      assert.same(brain:params(), rebuilt:params())
      for offer, action in pairs(game.adverts) do
        local twin = not project.is_lone and loaded[offer.name]
        if twin then
          adverts = adverts + 1
          assert.same(
            as_data(plan_of(action), nil, { count = 0 }),
            as_data(plan_of(twin), nil, { count = 0 })
          )
        end
      end
      local replayed, message = tune.replay(loaded, path)
      if replayed then
        assert.same({ seed, 0, 0 }, { seed, replayed.changed, replayed.incomplete })
        local random, situation = new_random(seed), {}
        for _, input in ipairs(plan_of(rebuilt).inputs) do
          input.is_boolean = nil -- Only the trace knows it, and it changes what is assumed.
          local is_plain = input.of == "agent" and not input.implied and not input.values
          situation[input.name] = is_plain and random:between(0, 1) or nil
        end
        local wanted = json.encode(tune.explain(brain, situation).candidates)
        assert.equal(wanted, json.encode(tune.explain(rebuilt, situation).candidates))
        explained = explained + 1
      else
        assert.matches("discontent of goal", message)
      end
    end
    assert.is_true(explained > SEEDS / 2 and adverts > 0)
  end)

  it("has one stand-in for each table or function, across brains and adverts", function()
    local foes, moods, first = { { x = 1, y = 1 } }, {}, nil
    local function fear()
      return 0.5
    end
    local function action(name, targets)
      local mood = u.input(name .. " mood", { field = moods, default = 1 })
      local hp =
        u.input("hp", { field = "stats.hp", values = { hurt = 0.2, [7] = 1 }, default = 1 })
      local terms =
        { u.consider(mood), u.consider(u.input("fear", { get = fear })), u.consider(hp) }
      terms.targets = targets
      return u.action(name, terms)
    end
    local path = recorded(function(world)
      first =
        u.brain { name = "a", adverts = true, action("hit", foes), action("see", { foes[1] }) }
      world:add({ x = 0, y = 0 }, first)
      world:add({ x = 0, y = 0 }, u.brain { name = "b", action("run", foes) })
      world:advertise({}, action("sit"))
    end)
    local project = assert(load(path))
    local a, b = plan_of(project.a), plan_of(project.b)
    assert.equal(a.lists[1].value, b.lists[1].value)
    assert.not_equal(a.lists[1].value, a.lists[2].value)
    assert.is_table(input_of(project.a, "hit mood").field.table)
    assert.equal(
      input_of(project.a, "hit mood").field.table,
      input_of(project.sit, "sit mood").field.table
    )
    assert.is_function(input_of(project.b, "fear").get)
    assert.equal(input_of(project.b, "fear").get, input_of(project.sit, "fear").get)
    assert.same({ keys = { "stats", "hp" } }, input_of(project.b, "hp").field)
    assert.same({ hurt = 0.2, [7] = 1 }, input_of(project.b, "hp").values)
  end)

  it("marks the inputs that were only ever true or false", function()
    local function considered(name)
      return u.consider(u.input(name))
    end
    local brain =
      u.brain { u.action("a", { considered "armed", considered "one", considered "mixed" }) }
    local path = recorded(function(world)
      local agent = { armed = true, one = 1, mixed = true }
      world:add(agent, brain)
      world:tick(1)
      agent.armed, agent.mixed = false, 0.5
    end)
    local marks = {}
    for i, input in ipairs(plan_of(assert(load(path))).inputs) do
      marks[i] = input.is_boolean or false
    end
    assert.same({ true, false, false }, marks)
  end)

  it("has the source's numbers, which a tuning file overrides as in the game", function()
    local tuning =
      folder:write("game.tuning", "guard/flee.weight = 3\nrest.cooldown = 2\ntea/weight = 4\n")
    local brain, tea = guard { name = "guard", adverts = true }, u.action("tea", { weight = 0.1 })
    local path = recorded(function(world)
      world:watch(tuning)
      world:add({ health = 30 }, brain)
      world:advertise({}, tea)
    end)
    local project, _, notes = load(path)
    assert.same(brain:params(), project.guard:params())
    assert.equal(0.1, plan_of(project.tea).actions[1].weight)
    assert.matches("had tuned 3 numbers, which this leaves out; add --tuning", notes[1], 1, true)
    project, _, notes = load(path, { tuning = tuning })
    assert.same(
      { 3, 2, {} },
      { project.guard:params()["flee.weight"], project.guard:params()["rest.cooldown"], notes }
    )
    assert.equal(0, tune.replay(project, path).changed)
  end)

  it("takes the brain that was swapped in last, and says when others had its name", function()
    local old, new = guard(), guard():with { ["flee.weight"] = 7 }
    local project, _, notes = load(recorded(function(world)
      world:add({ health = 30 }, old)
      world:tick(1)
      world:swap(old, new)
    end))
    assert.same({ 7, {} }, { project.guard:params()["flee.weight"], notes })
    project, _, notes = load(recorded_brains(old, new))
    assert.equal(7, project.guard:params()["flee.weight"])
    assert.matches('brains that differ under the name "guard"', notes[1])
    assert.same({}, (select(3, load(recorded_brains(old, guard())))))
  end)

  it("takes of variants the one that decided most, and its verdicts say so", function()
    local usual = guard { name = "guard", adverts = true }
    local project = load(recorded(function(world)
      for i, brain in ipairs { usual, usual, usual:with { ["flee.weight"] = 7 } } do
        world:add({ health = 30, x = 0, y = 0 }, brain)
        world:advertise({ x = 0, y = 0 }, u.action("tea", { weight = i }))
      end
    end))
    assert.same(usual:params(), project.guard:params())
    local outcome = tune.test(project, { avoid = "tea" }).scenarios[1]
    local assumed = table.concat(outcome.assumptions, "; ")
    assert.matches('this brain, not a variant of it; every object offers the same "tea"', assumed)
  end)

  it("tells brains apart in which different inputs read one table", function()
    local function reading(first, second)
      local a, b =
        u.input("a", { field = first, default = 0 }), u.input("b", { field = second, default = 0 })
      return u.brain { name = "guard", u.action("x", { u.consider(a), u.consider(b) }) }
    end
    local shared = {}
    assert.equal(1, #select(3, load(recorded_brains(reading(shared, shared), reading({}, {})))))
    assert.equal(0, #select(3, load(recorded_brains(reading({}, {}), reading({}, {})))))
  end)

  it("takes no input for a boolean that was a number before a tuning file changed", function()
    local odd = u.action("odd", { u.consider(u.input "cover", u.gaussian { m = 0.1 }) })
    local brain = u.brain { name = "g", odd, u.action("ok", { weight = 0.6 }) }
    local function verdict(first)
      local project = load(recorded(function(world)
        local agent = { cover = first }
        world:add(agent, brain)
        world:tick(1)
        agent.cover = false
        world:watch(folder:write("g.tuning", "ok.weight = 0.7"))
      end))
      return tune.test(project, { expect = "ok" }).scenarios[1]
    end
    assert.equal("refuted", verdict(0.5).status)
    assert.same({ '"cover" is only true or false' }, verdict(true).assumptions)
    assert.equal("proved", verdict(true).status)
  end)

  it("is a lone brain if that has no name, and else numbers those without one", function()
    assert.same(guard():params(), load(recorded_brains(guard {})):params())
    local project, _, notes = load(recorded_brains(guard(), guard {}, guard {}))
    assert.same({ "brain 2", "guard" }, require("utility.text").sorted_keys(project))
    assert.matches('called "brain 2" here; name it in the game', notes[1])
  end)

  it("gives no number that needs a function of the game's", function()
    local goal = u.goal("health", { discontent = math.abs })
    local path = recorded_brains(guard { name = "guard", goals = { goal } })
    local scenarios = folder:write(
      "s.lua",
      'return { { name = "s", given = { health = { 1, 9 } }, expect = "flee" } }'
    )
    for _, words in ipairs {
      { "replay" },
      { "explain" },
      { "map", "health" },
      { "explain", "--why-not", "rest" },
    } do
      table.insert(words, 2, path)
      local result = command.run(words)
      assert.same({ 2, "" }, { result.status, result.stdout })
      assert.matches("which a trace cannot hold; give the brain's own file", result.stderr)
    end
    local chosen = recorded_brains(guard {
      select = function(candidates)
        return candidates[#candidates]
      end,
    })
    assert.matches("undecided", command.run({ "test", chosen, scenarios }).stdout)
    assert.matches(
      "same place in the ranking",
      tune.replay(assert(load(chosen)), chosen).assumed[1]
    )
  end)

  it("is not in a trace of the first release, nor in one without decisions", function()
    local _, message = load "tests/lua/fixtures/v1/guard.jsonl"
    assert.matches("without whole definitions; record again with this release, or give", message)
    assert.matches("no decision yet", (select(2, load(recorded_brains()))))
  end)

  it("is refused, with the line and the member, if a definition is damaged", function()
    local content = shell.read(recorded_brains(guard()))
    for fragment, edit in pairs {
      ["input must be the place of an input, got 9"] = { '"input":1', '"input":9' },
      ["curve's kind must be"] = { '"linear"', '"wavy"' },
      ["curve has no m"] = { ',"m":%-1', "" },
      ['unknown option "haste"'] = { '"rank":0', '"rank":0,"haste":1' },
      ['two actions are named "flee"'] = { '"rest"', '"flee"' },
      ["has no source"] = { '"field":"health",', "" },
      ["range"] = { '"hi":100', '"hi":0' },
      ['did you mean "flee.weight"'] = { '"brain":1,', '"brain":1,"untuned":{"flee.wieght":1},' },
      ['unknown parameter "run.m"'] = { '"brain":1,', '"brain":1,"untuned":{"run.m":1},' },
    } do
      local _, message = load(folder:write("bad", (content:gsub(edit[1], edit[2]))))
      assert.matches("bad: line 2: ", message, 1, true)
      assert.matches(fragment, message, 1, true)
    end
  end)

  it("lets a fit write a tuning file that is right for the game that watches it #slow", function()
    local tuning, brain = folder:write("game.tuning", "guard/flee.weight = 9\n"), guard()
    local world, agent = u.world(), { health = 60 }
    world:watch(tuning)
    world:add(agent, brain)
    local path = folder:fresh("game.jsonl")
    local recorder = assert(world:record(path))
    world:tick(1)
    recorder:stop()
    local source = 'return { { name = "a", given = { health = { 0, 65 } }, expect = "flee" }, '
      .. '{ name = "b", given = { health = { 75, 100 } }, expect = "rest" } }'
    local result = command.run { "fit", path, folder:write("s.lua", source), "-o", tuning }
    assert.equal(0, result.status, result.stdout .. result.stderr)
    for points, wanted in pairs { [65] = "flee", [75] = "rest" } do
      agent.health = points
      world:tick(1)
      assert.equal(wanted, (world:current(agent)))
    end
  end)
end)
