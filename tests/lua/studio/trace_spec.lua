local LiveReplay = require "utility.tune.studio.game.live_replay"
local Follower = require "utility.tune.studio.game.follower"
local models = require "utility.tune.model.models"
local planning_game = require "support.planning_game"
local projects = require "utility.declare.project"
local recorded_situation = require "utility.tune.studio.moments.recorded_situation"
local shell = require "support.shell"
local situation = require "utility.tune.model.situation"
local timeline = require "utility.tune.studio.game.timeline"
local tune = require "utility.tune"
local u = require "utility"
local village = require "support.village"

local GUARD = shell.root .. "/examples/tuning/guard.lua"

-- A guard who loses one point of health a second, among some wolves.
local function night(path, wolf_count)
  local guard, wolves = { id = "guard", x = 0, y = 0, health = 101, potions = 0 }, {}
  for i = 1, wolf_count do
    wolves[i] = { id = "wolf " .. i, x = 3 * (wolf_count + 1 - i), y = 4 * (wolf_count + 1 - i) }
  end
  local brain, world = u.load(GUARD), u.world { context = { wolves = wolves } }
  world:add(guard, brain)
  local game = { world = world, brain = brain, recorder = assert(world:record(path)) }
  function game.play(seconds)
    for _ = 1, seconds do
      guard.health = guard.health - 1
      world:tick(1)
    end
  end
  return game
end

-- Gives a task very short slices until it has nothing left to do.
local function finish(task)
  local looks = 0
  repeat
    local has_worked = task:work(function()
      looks = looks + 1
      return looks % 4 ~= 0
    end)
  until not has_worked
  return task
end

local function catch_up(follower)
  follower:look()
  return finish(follower)
end

describe("a trace in the studio", function()
  local folder, start = require "support.folder"(teardown), require "support.studio"(after_each)

  local function counted(studio, decisions)
    return studio:await(function(status)
      return status.flips and status.flips.decisions == decisions
    end)
  end

  it("is awaited, followed as it grows, and read anew when the game starts again", function()
    local path = folder:fresh("night.jsonl")
    local studio = start { GUARD, "--trace", path }
    assert.equal(0, studio:call("status").trace.decisions)
    local game = night(path, 1)
    game.play(40)
    counted(studio, 40)
    game.play(60)
    assert.equal(0, counted(studio, 100).flips.changed)
    local listed = studio:call("agents").agents[1]
    assert.same({ "guard", "flee" }, { listed.id, listed.action })
    local window = studio:call("timeline", { agent = "guard", span = 10, to = 50 })
    assert.same({ 40, 50, 11 }, { window.from, window.to, #window.series[1].scores })
    assert.same({ { from = 1, action = "attack" } }, window.runs)
    local loaded = studio:call("moment", { agent = "guard", t = 30.5, step = 1 })
    assert.same({ 31, 70 }, { loaded.t, loaded.situation.health })

    studio:call("edit", { numbers = { ["flee.weight"] = 5 } })
    local expected = tune.replay(game.brain:with { ["flee.weight"] = 5 }, path)
    assert.is_true(expected.changed > 0)
    local changes = counted(studio, 100).flips.changes
    for _, change in ipairs(changes) do
      assert.equal(change.t, studio:call("moment", { line = change.line }).t)
      change.line, change.brain = nil, nil
    end
    assert.same(expected.changes, changes)

    game.recorder:stop()
    night(path, 2).play(3)
    assert.equal(3, counted(studio, 3).trace.decisions)
  end)

  it("has the flips that a replay finds, however it grows and is sliced", function()
    local changed = 0
    for seed = 1, 6 do
      local path, game = folder:fresh("village.jsonl"), village.new(seed)
      local recorder = assert(game.world:record(path))
      local select = seed > 3 and u.weighted {} or nil -- For which the trace has no luck.
      local edited = village.new(seed, select).brain:with { cutoff = 0.4 }
      local follower = catch_up(Follower.new(path))
      local live = LiveReplay.new(projects.of("test", edited), follower.reader, {})
      for _ = 1, 12 do
        game.tick()
        catch_up(follower)
        finish(live)
      end
      recorder:stop()
      local expected, status = tune.replay(edited, path), LiveReplay.sum { live }
      assert.same(
        { expected.decisions, expected.changed, 1 },
        { status.decisions, status.changed, status.read }
      )
      changed = changed + status.changed
    end
    assert.is_true(changed > 0)
  end)

  it("makes of each decision a situation with the same choice and score", function()
    local path = folder:fresh("night.jsonl")
    local game = night(path, 12)
    game.play(100)
    local follower = catch_up(Follower.new(path))
    for t = 1, 100, 9 do
      local record = follower.reader:record_at(follower.by_agent.guard.offsets[t])
      local loaded = recorded_situation.of(situation.model(game.brain), follower.reader, record)
      local report = tune.explain(game.brain, loaded.situation)
      assert.same({ record.action, "wolf 12" }, { report.action, report.target })
      assert.near(record.score, report.score, 1e-7)
      assert.equal("all but the best 8 of the 12 targets of attack", loaded.left_out[1])
    end
  end)

  it("goes on after a damaged line, and waits for the end of an unfinished one", function()
    local path = folder:fresh("night.jsonl")
    night(path, 1).play(5)
    local whole = shell.read(path):gsub('\n{"t":2,', "\n{oops")
    shell.write(path, whole:sub(1, -9))
    local follower = catch_up(Follower.new(path))
    local live = finish(LiveReplay.new(projects.of("test", u.load(GUARD)), follower.reader, {}))
    assert.matches("line 4", follower.problem)
    assert.same({ 3, 3 }, { follower.decisions, LiveReplay.sum { live }.decisions })
    shell.write(path, whole)
    assert.same(
      { 4, 4 },
      { catch_up(follower).decisions, LiveReplay.sum { finish(live) }.decisions }
    )
  end)

  it("forgets the oldest decisions past its limit, and a future that a restore undid", function()
    local path = folder:fresh("night.jsonl")
    local game, follower = night(path, 1), Follower.new(path)
    follower.most_kept = 30
    game.play(90)
    local saved = game.world:save()
    game.play(8)
    game.world:restore(saved, function() end)
    game.play(2)
    local track = catch_up(follower).by_agent.guard
    local window = timeline.window(follower, track, { span = 1000 })
    assert.same({ 100, 92, 1 }, { follower.decisions, window.last, window.times[2] - window.first })
    assert.is_true(#track.times <= 30)
  end)

  it("is followed in a game that plans, as its adverts come and go", function()
    local game, path = planning_game.new(4), folder:fresh("plans.jsonl")
    local recorder, follower = assert(game.world:record(path)), catch_up(Follower.new(path))
    local edited = game.brain:with { ["act1.weight"] = 9, ["way1.weight"] = 0 }
    local live, model = nil, models.pick(game.brain, "studio")
    for _ = 1, 20 do
      game:tick()
      catch_up(follower)
      live = finish(live or LiveReplay.new(projects.of("studio", edited), follower.reader, {}))
      local offsets = follower.tracks[1].offsets
      local record = follower.reader:record_at(offsets[#offsets])
      local moment = recorded_situation.of(model, follower.reader, record)
      assert.is_table(tune.explain(game.brain, moment.situation))
    end
    recorder:stop()
    live:close()
    local wanted, status = assert(tune.replay(edited, path)), LiveReplay.sum { live }
    assert.is_true(wanted.changed > 0 and #follower.reader.adverts > #game.scene.adverts)
    assert.same({ wanted.decisions, wanted.changed }, { status.decisions, status.changed })
  end)
end)
