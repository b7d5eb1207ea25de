package.path = "tests/?.lua;" .. package.path

local contenders = require "bench.contenders"
local referee = require "bench.referee"
local shell = require "support.shell"
local workloads = require "bench.workloads"

describe("the benchmarks", function()
  it("have the library and every baseline make the same choices #slow", function()
    local printed = shell.output { "scripts/bench", "--check" }
    assert.matches("Skirmish from C: 4 contenders ran, and their choices agree", printed)
  end)

  local function choices(workload)
    local contender = contenders.idiomatic(workload)
    contender.run()
    return contender.choices()
  end

  it("refuse a contender that chooses a worse action", function()
    local workload = workloads.skirmish { agents = 3 }
    local wrong = choices(workload)
    wrong.action[2] = wrong.action[2] == "action1" and "action2" or "action1"
    assert.error_matches(function()
      referee(workload, choices(workload), wrong, "cheat")
    end, "cheat: agent 2 chose")
  end)

  it("refuse a contender that chooses a worse target", function()
    local workload = workloads.melee { agents = 3, targets = 20 }
    local wrong = choices(workload)
    wrong.target[3] = workload.targets[wrong.target[3] == workload.targets[1] and 2 or 1]
    assert.error_matches(function()
      referee(workload, choices(workload), wrong, "cheat")
    end, "cheat: agent 3 chose")
  end)
end)
