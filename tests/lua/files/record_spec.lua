local dkjson = require "dkjson"
local expect = require "support.expect"
local random_brain = require "support.random_brain"
local rounds = require "support.rounds"
local shell = require "support.shell"
local tables = require "utility.tables"
local tune = require "utility.tune"
local u = require "utility"
local village = require "support.village"

local health = u.input("health", { range = { 0, 100 } })
local brain = u.brain {
  name = "guard",
  u.action("flee", { weight = 2, u.consider(health, u.linear { m = -1, b = 1 }) }),
  u.action("rest", { cooldown = 5, u.consider(health) }),
}

local function lines_of(path, wanted)
  local found = {}
  for line in io.lines(path) do
    local record = assert(dkjson.decode(line, 1, dkjson.null))
    found[#found + 1] = (record.type or record.format or "decision") == wanted and record or nil
  end
  return found
end

local function column(records, key)
  local values = {}
  for i, record in ipairs(records) do
    values[i] = record[key]
  end
  return values
end

describe("world:record", function()
  local folder = require "support.folder"(teardown)

  local function recording(agents, options, of)
    local world, path = u.world {}, folder:fresh("trace.jsonl")
    for _, agent in ipairs(agents) do
      world:add(agent, of or brain)
    end
    return world, path, assert(world:record(path, options))
  end

  it("has each tick's records on disk when the tick returns", function()
    local orc = { id = "orc", health = 100 / 3 + 50 }
    local world, path = recording { orc }
    assert.equal('{"format":"utility trace","version":1,"every":1}\n', shell.read(path))
    world:tick(0.5)
    assert.same({ { 100 / 3 + 50 } }, column(lines_of(path, "decision"), "inputs"))
    orc.health = 25
    world:tick(0.5)
    world:tick(0.5)
    local wanted = '{"t":1.5,"agent":"orc","brain":1,"action":"flee","score":1.5,"current":"flee",'
      .. '"inputs":[25],"scores":[1.5,"cooldown"]}\n'
    assert.equal(wanted, shell.read(path):match("[^\n]*\n$"))
  end)

  it("changes no decision", function()
    for seed in rounds.seeds(1, 12) do
      local select = ({ u.weighted {}, u.softmax { reroll = 0.5 } })[seed % 4]
      local plain, recorded = village.new(seed, select), village.new(seed, select)
      local recorder = recorded.world:record(folder:fresh("trace"), { every = 1 + seed % 2 })
      for _ = 1, 25 do
        assert.same(plain.tick(), recorded.tick())
      end
      recorder:stop()
    end
  end)

  it(
    "changes no draw among targets without ids, though it lists those that a decision skips",
    function()
      local function run(is_recorded)
        local skipped, drawn = { {}, {}, {} }, { { n = 1 }, { n = 2 }, { n = 3 } }
        local world, agent, picks = u.world { context = { drawn = drawn } }, {}, {}
        world:add(
          agent,
          u.brain {
            select = u.weighted { reroll = 1 },
            u.action("low", { targets = skipped }),
            u.action("high", { rank = 1, targets = "drawn" }),
          }
        )
        assert(not is_recorded or world:record(folder:fresh("trace")))
        for tick = 1, 30 do
          drawn[tick % 3 + 1] = { n = tick }
          world:tick(1)
          picks[tick] = select(2, world:current(agent)).n
        end
        return picks
      end
      assert.same(run(false), run(true))
    end
  )

  it("keeps what the decision skipped, but asks no callback behind a closed gate", function()
    local function input(name, get)
      return u.consider(u.input(name, { get = get }))
    end
    local wary = u.brain {
      u.action("win", { rank = 1 }),
      u.action("lose", { input("lazy", math.abs), input("broken", error) }),
      u.action("shut", { when = function() end, input("guarded", math.abs) }),
    }
    local world, path = recording({ -7 }, nil, wary)
    world:tick(1)
    assert.same({ 7, dkjson.null, 0, dkjson.null }, lines_of(path, "decision")[1].inputs)
    wary = u.brain { u.action("shut", { when = function() end, input("plain") }) }
    world, path = recording({ { plain = true } }, nil, wary)
    world:tick(1)
    assert.same({ 0, 1 }, lines_of(path, "decision")[1].inputs)
  end)

  it("records the values that were decided on, before any hook ran", function()
    local function move(agent)
      agent.x = 99
    end
    local walker =
      u.brain { u.action("go", { targets = { { id = "inn", x = 3, y = 4 } }, start = move }) }
    local world, path = recording({ { x = 1, y = 2 } }, nil, walker)
    world:tick(1)
    local record = lines_of(path, "decision")[1]
    assert.same({ { 1, 2 }, { { "inn", 3, 4 } } }, { record.inputs, record.targets })
    assert.same({ 1, { { 1, 1, 1 } } }, { record.target, record.candidates })
  end)

  it("takes a list that the game keeps up to date, or a function, for agents", function()
    local a, b = { id = "a", health = 1 }, { id = "b", health = 1 }
    local list = { b }
    local world, path = recording({ a, b }, { agents = list })
    world:tick(1)
    list[1] = a
    world:tick(1)
    assert.same({ "b", "a" }, column(lines_of(path, "decision"), "agent"))
    world, path = recording({ a, b }, {
      agents = function(agent)
        return agent == b
      end,
    })
    world:tick(1)
    assert.same({ "b" }, column(lines_of(path, "decision"), "agent"))
  end)

  it("keeps at most one decision of an agent in so many ticks, from its first", function()
    local world, path = recording({ { id = 1, health = 1 } }, { every = 3 })
    world:add({ id = 2, health = 1 }, brain, { interval = 3 })
    for _ = 1, 8 do
      world:tick(1)
    end
    local times = { {}, {} }
    for _, record in ipairs(lines_of(path, "decision")) do
      table.insert(times[record.agent], record.t)
    end
    assert.same({ 1, 4, 7 }, times[1])
    assert.equal(1, times[2][1])
    assert.is_true(#times[2] >= 2 and times[2][2] >= 4)
  end)

  it("tells agents apart whatever they are called", function()
    local agents = { { health = 1 }, { health = 1 } }
    for _, id in ipairs { 'a"\n\\', "caf\233", 7, 7, "#1" } do
      agents[#agents + 1] = { id = id, health = math.huge }
    end
    local world, path = recording(agents)
    world:tick(1)
    local wanted = { "#1", "#2", 'a"\n\\', "café", 7, "7#2", "#1#2" }
    assert.same(wanted, column(lines_of(path, "decision"), "agent"))
  end)

  it("notes forced actions and removals", function()
    local orc = { id = "orc", health = 1 }
    local world, path = recording { orc }
    world:tick(1)
    world:force(orc, "rest")
    world:tick(1)
    world:remove(orc)
    world:tick(1)
    assert.same(
      { { type = "forced", t = 2, agent = "orc", action = "rest" } },
      lines_of(path, "forced")
    )
    assert.same({ { type = "removed", t = 2, agent = "orc" } }, lines_of(path, "removed"))
  end)

  it("defines each brain once, and says which replaced which", function()
    local world, path = recording { { health = 1 } }
    world:add({}, u.brain { u.action "sit" })
    world:tick(1)
    local tuned = brain:with { ["flee.weight"] = 3 }
    world:swap(brain, tuned)
    world:swap(tuned, tuned:with { ["flee.weight"] = 4 })
    world:tick(1)
    world:tick(1)
    local brains = lines_of(path, "brain")
    assert.same({ 1, 2, 3, 2, 3, 2 }, column(lines_of(path, "decision"), "brain"))
    assert.same({ 3, 1, 4 }, { #brains, brains[3].replaces, brains[3].params["flee.weight"] })
    assert.is_nil(brains[2].replaces)
  end)

  it("skips the decision for which the game's id raises, and reports that", function()
    local broken, heard, path = false, {}, folder:fresh("trace")
    local world = u.world {
      id = function(agent)
        return assert(not (broken and agent.id == 1), "no id") and agent.id
      end,
      on_error = function(message)
        heard[#heard + 1] = message:match("no id")
      end,
    }
    world:add({ id = 1, health = 1 }, brain)
    world:add({ id = 2, health = 1 }, brain)
    world:record(path)
    broken = true
    world:tick(1)
    assert.same({ { 2 }, { "no id" } }, { column(lines_of(path, "decision"), "agent"), heard })
  end)

  it("gives a brain without targets the lines that a full report would", function()
    local function trace_of(scene, adverts)
      local world, path = u.world { context = scene.context }, folder:fresh("trace")
      local made = random_brain.build(scene, { fetch = "fields", adverts = adverts })
      for _, agent in ipairs(random_brain.agents(scene, 4)) do
        world:add(agent, made)
      end
      world:record(path)
      world:tick(1)
      world:tick(1)
      return lines_of(path, "decision")
    end
    local compared = 0
    for seed in rounds.seeds(1, 150) do
      local scene = random_brain.scene(seed, {})
      local has_targets = scene.goals ~= nil
      for _, action in ipairs(scene.actions) do
        has_targets = has_targets or action.targets ~= nil
      end
      for _ = 1, has_targets and 0 or 1 do
        local quick, full = trace_of(scene), trace_of(scene, true) -- Adverts need the full scorer.
        for i, line in ipairs(full) do
          line.inputs = tables.slice(line.inputs, 1, #quick[i].inputs) -- They add positions.
        end
        assert.same(full, quick)
        compared = compared + 1
      end
    end
    assert.is_true(compared >= rounds.share_of(10))
  end)

  describe("with candidates", function()
    local worth = u.consider(u.input("worth", { of = "target", range = { 0, 10 } }))
    local function things(...)
      local list = {}
      for i, number in ipairs { ... } do
        list[i] = { id = i, worth = number, open = true }
      end
      return list
    end
    local function ids(line, entries)
      local found = {}
      for i, entry in ipairs(entries) do
        found[i] = line.targets[entry[2]][1]
      end
      return found
    end

    it("keeps each action's best and the current one, and says what it left out", function()
      local list = things(9, 5, 7, 5, 0, 10)
      list[6].open = false
      local open = u.input("open", { of = "target" })
      local picker = u.brain {
        u.action("take", { targets = list, filter = open, worth }),
        u.action("look", { targets = { list[5] }, worth }),
      }
      local world, path = recording({ {} }, { candidates = 2 }, picker)
      world:tick(1)
      list[1].worth = 1
      world:tick(1)
      local first, second = lines_of(path, "decision")[1], lines_of(path, "decision")[2]
      assert.equal(2, lines_of(path, "utility trace")[1].candidates)
      assert.same({ { 1, 5, 3 }, { { 1, 4, 0.5 } } }, { ids(first, first.candidates), first.cut })
      assert.same(
        { { 1, 5, 2, 3 }, { { 1, 3, 0.5 } } },
        { ids(second, second.candidates), second.cut }
      )
      assert.same({ 3, 4 }, { #first.targets, #second.targets })
    end)

    it("keeps a choice that is not among the best, and counts adverts by definition", function()
      local function worst(candidates)
        return candidates[#candidates]
      end
      local world, path = recording(
        { {} },
        { candidates = 1 },
        u.brain { adverts = true, select = worst }
      )
      for _, thing in ipairs(things(4, 8, 2, 6)) do
        world:advertise(thing, u.action("use", { worth }))
      end
      world:tick(1)
      local line = lines_of(path, "decision")[1]
      assert.same(
        { { 3, 2 }, { { 1, 2, 0.6 } }, 4 },
        { ids(line, line.offers), line.cut_offers, line.place }
      )
    end)
  end)

  describe("defines", function()
    it("where each value comes from, with one number for a function or a table", function()
      local function sight()
        return 1
      end
      local moods, foes = {}, {}
      local mood =
        u.input("mood", { field = moods, values = { calm = 0, [true] = 1, [{}] = 2 }, default = 3 })
      local hunter = u.brain {
        adverts = true,
        u.action(
          "hunt",
          { targets = foes, u.consider(mood), u.consider(u.input("sight", { get = sight })) }
        ),
        u.action("hide", { targets = foes, weight = "stats.fear", commit = true, start = print }),
      }
      local world, path = recording({ { stats = { fear = 1 } } }, nil, hunter)
      world:advertise("hill", u.action("climb", { u.consider(u.input("view", { get = sight })) }))
      world:tick(1)
      local own, offered =
        lines_of(path, "brain")[1].definition, lines_of(path, "advert")[1].definition
      assert.same({ { "calm", 0 }, { dkjson.null, 2 }, { true, 1 } }, own.inputs[1].values)
      assert.same({ 1, 3, 2, 2 }, {
        own.inputs[1].source,
        own.inputs[1].default,
        own.inputs[2].source,
        offered.inputs[1].source,
      })
      assert.same({ "stats.fear", true }, { own.inputs[3].field, own.inputs[3].implied })
      assert.same({ { name = "hunt", kind = "table", source = 3 } }, own.lists)
      local hide = { name = "hide", list = 1, weight = { input = 3 }, rank = 0, commit = math.huge }
      hide.terms, hide.when, hide.filter = {}, {}, {}
      assert.same(hide, own.actions[2])
    end)

    it("adverts that differ only in their own functions once", function()
      local world, path = recording({ {} }, nil, u.brain { adverts = true })
      for bed = 1, 3 do
        local function comfort()
          return bed / 4
        end
        world:advertise(
          bed,
          u.action("sleep", { u.consider(u.input("comfort", { get = comfort })) })
        )
      end
      world:tick(1)
      assert.same({ 1, 3 }, { #lines_of(path, "advert"), #lines_of(path, "decision")[1].offers })
    end)

    it("tuned brains and adverts again, with the numbers that they had before", function()
      local keen =
        u.brain { name = "keen", adverts = true, u.action("sit", { commit = true, weight = 0.1 }) }
      local world, path = recording({ {} }, nil, keen)
      world:advertise("pot", u.action("make tea", { weight = 2 }))
      world:tick(1)
      world:watch(
        folder:write("tuning", "keen/sit.commit = 2\nkeen/sit.cooldown = 1\nmake tea/weight = 3")
      )
      world:tick(1)
      local brains, adverts = lines_of(path, "brain"), lines_of(path, "advert")
      assert.same(
        { nil, { ["sit.commit"] = math.huge, ["sit.cooldown"] = dkjson.null } },
        column(brains, "untuned")
      )
      assert.same({ nil, { ["make tea.weight"] = 2 } }, column(adverts, "untuned"))
      assert.same({ "make tea", 3 }, { adverts[2].definition.name, adverts[2].action.weight })
    end)
  end)

  it("says which inputs have only been true or false", function()
    local function seen(_, target)
      return target > 1
    end
    local terms = { aggregate = "mean", targets = { 1, 2, 3, 4 }, when = type }
    terms[1] = u.consider(u.input("seen", { of = "pair", get = seen }))
    for _, name in ipairs { "armed", "ammo", "inherited" } do
      terms[#terms + 1] = u.consider(u.input(name))
    end
    terms[#terms + 1] = u.consider(u.input("late", { default = 0 }))
    terms[#terms + 1] = u.consider(u.input("mood", { values = { [true] = 1 } }))
    local agent = setmetatable({ armed = false, ammo = 1, mood = true }, {
      __index = function(_, key)
        return key == "inherited" or nil
      end,
    })
    local world, path = recording({ agent }, nil, u.brain { u.action("fight", terms) })
    local said = {}
    for tick, armed in ipairs { false, 0.5, true } do
      agent.armed, agent.late = armed, tick == 3 or nil
      world:tick(1)
    end
    for i, line in ipairs(lines_of(path, "boolean")) do
      said[i] = ("%d %s %s"):format(line.brain, line.input, tostring(line.only))
    end
    assert.same(
      { "1 armed true", "1 inherited true", "1 seen true", "1 armed false", "1 late true" },
      said
    )
  end)

  it("has a stored trace of a whole game that still opens and replays", function()
    local path = "tests/lua/fixtures/whole_game.jsonl"
    local project = assert(tune.load(path))
    local tuning = folder:write("tuning", "guard/flee.weight = 3\nmake tea/duration = 4")
    local result = assert(tune.replay(assert(tune.load(path, { tuning = tuning })), path))
    assert.same(
      { 2, 0, 6 },
      { project.guard:params()["flee.weight"], result.changed, result.decisions }
    )
  end)

  it("stops when asked, twice if need be, and lets two recordings run at once", function()
    local world, path, recorder = recording { { health = 1 } }
    local other = folder:fresh("other")
    world:record(other)
    world:tick(1)
    recorder:stop()
    recorder:stop()
    world:tick(1)
    assert.same({ 1, 2 }, { #lines_of(path, "decision"), #lines_of(other, "decision") })
  end)

  it("replaces an earlier trace or an empty file, and nothing else", function()
    local world, path = recording { { health = 1 } }
    world:tick(1)
    assert(world:record(path))
    world:tick(1)
    assert.same({ 2 }, column(lines_of(path, "decision"), "t"))
    assert(world:record(folder:write("empty", "")))
    path = folder:write("brain.lua", "return 1")
    assert.matches("not a trace", select(2, world:record(path)))
    assert.equal("return 1", shell.read(path))
    assert.matches("cannot write", select(2, world:record(folder:fresh("no") .. "/trace")))
  end)

  it("lets the game go on when the disk is full, and says so once", function()
    local code = [[
      local u = require "utility"
      local world, agent = u.world {}, {}
      world:add(agent, u.brain { u.action "sit" })
      local recorder = assert(world:record("full.jsonl"))
      for _ = 1, 5000 do world:tick(1) end -- Enough for LuaJIT to compile the writing.
      print(world:current(agent), recorder.error)]]
    local line = ("trap '' XFSZ; ulimit -f 100; %s -e %s"):format(shell.lua, shell.quote(code))
    -- The limit would cut short the counts of scripts/coverage too, so they go elsewhere.
    local env = { GCOV_PREFIX = folder.path, GCOV_ERROR_FILE = "/dev/null" }
    local result = shell.run(line, { cwd = folder.path, env = env })
    local message = "cannot write full.jsonl: File too large; recording has stopped\n"
    assert.same(
      { status = 0, stdout = "sit\t" .. message, stderr = "utility: " .. message },
      result
    )
  end)

  it("raises at the caller's line when it is misused", function()
    local path = folder:fresh("trace")
    for fragment, options in pairs {
      ["every must be a whole number"] = { every = 0.5 },
      ["candidates must be a whole number"] = { candidates = 0 },
      ["agents must be a list"] = { agents = 3 },
      ['did you mean "agents"'] = { agent = {} },
    } do
      expect.raises(function()
        u.world({}):record(path, options)
      end, "record_spec.lua:", fragment)
    end
    assert.is_nil(io.open(path))
  end)
end)
