local shell = require "support.shell"
local u = require "utility"

local open = require "support.studio_editing"(teardown, after_each)

local function flee(terms)
  return ('brain("flee", { %s })'):format(terms)
end

describe("an edit of a curve, when the source changes", function()
  -- The first term's `b` is edited.
  for _, case in ipairs {
    { "line(1)", "line(2), line(1)", "flee.health#2.b" },
    { "line(1), line(2)", "line(2), line(1)", "flee.health#2.b" },
    { "line(1), line(2)", "line(3), line(4)", "flee.health.b" },
    { "line(1), line(1)", "line(1), line(1), u.consider(u.input 'fear')", "flee.health.b" },
    { "line(1)", "u.consider(health, u.logistic {}), line(3)", "flee.health#2.b" },
    { "line(1)", "line(2), u.max { line(3), line(1) }", "flee.max.health#2.b" },
    { "line(1)", "u.consider(line(1), u.linear { m = 1 })", "flee.health.health.b" },
    { "line(1), line(2)", "line(2)", "gone flee.health.b" },
    { "line(1)", "line(1), line(1)", "gone flee.health.b" },
    { "line(1)", "line(2), line(3)", "gone flee.health.b" },
    { "line(1)", "u.consider(health, u.logistic {})", "gone flee.health.b" },
    { "line(1)", "", "aside flee.health.b" },
  } do
    it(("is at %s after { %s } becomes { %s }"):format(case[3], case[1], case[2]), function()
      local game = open(flee(case[1]))
      game:edit { ["flee.health.b"] = 0.25 }
      assert.same({ [case[3]] = 0.25 }, game:rewrite(flee(case[2])))
      assert.same({ ["flee.health.b"] = 0.25 }, game:rewrite(flee(case[1])))
    end)
  end

  it("tells equal curves apart by the terms around them", function()
    local first, second = "u.max { line(1), line(2) }", "u.max { line(1), line(3) }"
    local game = open(flee(first .. "," .. second))
    game:edit { ["flee.max.health.b"] = 0.25 }
    assert.same({ ["flee.max#2.health.b"] = 0.25 }, game:rewrite(flee(second .. "," .. first)))
  end)

  it("stays with its point", function()
    local game = open(flee "points({ 0, 0 }, { 50, 0.5 }, { 100, 1 })")
    game:edit { ["flee.health.y2"] = 0.25 }
    for _, case in ipairs {
      { "{ 0, 0 }, { 20, 0.1 }, { 50, 0.5 }, { 100, 1 }", "flee.health.y3" },
      { "{ 0, 0 }, { 20, 0.1 }, { 60, 0.6 }, { 100, 1 }", "flee.health.y3" },
      { "{ 0, 0 }, { 20, 0.1 }, { 100, 1 }", "gone flee.health.y3" },
    } do
      assert.same({ [case[2]] = 0.25 }, game:rewrite(flee("points(" .. case[1] .. ")")))
    end
  end)

  it("moves in an advert, and in what undo and redo bring back", function()
    local source =
      '{ guard = u.brain { adverts = true, u.action("idle", {}) }, tea = u.action("tea", { %s }) }'
    local game = open(source:format("line(1)"))
    for _, b in ipairs { 0.1, 0.2, 0.3 } do
      game:edit { ["tea/health.b"] = b }
    end
    assert.equal("tea", game.studio:call("undo").changes[1].member)
    assert.same({ ["tea/health#2.b"] = 0.2 }, game:rewrite(source:format("line(2), line(1)")))
    assert.same({ ["tea/health#2.b"] = 0.3 }, game:changes("redo"))
    game:changes("undo")
    assert.same({ ["tea/health#2.b"] = 0.1 }, game:changes("undo"))
  end)

  it("has to be saved again if its line now means another curve", function()
    local game = open(flee "line(1)", "flee.health.b = 0.25\n")
    game:rewrite(flee "line(2), line(1)")
    local tuning = game:status().tuning
    assert.same({ { "flee.health#2.b" }, { "flee.health.b" } }, { tuning.unsaved, tuning.misread })
    assert.equal("flee.health#2.b = 0.25\n", game:save())
  end)

  it("is kept apart from an edit of the curve that took its path, also after a restart", function()
    local game = open(flee "line(1), line(2)", "flee.health.b = 0.25\nflee.health#2.b = 0.5\n")
    local expected = { ["gone flee.health.b"] = 0.25, ["flee.health.b"] = 0.5 }
    assert.same(expected, game:rewrite(flee "line(2)"))
    assert.equal(
      "flee.health.b = 0.5\n# set aside, as its curve is gone: flee.health.b = 0.25\n",
      game:save()
    )
    assert.same(expected, game:rewrite(flee "line(2), line(3)"))
    game.studio:stop()
    assert.same(expected, game:start():changes())
    local key = game.studio:call("view").changes[2].key
    game:changes("discard", { keys = { [key] = true } })
    assert.equal("flee.health.b = 0.5\n", game:save())
  end)

  it("is refused from a page that has not seen the curve move", function()
    local game = open(flee "line(1)")
    local shape = game:status().shape
    game:rewrite(flee "line(2), line(1)")
    local _, message =
      game.studio:try("edit", { numbers = { ["flee.health.b"] = 1 }, shape = shape })
    assert.matches("source has just changed", message)
    local other = { ["flee.weight"] = 2 }
    assert.same(other, game:changes("edit", { numbers = other, shape = shape }))
  end)
end)

describe("an edit whose name the source lacks", function()
  local FLEE, RUN = 'brain("flee", {})', 'brain("run", {})'

  it("is unsaved, and printed at Ctrl+C", function()
    local game = open(FLEE)
    game:edit { ["flee.weight"] = 5 }
    game:rewrite(RUN)
    assert.same({ "flee.weight" }, game:status().tuning.unsaved)
    assert.matches("not saved.*set aside: flee.weight = 5", (select(2, game.studio:stop())))
  end)

  it("is set aside at the start, saved as a comment, and back with the name", function()
    local game = open(RUN, "# brave\r\nflee.weight = 5 # why\r\ncutoff = 0.2\r\n")
    assert.same({ ["aside flee.weight"] = 5, cutoff = 0.2 }, game:changes())
    assert.matches('line 2: the source has no "flee.weight"$', game:status().tuning.refusal)
    assert.equal("# brave\r\n# set aside: flee.weight = 5 # why\r\ncutoff = 0.2\r\n", game:save())
    assert(u.load(game.source, { tuning = game.tuning }))
    game.studio:stop()
    game:write(FLEE)
    assert.same({ ["flee.weight"] = 5, cutoff = 0.2 }, game:start():changes())
    assert.same({ "flee.weight" }, game:status().tuning.unsaved)
    assert.equal("# brave\r\nflee.weight = 5 # why\r\ncutoff = 0.2\r\n", game:save())
  end)

  it("is known by its mark, however that is spaced", function()
    local game = open(RUN, "  #Set\194\160aside:flee.weight = 5\n# set aside: for now\n")
    assert.same({ ["aside flee.weight"] = 5 }, game:changes())
  end)

  it("can be discarded, and that undone", function()
    local game = open(RUN, "flee.weight = 5\ncutoff = 0.2\n")
    game:changes("discard", { keys = { ["flee.weight"] = true } })
    assert.equal("cutoff = 0.2\n", game:save())
    game:changes("undo")
    assert.equal("cutoff = 0.2\n# set aside: flee.weight = 5\n", game:save())
  end)

  it("makes no conflict when the designer mends the line by hand", function()
    local game = open(FLEE, "flee.weight = 5\n")
    game:rewrite(RUN)
    assert.matches("line 1", game:status().tuning.refusal)
    shell.write(game.tuning, "run.weight = 5\n")
    assert.equal("run.weight = 5\n", game:save())
  end)

  it("is set aside with its whole brain or advert", function()
    local source = '{ %s = brain("flee", {}), u.action("%s", {}) }'
    local lines = "guard/flee.weight = 5\ntea/weight = 2\n"
    local game = open(source:format("guard", "tea"), lines)
    assert.same(
      { ["aside guard/flee.weight"] = 5, ["aside tea/weight"] = 2 },
      game:rewrite(source:format("sentry", "coffee"))
    )
    assert.equal(lines:gsub("[^\n]+", "# set aside: %0"), game:save())
    game:rewrite(source:format("guard", "tea"))
    assert.equal(lines, game:save())
  end)

  it("is set aside if the source's new points are out of order with it", function()
    local game = open(flee "points({ 0, 0 }, { 50, 0.5 }, { 60, 1 })", "flee.health.x2 = 70\n")
    assert.same({ ["aside flee.health.x2"] = 70 }, game:changes())
    assert.matches("line 1", game:status().tuning.refusal)
    assert.equal("# set aside: flee.health.x2 = 70\n", game:save())
  end)
end)

describe("a project that gains members", function()
  local LONE = 'brain("flee", {})'
  local BOTH =
    '{ guard = brain("flee", {}), chef = u.brain { u.action("cook", {}), u.action("flee", {}) } }'

  it("takes up the lines that waited for them, and gives the edits a prefix", function()
    local lines = "flee.weight = 5\nChef/cook.weight = 3\n"
    local game = open(LONE, lines)
    assert.same({ ["flee.weight"] = 5, ["waiting Chef/cook.weight"] = 3 }, game:changes())
    assert.equal(lines, game:save())
    game:edit { cutoff = 0.2 }
    local saved = { ["guard/flee.weight"] = 5, ["chef/flee.weight"] = 5, ["chef/cook.weight"] = 3 }
    assert.equal(0.2, game:rewrite(BOTH)["guard/cutoff"])
    local tuning = game:status().tuning
    assert.same({ { "guard/cutoff" }, {} }, { tuning.unsaved, tuning.misread })
    assert.same(saved, game:changes("undo"))
    assert.equal(lines, game:save())
  end)

  it("holds the edits of a brain while a new run of the game has yet to show it", function()
    local game = open(LONE, "guard/flee.health.b = 0.25\n")
    local trace = game.source .. ".jsonl"
    local function play(name, slopes)
      local terms, world = {}, u.world()
      for i, m in ipairs(slopes) do
        terms[i] = u.consider(u.input "health", u.linear { m = m })
      end
      local recorder = world:record(trace)
      world:add({ health = 1 }, u.brain { name = name, u.action("flee", terms) })
      world:tick(1)
      recorder:stop()
    end
    local function await(brain)
      game.studio:await(function()
        return game.studio:call("view").brain == brain
      end)
      return game:changes()
    end
    play("guard", { 1 })
    game:start { trace, "--tuning", game.tuning }:edit { ["guard/cutoff"] = 0.2 }
    play("chef", { 1, 2, 3 })
    local waiting = { ["waiting guard/flee.health.b"] = 0.25, ["waiting guard/cutoff"] = 0.2 }
    assert.same(waiting, await("chef"))
    assert.is_true(game.studio:call("view").changes[1].had_place)
    assert.equal("guard/flee.health.b = 0.25\nguard/cutoff = 0.2\n", game:save())
    play("guard", { 2, 1 })
    assert.same({ ["guard/flee.health#2.b"] = 0.25, ["guard/cutoff"] = 0.2 }, await("guard"))
    assert.same({ "guard/flee.health.b" }, game:status().tuning.misread)
  end)

  it("keeps what someone writes for them among unsaved edits, with no conflict", function()
    local game = open(LONE, "chef/cook.weight = 3\n")
    game:edit { cutoff = 0.2 }
    shell.write(game.tuning, "chef/cook.weight = 4\n")
    assert.equal("chef/cook.weight = 4\ncutoff = 0.2\n", game:save())
    game:changes("discard", { keys = { ["chef/cook.weight"] = true } })
    assert.equal("cutoff = 0.2\n", game:save())
  end)
end)
