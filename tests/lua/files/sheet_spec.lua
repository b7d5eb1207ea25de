local expect = require "support.expect"
local u = require "utility"

local CLEAN = [[
action,input,curve,weight,min,max,m,c
flee,health,logistic,2.5,0,1500,-12.5,0.3
,café,gaussian,,10,40,,
rest,health,linear,,0,1500,,
]]

local function scores(brain, agent, options)
  local found = {}
  for _, candidate in ipairs(brain:explain(agent, options).candidates) do
    found[candidate.action] = candidate.score
  end
  return found
end

local function replaced(...)
  local content, edits = CLEAN, { ... }
  for i = 1, #edits, 2 do
    content = content:gsub(edits[i], edits[i + 1])
  end
  return content
end

describe("a spreadsheet", function()
  local folder = require "support.folder"(teardown)
  local loaded, refusal = require "support.sheets"(folder)

  local health = u.input("health", { range = { 0, 1500 } })
  local declared = u.brain {
    u.action("flee", {
      weight = 2.5,
      u.consider(health, u.logistic { m = -12.5, c = 0.3 }),
      u.consider(u.input("café", { range = { 10, 40 } }), u.gaussian {}),
    }),
    u.action("rest", { u.consider(health) }),
  }
  local agent = { health = 400, ["café"] = 22 }

  for name, content in pairs {
    ["clean"] = CLEAN,
    ["with semicolons and decimal commas"] = replaced(",", ";", "%.", ","),
    ["with semicolons and grouped thousands"] = replaced(",", ";", "%.", ",", "1500", "1.500"),
    ["with tabs and decimal commas"] = replaced(",", "\t", "%.", ","),
    ["with quoted decimal commas"] = replaced("(-?%d+)%.(%d)", '"%1,%2"'),
    ["with quoted thousands"] = replaced("1500", '"1,500"'),
    ["with every cell quoted"] = replaced("[^,\n]+", '"%0"'),
    ["with a line that names the separator"] = "sep=;\n" .. replaced(",", ";"),
    ["with a BOM and CRLF"] = "\239\187\191" .. replaced("\n", "\r\n"),
    ["with CR alone"] = replaced("\n", "\r"),
    ["without a last line end"] = CLEAN:sub(1, -2),
    ["in Windows-1252"] = replaced("é", "\233"),
    ["in UTF-16"] = "\255\254" .. replaced("é", "\233", ",", "\t", ".", "%0\0"),
    ["with capitals and spaces"] = replaced("curve", "CURVE", "logi", "Logi", ",", " ,\194\160"),
    ["with remarks in its header"] = replaced("weight", '"Weight\n(1 to 5)"', ",m,", ",m (slope),"),
    ["under title rows"] = 'Guard, the 6" one\n"action; input\n,,,\n\n' .. CLEAN,
    ["with empty rows"] = replaced("\n", "\n\n,,,\n \n"),
    ["with trailing separators"] = replaced("\n", ",,,\n"),
    ["without trailing separators"] = replaced(",+\n", "\n"),
    ["with an empty first column"] = replaced("[^\n]+", ",%0"),
    ["with a notes column"] = replaced(
      "\n",
      ',"a, ""b""\nc; 1,5"\n',
      'c,"a.-5"',
      "c,Designer notes"
    ),
    ["with comment rows"] = replaced("\nrest", '\n# Peace,"and quiet\nrest'),
    ["with the header repeated"] = replaced("\nrest", "\naction,input,curve,weight\nrest"),
    ["with the action filled down"] = replaced("\n,café,gaussian,", "\nflee,café,gaussian,2.50"),
    ["in a Markdown fence"] = "```csv\n" .. CLEAN .. "```\n",
    ["with full-width digits"] = replaced("2%.5", "２．５"),
    ["sorted by input"] = replaced("\n(,café.-\n)(.*)", "\n%2flee%1"),
    ["with percentages and dashes"] = replaced("0%.3", "30%%", "40,,", "40,-,-"),
  } do
    it("gives the declared brain " .. name, function()
      local brain = loaded(content)
      assert.same(declared:params(), brain:params())
      assert.same(scores(declared, agent), scores(brain, agent))
    end)
  end

  it("of version 1 nests, gates and targets", function()
    local brain = assert(u.load("tests/lua/fixtures/v1/guard.csv"))
    local guard = { x = 0, y = 0, health = 25, max_health = 50, ammo = 3, mood = "angry" }
    local options = { context = { enemies = { { x = 6, y = 8 } } } }
    local found = scores(brain, guard, options)
    expect.near(2.5 * 0.75, found.attack)
    expect.near((3 * 0.875 + 0.25) / 4, found.heal)
    assert.equal(0, found.flee)
    guard.ammo = 0
    assert.equal("when", expect.candidate(brain:explain(guard, options), "attack").status)
  end)

  it("takes agent.foes as a field of the agent, and after an apostrophe as a name", function()
    local function target_of(cell)
      local brain = loaded("action,input,curve,of,targets\nhunt,worth,,target," .. cell)
      local function list(name)
        return { { name = name, worth = 1 } }
      end
      local hunter = { foes = list "field", senses = { foes = list "path" } }
      local context = { foes = list "context", ["agent.foes"] = list "odd name" }
      return select(2, brain:decide(hunter, { context = context })).name
    end
    assert.equal("field", target_of "agent.foes")
    assert.equal("field", target_of " Agent.foes ")
    assert.equal("path", target_of "agent.senses.foes")
    assert.equal("context", target_of "foes")
    assert.equal("odd name", target_of "'agent.foes")
    assert.matches(
      "row 2.*targets.*every dot",
      refusal "action,input,curve,targets\nhunt,,,agent.senses..foes"
    )
  end)

  it("takes an action's plain options", function()
    local brain = loaded [[
Action,Input,Curve,Rank,Cooldown (s),Retry after,Commit,Cutoff,Fallback,When,Weight,k
eat,,,2,3,4,1.5,0.25,no,hungry,agent.greed,
nap,tired,linear,,,,TRUE,,,,,1
idle,,,,,,,,x,,,
]]
    local numbers = brain:params()
    assert.same({ 2, 3 }, { numbers["eat.rank"], numbers["eat.cooldown"] })
    assert.same({ 4, 1.5 }, { numbers["eat.retry_after"], numbers["eat.commit"] })
    assert.same({ "eat", nil, 3 }, { brain:decide { hungry = true, greed = 3, tired = 1 } })
    assert.equal("idle", brain:decide { hungry = false, greed = 3, tired = 0 })
  end)

  it("says in which row and column it is wrong", function()
    for _, case in ipairs {
      { "logistic", "logistc", 'row 2, column C (curve): unknown curve "logistc" (did you mean' },
      { "2%.5", "high", "row 2, column D (weight): it must be a number" },
      { "2%.5", "-1", "row 2, column D (weight)" },
      { "2%.5", "#REF!", "row 2, column D (weight)" },
      { "rest", "#REF!", "row 4, column A (action)" },
      { "2%.5", "2,5", "row 2, column 9 (I)" },
      { "10,40", "40,40", "row 3, column F (max): min and max are both 40" },
      { "40,,", "40,0,", "row 3, column G (m)" },
      { "gaussian,", "gaussian,3", 'row 3, column D (weight): action "flee" has weight "2.5" in' },
      { "linear,,0,1500,", "step,,0,1500,7", 'row 4, column G (m): "step" has no m' },
      { "weight", "wieght", 'row 1, column 4 (D): unknown column "wieght" (did you mean' },
      { "weight", "M", 'row 1, column 7 (G): column D is "m" too' },
      { "curve", "shape", 'row 1: the header has no column "curve"' },
      { "flee", "", "row 2, column A (action): it is empty" },
      { "café", "", "row 3, column B (input): it is empty" },
      { "café", '"café', "row 3, column 2 (B): a quote is never closed" },
      { "rest", "Flee", 'row 4, column A (action): "Flee" is spelt "flee" in row 2' },
      { "2%.5,0,1500", '"2,5",0,"1,500"', 'row 2, column F (max): "1,500" could mean 1.5 or 1500' },
      { "rest", "--- Peace ---\nrest", 'row 4, column A (action): "--- Peace ---" stands alone' },
      {
        "$",
        "Total,,,,,3040",
        'row 5, column F (max): it is the sum of its column; start "Total"',
      },
      { ".*", "nothing here", "no row is a header" },
      { "\n.*", "\n", "has no actions" },
    } do
      assert.matches("brain.csv: ", refusal((CLEAN:gsub(case[1], case[2], 1))), 1, true)
      assert.matches(case[3], refusal((CLEAN:gsub(case[1], case[2], 1))), 1, true)
    end
  end)

  it("of thousands of rows loads with a tuning file that sets them all", function()
    local rows, lines = { "action,input,curve" }, {}
    for i = 1, 2000 do
      rows[i + 1], lines[i] = ("a%d,i%d,logistic"):format(i, i), ("A%d.weight = %d"):format(i, i)
    end
    local tuning = folder:write("tuning", table.concat(lines, "\n"))
    assert.equal(
      1234,
      loaded(table.concat(rows, "\n"), { tuning = tuning }):params()["a1234.weight"]
    )
  end)

  it("does not guess at 1.500 between semicolons when no other number tells", function()
    assert.matches("row 2, column D", refusal("action;input;curve;max\na;b;linear;1.500"), 1, true)
  end)

  it("puts a mistake that only the whole brain shows down to its action's row", function()
    local message = refusal("Title\naction,input,curve,of\nrest\nhit,armour,linear,target\n")
    assert.matches('row 4: action "hit": input "armour" needs a target', message, 1, true)
  end)

  describe("with attachments", function()
    local SHEET =
      "action,input,curve,max,weight\nHit,near,,,\n,armour,,20,\n,seen,,,\nrest,,,,0.1\n"

    it("gets callbacks, inputs, targets and the brain's options by name", function()
      local enemy = { px = 3, py = 4, armour = 10 }
      local brain = loaded(SHEET, {
        brain = { position = { "px", "py" }, aggregate = "product" },
        inputs = {
          near = u.distance("distance", { range = { 10, 0 } }),
          armour = { of = "target", range = { 0, 5 } },
          seen = function(self)
            return self.eyes
          end,
          unused = {},
        },
        actions = { hit = { targets = { enemy }, weight = 4 }, rest = { weight = 9 } },
      })
      assert.same({ "Hit", enemy, 0.5 }, { brain:decide { px = 0, py = 0, eyes = 0.5 } })
    end)

    it("refuses a name that would be lost", function()
      assert.matches('did you mean "rest"', refusal(SHEET, { actions = { rset = {} } }))
      assert.matches('did you mean "armour"', refusal(SHEET, { inputs = { armor = {} } }))
    end)

    it("loads without a pair's callback, and asks for it when it is needed", function()
      local brain = loaded("action,input,curve,of,targets\nhit,seen,linear,pair,foes\n")
      expect.raises(function()
        brain:decide({}, { context = { foes = { {} } } })
      end, '"seen"', "opts.inputs")
    end)
  end)
end)

describe("a heading that is a letter from a column's", function()
  local folder = require "support.folder"(teardown)

  local function loaded(content)
    return u.load(folder:write("a.csv", content))
  end

  it("holds notes if the sheet has that column too, wherever it stands", function()
    local brain = assert(loaded "faction,action,input,curve,weight,height\norcs,rest,,,2,9")
    assert.same({ "rest", nil, 2 }, { brain:decide {} })
  end)

  it("is a slip for a column that the sheet lacks", function()
    assert.matches('did you mean "weight"', (select(2, loaded "action,input,curve,height\nrest")))
    assert.matches('did you mean "max"', (select(2, loaded "action,input,curve,min,mix\nrest")))
  end)
end)
