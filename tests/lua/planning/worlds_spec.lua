-- An agent's purpose in a world, from its first step to its own start.
local LoggedWorld = require "support.logged_world"
local collector = require "support.collector"
local expect = require "support.expect"
local kitchens = require "support.kitchen"
local planning = require "support.planning"
local u = require "utility"

local means, plan_of, rule = planning.means, planning.of, planning.rule
local under_way = kitchens.under_way

describe("an agent with a purpose", function()
  it("takes each step as an action with its own start and stop", function()
    local brief = { duration = 2 }
    local kitchen = under_way { pick = brief, cook = brief, eat = brief }
    for _, wanted in ipairs {
      "al stop pick bush done",
      "al start cook",
      "al stop cook done",
      "al start eat table",
      "al stop eat table done",
      "al start pick bush",
    } do
      assert.equal(wanted, kitchen:tick())
    end
  end)

  it("shows its step as current, with the purpose's score", function()
    local kitchen, al, world = under_way()
    assert.same({ "pick", "bush", 0.5 }, { world:current(al) })
    al.hunger = 0.75
    assert.equal("", kitchen:tick())
    assert.same({ "pick", "bush", 0.75 }, { world:current(al) })
  end)

  it("plans again at each decision", function()
    local kitchen, al = under_way { pick = { cost = 5 }, cook = { cost = 2 } }
    al.coin = true
    assert.equal("al stop pick bush replaced, al start buy", kitchen:tick())
    al.meal = true
    assert.equal("al stop buy replaced, al start eat table", kitchen:tick())
    al.meal, al.coin = false, false
    assert.equal("al stop eat table replaced, al start pick bush", kitchen:tick())
  end)

  it("plans around a step that failed, for as long as its `retry_after` says", function()
    local kitchen, al, world = under_way { pick = { retry_after = 3 } }
    assert.equal("al start pick tree", kitchen.after(al, false))
    assert.equal("", kitchen.after(al, false))
    assert.equal(
      "meal (cook: no plan, buy: no plan), food (pick: retry), coin ()",
      planning.missing(expect.candidate(world:explain(al), "eat"))
    )
    assert.equal("al start pick bush", kitchen:tick())
  end)

  it("plans around a step that is cooling down, even a later one", function()
    local kitchen = kitchens.new { buy = { cost = 9 } }
    local al = kitchen.hungry("al", { coin = true })
    kitchen.world:cooldown(al, "cook", 5)
    assert.equal("buy, eat table: 9", plan_of(kitchen.world, al))
    kitchen.world:cooldown(al, "cook", 0)
    assert.equal("pick bush, cook, eat table: 2", plan_of(kitchen.world, al))
  end)

  it("keeps its momentum between steps, and only on its own target", function()
    local kitchen, al, world = under_way { brain = { momentum = 0.25 }, eat = { fade = 1 } }
    al.sleepy, kitchen.seats[2] = 0.625, "stool"
    world:finish(al)
    local report = world:explain(al)
    assert.equal(0.75, expect.candidate(report, "eat", "table").score)
    assert.equal(0.5, expect.candidate(report, "eat", "stool").score)
    assert.equal("al stop pick bush done, al start cook", kitchen:tick())
    assert.equal(0.5, expect.candidate(world:explain(al), "eat", "stool").score)
    assert.equal("al start eat table", kitchen.after(al))
    assert.equal("al stop eat table replaced, al start nap", kitchen:tick())
  end)

  it("has not begun the purpose: u.running is 0, and giving it up starts no timer", function()
    local fresh = u.running("fresh", { range = { 1, 0 } })
    local rested = u.since("rested", { range = { 50, 51 } })
    local kitchen, al, world = under_way { eat = { cooldown = 9, when = rested, filter = fresh } }
    assert.equal("", kitchen:tick(5))
    al.sleepy = 1
    assert.equal("al stop pick bush replaced, al start nap", kitchen:tick())
    assert.equal(0, world:cooldown(al, "eat"))
    al.sleepy = 0
    assert.equal("al stop nap replaced, al start pick bush", kitchen:tick())
  end)

  it("is spared the purpose's cooldown, as if that were running", function()
    local kitchen, al, world = under_way()
    world:cooldown(al, "eat", 9)
    assert.equal("al start cook", kitchen.after(al))
    world:cancel(al)
    assert.equal("cooldown", kitchen.status(al, "eat"))
  end)

  it("goes on with a step that a new purpose needs too", function()
    local kitchen, al, world = under_way { nap = rule "food" }
    al.sleepy = 1
    assert.equal("", kitchen:tick())
    assert.equal("", kitchen.holders())
    assert.same({ "pick", "bush", 1 }, { world:current(al) })
    assert.equal("al start nap", kitchen.after(al))
  end)

  it("goes on with an action that turns from a step into its own choice, and back", function()
    local whim = u.input("whim", { default = 0.25 })
    local kitchen, al = under_way { pick = { means = false, weight = whim } }
    al.whim = 1
    assert.same({ "", "" }, { kitchen:tick(), kitchen.holders() })
    al.whim = 0.25
    assert.same({ "", "al" }, { kitchen:tick(), kitchen.holders() })
  end)

  it("is in the groups of its step, not of its purpose", function()
    local logged = LoggedWorld()
    local al = logged:add(
      "al",
      u.brain {
        logged:group("dining", { logged:action("eat", rule "meal") }),
        logged:group("chores", { logged:action("cook", means "-> meal") }),
      }
    )
    assert.equal("al enter chores, al start cook", logged:tick())
    al.meal = true
    assert.equal(
      "al stop cook replaced, al leave chores, al enter dining, al start eat",
      logged:tick()
    )
  end)
end)

describe("world:plan", function()
  it("is what the agent would decide now, and changes nothing", function()
    local kitchen = kitchens.new()
    local al, world = kitchen.hungry "al", kitchen.world
    local before = world:save()
    assert.equal("pick bush, cook, eat table: 2", plan_of(world, al))
    assert.same({ before, "" }, { world:save(), kitchen:take_log() })
    kitchen:tick()
    assert.equal("pick bush, cook, eat table: 1", plan_of(world, al))
    al.hunger = 0
    assert.is_nil(world:plan(al))
  end)

  it("refuses a stranger", function()
    expect.raises(function()
      u.world():plan {}
    end, "worlds_spec.lua", "world:plan", "not in this world")
  end)
end)

describe("a purpose", function()
  local COMMITTED = { commit = true }
  local function failing(agent)
    assert(not agent.clumsy, "dropped")
  end
  local function is_sober(agent)
    return not agent.drunk
  end
  local pick = { update = failing, valid = is_sober }

  -- What happens, the log of that and of the next tick, and whether the purpose is left.
  -- stylua: ignore
  for _, case in ipairs {
    { "a step that fails", "failed, al start pick bush", true, function(world, al)
      world:finish(al, false)
    end },
    { "a step that is invalid", "invalid, al start pick bush", true, function(world, al)
      al.drunk = true
      world:tick(1)
      al.drunk = false
    end },
    { "a step's lost target", "target_lost, al start pick tree", true, function(world, _, kitchen)
      world:remove(table.remove(kitchen.bushes, 1))
    end },
    { "cancel", "cancelled, al start nap", false, function(world, al)
      world:cancel(al)
    end },
    { "force", "replaced, al start nap", false, function(world, al)
      world:force(al, "nap")
    end },
    { "an error", "error, al start nap", false, function(world, al)
      al.clumsy = true
      world:tick(1)
    end },
    { "the agent's removal", "removed", false, function(world, al)
      world:remove(al)
    end },
    { "the removal of its target", "replaced, al start nap", false, function(world)
      world:remove("table")
    end },
  } do
    it((case[3] and "survives " or "ends with ") .. case[1], function()
      local kitchen, al, world = under_way({ eat = COMMITTED, pick = pick }, { interval = 1000 })
      al.sleepy = 1
      case[4](world, al, kitchen)
      assert.equal("al stop pick bush " .. case[2], kitchen:tick())
      assert.equal(case[3] and "al" or "", kitchen.holders())
    end)
  end

  it("ends with a cancel between steps, or a decision that finds nothing", function()
    local kitchen, al, world = under_way()
    world:finish(al)
    world:cancel(al)
    assert.equal("", kitchen.holders())
    kitchen:tick()
    assert.equal("al", kitchen.holders())
    al.hunger = 0
    assert.same({ "", "" }, { kitchen.after(al), kitchen.holders() })
  end)

  it("can be forced without its needs, and so can a means", function()
    local kitchen, al, world = under_way()
    world:force(al, "eat", "table")
    assert.equal("al stop pick bush replaced, al start eat table", kitchen:tick())
    assert.same({ "", "al" }, { kitchen:tick(), kitchen.holders() })
    world:force(al, "cook")
    assert.equal("al stop eat table replaced, al start cook", kitchen:tick())
    assert.same({ "", "" }, { kitchen:tick(), kitchen.holders() })
  end)

  it("is kept through a pause, in which its `commit` stands still", function()
    local kitchen, al, world = under_way { eat = { commit = 2 } }
    al.sleepy = 1
    world:set(al, { paused = true })
    assert.same({ "", "al" }, { kitchen:tick(50), kitchen.holders() })
    world:set(al, { paused = false })
    assert.equal("", kitchen:tick())
    assert.equal("al stop pick bush replaced, al start nap", kitchen:tick())
  end)

  it("holds on to a target that is in no list, while thousands of others come and go", function()
    local kitchen =
      kitchens.new { nap = rule("food", { commit = true, targets = u.field("beds") }) }
    local al = kitchen.hungry("al", { sleepy = 1, beds = { { id = "bunk" } } })
    local bo = kitchen.hungry("bo", { sleepy = 1, food = true })
    for _ = 1, collector.is_constant and 2 or 30 do
      bo.beds = {}
      for i = 1, 100 do
        bo.beds[i] = {}
      end
      kitchen.after(bo)
      al.beds = {}
    end
    collectgarbage()
    kitchen.world:remove(bo)
    assert.equal("al start nap bunk", kitchen.after(al))
  end)

  it("is followed by world:decide, with no tick between the steps", function()
    local _, al, world = under_way()
    for _, wanted in ipairs { "cook", "eat" } do
      world:finish(al)
      assert.equal(wanted, (world:decide(al)))
    end
  end)

  it("keeps its draw under a random selector from step to step", function()
    local begun = 0
    for seed = 1, 20 do
      local kitchen = kitchens.new({ brain = { select = u.weighted() } }, { seed = seed })
      local al = kitchen.hungry("al", { sleepy = 0.5 })
      if kitchen:tick() == "al start pick bush" then
        assert.same(
          { "al start cook", "al start eat table" },
          { kitchen.after(al), kitchen.after(al) }
        )
        begun = begun + 1
      end
    end
    assert.is_true(begun > 5 and begun < 20)
  end)
end)

describe("another brain, by swap or by set,", function()
  local function each_way(changes, check)
    for _, method in ipairs { "swap", "set" } do
      local kitchen, al, world = under_way { eat = { commit = true } }
      local new = kitchen.brain_with(changes)
      al.sleepy = 1
      world[method](
        world,
        method == "swap" and kitchen.brain or al,
        method == "swap" and new or { brain = new }
      )
      check(kitchen, al)
    end
  end

  it("keeps the purpose by name, with its claim and its commitment", function()
    each_way({ eat = { commit = true, weight = 0.5 }, buy = false }, function(kitchen, al)
      assert.same({ "al", "" }, { kitchen.holders(), kitchen:tick() })
      assert.equal("al start cook", kitchen.after(al))
    end)
  end)

  it("keeps it even if the step is gone", function()
    each_way({ eat = { commit = true }, pick = false, buy = { needs = {} } }, function(kitchen)
      assert.equal("al", kitchen.holders())
      assert.equal("al stop pick bush cancelled, al start buy", kitchen:tick())
    end)
  end)

  for name, eat in pairs {
    ["is gone"] = false,
    ["needs nothing"] = { commit = true, needs = {} },
    ["has another claim"] = { commit = true, claim = "chair" },
    ["now has points for targets"] = {
      commit = true,
      when = u.input("fear", { default = 0 }),
      targets = u.around { grid = u.grid { width = 1, height = 1 }, radius = 1 },
    },
  } do
    it("drops a purpose that " .. name, function()
      each_way({ eat = eat }, function(kitchen)
        assert.equal("", kitchen.holders())
        assert.equal("al stop pick bush replaced, al start nap", kitchen:tick())
      end)
    end)
  end
end)

describe("simulate_goals", function()
  it("writes what a done action gives before its `stop`, and nothing for any other end", function()
    local at_stop
    local function stop(agent)
      at_stop = { food = agent.food, meal = agent.meal }
    end
    local kitchen, al = under_way { pick = { stop = stop }, cook = { stop = stop } }
    kitchen.after(al, false)
    assert.same({}, at_stop)
    kitchen.after(al)
    assert.same({ food = true }, at_stop)
    kitchen.after(al)
    assert.same({ food = false, meal = true }, at_stop)
  end)

  it("is needed for that: without it the step repeats until the game changes the fact", function()
    local kitchen, al = under_way { brain = { simulate_goals = false } }
    assert.equal("al start pick bush", kitchen.after(al))
    al.food = true
    assert.equal("al start cook", kitchen.after(al))
  end)

  it("leaves a mapped fact to the game", function()
    local facts = { food = u.input("berries", { default = 0, range = { 1, 2 } }) }
    local function stop(agent)
      agent.berries = (agent.berries or 0) + 1
    end
    local kitchen, al = under_way { brain = { facts = facts }, pick = { stop = stop } }
    assert.equal("al start pick bush", kitchen.after(al))
    assert.equal("al start cook", kitchen.after(al))
    assert.same({ berries = 2 }, { berries = al.berries, food = al.food })
  end)

  it("writes a path, and a fact that nothing needs", function()
    local kitchen, al = under_way { pick = { gives = { food = true, ["hands.dirty"] = true } } }
    al.hands = {}
    kitchen.after(al)
    assert.same({ dirty = true }, al.hands)
  end)

  it("says so if a fact has nothing to be a field of", function()
    for _, case in ipairs { { {}, "hands.dirty", "nil" }, { 7, "dirty", "7" } } do
      local world, dig = u.world(), u.action("dig", rule("-> " .. case[2], { duration = 1 }))
      world:add(case[1], u.brain { dig, simulate_goals = true })
      expect.raises(function()
        world:tick(1)
      end, case[2], "cannot be set", "a field of " .. case[3])
    end
  end)

  it("keeps a number a number, and a count that agrees as it is", function()
    local gives = { coins = false, keys = true, apples = true }
    local trade = u.action("trade", { gives = gives, duration = 1 })
    local world, al = u.world(), { coins = 3, keys = 0, apples = 5 }
    world:add(al, u.brain { trade, simulate_goals = true })
    world:tick(1)
    assert.same({ coins = 0, keys = 1, apples = 5 }, al)
  end)

  it("applies effects too", function()
    local goals = { u.goal("toil", { default = 0 }) }
    local kitchen, al = under_way { brain = { goals = goals }, pick = { effects = { toil = 2 } } }
    kitchen.after(al)
    assert.same({ 2, true }, { al.toil, al.food })
  end)
end)
