local shell = require "support.shell"
local tables = require "utility.tables"

local GROUPED = shell.root .. "/tests/lua/fixtures/grouped.lua"
local SITUATION = { health = 60, max_health = 100, ammo = 30, caution = 0 }

describe("the studio, on a brain with groups", function()
  local folder, start = require "support.folder"(teardown), require "support.studio"(after_each)

  local function paths_in(cards, found)
    for _, card in ipairs(cards) do
      for _, number in ipairs(card.numbers) do
        assert.is_nil(found[number.path])
        found[number.path] = card.name
      end
      paths_in(card.terms, found)
    end
    return found
  end

  it("lists each number once, and names the input of each that varies", function()
    local outline = start({ GROUPED }):call("outline").outline
    local owners = paths_in(outline.actions, paths_in(outline.groups, {}))
    for path in pairs(require("utility").load(GROUPED):params()) do
      assert.truthy(owners[path] or not path:find("%."), path)
    end
    assert.same({ "combat", "melee" }, { owners["combat.weight"], owners["melee.cooldown"] })
    assert.same({}, { owners["shoot.cooldown"], owners["melee.cutoff"] })

    local melee, shoot, stab = outline.groups[2], outline.actions[1], outline.actions[2]
    assert.same({ { key = "cutoff", input = "caution" } }, melee.varying)
    assert.same({ { key = "cooldown", input = "reload" } }, shoot.varying)
    assert.same({ 1, { "ammo" } }, { shoot.terms_before, tables.names(shoot.terms) })
    assert.same({ { "combat", "melee" }, { "cutoff", "targets" } }, { stab.groups, stab.inherited })
    assert.is_nil(tables.by_name(outline.inputs).reload)
  end)

  it("edits a shared jump for every action, draws it upright, and saves one path", function()
    local path = folder:fresh("grouped.tuning")
    local studio = start { GROUPED, "--tuning", path }
    local curve = studio:call("outline").outline.groups[1].terms[1].curve
    assert.matches(" 500,0 500,1000 ", curve.line)
    assert.equal("shoot", studio:call("view", { situation = SITUATION }).scores.report.action)

    local numbers = { ["combat.health.x2"] = 0.7, ["combat.health.x3"] = 0.7 }
    local view = studio:call("edit", { numbers = numbers, situation = SITUATION })
    assert.equal("rest", view.scores.report.action)
    assert.matches(" 700,0 700,1000 ", view.lines[curve.id])
    assert.is_nil(next(view.lines, next(view.lines)))
    studio:call("save")
    assert.matches("\ncombat.health.x2 = 0.7\ncombat.health.x3 = 0.7\n$", shell.read(path))
  end)
end)
