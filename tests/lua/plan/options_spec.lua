-- Takes every row of the tables of options through every tool.
local limits = require "utility.plan.limits"
local options = require "utility.plan.options"
local tables = require "utility.tables"

local RELEASED = tables.copy(options.action)

-- Rows such as a later release would add, before anything has read the table. The core ignores them.
local LATER = {
  { name = "later_time", kind = "number", affects = "world", rule = limits.unsigned },
  { name = "later_bias", kind = "number", affects = "score", rule = limits.signed },
}
LATER[1].settable, LATER[1].studio = true, "folded"
LATER[2].varies_with = "agent"
for _, row in ipairs(LATER) do
  table.insert(options.action, row)
end

local Decision = require "utility.tune.proof.decision"
local column_brain = require "utility.tune.replay.column_brain"
local columns = require "utility.files.sheet.columns"
local dkjson = require "dkjson"
local free_params = require "utility.tune.fit.free_params"
local models = require "utility.tune.model.models"
local outline = require "utility.tune.studio.brain.outline"
local scenario = require "utility.tune.model.scenario"
local selectors = require "utility.plan.selectors"
local shell = require "support.shell"
local tune = require "utility.tune"
local u = require "utility"
local value = require "utility.declare.value"
local variables = require "utility.tune.model.variables"
local why_unprovable = require "utility.tune.proof.why_unprovable"

local function pass()
  return true
end

local function three()
  return 3
end

local SAMPLES = {
  number = 3,
  flag = true,
  name = "seat",
  choice = "max",
  gates = u.input("ready"),
  targets = "things",
  effects = { hunger = -1 },
  conditions = { done = true },
  steps = { pass },
  ["function"] = pass,
}

-- The action "a" with one option, in a brain that gives every option a use.
local function brain_with(name, given)
  local definition = { u.consider(u.input("x")), targets = "things" }
  definition = name == "fallback" and {} or definition
  definition.gives = (name == "means" or name == "cost") and SAMPLES.conditions or nil
  definition[name] = given
  local purpose = name == "cost" and u.action("b", { needs = SAMPLES.conditions }) or nil
  return u.brain { goals = { u.goal("hunger") }, u.action("a", definition), purpose }
end

local function plan_of(brain)
  return value.spec(brain).plan
end

local function outline_of(brain)
  return outline.of(models.pick(brain, "studio"))
end

local function named(list, key, wanted)
  for _, item in ipairs(list) do
    if item[key] == wanted then
      return item
    end
  end
end

local function is_scoring(row)
  return row.affects == "score" or row.affects == "goals" or row.affects == "planning"
end

local function set_of(list)
  local set = {}
  for _, item in ipairs(list) do
    set[item] = true
  end
  return set
end

local folder = require "support.folder"(teardown)

local function load_sheet(content)
  return u.load(folder:write("a.csv", content), { brain = { goals = { u.goal("hunger") } } })
end

-- Records one decision, and returns the path and the lines of the trace by their types.
local function record(brain, advert)
  local thing = { id = "thing", x = 1, y = 0, amount = 3 }
  local world, path = u.world { context = { things = { thing } } }, folder:fresh("trace")
  world:add({ id = "agent", x = 0.5, y = 0, hunger = 1, amount = 3 }, brain)
  if advert then
    world:advertise(thing, advert)
  end
  local recorder, lines = assert(world:record(path)), {}
  world:tick(1)
  recorder:stop()
  for line in io.lines(path) do
    local decoded = dkjson.decode(line)
    lines[decoded.type or "other"] = decoded
  end
  return path, lines
end

local function fit_may_change(brain, path)
  local ok, message = pcall(tune.fit, brain, { { given = {}, expect = "a" } }, { free = path })
  assert(ok or message:find("matches no number that a fit can change"), message)
  return ok
end

describe("the options of an action", function()
  it("each say what they affect", function()
    local all =
      options.affecting("list", "candidates", "score", "goals", "planning", "world", "hooks")
    assert.same(set_of(tables.names(options.action)), set_of(tables.names(all)))
  end)

  it("are in the manual's lists of paths and of columns", function()
    local paths = shell.read("docs/reference/brains.md"):match("\n| `flee.weight` |[^\n]*")
    local sheets = shell.read("docs/reference/files.md"):match("\n## Spreadsheets(.*)")
    for _, row in ipairs(RELEASED) do
      local column = columns.by_name[row.name]
      assert.equal(row.kind == "number", paths:find("`" .. row.name .. "`") ~= nil, row.name)
      assert.truthy(not column or sheets:find("`" .. (column.marked or row.name) .. "`"), row.name)
    end
  end)
end)

for _, row in ipairs(options.action) do
  local name, sample, path = row.name, assert(SAMPLES[row.kind]), "a." .. row.name

  describe("the option " .. name, function()
    local brain = brain_with(name, sample)

    it("refuses a value of the wrong kind", function()
      assert.error_matches(function()
        brain_with(name, 0 / 0)
      end, 'action "a": ' .. name .. " must be")
    end)

    it("is read back from an exported sheet, or named as left out", function()
      local sheet = tune.export(brain)
      local copy = plan_of(assert(load_sheet(sheet.csv))).actions[1]
      local original = tables.copy(plan_of(brain).actions[1])
      original.aggregate = original.terms[1] and (original.aggregate or "geomean")
      if named(sheet.omitted, "option", "its " .. name) then
        assert.is_nil(columns.by_name[name])
        original[name] = nil
      end
      assert.same(original, copy)
    end)

    if row.needs_targets then
      it("needs targets", function()
        assert.error_matches(function()
          u.brain { u.action("a", { [name] = sample }) }
        end, name .. " needs a target")
      end)
    end

    if row.kind ~= "number" then
      return
    end

    it("is a parameter, which `with` and a tuning file change within its rule", function()
      assert.equal(3, brain:params()[path])
      assert.equal(2, plan_of(brain:with { [path] = 2 }).actions[1][name])
      assert.error_matches(function()
        brain:with { [path] = row.rule.min - 1 }
      end, row.rule.wanted, 1, true)
      local sheet = folder:write("a.csv", tune.export(brain).csv)
      local tuned = u.load(sheet, { tuning = folder:write("a.tuning", path .. " = 2") })
      assert.equal(2, tuned:params()[path])
    end)

    it("can be set where it is left out only if its row says so", function()
      local bare = brain_with(name, nil)
      assert.equal(row.default, bare:params()[path])
      local is_set = pcall(bare.with, bare, { [path] = 2 })
      assert.equal(row.settable or row.default ~= nil, is_set)
    end)

    it("is in a trace, and in an advert's definition if its score depends on it", function()
      assert.equal(3, select(2, record(brain)).brain.params[path])
      local advert =
        u.action("a", { [name] = 3, gives = name == "cost" and SAMPLES.conditions or nil })
      local _, lines = record(u.brain { adverts = true }, advert)
      assert.equal(is_scoring(row) and 3 or nil, lines.advert.action[name])
    end)

    it("is applied by replay, or the manual says that it is not", function()
      local replayed = column_brain.new(plan_of(brain), {}).plan.actions[1][name]
      assert.equal(row.affects ~= "world" and 3 or nil, replayed)
      local spared = shell.read("docs/reference/replay.md"):match("for edits to(.-)use `simulate`")
      if not named(LATER, "name", name) then
        assert.equal(not replayed, spared:find("`" .. name .. "`") ~= nil)
      end
    end)

    it("may be changed by a fit only if its row says so", function()
      assert.equal(row.fit ~= nil, fit_may_change(brain, path))
    end)

    if row.fit and not why_unprovable(plan_of(brain)) then
      it("is a number of the circuit that a fit adjusts", function()
        local model, project, member = models.pick(brain, "fit")
        local free = free_params.bind(free_params.of(project, { path }), model, project, member)
        local region = scenario.check(model, { given = { current = "a" }, expect = "a" }, "fit")
        assert.is_table(Decision.new(model, region, { free = free }).circuit.uses[free[1]])
      end)
    end

    it("has a field in the studio, also while it is unset if its row says so", function()
      local field = named(outline_of(brain).actions[1].numbers, "path", path)
      assert.same({ 3, row.rule.min, row.rule.max }, { field.value, field.min, field.max })
      assert.same({ row.studio == "slider", false }, { field.is_slider, field.is_folded })
      local unset = named(outline_of(brain_with(name, nil)).actions[1].numbers, "path", path)
      assert.equal(row.studio == "folded", unset ~= nil and unset.is_folded)
    end)

    if row.varies_with then
      it("may vary, and is then an input that situations set and traces record", function()
        local varying = brain_with(name, row.takes_function and three or "amount")
        local plan = plan_of(varying)
        local input = plan.actions[1][name].input
        local of = row.takes_function and "pair" or row.field_of or "agent"
        assert.equal(of, plan.inputs[input].of)
        assert.is_nil(varying:params()[path])
        local variable = variables.of(plan).by_input[input]
        local is_timer = row.affects == "world" and name ~= "capacity"
        assert.same({ [name] = not is_timer or nil }, variable.roles)
        assert.equal(row.default or variable.default, variable.default)
        local trace, lines = record(varying)
        local slots = of == "agent" and lines.brain.inputs or lines.brain.target_inputs
        local is_recorded = is_scoring(row) or row.affects == "candidates"
        assert.equal(is_recorded, named(slots, "name", plan.inputs[input].name) ~= nil)
        local result = assert(tune.replay(varying, trace))
        assert.same({ 1, 0, 0 }, { result.decisions, result.changed, result.incomplete })
      end)
    end

    if row.brain_default ~= nil then
      it("is also the brain's, and is exported for the actions that inherit it", function()
        local inheriting = u.brain { u.action("a"), [name] = 3 }
        assert.equal(3, inheriting:params()[name])
        assert.equal(3, load_sheet(tune.export(inheriting).csv):params()[path])
      end)
    end
  end)
end

describe("a sheet's column for an option that version 1 lacks", function()
  local function loaded(heading, cell)
    return load_sheet(("action,input,curve,%s\na,x,,%s\n"):format(heading, cell))
  end

  it("is headed with a mark, and may have a remark", function()
    assert.matches(",u.later_time,", tune.export(brain_with("later_time", 3)).csv)
    assert.equal(2, loaded("u.later_time (s)", 2):params()["a.later_time"])
  end)

  it("leaves notes under its bare name, or under one like it, as notes", function()
    for _, heading in ipairs { "later_time", "Later time", "later_tim", "U later time" } do
      assert.is_nil(assert(loaded(heading, "ask Kim")):params()["a.later_time"])
    end
  end)

  it("is suggested for a marked heading that is a letter away", function()
    assert.matches('did you mean "u.later_time"', select(2, loaded("u.later_tim", 2)))
  end)

  it("is the only kind that is ever added", function()
    local bare = {}
    for _, column in ipairs(columns.list) do
      bare[#bare + 1] = not column.marked and column.name or nil
    end
    assert.equal(
      "action weight rank aggregate depth input min max curve m k c b points invert term "
        .. "term_weight of field since values default cutoff momentum fallback when targets filter "
        .. "include_self within nearest duration commit cooldown retry_after claim capacity",
      table.concat(bare, " ")
    )
  end)
end)

describe("each number of a brain, a goal or a selector", function()
  local owners = {
    {
      rows = options.brain,
      prefix = "",
      add = function(definition, given)
        definition[next(given)] = select(2, next(given))
      end,
    },
    {
      rows = options.goal,
      prefix = "goals.hunger.",
      add = function(definition, given)
        definition.goals = { u.goal("hunger", given) }
      end,
    },
  }
  for _, kind in ipairs(selectors.list) do
    local function add(definition, given)
      definition.select = u[kind.name](given)
    end
    owners[#owners + 1] = { rows = kind.options, prefix = "select.", add = add }
  end

  for _, owner in ipairs(owners) do
    for _, row in ipairs(owner.rows) do
      local path = owner.prefix .. row.name
      if row.kind == "number" then
        it("is a parameter for `with`, fits and the studio: " .. path, function()
          local definition = { u.action("a", { u.consider(u.input("x")) }) }
          owner.add(definition, { [row.name] = 1 })
          local brain = u.brain(definition)
          assert.equal(1, brain:params()[path])
          assert.equal(row.rule.max, brain:with({ [path] = row.rule.max }):params()[path])
          assert.equal(row.fit ~= nil, fit_may_change(brain, path))
          assert.equal(1, named(outline_of(brain).numbers, "path", path).value)
        end)
      end
    end
  end
end)
