local follow = require "support.followed"
local new_game = require "support.random_game"
local new_random = require "support.random"
local new_town = require "support.rollback.town"
local planning_game = require "support.planning_game"
local rounds = require "support.rounds"
local trace = require "utility.tune.trace.reader"
local tune = require "utility.tune"
local u = require "utility"

local function standing_records(path)
  return trace.with(path, function(reader)
    local records = {}
    for record, offset in reader:records_before((reader:survey())) do
      records[#records + 1], record.offset = record, offset
      record.actions = record.brain and reader.brains[record.brain].actions
    end
    return records
  end)
end

local function expect_replayed_times(brain, replayed, where)
  local rows, wanted = {}, 0
  for _, row in ipairs(brain.actions) do
    rows[row.action] = not row.is_purpose and row or rows[row.action]
  end
  for _, total in ipairs(replayed.actions) do
    local row, place =
      rows[total.action] or { time = 0, starts = 0 }, where .. tostring(total.action)
    assert.near(total.time, row.time, 1e-6, place)
    assert.equal(total.starts, row.starts, place)
    wanted = wanted + total.time
  end
  assert.near(wanted, brain.time, 1e-6, where)
end

-- The highest share of the winner's score that an action had, or 0.
local function closest_share(records, name)
  local closest = 0
  for _, record in ipairs(records) do
    for place, action in ipairs(record.actions or {}) do
      local score, best = tonumber(record.scores[place]), record.score or 0
      if action.name == name and score then
        closest = math.max(closest, score / (best > 0 and best or 1))
      end
    end
  end
  return closest
end

local function tour(studio, asked)
  local offsets = {}
  repeat
    asked.line = studio:call("next_moment", asked).line
    offsets[#offsets + 1] = asked.line and asked.line.offset
  until not asked.line
  return offsets
end

describe("the overview of a run", function()
  local folder = require "support.folder"(teardown)

  -- The studio follows while the game plays. Gives the overview, once it agrees with a replay.
  local function compare(game, seed, rewinds, project)
    local path, random, kept = folder:fresh("game.jsonl"), new_random(seed), {}
    local studio, recorder = follow(path), assert(game.world:record(path))
    for tick = 1, 30 do
      game:tick()
      kept[#kept + 1] = rewinds and game.world:snapshot() or nil
      if rewinds and random:chance(0.3) then
        rewinds(game)
        for _ = 1, math.min(random:integer(0, 3), #kept - 1) do
          kept[#kept] = nil
        end
        game.world:rewind(kept[#kept])
      end
      if tick % 7 == 0 then
        studio:catch_up()
      end
    end
    recorder:stop()
    local overview = studio:catch_up():call("overview")
    project = project or assert(tune.load(path))
    local where, is_whole = ("seed %d: "):format(seed), true
    for _, brain in ipairs(overview.brains) do
      is_whole = is_whole and brain.relation == "own"
      if brain.relation == "own" then
        expect_replayed_times(
          brain,
          assert(tune.replay(project, path, { brain = brain.name })),
          where
        )
      end
    end
    if is_whole then
      assert.equal(tune.replay(project, path).switches, overview.switches, where)
    end
    assert.is_false(overview.is_inexact)
    return overview, studio, standing_records(path)
  end

  it(
    "agrees with a replay on pauses, forced actions and changes of brain, with any rewinds",
    function()
      local kinds = {}
      for seed in rounds.seeds(1, 8) do
        local game = new_game(seed, { agents = 6, control = true, two_brains = true, named = true })
        local _, _, records = compare(game, seed, seed % 2 == 0 and game.interfere, game.brains)
        for _, record in ipairs(records) do
          kinds[record.type or "decision"] = true
        end
      end
      assert.is_true(rounds.is_quick or kinds.paused and kinds.resumed and kinds.forced)
    end
  )

  it("agrees with a replay where agents come, go and are brought back", function()
    for seed in rounds.seeds(1, 16) do
      local town = new_town(seed, 0, seed % 3 == 0)
      compare(town, seed, seed % 4 ~= 1 and town.stir)
    end
  end)

  it("leads to each start and switch, and to where what was never chosen came closest", function()
    local purposes, misses = 0, 0
    for seed in rounds.seeds(1, 8) do
      local overview, studio, records = compare(planning_game.new(seed), seed, function() end)
      local chosen = {}
      for _, record in ipairs(records) do
        chosen[record.action or false], chosen[record.purpose or false] = true, true
      end
      for _, row in ipairs(overview.brains[1].actions) do
        local doing = { brain = "planner", relation = "own", action = row.action }
        doing.is_purpose, purposes = row.is_purpose, purposes + (row.is_purpose and 1 or 0)
        assert.equal(row.starts, #tour(studio, { doing = doing }))
      end
      local busiest = overview.switchers[1] or { id = "agent1", switches = 0 }
      local switches = tour(studio, { agent = busiest.id })
      assert.equal(busiest.switches, #switches)
      local last = switches[2] and studio.session.game:line(1, switches[#switches])
      local before = last
        and studio:call("next_moment", { agent = busiest.id, line = last, back = true })
      assert.equal(switches[#switches - 1], before and before.line.offset)
      for _, row in ipairs(overview.unchosen) do
        assert.is_nil(chosen[row.action])
        chosen[row.action] = true
        if not row.is_advert then
          local miss = row.closest[1]
          local share = (tonumber(miss.score) or 0) / ((miss.best or 0) > 0 and miss.best or 1)
          assert.equal(closest_share(records, row.action), share)
          misses = misses + 1
        end
      end
      for _, action in ipairs(records[1].actions) do
        assert.is_true(chosen[action.name])
      end
    end
    assert.is_true(rounds.is_quick or purposes > 0 and misses > 0)
  end)

  it("keeps its totals when old decisions and agents are dropped, or a save is restored", function()
    local path, world = folder:fresh("game.jsonl"), u.world()
    local brain =
      u.brain { u.action("a", { u.consider(u.input "x") }), u.action("b", { weight = 0.5 }) }
    local studio, recorder, agents = follow(path), assert(world:record(path)), {}
    local follower, early = studio.session.game.followers[1], nil
    follower.most_kept = 300
    for tick = 1, 200 do
      agents[tick] = { id = tick, x = 0 }
      world:add(agents[tick], brain)
      for i = math.max(tick - 5, 1), tick do
        agents[i].x = (i + tick) % 3 / 2
      end
      world:remove(agents[tick - 5] or {})
      world:tick(1)
      early = early or world:snapshot()
    end
    local saved = world:save()
    for tick = 1, 7 do
      agents[200].x = tick % 2
      world:tick(1)
      if tick == 5 then
        world:restore(saved, function() end)
      end
    end
    local overview = studio:catch_up():call("overview")
    expect_replayed_times(overview.brains[1], assert(tune.replay(brain, path)), "")
    assert.is_true(#follower.tracks < 30)
    assert.is_false(overview.is_inexact)
    world:rewind(early)
    world:tick(1)
    recorder:stop()
    assert.is_true(studio:catch_up():call("overview").is_inexact)
  end)
end)
