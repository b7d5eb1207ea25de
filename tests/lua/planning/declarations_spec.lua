local expect = require "support.expect"
local lua = require "support.lua"
local u = require "utility"

local effort = u.plan_cost("effort", { range = { 9, 0 } })
local names = {
  u = u,
  key = { key = true },
  idle = u.action("idle"),
  effort = effort,
  far = u.distance("far", { range = { 0, 9 } }),
  since_nap = u.since("rested", { action = "nap", range = { 0, 9 } }),
  to_effort = { range = { 0, effort } },
  span = { range = { 0, 9 } },
  brain = u.brain { u.action("take", { gives = { key = true }, cost = 2 }) },
}

-- Each mistake, then what its message must say.
-- stylua: ignore
local MISTAKES = {
  { "u.action('a', { needs = 'key' })", 'action "a"', "needs must be", "{ has_key = true }" },
  { "u.action('a', { needs = { 'key' } })", "not a name", "{ has_key = true }" },
  { "u.action('a', { needs = { wood = 3 } })", "needs.wood", "true or false", "3", "facts" },
  { "u.action('a', { gives = { key = 'yes' } })", "gives.key", "true or false" },
  { "u.action('a', { gives = { [''] = true } })", "the name of a fact" },
  { "u.action('a', { gives = { ['bag..key'] = true } })", "bag..key" },
  { "u.action('a', { effects = key })", '"key"', "put it in gives" },
  { "u.brain { idle }:with { ['idle.cost'] = 2 }", '"idle" gives nothing, so it is no step' },
  { "u.action('a', { need = key })", '(did you mean "needs"?)' },
  { "u.action('a', { means = true })", 'action "a"', "means", "gives nothing" },
  { "u.action('a', { means = true, gives = {} })", "gives nothing" },
  { "u.action('a', { means = 1, gives = key })", "means must be" },
  { "u.action('a', { means = true, gives = key, fallback = true })", "cannot be a fallback" },
  { "u.action('a', { cost = 2, needs = key })", "cost", "gives nothing" },
  { "u.action('a', { cost = -1, gives = key })", "cost", "-1" },
  { "u.action('a', { cost = 0 / 0, gives = key })", "cost", "nan" },
  { "u.action('a', { cost = 1 / 0, gives = key })", "cost", "inf" },
  { "u.brain { u.action('a', { cost = far, gives = key }) }", '"far"', "targets" },

  { "u.group('g', { idle, needs = key })", 'group "g"', '"needs"' },
  { "u.group('g', { idle, gives = key })", 'group "g"', '"gives"' },
  { "u.group('g', { idle, means = true })", 'group "g"', '"means"' },
  { "u.group('g', { idle, cost = 1 })", 'group "g"', '"cost"' },

  { "u.brain { idle, facts = { 'key' } }", "facts has a key that is not a name" },
  { "u.brain { idle, facts = { key = true } }", "facts.key", "a function or an input" },
  { "u.brain { idle, facts = { key = 'keys' } }", "facts.key", "a function or an input" },
  { "u.brain { idle, facts = { key = far } }", 'fact "key"', 'input "far"' },
  { "u.brain { idle, facts = { key = u.input('lit', { of = 'target' }) } }", '"lit"' },
  { "u.brain { idle, facts = { key = effort } }", 'fact "key"', '"effort"' },
  { "u.brain { idle, facts = { key = u.running('busy', span) } }", 'fact "key"', '"busy"' },
  { "u.brain { idle, facts = { key = u.since('rested', span) } }", 'fact "key"', '"rested"' },
  { "u.brain { idle, facts = { key = since_nap } }", '"nap"' },
  { "u.brain { idle, facts = { key = u.input('hp', { range = { 0, far } }) } }", '"far"' },

  { "u.plan_cost('effort')", "range = { 10, 0 }" },
  { "u.plan_cost('effort', { range = { 9, 0 }, of = 'target' })", '"of"' },
  { "u.brain { u.action('a', { weight = effort }) }", "weight", '"effort"', "consider it" },
  { "u.brain { u.action('a', { gives = key, cost = effort }) }", "cost", '"effort"' },
  { "u.brain { idle, momentum = effort }", "momentum", '"effort"' },
  { "u.brain { u.action('a', { u.consider(u.input('hp', to_effort)) }) }", '"effort"' },
  { "u.brain { u.action('a', { u.consider(u.input('hp'), nil, to_effort) }) }", '"effort"' },

  { "brain:with { ['take.cost'] = -1 }", '"take.cost"', "-1" },
  { "brain:with { ['take.gives'] = 1 }", '"take.gives"' },
}

describe("a bad definition of planning raises at the caller's line:", function()
  for _, mistake in ipairs(MISTAKES) do
    it(mistake[1], function()
      local call = assert(lua.compile("\nlocal _ = " .. mistake[1], "=game", names))
      assert.matches("^game:2: ", expect.raises(call, (table.unpack or unpack)(mistake, 2)))
    end)
  end
end)

describe("needs and gives", function()
  it("that are empty are as none", function()
    local plain = u.brain { u.action("go") }
    local empty = u.brain { u.action("go", { needs = {}, gives = {}, means = false }), facts = {} }
    assert.same(plain:explain {}, empty:explain {})
  end)

  it("are not affected by later changes to their tables", function()
    local needs, gives = { key = true }, { key = true }
    local open, take = u.action("open", { needs = needs }), u.action("take", { gives = gives })
    needs.key, gives.key = nil, false
    assert.equal(2, #u.brain({ open, take }):plan {})
  end)

  it("may use a fact that is the time since a named action", function()
    local rested = u.since("rested", { action = "work", range = { 2, 3 } })
    local work = u.action("work", { needs = { rested = true }, duration = 1 })
    local world, agent = u.world(), {}
    world:add(agent, u.brain { work, facts = { rested = rested } })
    for _, may_work in ipairs { false, false, false, true } do
      world:tick(1, { budget = world:time() == 0 and 1 or 0 })
      assert.equal(may_work, world:plan(agent) ~= nil)
    end
  end)
end)
