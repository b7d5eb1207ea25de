local kitchens = require "support.kitchen"
local planning = require "support.planning"
local rounds = require "support.rounds"
local shell = require "support.shell"
local tables = require "utility.tables"
local u = require "utility"

local NAMES = { "al", "bea", "caro", "dan", "eve" }

-- Five agents share three seats, an advertised bed and two bushes. The hooks keep no state.
local function canteen()
  local kitchen = kitchens.new {
    brain = { adverts = true, momentum = 0.25 },
    eat = { commit = "resolve", duration = 2, cooldown = 3 },
    cook = { duration = 3, commit = 2 },
    pick = { duration = 2, claim = "picker" },
    nap = { duration = 1, cooldown = 2 },
  }
  local doze = planning.rule("food", { weight = 0.4, claim = "bed", duration = 2, cooldown = 9 })
  kitchen.world:advertise("bed", kitchen:action("doze", doze))
  kitchen.seats[2], kitchen.seats[3], kitchen.agents = "stool", "bench", {}
  for i, name in ipairs(NAMES) do
    kitchen.agents[i] = kitchen.hungry(name, { resolve = i, coin = i == 2, food = i == 3 })
  end
  return kitchen
end

-- Gives all that can be seen of those ticks.
local function run(kitchen, ticks)
  local seen = {}
  kitchen:take_log()
  for i = 1, ticks do
    for place, agent in ipairs(kitchen.agents) do
      agent.sleepy = (kitchen.world:time() + 3 * place) % 7 / 7
    end
    seen[i] = { kitchen:tick(), kitchen.holders "stool", kitchen.holders "bed" }
    for _, agent in ipairs(kitchen.agents) do
      table.insert(seen[i], { planning.of(kitchen.world, agent), kitchen.world:current(agent) })
    end
  end
  return seen
end

local function fields_of(kitchen)
  local fields = {}
  for i, agent in ipairs(kitchen.agents) do
    fields[i] = tables.copy(agent)
  end
  return fields
end

local function put_back(kitchen, fields)
  for i, agent in ipairs(kitchen.agents) do
    agent.food, agent.meal, agent.coin = fields[i].food, fields[i].meal, fields[i].coin
  end
end

local function expect_to_continue(original, saved)
  local copy = canteen()
  run(copy, 3)
  copy.world:restore(saved)
  put_back(copy, fields_of(original))
  assert.equal(saved, copy.world:save())
  assert.same(run(original, 12), run(copy, 12))
end

describe("a save of agents with purposes", function()
  it("continues exactly as the saved world does, from any tick", function()
    for ticks = 0, 14, rounds.stride do
      local original = canteen()
      run(original, ticks)
      expect_to_continue(original, original.world:save())
    end
  end)

  it("can come from a file", function()
    local original = canteen()
    local saved = shell.read(shell.root .. "/tests/lua/fixtures/v2/canteen.save")
    run(original, 4)
    assert.equal(saved, original.world:save())
    expect_to_continue(original, saved)
  end)

  it("is of version 2 only while an agent has one", function()
    local kitchen = kitchens.new()
    local al = kitchen.hungry "al"
    kitchen:tick()
    assert.matches("^utility save 2\n.*\npurpose ", kitchen.world:save())
    al.meal = true
    kitchen:tick()
    assert.matches("^utility save 1\n", kitchen.world:save())
  end)

  local function saved_between_steps(seat)
    local kitchen = kitchens.new { eat = { commit = true } }
    kitchen.seats[1] = seat or "table"
    local al = kitchen.hungry "al"
    kitchen:tick()
    kitchen.world:finish(al)
    return kitchen.world:save()
  end

  local function restored(saved, changes, resolve)
    local kitchen = kitchens.new(changes)
    kitchen.hungry("al", { food = true, sleepy = 1 })
    kitchen.world:restore(saved, resolve)
    return kitchen
  end

  it("keeps a claim and a commitment between steps, and starts no purpose", function()
    local kitchen = restored(saved_between_steps(), { eat = { commit = true } })
    assert.same({ "al", "al start cook" }, { kitchen.holders(), kitchen:tick() })
  end)

  it("drops a purpose that the brain lacks, with its claim", function()
    local kitchen = restored(saved_between_steps(), { eat = false })
    assert.same({ "", "al start nap" }, { kitchen.holders(), kitchen:tick() })
  end)

  it("finds a purpose's target through `resolve`, and drops the purpose without it", function()
    local saved, seat = saved_between_steps { id = "throne" }, { id = "throne" }
    for _, found in ipairs { true, false } do
      local kitchen = restored(saved, { eat = { commit = true } }, function(id)
        return found and id == "throne" and seat or nil
      end)
      assert.equal(found and "al" or "", kitchen.holders(seat))
      assert.equal(found and "al start cook" or "al start nap", kitchen:tick())
    end
  end)

  it("replaces the purposes that agents have", function()
    local kitchen = kitchens.new()
    kitchen.hungry "al"
    local saved = kitchen.world:save()
    kitchen:tick()
    kitchen.world:restore(saved)
    assert.same({ "", saved }, { kitchen.holders(), kitchen.world:save() })
  end)

  it("has a point as a purpose's target", function()
    local around = u.around { grid = u.grid { width = 2, height = 1 }, radius = 2 }
    local function build()
      local kitchen = kitchens.new { eat = { targets = around, commit = true } }
      return kitchen, kitchen.hungry("al", { x = 0, y = 0 })
    end
    local original, copy, al = build(), build()
    original:tick()
    copy.world:restore(original.world:save())
    al.hunger = 0
    assert.equal("pick bush, cook, eat (0.5, 0.5): 1", planning.of(copy.world, al))
  end)
end)

describe("a snapshot of agents with purposes", function()
  it("goes on after a rewind exactly as it did, from any tick", function()
    local kitchen, snapshot = canteen(), nil
    for _ = 1, rounds.share_of(15) do
      snapshot = kitchen.world:snapshot(snapshot)
      local fields, saved, wanted = fields_of(kitchen), kitchen.world:save(), run(kitchen, 6)
      for _, ticks in ipairs { 6, 1 } do
        kitchen.world:rewind(snapshot)
        put_back(kitchen, fields)
        assert.equal(saved, kitchen.world:save())
        assert.same(tables.slice(wanted, 1, ticks), run(kitchen, ticks))
      end
    end
  end)
end)
