local lua = require "support.lua"
local shell = require "support.shell"
local tune = require "utility.tune"
local u = require "utility"

local GUARD = shell.root .. "/examples/tuning/guard.lua"
local RUNS = { name = "runs", given = { health = { 0, 15 }, distance = { 0, 8 } }, expect = "flee" }
local WARY = 'return { { given = { health = { 0, 25 }, distance = { 10, 15 } }, expect = "flee" } }'

local function settled(studio)
  local status = studio:await(function(status)
    local fit = status.scenarios.fit
    return status.scenarios.counts.pending == 0 and not (fit and fit.status == "running")
  end)
  return studio:call("scenario_rows").rows, status.scenarios.fit
end

local function set(value, ...)
  return { path = { ... }, value = value }
end

local function addition(item)
  return {
    start = {},
    changes = { set(item.name, "name"), set(item.given, "given"), set(item.expect, "expect") },
  }
end

-- What each row of a dialog covers, by its path below `given`.
local function covered(answer)
  local found = {}
  local function add(rows)
    for _, row in ipairs(rows) do
      found[table.concat(row.path, ".", 2)] = row.covers
    end
  end
  add(answer.form.rows)
  for _, list in ipairs(answer.form.lists) do
    for _, target in ipairs(list.targets or {}) do
      add(target.rows)
    end
  end
  return found
end

describe("scenarios in the studio", function()
  local folder, start = require "support.folder"(teardown), require "support.studio"(after_each)

  local function night(seed)
    local path = folder:fresh("night.jsonl")
    dofile(shell.root .. "/examples/tuning/night.lua").run(u.load(GUARD), seed, path)
    return path
  end

  it("are proved again after each edit, with a counterexample that is one", function()
    local studio = start { GUARD }
    studio:call("save_scenario", addition(RUNS))
    local row = settled(studio)[1]
    assert.equal("refuted", row.status)
    local view = studio:call("view", { situation = row.counterexample })
    assert.same({ "attack", "attack" }, { row.chosen, view.scores.report.action })
    studio:call("edit", { numbers = { ["flee.weight"] = 5 } })
    assert.equal("proved", settled(studio)[1].status)
    assert.same({ RUNS }, lua.compile(studio:call("scenario_text").text)())
  end)

  it("are fitted as one edit, which keeps the trace as tune.fit does", function()
    local path, trace = folder:write("wary.lua", WARY), night(1)
    local studio = start { GUARD, "--scenarios", path, "--trace", trace }
    for _, keep in ipairs { trace, false } do
      local expected = tune.fit(u.load(GUARD), path, { keep = keep or nil })
      studio:call("fit", { keep = keep and true })
      local rows, fit = settled(studio)
      assert.same({ "proved", expected.changes }, { rows[1].status, fit.changes })
      local asked = 0
      for _, change in ipairs(fit.flips and fit.flips.asked.changes or {}) do
        asked = asked + change.count
      end
      assert.equal(keep and expected.flips.asked or 0, asked)
      assert.same({}, studio:call("undo").changes)
    end
  end)

  it("are fitted without a trace that cannot be kept, and the fit says why", function()
    local path, whole = folder:write("wary.lua", WARY), shell.read(night(1))
    for trace, reason in pairs {
      [folder:fresh("absent.jsonl")] = "absent.jsonl.*No such file",
      [folder:write("new.jsonl", whole:match("^.-\n.-\n"))] = "new.jsonl: it has no decision",
      [folder:write("torn.jsonl", whole .. "{\n")] = "torn.jsonl: line %d+: it is not a JSON",
    } do
      local studio = start { GUARD, "--scenarios", path, "--trace", trace }
      studio:call("fit")
      local _, fit = settled(studio)
      assert.same({ "fitted" }, { fit.status, fit.flips })
      assert.matches(reason, fit.unkept[1])
    end
  end)

  it("lets a fit be cancelled, or overtaken by an edit, while it reads a long trace", function()
    local head, body = shell.read(night(1)):match("^(.-\n.-\n)(.*)$")
    local trace = folder:write("long.jsonl", head .. body:rep(300))
    local studio = start { GUARD, "--scenarios", folder:write("wary.lua", WARY), "--trace", trace }
    for route, count in pairs { cancel_fit = 0, edit = 1 } do
      studio:call("fit")
      studio:await(function(status)
        local fit = status.scenarios.fit
        return (fit.note or ""):find("^reading") and fit.decisions
      end)
      local view = studio:call(route, { numbers = { cutoff = 0.2 } })
      assert.same({ "cancelled", count }, { view.status.scenarios.fit.status, #view.changes })
      studio:call("undo")
    end
  end)

  it("refuses a wrong one, and keeps the last good ones while their file is broken", function()
    local text = 'return { { name = "a", given = { health = 100 }, avoid = "flee" } }'
    local path = folder:write("scenarios.lua", text)
    local studio = start { GUARD, "--scenarios", path }
    assert.matches(
      'did you mean "flee"',
      select(2, studio:try("save_scenario", addition { expect = "flea" }))
    )
    assert.equal(text, shell.read(path))
    shell.write(path, "return {")
    assert.matches("mended first", select(2, studio:try("save_scenario", addition(RUNS))))
    assert.same({ "a", "return {" }, { settled(studio)[1].name, shell.read(path) })
  end)

  it("never writes over what someone else has put in their file", function()
    local path = folder:write("scenarios.lua", 'return { { avoid = "flee" }, { avoid = "drink" } }')
    local studio = start { GUARD, "--scenarios", path }
    local rows = settled(studio)
    studio:call("save_scenario", addition(RUNS))
    assert.matches("already", select(2, studio:try("save_scenario", addition(RUNS))))
    local theirs = 'return { { avoid = "patrol" }, { avoid = "attack" }, { avoid = "drink" } }'
    shell.write(path, theirs)
    assert.matches("ends its history", select(2, studio:try("undo_scenario")))
    assert.matches("meanwhile", select(2, studio:try("remove_scenario", { id = rows[1].id })))
    assert.equal(theirs, shell.read(path))
    studio:call("remove_scenario", { id = rows[2].id })
    assert.equal('return { { avoid = "patrol" }, { avoid = "attack" } }', shell.read(path))
    studio:call("undo_scenario")
    assert.equal(theirs, shell.read(path))
  end)

  it("have a dialog with every value that the proof varies, given or free", function()
    local brain = folder:write(
      "camper.lua",
      [[local u = require "utility"
      local near = u.consider(u.distance("distance", { range = { 50, 0 } }))
      local rested = u.consider(u.since("rested", { range = { 0, 10 } }))
      local food = u.consider(u.input("food", { values = { toast = 1, slop = 0.5 } }))
      return u.brain {
        facts = { has_wood = u.input("wood", { range = { 2, 3 } }) },
        u.action("fight", { targets = "rivals", near, rested }),
        u.action("greet", { targets = "rivals", near, rested, when = function() end }),
        u.action("cook", { needs = { has_wood = true }, food }),
      }]]
    )
    local studio = start { brain }
    local rivals = { { distance = 10 } }
    local situation =
      { ["fight.rested"] = 5, rested = 0, targets = { fight = rivals, greet = rivals } }
    situation.food, situation.has_wood = "slop", true
    local asked = { start = { situation = situation }, changes = { set("cook", "avoid") } }
    local wanted = { rested = "0", ["fight.rested"] = "4.5 to 5.5", ["greet.rested"] = "0" }
    wanted.distance = "each target's own, or else free: 0 to 50"
    wanted["targets.fight.1.distance"], wanted["greet.when"] = "7.5 to 12.5", "passes"
    wanted.food, wanted.has_wood = "slop", "true"
    wanted.wood = "free: 2 to 3, as far as has_wood allows"
    assert.same(wanted, covered(studio:call("scenario_form", asked)))
    asked.changes[2] = set({ distance = { 0, 40 }, targets = { greet = rivals } }, "given")
    local found = covered(studio:call("scenario_form", asked))
    assert.matches("plays no part", found.distance)
    assert.same(
      { "free: slop or toast", "follows wood", "assumed: passes", "free: 0 to 10" },
      { found.food, found.has_wood, found["greet.when"], found["fight.rested"] }
    )
  end)
end)
