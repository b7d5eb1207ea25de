-- Compares the tables of curves, aggregators, selectors and inputs with the core and the
-- annotations, and takes every curve and aggregator through every tool.
local aggregators = require "utility.plan.aggregators"
local core = require "utility.core"
local curves = require "utility.plan.curves"
local dkjson = require "dkjson"
local formulas = require "support.formulas"
local input_kinds = require "utility.plan.input_kinds"
local models = require "utility.tune.model.models"
local outline = require "utility.tune.studio.brain.outline"
local selectors = require "utility.plan.selectors"
local shell = require "support.shell"
local tables = require "utility.tables"
local text = require "utility.text"
local tune = require "utility.tune"
local u = require "utility"
local value = require "utility.declare.value"

local types = shell.read("lua/utility/types.lua")
local folder = require "support.folder"(teardown)
local x = u.input("x")

local function sorted(list, ...)
  local copy = { ... }
  for _, item in ipairs(list) do
    copy[#copy + 1] = item
  end
  table.sort(copy, text.before)
  return copy
end

local function words(source, pattern)
  local found = {}
  for word in source:gmatch(pattern) do
    found[#found + 1] = word
  end
  return sorted(found)
end

local function through_a_sheet(brain)
  return assert(u.load(folder:write("a.csv", tune.export(brain).csv)))
end

describe("the core and the tables name the same", function()
  for key, names in pairs {
    curves = sorted(text.sorted_keys(curves.by_name), "spline"),
    selectors = text.sorted_keys(selectors.by_name),
    input_kinds = text.sorted_keys(input_kinds.by_name),
    domains = sorted(input_kinds.domains),
  } do
    it(key, function()
      assert.same(sorted(core.names[key]), names)
    end)
  end
end)

it("the annotation of an aggregator's name lists them all", function()
  local alias = types:match("@alias utility.Aggregator ([^\n]+)")
  assert.same(text.sorted_keys(aggregators.by_name), words(alias, "%a+"))
end)

for _, kind in ipairs(aggregators.list) do
  describe("the aggregator " .. kind.name, function()
    local terms = { u.consider(x), u.consider(u.input("y")) }
    local brain = u.brain { u.action("a", { u[kind.name](terms) }) }

    it("is read back from an exported sheet", function()
      local _, _, score = through_a_sheet(brain):decide { x = 0.25, y = 0.5 }
      assert.near(formulas.aggregate(kind.name, { 0.25, 0.5 }), score, 1e-4)
    end)

    it("has weights, and refuses them all at 0, only if its row says so", function()
      local first, second = "a." .. kind.name .. ".x.weight", "a." .. kind.name .. ".y.weight"
      assert.equal(kind.weighs and 1 or nil, brain:params()[first])
      local is_allowed = pcall(brain.with, brain, { [first] = 0, [second] = 0 })
      assert.equal(kind.weighs and not kind.divides, is_allowed)
    end)
  end)
end

for _, kind in ipairs(curves.formulas) do
  describe("the curve " .. kind.name, function()
    local shape, given = { kind = kind.name }, {}
    for i, row in ipairs(kind.parameters) do
      shape[row.name], given[row.name] = 0.3 + i / 16, 0.3 + i / 16
    end
    local far = 0.95 -- From c, but not so far that only b is left.
    while math.abs(u[kind.name](given)(far) - given.b) < 1e-3 do
      far = far - 0.1
    end
    local action = u.action("a", { u.consider(x, u[kind.name](given)) })
    local brain = u.brain { action, u.action("rival", { weight = 0.01 }) }

    it("is annotated with its parameters", function()
      local class = types:match("@field " .. kind.name .. " %(?fun%(parameters%?: utility%.(%w+)")
      local fields = ""
      while class do
        local parent, body = types:match("@class utility%." .. class .. "%f[:\n]([^\n]*)(.-)\n\n")
        fields, class = fields .. body, parent:match("%w+$")
      end
      assert.same(sorted(tables.names(kind.parameters)), words(fields, "@field (%w+)"))
    end)

    it("gives what the manual's formula does, by every one of its parameters", function()
      local curve = u[kind.name](given)
      for at = 0.05, 1, 0.1 do
        assert.near(formulas.curve(shape, at), curve(at), 1e-4)
      end
      for _, key in ipairs(curves.keys) do
        local other, differs = tables.copy(shape), false
        other[key] = 0.125
        for at = 0.05, 1, 0.1 do
          differs = differs or formulas.curve(other, at) ~= formulas.curve(shape, at)
        end
        assert.equal(given[key] ~= nil, differs, key)
      end
    end)

    it("refuses an m of 0 if the core does", function()
      local is_accepted = pcall(core.curve, tables.merged(shape, { m = 0 }))
      assert.equal(is_accepted, not given.m or (pcall(u[kind.name], { m = 0 })))
    end)

    it("is proved to win where it does, and refuted where it does not", function()
      local function status(share)
        local tuned = brain:with { ["rival.weight"] = share * u[kind.name](given)(far) }
        local scenario = { given = { x = { far - 0.001, far + 0.001 } }, expect = "a" }
        return tune.test(tuned, scenario).scenarios[1].status
      end
      assert.same({ "proved", "refuted" }, { status(0.9), status(1.1) })
    end)

    it("has a path for each parameter, which a tuning file, a sheet and a fit reach", function()
      local sheet = folder:write("a.csv", tune.export(brain).csv)
      local close = brain:with { ["rival.weight"] = 0.97 * u[kind.name](given)(far) }
      assert.same(brain:params(), through_a_sheet(brain):params())
      for key, number in pairs(given) do
        local path = "a.x." .. key
        assert.equal(number, brain:params()[path])
        local tuned = u.load(sheet, { tuning = folder:write("a.tuning", path .. " = 2") })
        assert.equal(2, tuned:params()[path])
        local scenario = { given = { x = far }, expect = "rival" }
        local result = tune.fit(close, { scenario }, { free = path })
        assert.same({ "fitted", path }, { result.status, (next(result.params)) })
      end
    end)

    it("is recorded in an advert, and replayed to the same choice", function()
      local world, path = u.world {}, folder:fresh("trace")
      local taker = u.brain { adverts = true, u.action("rival", { weight = 0.01 }) }
      world:add({ x = 0.9, y = 0 }, taker)
      world:advertise({ x = 0, y = 0 }, action)
      local recorder = assert(world:record(path))
      world:tick(1)
      recorder:stop()
      local line = dkjson.decode(shell.read(path):match('{"type":"advert"[^\n]*'))
      assert.same(shape, line.action.terms[1].curve)
      local result = assert(tune.replay(taker, path))
      assert.same({ 1, 0, "a" }, { result.decisions, result.changed, result.actions[1].action })
    end)

    it("is plotted under its name", function()
      assert.matches("^" .. kind.name .. " %a=", tune.plot(brain).curves[1].formula)
    end)

    if kind.scaled_by then
      it(
        "is scaled by the parameter that its row names, as the search for clipping needs",
        function()
          local halved = tables.copy(given)
          halved[kind.scaled_by], halved.b = given[kind.scaled_by] / 2, 0
          local whole = tables.copy(halved)
          whole[kind.scaled_by] = given[kind.scaled_by]
          assert.near(u[kind.name](whole)(far) / 2, u[kind.name](halved)(far), 1e-5)
        end
      )
    end

    it("has handles in the studio that its page knows, and a meaning for each number", function()
      local makers = shell.read("lua/utility/tune/studio/page/handles.js"):match("MAKERS = (%b{})")
      local term = outline.of(models.pick(brain, "studio")).actions[1].terms[1]
      assert.is_true(#term.curve.handles > 0)
      for _, handle in ipairs(term.curve.handles) do
        assert.matches(" " .. handle.kind .. ":", makers)
      end
      for i, row in ipairs(kind.parameters) do
        assert.equal(row.name, term.numbers[i].key)
        assert.is_string(term.numbers[i].meaning)
      end
    end)
  end)
end

for _, kind in ipairs(input_kinds.list) do
  if kind.of then
    describe("the input " .. kind.name, function()
      local input = u[kind.name]("it", { range = { 10, -10 } })
      local brain = u.brain { u.action("a", { u.consider(input), targets = "things" }) }

      it("is a feature of the core's, read back from an exported sheet", function()
        local features = core.features(value.spec(through_a_sheet(brain)).plan)
        assert.matches("input_" .. kind.name, table.concat(features, " "))
      end)

      it("is recorded, and replayed to the same choice", function()
        local world = u.world { context = { things = { { x = 3, y = 4 } } } }
        local path = folder:fresh("trace")
        world:add({ x = 0, y = 0 }, brain)
        local recorder = assert(world:record(path))
        world:tick(1)
        recorder:stop()
        local result = assert(tune.replay(brain, path))
        assert.same({ 1, 0, 0 }, { result.decisions, result.changed, result.incomplete })
      end)

      it("can be set in a situation, unless a chain gives it", function()
        if kind.of_chain then
          assert.matches("set the facts instead", select(2, pcall(tune.explain, brain, { it = 1 })))
        else
          assert.near(0.45, tune.explain(brain, { it = 1 }).score, 1e-6)
        end
      end)
    end)
  end
end
