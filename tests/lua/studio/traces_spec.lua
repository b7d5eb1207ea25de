local Session = require "utility.tune.studio.session"
local follow = require "support.followed"
local shell = require "support.shell"
local tables = require "utility.tables"
local tune = require "utility.tune"
local u = require "utility"

local function brain_of(name, weight)
  return u.brain {
    name = name,
    adverts = true,
    u.action("work", { weight = weight or 1, u.consider(u.input "zeal") }),
    u.action("rest", { weight = 0.5 }),
  }
end

-- A world that records to a path, with one agent of that id for each brain.
local function play(path, brains, ticks)
  local game = { world = u.world(), agents = {} }
  game.recorder = assert(game.world:record(path))
  for id, brain in ipairs(brains) do
    game.agents[id] = { id = id, zeal = 0.75 }
    game.world:add(game.agents[id], brain)
  end
  for _ = 1, ticks do
    game.world:tick(1)
  end
  return game
end

local function members(studio)
  local source = studio.session.edits.source
  return { tables.names(source.brains), tables.names(source.adverts) }
end

describe("the studio on traces alone", function()
  local folder, start = require "support.folder"(teardown), require "support.studio"(after_each)
  local path, tuning

  before_each(function()
    path = folder:fresh("game") .. ".jsonl"
    tuning = path:gsub("jsonl$", "tuning")
  end)

  it("waits while the trace is missing, empty or without a decision", function()
    local studio = follow(path)
    assert.equal(tuning, studio:call("status").waiting.tuning)
    assert.error_matches(function()
      studio:call("view")
    end, "no brain yet")
    shell.write(path, "")
    assert.is_table(follow(path):call("status").waiting)
    local game = play(path, { brain_of "cook" }, 0)
    assert.is_table(follow(path):call("status").waiting)
    assert.is_nil(studio:catch_up():call("status").waiting.problem)
    game.world:tick(1)
    assert.same({ { "cook" }, {} }, members(studio:catch_up()))
  end)

  it("tells the terminal which file Save writes", function()
    local studio = start { path }
    assert.equal(("Save writes %s."):format(tuning), studio.pipe:read("*l"))
  end)

  it("refuses a wrong command line, and names the file", function()
    local function refusal(arguments)
      return select(2, Session.open(arguments))
    end
    play(path, { brain_of "cook" }, 1)
    assert.matches("README.md is not a trace", refusal { brain = path, traces = { "README.md" } })
    assert.matches("both the trace and the tuning", refusal { brain = path, tuning = path })
    assert.matches('no brain "chef"; use "cook"', refusal { brain = path, brain_name = "chef" })
    shell.write(path, '{"format":"utility trace","version":9}\n')
    assert.matches("version 9", refusal { brain = path })
  end)

  it("reads only the start of a long trace before it serves", function()
    local game = play(path, { brain_of "cook" }, 5000)
    game.world:add({ id = "late", zeal = 1 }, brain_of "porter")
    game.world:tick(1)
    local session = assert(Session.open { brain = path, brain_name = "porter" })
    assert.is_true(session:status().trace.read < 1)
    assert.same({ { "cook", "porter" }, {} }, members(follow(path)))
  end)

  it("takes in later brains and adverts with their saved numbers, beside unsaved edits", function()
    shell.write(tuning, "porter/work.weight = 3\nsit/weight = 4\n")
    local game = play(path, { brain_of "cook" }, 1)
    local studio = follow(path)
    studio:call("edit", { numbers = { ["cook/rest.weight"] = 2 } })
    game.world:add({ id = "late", zeal = 1 }, brain_of "porter")
    game.world:advertise({ id = "chair" }, u.action("sit", {}))
    game.world:tick(1)
    assert.same({ { "cook", "porter" }, { "sit" } }, members(studio:catch_up()))
    assert.same({ path = tuning, unsaved = { "cook/rest.weight" } }, {
      path = studio:call("status").tuning.path,
      unsaved = studio:call("status").tuning.unsaved,
      conflict = studio:call("status").tuning.conflict,
    })
    studio:call("undo")
    assert.same({ ["porter/work.weight"] = 3, ["sit/weight"] = 4 }, studio.session.edits.applied)
  end)

  it(
    "keeps its project when the game takes in a save, and says what only the game had tuned",
    function()
      local game, other = play(path, { brain_of "cook" }, 1), folder:fresh("other.tuning")
      local studio = follow(path)
      local shape = studio:call("status").shape
      shell.write(other, "cook/work.weight = 3\n")
      game.world:watch(other)
      game.world:tick(1)
      local status = studio:catch_up():call("status")
      assert.equal(shape, status.shape)
      assert.matches(
        "tuned 1 number that .*game%.tuning lacks, such as cook/work.weight",
        status.brain.notes[1]
      )
      shell.write(tuning, shell.read(other))
      assert.same({}, studio:catch_up():call("status").brain.notes)
    end
  )

  it("keeps its project while objects declare ever more adverts of one name", function()
    local game = play(path, { brain_of "cook" }, 1)
    local studio, shapes = follow(path), {}
    for weight = 1, 8 do
      game.world:advertise({ id = "chair " .. weight }, u.action("sit", { weight = weight }))
      game.world:tick(1)
      shapes[weight] = studio:catch_up(1):call("status").shape
    end
    assert.equal(shapes[3], shapes[8])
    assert.equal(8, studio:catch_up().session.edits.originals["sit/weight"])
  end)

  it("notices each way of starting again, and takes no growth for one", function()
    play(path, { brain_of "cook" }, 50).recorder:stop()
    local studio = follow(path)
    local function restarts(act)
      local before = studio:call("status").trace.files[1].recording
      act()
      return studio:catch_up():call("status").trace.files[1].recording ~= before
    end
    local game
    for _, ticks in ipairs { 50, 20, 80 } do
      assert.is_true(restarts(function()
        game = play(path, { brain_of "cook" }, ticks)
      end))
    end
    assert.is_false(restarts(function()
      game.world:tick(1)
    end))
    shell.run { "touch", "-t", "200001010000", path }
    studio:catch_up()
    local bytes = shell.read(path)
    local longer = bytes:gsub('"cook"', '"chef"') .. bytes:match("[^\n]*\n$")
    for _, written in ipairs { bytes, longer } do -- In place, as an engine's own writer does.
      assert.is_true(restarts(function()
        shell.write(path, written)
      end))
    end
    assert.same({ { "chef" }, {} }, members(studio))
  end)

  it("joins several traces by name, and keeps their agents and flips apart", function()
    local second = folder:fresh("second.jsonl")
    play(path, { brain_of "cook", brain_of("porter", 2) }, 3)
    local game = play(second, { brain_of "porter", brain_of "cook", brain_of "guard" }, 4)
    game.agents[2].zeal = 0.6
    game.world:tick(1)
    local studio, listed = follow(path, second, path), {}
    assert.same({ { "cook", "guard", "porter" }, {} }, members(studio))
    assert.equal(1, studio.session.edits.originals["porter/work.weight"])
    assert.matches('differ under the name "porter"', studio:call("status").brain.notes[1])
    for i, agent in ipairs(studio:call("agents").agents) do
      listed[i] = ("%d %s %s %s"):format(agent.trace, agent.name, agent.brain, agent.relation)
    end
    assert.same(
      { "1 1 cook own", "1 2 porter own", "2 1 porter own", "2 2 cook own", "2 3 guard own" },
      listed
    )

    studio:call("edit", { numbers = { ["cook/rest.weight"] = 0.7, ["guard/rest.weight"] = 9 } })
    repeat
    until not studio.session:work(function() end)
    local flips, subject = studio:call("status").flips, studio.session.edits.subject
    local wanted = tune.replay(subject, path).changed + tune.replay(subject, second).changed
    assert.same({ 21, 6, 6 }, { flips.decisions, flips.changed, wanted })
    local moment = studio:call("moment", { line = flips.changes[2].line })
    assert.same(
      { "cook", "cook", 2, 2, 5 },
      { flips.changes[2].brain, moment.brain, moment.line.trace, moment.agent, moment.t }
    )
    local doing, line = { brain = "cook", relation = "own", action = "work" }, nil
    for _, trace in ipairs { 1, 2 } do
      line = studio:call("next_moment", { doing = doing, line = line }).line
      assert.equal(trace, line.trace)
    end
    assert.equal(
      1,
      studio:call("next_moment", { doing = doing, line = line, back = true }).line.trace
    )
  end)

  it("lists the living first, marks the others, and always has the one that is watched", function()
    local brain, brains = brain_of "cook", {}
    for i = 1, 520 do
      brains[i] = brain
    end
    local game = play(path, brains, 2)
    for i = 1, 517 do
      game.world:remove(game.agents[i])
    end
    game.world:set(game.agents[518], { paused = true })
    game.world:tick(1)
    local studio = follow(path)
    local list = studio:call("agents", { agent = 517 })
    local rows = list.agents
    assert.same({ 520, 3, 501 }, { list.found, list.living, #rows })
    assert.same(
      { "paused", false, "removed", 517 },
      { rows[1].state, rows[2].state or false, rows[4].state, rows[501].id }
    )
    assert.equal(520, studio:call("agents", { t = 1, wanted = "COOK" }).living)
  end)
end)
