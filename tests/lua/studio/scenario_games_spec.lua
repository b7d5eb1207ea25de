local cover = require "support.cover"
local followed = require "support.followed"
local json = require "utility.files.json"
local planning_game = require "support.planning_game"
local random_game = require "support.random_game"
local rounds = require "support.rounds"
local shell = require "support.shell"
local trace = require "utility.tune.trace.reader"
local u = require "utility"
local village = require "support.village"

describe("scenarios about a whole game", function()
  local folder = require "support.folder"(teardown)

  local function record(game)
    local path = folder:fresh("game.jsonl")
    local recorder = assert(game.world:record(path))
    for _ = 1, 8 do
      game:tick()
    end
    recorder:stop()
    return path
  end

  -- In the shortest slices, until `is_enough` holds for the status or all is done.
  local function work(studio, is_enough)
    local scenarios = studio.session.scenarios
    repeat
    until not scenarios:work(function() end) or is_enough and is_enough(scenarios:status())
    return scenarios:status()
  end

  local function never(studio, start, action)
    local asked = { start = start, changes = { { path = { "avoid" }, value = action } } }
    local answer = studio:call("scenario_form", asked)
    assert.is_nil(answer.problem)
    assert.is_string(json.encode(answer))
    studio:call("save_scenario", asked)
    work(studio)
    local row = studio:call("scenario_rows").rows[1]
    studio:call("undo_scenario")
    return row
  end

  it("cover the moment that they were made from, and every value in them counts", function()
    local paths, count = { cover.play(cover.brain(cover.parts()), folder:fresh("game.jsonl")) }, 0
    for seed = 3, 2 + rounds.fuzz(4) do
      local options = { agents = 4, control = true, exotic = true, two_brains = true }
      table.insert(paths, record(village.new(seed)))
      table.insert(paths, record(random_game(seed, options)))
      table.insert(paths, record(planning_game.new(seed)))
    end
    for _, path in ipairs(paths) do
      local studio, offsets = followed(path), {}
      trace.with(path, function(reader)
        for found, offset in reader.next, reader do
          offsets[#offsets + 1] = not found.type and offset or nil
        end
      end)
      for i = 1, #offsets, math.ceil(#offsets / 4) do
        local view = studio:call("view", { moment = studio.session.game:line(1, offsets[i]) })
        local start = { brain = view.brain, situation = view.moment.situation }
        local scores = studio:call("view", start).scores
        if scores and scores.report.action then
          start.unrecorded = view.scores.unrecorded
          local row = never(studio, start, scores.report.action)
          assert.same({ "refuted" }, { row.status, row.overridden, row.reason }, row.claim.given)
          count = count + 1
        end
      end
    end
    assert.is_true(count > #paths)
  end)

  it("stay within reach, and have Fit count their own moment as asked for", function()
    local near = u.consider(u.distance("near", { range = { 25, 0 } }))
    local poet = u.brain {
      name = "poet",
      goals = { u.goal("fame", { discontent = math.abs }) },
      u.action("write", {}),
    }
    local world, beds = u.world(), { { id = "cot", x = 2.7, y = 0 }, { id = "bunk", x = 1, y = 0 } }
    local doze = u.action("doze", { targets = beds, claim = "bed", within = 3, weight = 0.2, near })
    world:add(
      { id = "bob", x = 0, y = 0, tired = 0.5 },
      u.brain { name = "cat", adverts = true, doze }
    )
    world:add({ id = "ann", fame = 1 }, poet)
    local dog = { id = "dog" }
    world:add(
      dog,
      u.brain { name = "dog", u.action("lie", { targets = { beds[2] }, claim = "bed" }) }
    )
    world:tick(1)
    world:advertise({ id = "pot", x = 1, y = 1 }, u.action("sip", { u.consider(u.input "tired") }))
    local studio = followed(record {
      world = world,
      tick = function()
        world:tick(1)
      end,
    })
    repeat
    until not studio.session:work(function() end)
    local flips = studio:call("status").flips
    assert.same({ 16, 8 }, { flips.decisions, flips.skipped })
    assert.matches('"poet" is left out', flips.problem)

    local moment = studio:call("moment", { trace = 1, agent = "bob" })
    assert.same({ "the targets of doze that were claimed" }, moment.left_out)
    local start = { brain = "cat", situation = moment.situation }
    studio:call(
      "save_scenario",
      { start = start, changes = { { path = { "expect" }, value = "doze" } } }
    )
    studio:call("fit", { free = { "cat/doze.weight" } })
    local fit = work(studio).fit
    assert.same({ "fitted", 7 }, { fit.status, fit.flips.asked.changes[1].count })
  end)

  it("are proved for the open brain first", function()
    for place, open in ipairs { "guard", "villager" } do
      local studio = followed("examples/village/game.lua")
      for _, brain in ipairs { "guard", "villager" } do
        local changes = { { path = { "avoid" }, value = brain == "guard" and "patrol" or "work" } }
        studio:call("save_scenario", { brain = open, start = { brain = brain }, changes = changes })
      end
      work(studio, function(status)
        return status.counts.pending == 1
      end)
      assert.equal("pending", studio:call("scenario_rows").rows[3 - place].status)
    end
  end)

  it("are fitted so as to keep several traces, unless the game begins one again", function()
    local night, guard = dofile "examples/tuning/night.lua", u.load "examples/tuning/guard.lua"
    local paths = { folder:fresh("a.jsonl"), folder:fresh("b.jsonl") }
    for seed, path in ipairs(paths) do
      night.run(guard, seed, path)
    end
    local studio = followed(paths[1], paths[2])
    local given = { health = { 0, 25 }, distance = { 10, 15 } }
    local changes =
      { { path = { "given" }, value = given }, { path = { "expect" }, value = "flee" } }
    studio:call("save_scenario", { start = {}, changes = changes })
    studio:call("fit", { free = { "flee.weight" } })
    local flips = work(studio).fit.flips
    assert.matches(studio:call("status").trace.decisions .. " recorded", flips.lines[1])
    for _, flip in ipairs(flips.other.changes) do
      assert.equal(flip.from, studio:call("view", { moment = flip.line }).moment.action)
    end
    assert.is_table(flips.other.changes[1])

    studio:call("undo")
    studio:call("fit", { free = { "flee.weight" } })
    work(studio, function(status)
      return status.fit.note == "replaying the trace"
    end)
    shell.write(paths[2], shell.read(paths[1]):sub(1, 9000))
    assert.matches("b.jsonl: the game began it again", work(studio).fit.reason)
    assert.same({}, studio:call("view").changes)
  end)
end)
