local engine = require "fixtures.engine"
local expect = require "support.expect"
local u = require "utility"

local id, wrapped = engine.id, engine.wrapped

-- Enough for each way of calling callbacks: one by one, in runs, and in compiled loops.
local SIZES = { 2, 5, 40 }

-- The first is the weakest, and so everyone's best target but its own.
local function new_units(count)
  local units = {}
  for i = 1, count do
    units[i] = { id = 100 + i, x = i, y = 0, health = i / 100 }
  end
  return units
end

local function attacker(targets, options)
  local weakness = u.input("weakness", { of = "target", field = "health", range = { 1, 0 } })
  options = options or {}
  options[1] = u.action("attack", { u.consider(weakness), targets = targets, momentum = 0.5 })
  return u.brain(options)
end

after_each(function()
  local comparisons = engine.comparisons
  engine.comparisons = 0
  assert.equal(0, comparisons)
end)

for _, kind in ipairs(engine.kinds) do
  local wrap = kind.wrap

  describe("with id, and fresh " .. kind.name .. " for each object,", function()
    local units, brain

    before_each(function()
      units = new_units(5)
      brain = attacker(engine.list(units, wrap))
    end)

    it("an agent is not its own target, as it is without", function()
      assert.equal(101, select(2, brain:decide(wrap(units[1]))).id)
      assert.equal(102, select(2, brain:decide(wrap(units[1]), { id = id })).id)
      assert.equal(102, brain:explain(wrap(units[1]), { id = id }).target.id)
      local top = brain:top(wrap(units[1]), nil, { id = id })
      assert.same({ 4, 102 }, { #top, top[1].target.id })
      assert.equal(101, select(2, brain:decide(wrap(units[1]))).id)
    end)

    it("the current target keeps its momentum", function()
      local options = { id = id, current = "attack", target = wrap(units[4]) }
      local _, target, score = brain:decide(wrap(units[2]), options)
      assert.equal(104, target.id)
      expect.near(1.46, score)
      assert.equal(104, brain:top(wrap(units[2]), 1, options)[1].target.id)
      assert.equal(0.5, brain:explain(wrap(units[2]), options).candidates[1].momentum)
    end)

    it("the target that comes back is the list's, and not the old one that was passed", function()
      local listed = wrapped(units, wrap)
      local options = { id = id, current = "attack", target = wrap(units[4]) }
      local _, target = attacker(listed):decide(wrap(units[2]), options)
      assert.is_true(rawequal(listed[4], target))
    end)

    for _, size in ipairs(SIZES) do
      it("a batch of " .. size .. " spares itself and keeps its momentum", function()
        units = new_units(size)
        brain = attacker(function()
          return wrapped(units, wrap)
        end)
        local result = brain:decide_all(wrapped(units, wrap), { id = id })
        assert.same({ 102, 101 }, { result.target[1].id, result.target[size].id })
        units[1].health = 0.3
        brain:decide_all(engine.list(units, wrap), { id = id, current = result, out = result })
        assert.same({ 102, 101 }, { result.target[1].id, result.target[size].id })
        expect.near(1.2, result.score[size])
      end)
    end

    it("a batch asks about each target once", function()
      local asked = 0
      local function get()
        asked = asked + 1
        return 1
      end
      local function targets()
        return wrapped(units, wrap)
      end
      local seen = u.consider(u.input("seen", { of = "target", get = get }))
      brain = u.brain { u.action("look", { seen, targets = targets }) }
      brain:decide_all(wrapped(units, wrap), { id = id })
      assert.equal(5, asked)
    end)

    it("a random selector draws as it does for plain tables with those ids", function()
      local plain = attacker(units, { select = u.weighted {} })
      brain = attacker(engine.list(units, wrap), { select = u.weighted {} })
      for seed = 1, 20 do
        local _, wanted = plain:decide(units[1], { seed = seed })
        assert.equal(
          wanted.id,
          select(2, brain:decide(wrap(units[1]), { seed = seed, id = id })).id
        )
      end
    end)
  end)

  describe(kind.name .. " whose __eq raises", function()
    for _, size in ipairs(SIZES) do
      it("serve as agents, targets and the context, among " .. size, function()
        local list = wrapped(new_units(size), wrap)
        local context = wrap { units = list, alarm = 1, boss = list[1] }
        local function itself(agent)
          return agent
        end
        local brain = u.brain {
          select = function(candidates)
            return { action = candidates[1].action, target = candidates[1].target }
          end,
          u.action("attack", {
            u.consider(u.input("alarm", { of = "context" })),
            u.consider(u.input("boss", { of = "context", field = "boss.x" })),
            u.consider(
              u.input("rank", { get = itself, values = { [list[1]] = 1 }, default = 0.5 })
            ),
            u.consider(u.distance("distance", { range = { 100, 0 } })),
            targets = "units",
            nearest = 3,
            when = itself,
            filter = itself,
          }),
        }
        local options = { context = context, current = "attack", target = list[2] }
        assert.is_true(rawequal(list[2], (select(2, brain:decide(list[1], options)))))
        assert.is_true(rawequal(list[2], brain:top(list[1], 1, options)[1].target))
        assert.matches("^decision: attack %-> 102", tostring(brain:explain(list[1], options)))
        local result = brain:decide_all(list, { context = context })
        result = brain:decide_all(list, { context = context, current = result })
        assert.is_true(rawequal(list[2], result.target[1]))
      end)
    end

    it("are refused in words where they do not belong", function()
      local object = wrap { id = 1 }
      local brain = u.brain { u.action("a", { u.consider(u.input("health")) }) }
      for _, call in ipairs {
        function()
          brain:decide { health = object }
        end,
        function()
          brain:decide({ health = 1 }, { seed = object })
        end,
        function()
          brain:decide({ health = 1 }, { id = object })
        end,
        function()
          brain:decide({ health = 1 }, { current = object })
        end,
        function()
          brain:top({ health = 1 }, object)
        end,
        function()
          brain:with { ["a.weight"] = object }
        end,
        function()
          brain:with { [object] = 1 }
        end,
        function()
          u.action("a", { object })
        end,
        function()
          u.action("a", { nearest = object })
        end,
        function()
          u.consider(u.input("health"), object)
        end,
        function()
          u.field("foes", object)
        end,
        function()
          u.input("health", { range = { object, object, object } })
        end,
        function()
          u.input("health", { default = object })
        end,
        function()
          u.linear()(object)
        end,
        function()
          u.points { { object, 0 }, { 1, 1 } }
        end,
      } do
        assert.is_nil(expect.raises(call):find("compared"))
      end
    end)

    it("can be what a callback raises", function()
      local object = wrap {}
      local function raise()
        error(object)
      end
      local brain = u.brain { u.action("a", { when = raise }) }
      assert.is_true(engine.is_passed_on(object, pcall(brain.decide, brain, 1)))
      assert.is_false((pcall(u.sampled, raise)))
    end)
  end)
end

describe("the option id", function()
  local units = new_units(3)
  local brain = attacker(units)

  it("must be a function", function()
    for _, method in ipairs { "decide", "decide_all", "explain" } do
      expect.raises(function()
        brain[method](brain, units, { id = "id" })
      end, "brain:" .. method .. ': id must be a function that gives an object\'s id, got "id"')
    end
  end)

  it("must give a string or a number, and leaves the brain usable if it does not", function()
    for _, lacking in ipairs(units) do
      local function partial(unit)
        return unit ~= lacking and unit.id or nil
      end
      expect.raises(function()
        brain:decide(units[1], { id = partial })
      end, "the id function must return a string or a number, got nil")
      expect.raises(function()
        brain:decide_all(units, { id = partial })
      end, "the id function must return a string or a number, got nil")
    end
    assert.equal(units[2], (select(2, brain:decide(units[1], { id = id }))))
  end)

  it("may give strings, and serve handles that are numbers", function()
    local function entity_of(handle)
      return "entity " .. handle % 10
    end
    local chooser = u.brain { u.action("greet", { targets = { 11, 12 } }) }
    assert.equal(12, (select(2, chooser:decide(1, { id = entity_of }))))
    assert.same({ 12, 11 }, chooser:decide_all({ 1, 2 }, { id = entity_of }).target)
  end)

  it("does not reach a decision that a callback asks for", function()
    local inner
    local outer = u.brain {
      u.action("ask", {
        when = function(agent)
          inner = select(2, brain:decide(agent))
          return true
        end,
      }),
    }
    outer:decide({ id = 101 }, { id = id })
    assert.equal(units[1], inner)
  end)
end)

describe("targets that are declared as userdata", function()
  it("are read anew at each call, by a brain and its variants", function()
    local units = new_units(3)
    local brain = attacker(engine.list(units))
    assert.equal(101, select(2, brain:decide {}).id)
    table.remove(units, 1)
    assert.equal(102, select(2, brain:decide {}).id)
    assert.equal(102, select(2, brain:with({ ["attack.weight"] = 2 }):decide {}).id)
    units[1], units[2] = nil, nil
    assert.is_nil(brain:decide {})
  end)

  it("are a shared list, which is read once for a batch", function()
    local units, reads = new_units(40), 0
    local list = engine.list(units, function(unit)
      reads = reads + 1
      return unit
    end)
    local brain = u.brain {
      u.action("greet", { targets = list, nearest = 1 }),
      u.action("wave", { targets = list, weight = 0.5 }),
    }
    assert.equal(139, brain:decide_all(units).target[40].id)
    assert.equal(40, reads)
  end)

  it("must have a length", function()
    for _, wrong in ipairs { engine.userdata {}, u.linear() } do
      expect.raises(function()
        u.action("attack", { targets = wrong })
      end, "targets must be a list")
    end
  end)
end)

if jit then
  local ffi = require "ffi"
  local Unit = ffi.typeof "struct { int64_t id, x, y, health, most; uint64_t zeal; }"

  describe("an int64_t", function()
    for _, size in ipairs(SIZES) do
      it("is a number in any field and from any callback, among " .. size, function()
        local boxed, plain = {}, {}
        for i = 1, size do
          plain[i] = { id = i, x = i * i, y = -i, health = i, most = 50, zeal = 2 }
          boxed[i] = Unit(plain[i])
        end
        local function scores(units)
          local function gap(agent, target)
            return target.health - agent.health
          end
          local brain = u.brain {
            u.action("attack", {
              u.consider(u.input("health", { range = { 0, "most" } })),
              u.consider(u.input("gap", { of = "pair", get = gap, range = { -50, 50 } })),
              u.consider(u.input("zeal", { values = { [2] = 0.5 } })),
              u.consider(u.input("most", { of = "context", range = { 0, 100 } })),
              u.consider(u.distance("distance", { range = { 2000, 0 } })),
              weight = "zeal",
              targets = units,
              within = 500,
            }),
          }
          local options = { context = units[1] }
          local _, _, score = brain:decide(units[1], options)
          return {
            score,
            brain:decide_all(units, options).score,
            tostring(brain:explain(units[1], options)),
          }
        end
        local wanted = scores(plain)
        assert.same(wanted, scores(boxed))
        for i, unit in ipairs(plain) do
          for key, number in pairs(unit) do
            plain[i][key] = ffi.new("int64_t", number)
          end
        end
        assert.same(wanted, scores(plain))
      end)
    end

    it("is an id, even where a double cannot tell it from the next", function()
      local units = { Unit(ffi.new("int64_t", 2 ^ 60)), Unit(ffi.new("int64_t", 2 ^ 60) + 1) }
      local brain = u.brain { u.action("greet", { targets = units }) }
      local report = brain:explain(Unit(units[1]), { id = id })
      assert.matches("^decision: greet %-> 1152921504606846977 ", tostring(report))
    end)

    it("is the length of a list", function()
      local units = new_units(3)
      local List = ffi.metatype("struct { int64_t count; }", {
        __len = function(self)
          return self.count
        end,
        __index = function(_, i)
          return units[i]
        end,
      })
      assert.equal(2, #attacker(List(2)):top {})
    end)
  end)
end
