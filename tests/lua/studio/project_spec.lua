local shell = require "support.shell"

describe("the studio on a project", function()
  local folder, start = require "support.folder"(teardown), require "support.studio"(after_each)
  local home

  before_each(function()
    home = folder:fresh("village") .. "/"
    shell.output { "cp", "-R", "examples/village", home }
  end)

  local function open(file, brain)
    local tuning, scenarios = home .. "game.tuning", home .. "scenarios.lua"
    return start { home .. file, "--brain", brain, "--tuning", tuning, "--scenarios", scenarios }
  end

  local function verdicts(studio)
    local found = {}
    studio:await(function(now)
      return now.scenarios.counts.pending == 0
    end)
    for i, row in ipairs(studio:call("scenario_rows").rows) do
      found[i] = row.brain .. " " .. row.status
    end
    return found
  end

  it("shows one brain with its adverts, and saves among the lines of the others", function()
    local studio, old = open("game.lua", "villager"), shell.read(home .. "game.tuning")
    local actions = studio:call("outline").outline.actions
    assert.same({ "villager/flee.weight", "make tea/weight" }, {
      actions[1].numbers[1].path,
      actions[3].numbers[1].path,
    })
    local asked = { numbers = { ["make tea/weight"] = 3 }, situation = { thirst = 10, danger = 1 } }
    assert.equal("make tea", studio:call("edit", asked).scores.report.action)
    studio:call("save")
    assert.equal(old .. "make tea/weight = 3\n", shell.read(home .. "game.tuning"))
  end)

  it("proves and fits the scenarios of every brain, and names the brain in a new one", function()
    local studio = open("game.lua", "villager")
    assert.same({ "guard refuted", "villager proved" }, verdicts(studio))
    studio:call("fit")
    studio:await(function(status)
      return status.scenarios.fit.status == "fitted"
    end)
    local changes = { { path = { "avoid" }, value = "work" } }
    studio:call("save_scenario", { start = { brain = "villager" }, changes = changes })
    assert.same({ "guard proved", "villager proved", "villager proved" }, verdicts(studio))
    assert.matches('brain = "villager"[^\n]*avoid = "work"', shell.read(home .. "scenarios.lua"))
  end)

  it("proves again only the scenarios whose brain or adverts an edit touches", function()
    shell.write(
      home .. "scenarios.lua",
      [[return {
        { brain = "guard", avoid = "patrol" },
        { avoid = "work" },
        { avoid = "work", adverts = {} },
      }]]
    )
    local studio = open("game.lua", "villager")
    for path, count in pairs { ["make tea/weight"] = 1, ["villager/flee.weight"] = 2 } do
      verdicts(studio)
      local view = studio:call("edit", { numbers = { [path] = 7 } })
      assert.equal(count, view.status.scenarios.counts.pending)
    end
  end)

  it("loads the project again when a module of it changes", function()
    local studio, path = open("game.lua", "villager"), home .. "villager.lua"
    local shape = studio:call("status").shape
    shell.write(path, (shell.read(path):gsub('"work"', '"toil"')))
    studio:await(function(status)
      return status.shape ~= shape
    end)
    assert.equal("toil", studio:call("outline").outline.actions[2].name)
  end)

  it("keeps the numbers that a save overrules as comments", function()
    local studio = open("game.lua", "guard")
    studio:call("edit", { numbers = { ["guard/flee.weight"] = 4 } })
    shell.write(home .. "game.tuning", "guard/flee.weight = 9\nvillager/cutoff = 0.1\n")
    assert.is_nil((studio:try("save")))
    studio:call("settle", { choice = "mine" })
    studio:call("save")
    local kept = "\n# guard/flee.weight = 9\n# villager/cutoff = 0.1\n$"
    assert.matches("^guard/flee.weight = 4\n.*" .. kept, shell.read(home .. "game.tuning"))
  end)

  it("takes a trace for the project, follows it, and loads it again for a new game", function()
    shell.output({ shell.lua, "play.lua" }, { cwd = home })
    local studio = open("game.jsonl", "guard")
    local numbers = { ["guard/flee.weight"] = 9 }
    assert.equal(1, studio:call("edit", { numbers = numbers }).changes[1].from)
    local flips = studio:await(function(status)
      return status.flips and status.flips.changed > 0
    end).flips
    assert.same({ "fight", "flee" }, { flips.changes[1].from, flips.changes[1].to })
    shell.write(
      home .. "guard.lua",
      (shell.read(home .. "guard.lua"):gsub('"patrol"', '"stroll about"'))
    )
    shell.output({ shell.lua, "play.lua" }, { cwd = home })
    studio:await(function()
      return studio:call("outline").outline.actions[3].name == "stroll about"
    end)
  end)
end)
