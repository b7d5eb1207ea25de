local Moment = require "utility.tune.studio.moments.moment"
local Session = require "utility.tune.studio.session"
local cover = require "support.cover"
local json = require "utility.files.json"
local planning_game = require "support.planning_game"
local random_game = require "support.random_game"
local rounds = require "support.rounds"
local routes = require "utility.tune.studio.routes"
local shell = require "support.shell"
local trace = require "utility.tune.trace.reader"
local tune = require "utility.tune"
local u = require "utility"
local village = require "support.village"

describe("a moment in the studio", function()
  local folder = require "support.folder"(teardown)

  local function record(world, tick, ticks, options)
    local path = folder:fresh("game.jsonl")
    local recorder = assert(world:record(path, options))
    for _ = 1, ticks do
      tick()
    end
    recorder:stop()
    return path
  end

  -- From the trace alone, or with the game's own brain.
  local function open(path, brain)
    local paths = { brain = path, tuning = folder:fresh("game.tuning") }
    if brain then
      package.loaded.the_brain, paths.brain, paths.trace =
        brain, folder:fresh("brain.lua"), { path }
      shell.write(paths.brain, "return package.loaded.the_brain")
    end
    local session = assert(Session.open(paths))
    for now = 1, 2 do
      session:watch_files(now)
      repeat
      until not session:work(function()
        return true
      end)
    end
    return session
  end

  -- Calls a function with the view of each decision, and the record of that.
  local function each_view(session, visit)
    local follower = session.game.followers[1]
    trace.with(follower.path, function(reader)
      for found, offset in reader.next, reader do
        if not found.type then
          local line = { trace = 1, recording = follower.recording, offset = offset }
          visit(routes.view(session, { moment = line }), found, line, reader)
        end
      end
    end)
  end

  local function name_of(found, place)
    local id = type(place) == "number" and found.targets[place][1] or nil
    return type(id) == "number" and ("%d"):format(id) or id
  end

  -- The score or the status of each candidate in the record, by its action and its target's place.
  local function outcomes_of(found, reader)
    local outcomes, has_targets = {}, {}
    local actions = reader.brains[found.brain].actions
    for _, entry in ipairs(found.candidates or {}) do
      outcomes[("%d :%s"):format(entry[2], actions[entry[1]].name)] = entry[3]
      has_targets[entry[1]] = true
    end
    for i, action in ipairs(actions) do
      outcomes["0 :" .. action.name] = not has_targets[i] and found.scores[i] or nil
    end
    for _, offer in ipairs(found.offers or {}) do
      outcomes[("%d %d"):format(offer[2], offer[1])] = offer[3]
    end
    return outcomes
  end

  local function expect_as_recorded(path, seen, brain)
    local session = open(path, brain)
    each_view(session, function(view, found, line, reader)
      local place = ("t = %s, agent %s"):format(found.t, found.agent)
      assert(view.scores, view.problem)
      local report, problem = Moment.at(session, line):report()
      if not report and not brain and problem:find("discontent") then
        assert.equal(found.action, view.scores.report.action)
        return assert.matches("edits cannot be tried", table.concat(view.scores.recorded.notes))
      end
      assert(report, problem)
      local first, outcomes = report.candidates[1], outcomes_of(found, reader)
      assert.same(
        { found.action, name_of(found, found.target), found.purpose },
        { report.action, report.target, report.purpose },
        place
      )
      assert.equal(found.action ~= nil, first.status == "chosen", place)
      assert.equal(found.purpose or found.action, found.action and first.action, place)
      if found.score and not view.scores.recorded.carries_on then
        assert.near(found.score, report.score, 1e-7 * found.score, place)
      end
      for i, step in ipairs(found.chain or {}) do
        local own = first.plan[i]
        assert.same({ step[1], name_of(found, step[2]) }, { own.action, own.target }, place)
      end
      for _, candidate in ipairs(report.candidates) do
        local outcome, status = outcomes[candidate.key], candidate.status
        local where = candidate.key .. " " .. status .. " of " .. place
        local is_kept = status == "chosen" and found.committed and outcome == 0
        if type(outcome) == "number" and not is_kept then
          assert.near(outcome, candidate.score or 0, 5.01e-4 * outcome, where)
        elseif
          outcome
          and status ~= "chosen"
          and status ~= "committed"
          and status ~= "not recorded"
        then
          assert.equal(outcome, status, where)
        end
        seen[status], outcomes[candidate.key] = (seen[status] or 0) + 1, nil
      end
      assert.same({}, outcomes, place)
      assert.is_false(view.scores.recorded.differs, place)
      assert.is_string(json.encode { view, routes.above(session, { moment = line }) })
    end)
  end

  local function expect_seen(seen, statuses)
    for status in (rounds.is_quick and "chosen" or statuses):gmatch("[^,]+") do
      assert.is_number(seen[status], status)
    end
  end

  local SELECTORS =
    { false, u.weighted { top = 3 }, u.softmax { temperature = 0.3, per_action = true } }

  it(
    "has the game's winner and scores, with timers, claims, commitment, adverts and draws",
    function()
      local seen = {}
      for seed = 3, 2 + rounds.fuzz(10) do
        local game = village.new(seed, SELECTORS[seed % 4] or nil)
        local path = record(game.world, game.tick, 12, { candidates = seed % 5 == 0 and 1 or nil })
        expect_as_recorded(path, seen, seed % 2 == 1 and game.brain)
      end
      expect_seen(seen, "chosen,lost,vetoed,when,filter,cooldown,committed")
    end
  )

  it("has them with groups, numbers that vary, swaps and two brains", function()
    local seen = {}
    for seed = 3, 2 + rounds.fuzz(10) do
      local options = { agents = 4, control = true, exotic = true, two_brains = true }
      options.select = SELECTORS[seed % 4] or nil
      local game = random_game(seed, options)
      expect_as_recorded(
        record(game.world, function()
          game:tick()
        end, 12),
        seen
      )
    end
    expect_seen(seen, "chosen,lost,cooldown")
  end)

  it("has them with plans", function()
    local seen = {}
    for seed = 3, 2 + rounds.fuzz(10) do
      local game = planning_game.new(seed, SELECTORS[seed % 4] or nil)
      expect_as_recorded(
        record(game.world, function()
          game:tick()
        end, 12),
        seen
      )
    end
    expect_seen(seen, "chosen,means,no plan")
  end)

  it("has them with points on a grid", function()
    local seen = {}
    expect_as_recorded(cover.play(cover.brain(cover.parts()), folder:fresh("game.jsonl")), seen)
    expect_seen(seen, "chosen,lost,capacity")
  end)

  it("has them from a trace of the first release", function()
    local old = "tests/lua/fixtures/v1/guard"
    local brain, seen = assert(u.load(old .. ".csv")), {}
    expect_as_recorded(old .. ".jsonl", seen, brain)
    expect_seen(seen, "chosen,lost")
  end)

  it("has the game's scores beside the source's, if the game had been tuned", function()
    local told = 0
    each_view(open "tests/lua/fixtures/whole_game.jsonl", function(view, found)
      local recorded = view.scores.recorded
      assert.same({ found.action, found.score }, { recorded.action, recorded.score })
      told = told + (recorded.differs and recorded.notes[1]:find("^The game had flee") and 1 or 0)
    end)
    assert.is_true(told > 0)
  end)

  it("has after an edit the winner that a replay finds, beside the game's", function()
    local game = village.new(3)
    local path = record(game.world, game.tick, 20)
    local session, changed = open(path), 0
    routes.edit(
      session,
      { numbers = { [session:brain().outline.actions[1].numbers[1].path] = 40 } }
    )
    each_view(session, function(view, found)
      assert.equal(found.action, view.scores.recorded.action)
      changed = changed + (view.scores.recorded.changed and 1 or 0)
    end)
    assert.is_true(changed > 0)
    assert.equal(tune.replay(session.edits.subject, path).changed, changed)
  end)

  local heat = u.consider(u.input "heat")

  local function views_of(session)
    local views, lines = {}, {}
    each_view(session, function(view, found, line)
      views[found.agent], lines[found.agent] = view, line
    end)
    return views, lines
  end

  local function kitchen(brains)
    local world = u.world()
    for i, brain in ipairs(brains) do
      world:add({ id = i, heat = 0.5 }, brain)
    end
    return record(world, function()
      world:tick(1)
    end, 2)
  end

  it("scores a variant by its own numbers and the edits, as a game that watches would", function()
    local chef =
      u.brain { name = "chef", u.action("stir", { heat }), u.action("nap", { weight = 0.6 }) }
    local session = open(kitchen { chef, chef, chef:with { ["stir.weight"] = 3 } })
    routes.edit(session, { numbers = { ["chef/nap.weight"] = 1 } })
    local scores = views_of(session)[3].scores
    assert.same({ 1.5, 1 }, { scores.report.score, scores.report.candidates[2].score })
    assert.matches("a variant, with stir.weight = 3", scores.recorded.notes[1])
  end)

  it(
    "tells apart two brains without names that differ only in the order of their actions",
    function()
      local stir, taste = u.action("stir", { heat }), u.action("taste", { heat })
      local path = kitchen { u.brain { stir, taste }, u.brain { taste, stir } }
      expect_as_recorded(path, {})
      assert.equal(0, tune.replay(tune.load(path), path).changed)
    end
  )

  it("has the choice of the game's own selector", function()
    local brain = u.brain {
      select = function(candidates)
        return candidates[#candidates]
      end,
      u.action("stir", { heat }),
      u.action("nap", { weight = 0.1 }),
    }
    local path = kitchen { brain }
    expect_as_recorded(path, {})
    assert.equal("nap", views_of(open(path))[1].scores.report.action)
  end)

  it("keeps the game's scores, and says why, if the brain needs what the trace lacks", function()
    local path = kitchen { u.brain { u.action("stir", { heat }) } }
    local view =
      views_of(open(path, u.brain { u.action("stir", { u.consider(u.input "salt") }) }))[1]
    assert.same(
      { "stir", 0.5, "salt" },
      { view.scores.report.action, view.scores.report.score, view.scores.unrecorded[1] }
    )
    assert.matches('edits cannot be tried.*lacks the input "salt"', view.scores.recorded.notes[1])
  end)

  it("tells an advert from an action of its name, and a draw from a lower score", function()
    local world = u.world()
    local brain = u.brain {
      name = "host",
      adverts = true,
      select = u.weighted { top = 1 },
      u.action("drink", { heat }),
    }
    world:add({ id = 1, heat = 0.5, x = 0, y = 0 }, brain)
    world:advertise({ id = "tap", x = 1, y = 0 }, u.action("drink", {}))
    local scores = views_of(open(record(world, function()
      world:tick(1)
    end, 1)))[1].scores
    local report = scores.report
    assert.same(
      { "drink#2", "drink#2", "drink", true },
      { scores.recorded.action, report.action, report.candidates[2].action, report.is_drawn }
    )
  end)

  it("offers only edits with which the action wins there", function()
    local offered = 0
    for seed = 1, 3 do
      local game = village.new(seed, SELECTORS[seed] or nil)
      local session = open(record(game.world, game.tick, 2), game.brain)
      for _, line in pairs(select(2, views_of(session))) do
        local moment = Moment.at(session, line)
        local answer
        local action = moment:card_of(moment:report().candidates[3]) or "act1"
        local asked = { action = action, moment = line, situation = moment.given.situation }
        repeat
          answer = routes.why_not(session, asked)
        until not answer.pending
        local remedy = answer.weight or answer.rank
        if remedy then
          offered = offered + 1
          assert.equal(action, moment:report_under({ [remedy.path] = remedy.to }).action)
        end
      end
    end
    assert.is_true(offered > 3)
  end)

  it("is refused in plain words if it is of another run, or no decision", function()
    local world, agent = u.world(), { id = "al" }
    world:add(agent, u.brain { u.action "rest" })
    local session = open(record(world, function()
      world:tick(1)
      world:remove(agent)
    end, 1))
    local offsets = session.game.followers[1].tracks[1].offsets
    local function refusal(route, line)
      return tostring(select(2, pcall(routes[route], session, { action = "rest", moment = line })))
    end
    local stale = { trace = 1, recording = 0, offset = offsets[1] }
    assert.equal("that moment is of an earlier run of the game", refusal("why_not", stale))
    assert.matches("^no decision was made", refusal("above", session.game:line(1, offsets[2])))
    assert.matches("^request: offset must be a place", refusal("above", session.game:line(1, 0.5)))
  end)
end)
