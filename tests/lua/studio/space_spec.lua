local cover = require "support.cover"
local tables = require "utility.tables"
local tune = require "utility.tune"

describe("the studio, on a brain that uses space", function()
  local folder, start = require "support.folder"(teardown), require "support.studio"(after_each)

  it("shows its inputs, loads its moments and counts an edit's flips", function()
    local brain = cover.brain(cover.parts())
    local path = cover.play(brain, folder:fresh("game.jsonl"))
    local studio = start { path }
    local function flips_of(changed)
      return studio:await(function(status)
        return status.flips and status.flips.decisions == 32 and status.flips.changed == changed
      end).flips
    end
    flips_of(0)
    local inputs = tables.by_name(studio:call("outline").outline.inputs)
    assert.same({ true, true }, { inputs.exposed.is_switch, inputs.allies.is_whole })

    local moment = studio:call("moment", { agent = "s1", t = 2 })
    local report = studio:call("view", { situation = moment.situation }).scores.report
    assert.same({ 4, moment.action }, { moment.situation.aim, report.action })
    assert.matches("^%(%d+%.5, %d+%.5%)$", report.target)

    studio:call("edit", { numbers = { ["soldier/take cover.weight"] = 0.1 } })
    local expected = tune.replay(brain:with { ["take cover.weight"] = 0.1 }, path)
    assert.is_true(expected.changed > 0)
    local found = flips_of(expected.changed).changes
    for _, change in ipairs(found) do
      change.brain, change.line = nil, nil
    end
    assert.same(expected.changes, found)
  end)
end)
