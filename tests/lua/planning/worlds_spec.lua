-- An agent's purpose in a world, from its first step to its own start.
local LoggedWorld = require "support.logged_world"
local expect = require "support.expect"
local new_kitchen = require "support.kitchen"
local planning = require "support.planning"
local u = require "utility"

local means, plan_of, rule = planning.means, planning.of, planning.rule

-- A kitchen with one agent, who has begun to pick.
local function under_way(changes, how)
  local kitchen = new_kitchen(changes)
  local al = kitchen.hungry("al", nil, how)
  assert.equal("al start pick bush", kitchen:tick())
  return kitchen, al, kitchen.world
end

local function status_of(world, agent, action, target)
  return expect.candidate(world:explain(agent), action, target).status
end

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
    local kitchen = new_kitchen { buy = { cost = 9 } }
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
    assert.equal("cooldown", status_of(world, al, "eat"))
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
    local kitchen = new_kitchen()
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

describe("a purpose's `commit`", function()
  it("covers the whole chain, whatever its gates and terms now say", function()
    local kitchen, al, world =
      under_way { eat = { commit = true, when = u.input("hunger", { default = 0 }) } }
    al.sleepy, al.hunger = 1, 0
    assert.equal("", kitchen:tick())
    assert.equal("committed", status_of(world, al, "nap"))
    assert.equal("al start cook", kitchen.after(al))
    assert.same({ "cook", nil, 0.5 }, { world:current(al) })
    assert.equal("cook, eat table: 0", plan_of(world, al))
    assert.equal("al start eat table", kitchen.after(al))
    assert.equal("al start nap", kitchen.after(al))
  end)

  it("is read and counted from the first step, and afresh when the purpose starts", function()
    local kitchen = new_kitchen { eat = { commit = "resolve" } }
    local al = kitchen.hungry("al", { resolve = 3 })
    kitchen:tick()
    al.sleepy, al.resolve = 1, 2
    assert.equal("al start cook", kitchen.after(al))
    assert.equal("", kitchen:tick())
    assert.equal("al stop cook replaced, al start nap", kitchen:tick())
    al.sleepy = 0
    assert.equal("al stop nap replaced, al start cook", kitchen:tick())
    al.sleepy = 1
    assert.equal("al start eat table", kitchen.after(al))
    assert.equal("", kitchen:tick())
    assert.equal("al stop eat table replaced, al start nap", kitchen:tick())
  end)

  it("yields to a rank above the purpose's, whatever the step's", function()
    for rank, wanted in pairs { [0] = "al stop pick bush replaced, al start flee", [1] = "" } do
      local kitchen, al =
        under_way { eat = { commit = true, rank = rank }, pick = { rank = 5 - 9 * rank } }
      al.fear = 1
      assert.equal(wanted, kitchen:tick())
    end
  end)

  it("leaves the agent free to find a better chain", function()
    local kitchen, al = under_way { eat = { commit = true }, cook = { cost = 2 } }
    al.coin, al.sleepy = true, 1
    assert.equal("al stop pick bush replaced, al start buy", kitchen:tick())
  end)

  it("does not hide that a step's target has left its list", function()
    local kitchen = under_way { eat = { commit = true } }
    table.remove(kitchen.bushes, 1)
    assert.equal("al stop pick bush target_lost, al start pick tree", kitchen:tick())
  end)

  it("is void while no chain exists", function()
    local kitchen, al, world = under_way { eat = { commit = true } }
    al.sleepy = 0.25
    world:cooldown(al, "cook", 9)
    assert.equal("al stop pick bush replaced, al start nap", kitchen:tick())
    assert.equal("", kitchen.holders())
  end)
end)

describe("a running purpose", function()
  it("that is committed goes on when its needs are no longer met", function()
    local kitchen = new_kitchen { eat = { commit = true } }
    local al = kitchen.hungry("al", { meal = true })
    kitchen:tick()
    al.meal = false
    assert.same({ "", "eat table: 0" }, { kitchen:tick(), plan_of(kitchen.world, al) })
  end)
end)

describe("a step's `commit`", function()
  it("holds it against a better chain, and against needs that are met", function()
    local kitchen, al = under_way { pick = { commit = 3 }, cook = { cost = 2 } }
    al.coin = true
    assert.equal("", kitchen:tick())
    al.meal = true
    assert.same({ "", "al" }, { kitchen:tick(), kitchen.holders() })
    assert.equal("al stop pick bush replaced, al start eat table", kitchen:tick())
  end)

  it("holds it against any rank up to the purpose's", function()
    for rank, wanted in pairs { [0] = "al stop pick bush replaced, al start flee", [1] = "" } do
      local kitchen, al = under_way { eat = { rank = rank }, pick = { commit = true } }
      al.fear = 1
      assert.equal(wanted, kitchen:tick())
    end
  end)

  it("puts it first in the plan, before the best chain from what it gives", function()
    local _, al, world = under_way { pick = { commit = true }, cook = { cost = 2 } }
    al.coin = true
    assert.equal("pick bush, buy, eat table: 1", plan_of(world, al))
  end)

  it("keeps its own target in every plan, even if the purpose no longer depends on it", function()
    local kitchen, al, world = under_way { pick = { commit = true } }
    kitchen.seats[2], kitchen.bushes[1] = "stool", "shrub"
    local stool = expect.candidate(world:explain(al), "eat", "stool")
    assert.equal("pick bush, cook, eat stool: 1", planning.text(stool.plan))
    world:set(
      al,
      { brain = kitchen.brain_with { pick = { commit = true }, cook = { needs = {} } } }
    )
    assert.equal("pick bush, cook, eat table: 1", plan_of(world, al))
  end)

  it("ends with the step", function()
    local kitchen, al = under_way { pick = { commit = true } }
    al.sleepy = 1
    assert.equal("", kitchen:tick())
    assert.equal("al start nap", kitchen.after(al))
  end)
end)

describe("a purpose's claim", function()
  it("is held from the first step, between steps and while it runs", function()
    local kitchen, al, world = under_way()
    local bo = kitchen.hungry("bo", { meal = true })
    for _, wanted in ipairs { "al start cook", "al start eat table" } do
      assert.same({ "al", "capacity" }, { kitchen.holders(), status_of(world, bo, "eat") })
      world:finish(al)
      assert.equal("al", kitchen.holders())
      kitchen:take_log()
      assert.equal(wanted, kitchen:tick())
    end
    assert.equal("al", kitchen.holders())
    al.hunger = 0
    assert.equal("bo start eat table", kitchen.after(al))
  end)

  it("is raced for, and the loser decides again in the same tick", function()
    local kitchen = new_kitchen()
    kitchen.seats[2] = "stool"
    for _, id in ipairs { "al", "bo", "cy" } do
      kitchen.hungry(id, { sleepy = 0.25 })
    end
    assert.equal("al start pick bush, bo start pick bush, cy start nap", kitchen:tick())
    assert.same({ "al", "bo" }, { kitchen.holders "table", kitchen.holders "stool" })
  end)

  it("is not taken by one who loses the race for the step, and has no other", function()
    local kitchen = new_kitchen { eat = { capacity = 9 }, pick = { claim = "picker" } }
    for _, id in ipairs { "al", "bo", "cy" } do
      kitchen.hungry(id, { sleepy = 0.25 })
    end
    assert.equal("al start pick bush, bo start pick tree, cy start nap", kitchen:tick())
    assert.equal("al bo", kitchen.holders())
  end)

  it("is the only one: a later step's target is not reserved", function()
    local kitchen, al = under_way { cook = { targets = { "stove" }, claim = "stove" } }
    assert.equal("", kitchen.holders "stove")
    assert.equal("al start cook stove", kitchen.after(al))
    assert.same({ "", "al" }, { kitchen.holders "bush", kitchen.holders "stove" })
  end)

  it("may be the step's too, and outlasts it", function()
    local kitchen, al = under_way { cook = { targets = { "table" }, claim = "seat" } }
    assert.equal("al start cook table", kitchen.after(al))
    assert.equal("al", kitchen.holders())
    kitchen.world:finish(al)
    assert.equal("al", kitchen.holders())
  end)

  it("moves with the purpose's target, while the step goes on", function()
    local kitchen = under_way()
    kitchen.seats[1] = "stool"
    assert.equal("", kitchen:tick())
    assert.same({ "", "al" }, { kitchen.holders "table", kitchen.holders "stool" })
  end)

  it("is kept when a running purpose needs steps again", function()
    local kitchen = new_kitchen()
    local al = kitchen.hungry("al", { meal = true })
    kitchen:tick()
    kitchen.hungry("bo", { meal = true })
    al.meal = false
    assert.equal("al stop eat table replaced, al start pick bush", kitchen:tick())
    assert.equal("al", kitchen.holders())
  end)

  it("cannot be given back by world:release", function()
    local kitchen, al, world = under_way()
    assert.is_false(world:release(al, "table", "seat"))
    assert.equal("al", kitchen.holders())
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
      local kitchen = new_kitchen({ brain = { select = u.weighted() } }, { seed = seed })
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

  it("applies effects too", function()
    local goals = { u.goal("toil", { default = 0 }) }
    local kitchen, al = under_way { brain = { goals = goals }, pick = { effects = { toil = 2 } } }
    kitchen.after(al)
    assert.same({ 2, true }, { al.toil, al.food })
  end)
end)
