local shell = require "support.shell"
local tables = require "utility.tables"

local COOK = shell.root .. "/examples/tuning/cook.lua"

describe("the studio, on a brain that plans", function()
  local start = require "support.studio"(after_each)

  it("offers facts as switches and a cost as a number, but not the cost of a plan", function()
    local outline = start({ COOK }):call("outline").outline
    local inputs, cook = tables.by_name(outline.inputs), tables.by_name(outline.actions).cook
    for _, name in ipairs { "has_meal", "shop_open", "has_wood" } do
      assert.is_true(inputs[name].is_switch, name)
    end
    assert.same({ { "wood" }, { "has_wood" } }, { inputs.has_wood.tied, inputs.wood.tied })
    assert.is_nil(inputs.effort)
    assert.same({ "needs has_food", "gives not has_food", "gives has_meal" }, cook.gates)
    local cost = cook.numbers[3]
    assert.same({ "cook.cost", 4, false }, { cost.path, cost.value, cost.is_folded })
  end)

  it("plans anew after an edit, and maps and explains by purposes", function()
    local studio, given = start { COOK }, { has_coin = 1, shop_open = 1 }
    local answer
    repeat
      answer = studio:call("why_not", { action = "pick", situation = given })
    until not answer.pending
    assert.matches("the cheapest plans start with other steps", answer.plan_lines[1])

    local report =
      studio:call("edit", { numbers = { ["buy.cost"] = 9 }, situation = given }).scores.report
    assert.same({ "pick", "eat" }, { report.action, report.purpose })
    assert.same({ "cook", 5 }, { report.candidates[1].plan[2].action, report.candidates[1].cost })

    local map
    repeat
      map = studio:call("map", { x = "hunger", y = "has_food", situation = { cold = 0 } })
    until not map.pending
    assert.same({
      { action = "idle" },
      { action = "eat", chain = { "pick", "cook", "eat" } },
      { action = "eat", chain = { "cook", "eat" } },
    }, map.regions)
  end)
end)
