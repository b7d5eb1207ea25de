local expect = require "support.expect"
local u = require "utility"

-- The momentum that "work" has as the clock goes on, in a world of that many agents.
local function momentum_over_time(brain, count)
  local world, agent, found = u.world(), nil, {}
  for _ = 1, count do
    agent = {}
    world:add(agent, brain)
  end
  for i = 1, 6 do
    world:tick(1)
    found[i] = select(3, world:current(agent)) - 1
  end
  assert.equal(found[6] + 1, expect.candidate(world:explain(agent), "work").score)
  return found
end

describe("fade", function()
  it("takes momentum to 0 in a straight line, from an action or from its brain", function()
    local own = u.brain { u.action("work", { momentum = 2, fade = 4 }), fade = 100 }
    for _, brain in ipairs { own, u.brain { u.action("work"), momentum = 2, fade = 4 } } do
      assert.same({ 0, 1.5, 1, 0.5, 0, 0 }, momentum_over_time(brain, 1))
      assert.same({ 0, 1.5, 1, 0.5, 0, 0 }, momentum_over_time(brain, 40))
    end
  end)

  it("leaves a group's momentum alone", function()
    local brain =
      u.brain { u.group("g", { momentum = 1, u.action("work") }), momentum = 2, fade = 2 }
    assert.same({ 0, 2, 1, 1, 1, 1 }, momentum_over_time(brain, 1))
  end)

  it("lets a rival win once enough has gone", function()
    local world, agent = u.world(), { bored = 0 }
    world:add(
      agent,
      u.brain {
        u.action("work", { momentum = 2, fade = 4 }),
        u.action("play", { weight = "bored" }),
      }
    )
    local seen = {}
    for i = 1, 4 do
      world:tick(1)
      agent.bored, seen[i] = 1.75, world:current(agent)
    end
    assert.same({ "work", "work", "work", "play" }, seen)
  end)

  it("takes nothing outside a world, where no time passes", function()
    local brain = u.brain { u.action("work", { momentum = 2, fade = 4 }) }
    assert.equal(3, (select(3, brain:decide({}, { current = "work" }))))
  end)
end)
