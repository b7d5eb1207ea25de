local shell = require "support.shell"

local FLEE = 'brain("flee", { line(1) })'
local EDIT = { ["flee.health.b"] = 0.1 + 0.2 }

describe("the studio's draft", function()
  local open = require "support.studio_editing"(teardown, after_each)

  local function drafts(game)
    local paths = {}
    for path in shell.output({ "find", game.studio.state, "-name", "*.json" }):gmatch("[^\n]+") do
      paths[#paths + 1] = path
    end
    return paths
  end

  local function await_drafts(game, count)
    game.studio:await(function()
      return #drafts(game) == count
    end)
  end

  for _, signal in ipairs { "INT", "HUP", "KILL" } do
    it("brings an edit back after " .. signal .. ", and goes once that is saved", function()
      local game = open(FLEE)
      local edited = game:edit(EDIT)
      await_drafts(game, 1)
      local _, stderr = game.studio:stop(signal)
      assert.equal(signal ~= "KILL", stderr:find("will restore them") ~= nil)
      assert.same(edited, game:start():changes())
      assert.is_true(game:status().draft.restored)
      assert.same({}, game:changes("undo"))
      game:changes("redo")
      game:save()
      await_drafts(game, 0)
      assert.is_nil(game:status().draft.restored)
    end)
  end

  it("needs no tuning file, and goes to a studio that has one, by any path", function()
    local game = open('brain("caf\\233", {})')
    game.studio:stop()
    game:start { (game.source:gsub("/[^/]*$", "/.%0")) }
    game:edit { [game.studio:call("outline").outline.actions[1].numbers[1].path] = 3 }
    game.studio:stop()
    assert.equal('"caf\\233.weight" = 3\n', game:start():save())
  end)

  it("follows its curve in a source that changed meanwhile, as do the saved lines", function()
    local game = open(FLEE, "flee.health.c = 0.5\n")
    game:edit { ["flee.health.b"] = 0.25 }
    game.studio:stop()
    game:write('brain("flee", { line(2), line(1) })')
    assert.same({ "flee.health.c" }, game:start():status().tuning.misread)
    assert.equal("flee.health#2.c = 0.5\nflee.health#2.b = 0.25\n", game:save())
  end)

  it("is in conflict with a tuning file that was changed or broken meanwhile", function()
    local game = open(FLEE, "cutoff = 0.1\n")
    game:edit { ["flee.weight"] = 5 }
    game.studio:stop()
    shell.write(game.tuning, "cutoff = high\n")
    assert.matches("line 1", game:start():status().tuning.conflict.problem)
    game.studio:stop()
    shell.write(game.tuning, "cutoff = 0.2\n")
    assert.same({ "cutoff" }, game:start():status().tuning.conflict.paths)
    assert.same({ cutoff = 0.2, ["flee.weight"] = 5 }, game:changes("settle", { choice = "merge" }))
  end)

  it("is not for another project, nor for another tuning file", function()
    local game = open(FLEE)
    game:edit(EDIT)
    game.studio:stop()
    assert.same({ others = {} }, open(FLEE):status().draft)
    assert.same({}, game:start({ game.source, "--tuning", game.tuning .. "2" }):changes())
    assert.matches("with %-%-tuning .*game.tuning$", game:status().draft.others[1])
  end)

  it("is one of two, if two studios have the project open", function()
    local game = open(FLEE)
    local first = game.studio
    game:edit { cutoff = 0.1 }
    await_drafts(game, 1)
    assert.same({}, game:start():changes())
    assert.matches("that is running", game:status().draft.others[1])
    game:edit { cutoff = 0.2 }
    game.studio:stop()
    first:stop()
    assert.same({ cutoff = 0.1 }, game:start():changes())
    assert.matches("second studio", game:status().draft.others[1])
    assert.same({ cutoff = 0.2 }, game:start():changes())
  end)

  it("is named and left alone if it is damaged", function()
    local game = open(FLEE)
    game:edit(EDIT)
    game.studio:stop()
    local path = drafts(game)[1]
    local whole = shell.read(path)
    for _, damaged in ipairs {
      whole:sub(1, 50),
      (whole:gsub('"terms":', '"x":')),
      (whole:gsub('"met":%b{}', '"met":{"guard":7}')),
      (whole:gsub('"tuning":"[^"]*"', '"tuning":[]')),
    } do
      shell.write(path, damaged)
      assert.same({}, game:start():changes())
      assert.matches(path, game:status().draft.others[1], 1, true)
      game.studio:stop()
      assert.equal(damaged, shell.read(path))
    end
  end)

  it("says that it cannot be written, until it can", function()
    local game = open(FLEE)
    local obstacle = shell.write(game.studio.state .. "/utility", "")
    game:edit(EDIT)
    assert.matches(
      "cannot write",
      game.studio:await(function(status)
        return status.draft.problem
      end).draft.problem
    )
    os.remove(obstacle)
    await_drafts(game, 1)
    assert.is_nil(game:status().draft.problem)
  end)
end)
