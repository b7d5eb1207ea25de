local shell = require "support.shell"
local tune = require "utility.tune"
local u = require "utility"

local GUARD = shell.root .. "/examples/tuning/guard.lua"
local HURT = { health = 14, distance = 4 }

local function changes_of(view)
  local changes = {}
  for _, change in ipairs(view.changes) do
    changes[change.path] = not change.lost and change.to or "lost"
  end
  return changes
end

local function has_conflict(status)
  return status.tuning.conflict
end

describe("editing in the studio", function()
  local folder, start = require "support.folder"(teardown), require "support.studio"(after_each)

  local function edit(studio, numbers, gesture)
    return studio:call("edit", { numbers = numbers, gesture = gesture, situation = HURT })
  end

  it("gives the core's scores and curves for the edited brain", function()
    local studio, numbers = start { GUARD }, { ["flee.health.c"] = 0.5 }
    assert.equal("attack", studio:call("view", { situation = HURT }).scores.report.action)
    local view, expected = edit(studio, numbers), tune.explain(u.load(GUARD):with(numbers), HURT)
    assert.same({ "flee", expected.score }, { view.scores.report.action, view.scores.report.score })
    assert.same({ { path = "flee.health.c", from = 0.2, to = 0.5, lost = false } }, view.changes)
    local curve = studio:call("outline").outline.actions[2].terms[2].curve
    assert.matches(" 200,500 ", curve.line)
    assert.matches(" 500,500 ", view.lines[curve.id])
  end)

  it("undoes a whole drag at once, and forgets the redo after a new edit", function()
    local studio = start { GUARD }
    edit(studio, { ["attack.weight"] = 1 })
    for weight = 2, 4 do
      edit(studio, { ["flee.weight"] = weight }, "drag")
    end
    assert.same({ ["attack.weight"] = 1 }, changes_of(studio:call("undo")))
    assert.equal(4, changes_of(studio:call("redo"))["flee.weight"])
    studio:call("undo")
    local view = edit(studio, { ["attack.weight"] = 2 })
    assert.same({ {}, false }, { view.changes, view.status.can_redo })
  end)

  it("applies none of an edit that has a wrong number", function()
    local studio = start { GUARD }
    local _, message = studio:try("edit", { numbers = { cutoff = 0.2, ["flee.weight"] = -1 } })
    assert.matches('^"flee.weight" must be', message)
    assert.same({}, studio:call("view").changes)
  end)

  it("saves what differs from the source, and keeps the file's comments", function()
    local path = folder:write("guard.tuning", "# braver\nattack.weight = 3\ncutoff = 0.2\n")
    local studio = start { GUARD, "--tuning", path }
    assert.is_false(studio:call("status").can_undo)
    local view = edit(studio, { ["flee.weight"] = 5, cutoff = false })
    assert.same({ "cutoff", "flee.weight" }, view.status.tuning.unsaved)
    assert.same({}, studio:call("save").status.tuning.unsaved)
    assert.equal("# braver\nattack.weight = 3\nflee.weight = 5\n", shell.read(path))
  end)

  it("keeps the edits when the file cannot be written, and prints them at Ctrl+C", function()
    local studio = start { GUARD, "--tuning", folder:fresh("no/such/folder.tuning") }
    edit(studio, { ["flee.weight"] = 5 })
    assert.matches("cannot write", (select(2, studio:try("save"))))
    local status, stderr = studio:stop()
    assert.equal(130, status)
    assert.matches("not saved.*flee.weight = 5", stderr)
  end)

  it("takes in someone else's tuning while nothing is unsaved", function()
    local path = folder:fresh("guard.tuning")
    local studio = start { GUARD, "--tuning", path }
    shell.write(path, "flee.weight = 7\n")
    studio:await(function(status)
      return status.can_undo
    end)
    assert.same({ ["flee.weight"] = 7 }, changes_of(studio:call("view")))
  end)

  for choice, expected in pairs {
    merge = { ["flee.weight"] = 5, cutoff = 0.3 },
    theirs = { ["flee.weight"] = 7, cutoff = 0.3 },
    mine = { ["flee.weight"] = 5 },
  } do
    it("does not save over someone else's tuning until told: " .. choice, function()
      local path, theirs = folder:fresh("guard.tuning"), "flee.weight = 7\ncutoff = 0.3\n"
      local studio = start { GUARD, "--tuning", path }
      edit(studio, { ["flee.weight"] = 5 })
      shell.write(path, theirs)
      assert.matches("changed on disk", (select(2, studio:try("save"))))
      assert.equal(theirs, shell.read(path))
      assert.same(expected, changes_of(studio:call("settle", { choice = choice })))
      studio:call("save")
      assert.same(u.load(GUARD):with(expected):params(), u.load(GUARD, { tuning = path }):params())
    end)
  end

  it("shows a tuning file that someone has broken, until it is mended", function()
    local path = folder:write("guard.tuning", "flee.weight = 7\n")
    local studio = start { GUARD, "--tuning", path }
    shell.write(path, "flee.weight = eight\n")
    assert.matches("line 1", studio:await(has_conflict).tuning.conflict.problem)
    assert.is_nil((studio:try("save")))
    shell.write(path, "flee.weight = 8\n")
    assert.same({ ["flee.weight"] = 8 }, changes_of(studio:call("save")))
  end)

  it("keeps the last good brain and the edits while the brain file is broken", function()
    local source = shell.read(GUARD)
    local path = folder:write("guard.lua", source)
    local studio = start { path }
    local shape = edit(studio, { ["flee.weight"] = 5, ["drink.weight"] = 2 }).status.shape
    shell.write(path, (source:gsub("weight = 2", "wieght = 2")))
    local broken = studio:await(function(status)
      return (status.brain.problem or ""):find("wieght")
    end)
    assert.equal(shape, broken.shape)
    assert.equal("flee", studio:call("view", { situation = HURT }).scores.report.action)

    local function rewrite(text)
      shell.write(path, text)
      shape = studio:await(function(status)
        return status.shape ~= shape and not status.brain.problem
      end).shape
      return changes_of(studio:call("view"))
    end
    local renamed = source:gsub('"drink"', '"quaff"')
    assert.same({ ["flee.weight"] = 5, ["drink.weight"] = "lost" }, rewrite(renamed))
    assert.same({ ["flee.weight"] = 5, ["drink.weight"] = 2 }, rewrite(source))
  end)

  it("reloads when a module that the brain requires changes", function()
    local module = shell.write(folder.path .. "/zeal.lua", "return 2")
    local text = 'local u = require "utility"; local w = require "zeal"\n'
    local studio =
      start { folder:write("b.lua", text .. 'return u.brain { u.action("a", { weight = w }) }') }
    shell.write(module, "return 3")
    studio:await(function()
      return studio:call("view").scores.report.score == 3
    end)
  end)

  it("gives up on a brain file that never finishes loading", function()
    local source = require("utility.tune.studio.project.source").new(
      folder:write("b.lua", "while true do end"),
      u.load
    )
    source.patience = 0.05
    assert.matches("b.lua:1: it takes too long", (select(2, source:load())))
  end)

  it("edits an action whose name is not UTF-8, and takes infinity for an input", function()
    local text = 'local u = require "utility"\n'
      .. 'return u.brain { u.action("caf\\233", { u.consider(u.input("th\\233")) }) }'
    local studio = start { folder:write("latin.lua", text) }
    local outline = studio:call("outline").outline
    local path, input = outline.actions[1].numbers[1].path, outline.inputs[1].name
    local view = studio:call("edit", { numbers = { [path] = 3 }, situation = { [input] = 1e308 } })
    assert.same({ 3, math.huge }, { view.scores.report.score, view.scores.values[input] })
  end)

  it("maps and explains as the tools do", function()
    local studio, brain = start { GUARD }, u.load(GUARD)
    local why
    repeat
      studio:call("why_not", { action = "drink" })
      why = studio:call("why_not", { action = "flee", situation = HURT })
    until not why.pending
    assert.same(tune.why_not(brain, "flee", HURT).weight, why.weight)
    local map
    repeat
      map = studio:call("map", { x = "health", y = "distance" })
    until not map.pending
    local expected = tune.map(brain, { x = "health", y = "distance", steps = #map.rows })
    for j, row in ipairs(map.rows) do
      local names = row:gsub("%d+", function(place)
        return map.regions[tonumber(place) + 1].action
      end)
      assert.equal(table.concat(expected.winners[j], " "), names)
    end
  end)
end)
