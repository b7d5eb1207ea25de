-- What planning asks the game for, and what becomes of an answer that is bad.
local expect = require "support.expect"
local planning = require "support.planning"
local u = require "utility"

local means, rule = planning.means, planning.rule

-- Each callback notes its name in `agent.asked`, and gives the field of that name or else `usual`.
local function asking(name, usual)
  return function(agent)
    table.insert(agent.asked, name)
    assert(agent.broken ~= name, name .. " is broken")
    if agent[name] == nil then
      return usual
    end
    return agent[name]
  end
end

local brain = u.brain {
  facts = { meal = asking "meal", food = asking "food", axe = asking "axe", bed = asking "bed" },
  u.action("flee", { rank = 1, when = u.input("scared", { default = 0 }) }),
  u.action("play", { weight = 4, u.consider(u.input("bored", { default = 0 })) }),
  u.action(
    "eat",
    rule("meal", {
      weight = 3,
      when = asking("awake", true),
      u.consider(u.input("hunger", { get = asking("hunger", 1) })),
    })
  ),
  u.action("picnic", rule("meal", { weight = 2, when = u.input("sunny", { default = 0 }) })),
  u.action("sleep", rule "bed"),
  u.action(
    "cook",
    means("food -> meal", { when = asking("stove", true), cost = asking("toil", 2) })
  ),
  u.action("pick", means("-> food", { targets = asking("bushes", { "bush" }) })),
  u.action("whittle", means("axe -> bed", { when = asking("wood", true) })),
}

local function asked_of(agent)
  table.sort(agent.asked)
  return table.concat(agent.asked, " ")
end

local function fresh(fields)
  local agent = { asked = {} }
  for key, value in pairs(fields) do
    agent[key] = value
  end
  return agent
end

local FOR_A_MEAL = "awake bushes food hunger meal stove toil"

-- What is special about the agent, its fields, its decision, and what it is asked.
-- stylua: ignore
local CASES = {
  { "nothing once a higher rank has won", { scared = 1 }, "flee", "" },
  { "nothing for a purpose that cannot win", { bored = 1 }, "play", "" },
  { "for no fact of a purpose whose gate is shut", { awake = false, bed = true }, "sleep",
    "awake bed" },
  { "for no fact of a purpose that is vetoed", { hunger = 0, bed = true }, "sleep",
    "awake bed hunger" },
  { "for nothing more if the needs are met", { meal = true }, "eat", "awake hunger meal" },
  { "only for the facts and steps that the purpose can depend on", {}, "pick", FOR_A_MEAL },
  { "once for what two purposes share", { hunger = 0.1, sunny = 1 }, "pick", FOR_A_MEAL },
  { "for no cost of a step that is unusable", { stove = false, bed = true }, "sleep",
    "awake bed bushes food hunger meal stove" },
}

describe("a decision asks", function()
  for _, case in ipairs(CASES) do
    it(case[1], function()
      local agent = fresh(case[2])
      assert.same({ case[3], case[4] }, { (brain:decide(agent)), asked_of(agent) })
    end)
  end

  it("each agent the same in a batch of any size, and in a world", function()
    for _, size in ipairs { 1, 2, 9, 17, 300 } do
      local crowd, citizens, world = {}, {}, u.world()
      for i = 1, size do
        crowd[i], citizens[i] = fresh(CASES[-i % #CASES + 1][2]), fresh(CASES[-i % #CASES + 1][2])
        world:add(citizens[i], brain)
      end
      local all = brain:decide_all(crowd)
      world:tick(1)
      for i = 1, size do
        local case = CASES[-i % #CASES + 1]
        assert.same({ case[3], case[4] }, { all.action[i], asked_of(crowd[i]) })
        assert.same({ case[3], case[4] }, { (world:current(citizens[i])), asked_of(citizens[i]) })
      end
    end
  end)

  it("once about an action that is both a step and a candidate", function()
    local both = u.brain {
      u.action("eat", rule("meal", { weight = 0.5, u.consider(u.input("hunger")) })),
      u.action(
        "cook",
        rule("-> meal", {
          targets = asking("stoves", { "stove" }),
          filter = asking("lit", true),
          u.consider(u.input("joy", { get = asking("joy", 0.1) })),
        })
      ),
    }
    for _, method in ipairs { "decide", "explain", "plan" } do
      local agent = fresh { hunger = 1 }
      both[method](both, agent)
      assert.equal("joy lit stoves", asked_of(agent))
    end
  end)

  it("once in a batch for a fact of the context", function()
    local open = u.input("open", { of = "context", get = asking("open", true) })
    local shopper = u.brain {
      facts = { open = open },
      u.action("eat", rule "meal"),
      u.action("buy", means "open -> meal"),
    }
    local crowd, context = {}, fresh {}
    for i = 1, 600 do
      crowd[i] = {}
    end
    assert.equal("buy", shopper:decide_all(crowd, { context = context }).action[600])
    assert.equal("open", asked_of(context))
  end)

  it("afresh in the next call", function()
    local agent = fresh {}
    assert.equal("pick", (brain:decide(agent)))
    agent.food = true
    assert.equal("cook", (brain:decide(agent)))
    agent.stove = false
    assert.is_nil(brain:decide(agent))
  end)
end)

describe("a callback of planning", function()
  it("that fails makes the decision raise, and the brain stays usable", function()
    for name in ("meal food stove toil bushes"):gmatch("%S+") do
      for _, method in ipairs { "decide", "plan", "explain" } do
        expect.raises(function()
          brain[method](brain, fresh { broken = name })
        end, name .. " is broken")
      end
      expect.raises(function()
        brain:decide_all { fresh {}, fresh { broken = name }, fresh {} }
      end, name .. " is broken")
      assert.equal("pick", (brain:decide(fresh {})))
    end
  end)

  it("that fails where the decision would not ask it is only an error in the report", function()
    for _, name in ipairs { "bed", "axe", "wood" } do
      assert.equal("pick bush, cook, eat: 3", planning.of(brain, fresh { broken = name }))
      local report = brain:explain(fresh { broken = name })
      assert.equal("pick", report.action)
      assert.matches(name .. " is broken", expect.candidate(report, "sleep").error)
    end
  end)

  it("that fails in a world is the error of that agent alone", function()
    local faulty, sound, blamed = fresh { broken = "toil" }, fresh {}, {}
    local world = u.world {
      on_error = function(_, agent)
        table.insert(blamed, agent)
      end,
    }
    world:add(faulty, brain)
    world:add(sound, brain)
    world:tick(1)
    assert.same({ faulty }, blamed)
    assert.is_nil(world:current(faulty))
    assert.equal("pick", (world:current(sound)))
  end)

  it("may ask the same brain for a plan", function()
    local asker
    local function price(agent)
      return agent.cook and asker:plan(agent.cook).cost + 1 or 5
    end
    asker =
      u.brain { u.action("eat", rule "meal"), u.action("buy", means("-> meal", { cost = price })) }
    assert.equal(7, asker:plan({ cook = { cook = {} } }).cost)
  end)
end)
