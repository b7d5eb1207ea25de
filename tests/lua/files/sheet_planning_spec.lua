local shell = require "support.shell"
local tune = require "utility.tune"
local u = require "utility"
local value = require "utility.declare.value"

local folder = require "support.folder"(teardown)
local loaded, refusal = require "support.sheets"(folder)

local SHEET = shell.read("docs/reference/files.md"):match("### Planning\n\n```csv\n(.-)```")

local function replaced(old, new)
  local first, last = assert(SHEET:find(old, 1, true))
  return SHEET:sub(1, first - 1) .. new .. SHEET:sub(last + 1)
end

local function steps_of(brain, agent, options)
  local plan, names = brain:plan(agent, options) or {}, {}
  for i, step in ipairs(plan) do
    names[i] = step.action
  end
  return table.concat(names, " "), plan.cost
end

local function conditions_of(brain)
  local found = {}
  for _, action in ipairs(value.spec(brain).plan.actions) do
    found[action.name] = { action.needs, action.gives, action.means or nil }
  end
  return found
end

describe("a sheet that plans", function()
  local declared = u.brain {
    facts = { has_wood = u.input("wood", { range = { 2, 3 } }) },
    u.action("eat", {
      needs = { has_meal = true },
      gives = { has_meal = false },
      u.consider(u.input("hunger")),
      u.consider(u.plan_cost("effort", { range = { 30, 0 } })),
    }),
    u.action("cook", {
      needs = { has_food = true, has_wood = true },
      gives = { has_meal = true, has_food = false },
      means = true,
      cost = 4,
    }),
    u.action("pick", { gives = { has_food = true }, means = true }),
    u.action("chop", { gives = { has_wood = true }, means = true, cost = "chop_time" }),
  }

  local function expect_declared(brain)
    assert.same(declared:params(), brain:params())
    assert.same(conditions_of(declared), conditions_of(brain))
    local agent = { hunger = 1, wood = 2, chop_time = 10 }
    assert.same({ "pick chop cook eat", 15 }, { steps_of(brain, agent) })
    assert.same({ declared:decide(agent) }, { brain:decide(agent) })
    assert.same(
      { "pick cook eat", 5 },
      { steps_of(brain, { hunger = 1, wood = 3, chop_time = 1 }) }
    )
  end

  for name, content in pairs {
    ["as the manual has it"] = SHEET,
    ["with semicolons"] = replaced('"has_meal, not has_food"', "has_meal; not has_food;"),
    ["with and"] = replaced('"has_meal, not has_food"', "has_meal AND Not has_food"),
    ["with line breaks"] = replaced(", not has_food", "\r\n no has_food\n"),
    ["with marks"] = replaced(", not has_food", " & !has_food"),
    ["with values"] = replaced("has_meal, not has_food", "has_meal: yes, has_food=FALSE"),
    ["pasted from Lua"] = replaced(
      "has_meal, not has_food",
      "{ has_meal = true, has_food = false }"
    ),
    ["with agent's fields"] = replaced("not has_food", "not Agent.has_food"),
    ["with quotes"] = replaced("not has_food", 'not ""has_food""'),
    ["with a fact on each row"] = replaced("pick,", ",has_wood\ncook,has_food\npick,"):gsub(
      '"has_food, has_wood"',
      "-"
    ),
    ["with a checkbox in every row"] = replaced("not has_meal,,", "not has_meal,FALSE,"),
    ["with its headings in capitals"] = SHEET:gsub("^[^\n]*", string.upper),
    ["with notes headed cost"] = SHEET:gsub("\n", ",cost\n", 2),
  } do
    it("gives the declared brain " .. name, function()
      expect_declared(loaded(content))
    end)
  end

  it("is read back from its export, which then stays as it is", function()
    local sheet = tune.export(declared)
    expect_declared(loaded(sheet.csv))
    assert.same({ {}, sheet.csv }, { sheet.omitted, tune.export(loaded(sheet.csv)).csv })
  end)

  it("takes a cost from a tuning file", function()
    local brain = loaded(SHEET, { tuning = folder:write("a.tuning", "Cook.cost = 2,5") })
    assert.equal(3.5, brain:plan({ hunger = 1, wood = 3, chop_time = 1 }).cost)
  end)

  it("adds the game's facts, needs and gives to its own", function()
    local brain = loaded(replaced("pick,,has_food", "pick,,"), {
      brain = { facts = { has_wood = type, is_day = u.input("day", { of = "context" }) } },
      actions = { pick = { gives = { has_food = true } }, cook = { needs = { is_day = true } } },
    })
    local agent = { hunger = 1, chop_time = 1 }
    assert.equal("pick cook eat", (steps_of(brain, agent, { context = { day = true } })))
    assert.equal("", (steps_of(brain, agent, { context = { day = false } })))
  end)

  it("says in which cell it is wrong, and the cure", function()
    local NEEDS = "row 2, column B (u.needs): "
    for _, case in ipairs {
      { "eat,has_meal", "eat,has meal", NEEDS .. '"has meal" is not a fact; put a comma' },
      { "eat,has_meal", "eat,wood >= 3", NEEDS .. '"wood >= 3" is not a fact; a fact is true' },
      { "eat,has_meal", "eat,wood = 3", "name it in u.fact" },
      { "eat,has_meal", "eat,3 wood", "name it in u.fact" },
      { "eat,has_meal", "eat,a OR b", "let both steps give one fact" },
      { "eat,has_meal", "eat,TRUE", NEEDS .. '"TRUE" is not a fact; write facts as' },
      { "eat,has_meal", "eat,none", "or leave the cell empty" },
      { "eat,has_meal", "eat,#REF!", NEEDS .. '"#REF!" is not a fact' },
      { "eat,has_meal", "eat,“has_meal”", "is not a fact" },
      { "eat,has_meal", 'eat,a; "b', "is not a fact" },
      { "eat,has_meal", "eat,bag..meal", NEEDS .. "the name of a fact must be a path" },
      { "eat,has_meal", "eat,target.open", NEEDS .. '"target.open" is no field of the agent' },
      { "eat,has_meal", "eat,a; not a", NEEDS .. 'action "eat" needs "a" both true and false' },
      { "eat,has_meal", "eat,effort", NEEDS .. 'the fact "effort" is the agent\'s field, not' },
      { "pick,,has", "pick,,Has", 'row 5, column C (u.gives): "Has_food" is spelt "has_food"' },
      { "pick,,has_food", "pick,,", 'row 5, column D (u.means): "pick" gives nothing' },
      { "pick,,has_food,yes,", "pick,,,,2", 'row 5, column E (u.cost): "pick" gives nothing' },
      { "yes,4", "yes,-4", "row 4, column E (u.cost): it must be a number from 0" },
      { "yes,4", "has_meal,4", "row 4, column D (u.means): it must be yes or no" },
      { "wood,,2,3,,", ",,,,,", 'row 7, column F (input): it is empty; name the input that "has' },
      { "wood,,2,3,", "wood,,2,,", 'I (max): it is empty; write a larger number if "has_wood" is' },
      { "2,3,,", "2,3,linear,", "row 7, column J (curve): the row of the fact" },
      { "chop,", ",,,,,logs,,,,,has_wood\nchop,", 'K (u.fact): "has_wood" is read from row 6' },
      {
        "wood,,2",
        "wood,target,2",
        'row 7, column K (u.fact): fact "has_wood" is the same for all',
      },
      { "eat,", ",,,,,logs,,,,,has_logs\neat,", "put the row of a fact under any action" },
      { "u.needs", "u.need", 'unknown column "u.need" (did you mean "u.needs"?)' },
      { "u.cost", "Cost (s)", 'unknown column "Cost (s)" (did you mean "u.cost"?)' },
    } do
      assert.matches(case[3], refusal(replaced(case[1], case[2])), 1, true)
    end
    local grouped = refusal "action,u.group,u.needs,input,curve\ng,,has_key\na,g\n"
    assert.matches('row 2, column C (u.needs): "g" is a group', grouped, 1, true)
  end)

  it("asks whether a fact is the field or the game's input of that name", function()
    local options, agent = { inputs = { has_key = type } }, { other = 1 }
    local header = "action,u.needs,input,curve,u.fact\n"
    assert.matches("or else write agent.has_key", refusal(header .. "go,has_key", options))
    assert.is_nil(loaded(header .. "go,agent.has_key", options):decide(agent))
    assert.equal(
      "go",
      loaded(header .. "go,has_key\n,,has_key,,has_key", {
        inputs = { has_key = { field = "other" } },
      }):decide(agent)
    )
  end)
end)

describe("a sheet without the columns of planning", function()
  it("keeps notes under their bare names", function()
    local brain = loaded "action,Needs,gives,means,cost,fact,input,curve\na,art,5 xp,?,3,x\n"
    assert.same(u.brain({ u.action "a" }):params(), brain:params())
    assert.same({ a = {} }, conditions_of(brain))
  end)
end)

describe("the export of a brain that plans", function()
  it("keeps any name of a fact", function()
    local listed, mapped = {}, {}
    -- stylua: ignore
    for i, name in ipairs {
      "has key", "a, b", 'a"b', '"', '"1"', "=1+1", "-a", "not", "not a", "true",
      "a", "A", "é", "3", "＝a", "#REF!",
      "agent.a", "input.a", "bag.key", " a ", "'a", "a\r\nb", "{a}", "a = no",
    } do
      listed[name], mapped[name] = i % 2 == 0, i % 3 == 0 and u.input("x") or nil
    end
    local definition = { facts = mapped, u.action("all", { needs = listed, gives = listed }) }
    for name, is_true in pairs(listed) do
      definition[#definition + 1] = u.action(name, { needs = { [name] = is_true } })
    end
    local brain = u.brain(definition)
    local sheet = tune.export(brain).csv
    assert.same(conditions_of(brain), conditions_of(loaded(sheet)))
    assert.equal(sheet, tune.export(loaded(sheet)).csv)
  end)

  it("tells a fact from an input of the same name", function()
    local lit = u.input("lit", { of = "context" })
    local brain = u.brain { u.action("read", { needs = { lit = true }, when = lit }) }
    local copy, options = loaded(tune.export(brain).csv), { context = { lit = true } }
    assert.same({ "read" }, { (copy:decide({ lit = true }, options)), (copy:decide({}, options)) })
  end)

  it("names the functions that a sheet cannot hold", function()
    local omitted = tune.export(u.brain {
      facts = { warm = print },
      u.action("light", { gives = { warm = true }, cost = print }),
    }).omitted
    assert.same(
      { "its cost", 'the function of its fact "warm"' },
      { omitted[1].option, omitted[2].option }
    )
  end)
end)
