local dkjson = require "dkjson"
local expect = require "support.expect"
local shell = require "support.shell"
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
    for seed = 1, 12 do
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
