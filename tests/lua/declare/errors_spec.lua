local expect = require "support.expect"
local lua = require "support.lua"
local u = require "utility"

local health, far = u.input("health"), u.distance("far", { range = { 0, 9 } })
local names = {
  u = u,
  health = health,
  far = far,
  term = u.consider(health),
  heavy = u.consider(health, nil, { weight = 2 }),
  idle = u.action("idle"),
  eat = u.goal("eat"),
  brain = u.brain { u.action("flee", { u.consider(health, u.gaussian {}) }) },
  fn = function() end,
  nan = 0 / 0,
  inf = math.huge,
}

-- Each mistake, then what its message must say.
-- stylua: ignore
local MISTAKES = {
  { "u.linear { m = nan }", "u.linear", "m must be", "nan" },
  { "u.logistic { c = inf }", "u.logistic", "c must be", "inf" },
  { "u.linear { m = '2' }", 'got "2"' },
  { "u.linear { k = 2 }", 'unknown option "k"', '"m"' },
  { "u.linear { 2, 3 }", "position 1 has no name" },
  { "u.linear(2)", "braces" },
  { "u.input('hp', fn)", "got a function; name it in braces", '"get"' },
  { "u.world():add({}, brain, 0.5)", 'got 0.5; name it in braces, as "interval"' },
  { "u.best(1)", "it takes none" },
  { "u.brain { idle, goals = { eat = eat } }", 'goals must be a list, but has the key "eat"' },
  { "u:brain { idle }", "not a colon" },
  { "u:input('hp')", "not a colon" },
  { "u:weighted {}", "not a colon" },
  { "u.gaussian { m = 0 }", "u.gaussian", "divides" },
  { "u.logit { m = 0 }", "u.logit", "divides" },
  { "u.smoothstep { m = 0 }", "u.smoothstep", "divides" },
  { "u.constant()", "u.constant", "got nil" },
  { "u.points { { 0.5, 0 }, { 0.2, 1 } }", "point 2", "0.2", "out of order" },
  { "u.points { { 0, 0 }, { 0, 1 }, { 0, 0.5 } }", "points 1 to 3 all have x = 0" },
  { "u.points { { 0, 0 } }", "u.constant" },
  { "u.points { { 0, 0 }, { 1 } }", "point 2", "{ x, y }" },
  { "u.points { { 0, 0 }, { 1, nan } }", "point 2", "nan" },
  { "u.sampled(fn)", "u.sampled", "x = 0", "nil" },
  { "u.sampled(function(x) return 1 / (x - 0.5) end)", "x = 0.5", "inf" },
  { "u.sampled(function(x) return x.y end)", "u.sampled", "failed at x = 0" },
  { "u.linear {}(nan)", "x must be a number" },
  { "u.linear {}('0.5')", "x must be a number" },
  { "u.linear {}.invert()", "colon" },

  { "u.input()", "u.input", "name" },
  { "u.input('')", "non-empty" },
  { "u.input('hp', { range = { 5, 5 } })", 'input "hp"', "5", "must differ" },
  { "u.input('hp', { range = { 'max', 'max' } })", "must differ" },
  { "u.input('hp', { range = { 0, inf } })", 'input "hp"', "inf" },
  { "u.input('hp', { range = { -1e308, 1e308 } })", "too wide" },
  { "u.input('hp', { range = { 0, 1e-310 } })", "too narrow" },
  { "u.input('hp', { range = 100 })", "{ lo, hi }", "100" },
  { "u.input('hp', { rnage = { 0, 1 } })", '(did you mean "range"?)' },
  { "u.input('hp', { of = 'taget' })", '(did you mean "target"?)' },
  { "u.input('hp', { of = 'pair' })", "give get" },
  { "u.input('hp', { field = 'a', get = fn })", "both field and get" },
  { "u.input('hp', { field = 'stats..hp' })", '"stats..hp"' },
  { "u.input('hp', { get = 5 })", "get must be a function" },
  { "u.input('hp', { get = fn, cost = -1 })", "cost", "-1" },
  { "u.input('hp', { default = nan })", "default", "nan" },
  { "u.input('hp', { values = { toast = 'yes' } })", '["toast"]', '"yes"' },
  { "u.distance('d')", 'input "d"', "needs a range" },
  { "u.since('s', { action = 'a' })", "needs a range" },
  { "u.running('r', {})", "needs a range" },

  { "u.consider('health')", "declare it with u.input" },
  { "u.consider(helth)", "u.consider", "got nil" },
  { "u.consider(health, u.linear)", 'consideration "health"', "call a constructor" },
  { "u.consider(health, { weight = 2 })", "options come third" },
  { "u.consider(health, nil, { weight = -1 })", "weight", "-1" },
  { "u.consider(term, nil, { range = { 0, 2 } })", "range applies to an input" },
  { "u.consider(heavy)", "weight 2" },
  { "u.min {}", "u.min", "empty" },
  { "u.min { term, missing, term }", "term 2 is nil" },
  { "u.min { health }", "wrap it in u.consider" },
  { "u.min(term, term)", "braces" },
  { "u.geomean { heavy }", '"health" has weight 2', "geomean" },
  { "u.product { heavy }", "weight 2" },
  { "u.compensated { heavy }", "weight 2" },
  { "u.min { heavy }", "weight 2" },
  { "u.max { heavy }", "weight 2" },
  { "u.mean { u.consider(health, nil, { weight = 0 }) }", "weight 0" },

  { "u.action('flee', { wieght = 2 })",
    'action "flee": unknown option "wieght" (did you mean "weight"?)' },
  { "u.action { term }", "u.action", "name" },
  { "u.action('a', term)", "braces" },
  { "u.action('a', { weight = -1 })", 'action "a"', "weight", "-1" },
  { "u.action('a', { weight = fn })", "a number, a field of the agent or an input" },
  { "u.action('a', { weight = u.linear {} })", 'the curve "linear"' },
  { "u.action('a', { rank = u.input('size', { of = 'target' }) })",
    "rank is the same for all targets" },
  { "u.action('a', { fade = 0 })", "fade must be a number above 0" },
  { "u.action('a', { resume = true, run = fn })", "but this has run; use steps" },
  { "u.goal('g', { rate = health })", "a number or a field of the agent" },
  { "u.action('a', { when = u.input('x', { range = { 0, u.input('size', { of = 'target' }) } }) })",
    'which input "size" needs; use filter' },
  { "u.brain { u.action('a', { duration = u.input('size', { of = 'target' }) }) }",
    'input "size" needs a target' },
  { "u.brain { u.action('a', { u.consider(u.current_target('same')) }) }", "needs a target" },
  { "u.group('g', {})", 'group "g": has no actions' },
  { "u.group('g', { health, u.action('a') })", "item 1 must be a term, an action or a group" },
  { "u.group('g', { update = fn, u.action('a') })", 'unknown option "update"' },
  { "u.group('g', { cooldown = u.since('s', { range = { 0, 1 } }), u.action('a') })",
    "give that an action" },
  { "u.brain { u.group('a', { u.action('a') }) }", 'a group and an action are named "a"' },
  { "u.brain { u.group('g', { u.action('a') }), u.group('g', { u.action('b') }) }",
    "two groups are named" },
  { "u.brain { u.group('g', { within = 2, u.action('a') }) }",
    'action "a", with what it has from group "g": within needs a target' },
  { "u.brain { u.group('g', { u.consider(health), u.action('a', { fallback = true }) }) }",
    "a fallback has no terms" },
  { "u.action('a', { rank = nan })", "rank", "nan" },
  { "u.action('a', { missing, term })", 'action "a"', "term 1 is nil" },
  { "u.action('a', { aggregate = 'gemean' })", '(did you mean "geomean"?)' },
  { "u.action('a', { when = true })", "when", "a function or an input" },
  { "u.action('a', { when = { fn, missing, fn } })", "when item 2 is nil" },
  { "u.action('a', { when = far, targets = {} })", '"far"', "use filter" },
  { "u.action('a', { targets = 5 })", "targets", "5" },
  { "u.action('a', { nearest = 1.5 })", "nearest", "whole" },
  { "u.action('a', { within = -1 })", "within", "-1" },
  { "u.action('a', { fallback = true, term })", "no terms" },
  { "u.action('a', { fallback = true, targets = {} })", "no targets" },
  { "u.action('a', { duration = -1 })", 'action "a"', "duration", "-1" },
  { "u.action('a', { effects = { eat = nan } })", '"eat"', "nan" },
  { "u.action('a', { effects = { -2 } })", "effects", "not a name" },
  { "u.action('a', { update = fn, run = fn })", "both update and run" },
  { "u.action('a', { steps = {} })", "steps is empty" },
  { "u.action('a', { commit = -1 })", "commit" },

  { "u.goal('eat', { power = 0 })", 'goal "eat"', "power" },
  { "u.goal('eat', { weight = -1 })", 'goal "eat"', "weight" },
  { "u.goal('eat', { power = 2, discontent = fn })", "keep one" },
  { "u.weighted { top = 0 }", "u.weighted", "top" },
  { "u.weighted { min_ratio = 2 }", "min_ratio", "0 to 1" },
  { "u.softmax { temperature = 0 }", "temperature", "above 0" },

  { "u.brain {}", "no actions" },
  { "u.brain { name = 'guard', idle, idle }", 'brain "guard"', 'two actions are named "idle"' },
  { "u.brain { idle, missing, u.action('b') }", "action 2 is nil" },
  { "u.brain { term }", "u.action" },
  { "u.brain { idle, cutof = 1 }", '(did you mean "cutoff"?)' },
  { "u.brain { idle, select = u.best }", "call it" },
  { "u.brain { idle, select = 'best' }", "u.best()" },
  { "u.brain { idle, position = { 'x' } }", "2 or 3 fields" },
  { "u.brain { idle, speed = 0 }", "speed", "got 0" },
  { "u.brain { idle, speed = 1, travel = fn }", "keep one" },
  { "u.brain { idle, strategy = 'urgant' }", '(did you mean "urgent"?)' },
  { "u.brain { idle, goals = { eat, eat } }", 'two goals are named "eat"' },
  { "u.brain { u.action('a', { heavy }) }", 'action "a"', "weight 2" },
  { "u.brain { u.action('a', { u.consider(far) }) }", 'action "a"', 'input "far"', "targets" },
  { "u.brain { u.action('a', { u.consider(u.input('hp', { of = 'target' })) }) }", 'input "hp"' },
  { "u.brain { u.action('a', { filter = fn }) }", "filter", "add targets" },
  { "u.brain { u.action('a', { within = 3 }) }", "within", "add targets" },
  { "u.brain { u.action('a', { term, u.consider(u.input('health', { field = 'hp' })) }) }",
    'two different inputs are named "health"' },
  { "u.brain { goals = { eat }, u.action('a', { effects = { eet = -1 } }) }",
    'action "a"', 'unknown goal "eet"', '(did you mean "eat"?)' },
  { "u.brain { u.action('a', { effects = { eat = -1 } }) }", 'unknown goal "eat"' },
  { "u.brain { u.action('a', { when = u.since('s', { action = 'b', range = { 0, 1 } }) }) }",
    'input "s"', 'unknown action "b"' },

  { "brain:with { weight = 2 }", '(did you mean "flee.weight"?)' },
  { "brain:with { flee = { weight = 2 } }", '(did you mean "flee.weight"?)' },
  { "brain:with { hp = 2 }", '"hp"; a path looks like "flee.weight"' },
  { "brain:with { ['flee.wieght'] = 2 }", '"flee.wieght"', '(did you mean "flee.weight"?)' },
  { "brain:with { ['flee.weight'] = -2 }", '"flee.weight"', "-2" },
  { "brain:with { ['flee.health.m'] = 0 }", '"flee.health.m"', "divides" },
  { "brain:with { ['flee.health.c'] = '1' }", '"flee.health.c"' },
  { "brain:with { 2 }", "a path" },
  { "brain:with()", "brain:with", "a table" },
  { "brain.params()", "colon" },
}

local function run(source)
  return assert(lua.compile(source, "=game", names))
end

describe("a bad definition raises at the caller's line:", function()
  for _, mistake in ipairs(MISTAKES) do
    it(mistake[1], function()
      local message = expect.raises(run("\nlocal _ = " .. mistake[1]))
      assert.matches("^game:2: ", message)
      for i = 2, #mistake do
        assert.matches(mistake[i], message, 1, true)
      end
    end)
  end
end)

describe("a message", function()
  it("names the line of a tail call, unless Lua 5.1 or LuaJIT has forgotten it", function()
    local message = expect.raises(run("\nreturn u.brain {}"), "no actions")
    assert.equal(_VERSION ~= "Lua 5.1", message:find("^game:2: ") ~= nil)
  end)

  it("is the same whatever the order of a table's keys", function()
    for count = 1, 20 do
      local definition = {}
      for i = 1, count do
        definition["odd" .. i] = true
      end
      expect.raises(function()
        u.action("a", definition)
      end, '"odd1"')
    end
  end)

  it("stays short and on one line, whatever the name", function()
    local message = expect.raises(function()
      u.action("a\n" .. ("b"):rep(100000), { weight = -1 })
    end, '"a\\nbbb')
    assert.is_true(#message < 300)
  end)
end)

describe("a declared value", function()
  it("cannot be changed", function()
    local values = { u.linear {}, health, names.term, names.idle, names.eat, u.best(), names.brain }
    for _, value in ipairs(values) do
      expect.raises(function()
        value.weight = 2
      end, "cannot be changed")
      assert.is_string(getmetatable(value))
    end
  end)

  it("prints as its kind and name", function()
    assert.equal('input "health"', tostring(health))
    assert.equal('action "idle"', tostring(names.idle))
  end)

  it("is not affected by later changes to its definition", function()
    local range, values = { 0, 8 }, { toast = 4 }
    local definition = { u.consider(u.input("food", { range = range, values = values })) }
    local action = u.action("eat", definition)
    range[2], values.toast, definition[1], definition.weight = 4, 1, nil, 9
    assert.same({ "eat", nil, 0.5 }, { u.brain({ action }):decide { food = "toast" } })
  end)

  it("may be declared twice alike in one brain", function()
    local brain = u.brain { u.action("a", { names.term, u.consider(u.input("health")) }) }
    assert.same({ "a", nil, 0.25 }, { brain:decide { health = 0.25 } })
  end)
end)
