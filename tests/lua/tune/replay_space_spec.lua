local cover = require "support.cover"
local shell = require "support.shell"
local trace = require "utility.tune.trace.reader"
local tune = require "utility.tune"
local u = require "utility"

local folder = require "support.folder"(teardown)

local function recorded(brain, options, prepare)
  return cover.play(brain, folder:fresh("game.jsonl"), options, prepare)
end

local function assert_exact(subject, path)
  for _, replayed in ipairs { subject, (assert(tune.load(path))) } do
    local result = assert(tune.replay(replayed, path))
    assert.same({ 32, 0, 0 }, { result.decisions, result.changed, result.incomplete })
    assert.same({}, result.assumed)
  end
end

local function nearness()
  return u.consider(u.distance("near", { range = { 4, 0 } }))
end

describe("a trace of a brain that uses space", function()
  for name, select in pairs {
    best = u.best(),
    weighted = u.weighted { top = 5 },
    softmax = u.softmax { temperature = 0.2, reroll = 1 },
  } do
    it("replays as it was recorded under u." .. name, function()
      local extra = { [4] = nearness(), within = 2.5, nearest = 9, momentum = 0.1 }
      local brain = cover.brain(cover.parts(), { select = select }, extra)
      assert_exact(brain, recorded(brain))
      assert_exact(brain, recorded(brain, { candidates = 3 }))
    end)
  end

  it("has each point at its agent's height, in three coordinates", function()
    local parts, options = cover.parts(nil, { "x", "z" }), { position = { "x", "y", "z" } }
    local brain = cover.brain(parts, options, { [4] = nearness(), within = 2 })
    assert_exact(brain, recorded(brain))
  end)

  it("has the raw values that give each winner's score again", function()
    local brain = cover.brain(cover.parts())
    local path, checked = recorded(brain), 0
    local loaded = assert(tune.load(path))
    trace.with(path, function(reader)
      for record in reader:records_before((reader:survey())) do
        local given, line = {}, reader.brains[record.brain]
        for place, slot in ipairs(record.target and line.target_inputs or {}) do
          given[slot.name] = slot.kind ~= "position" and record.targets[record.target][place + 1]
            or nil
        end
        if record.target then
          given.allies, checked = 0, checked + 1
          assert.near(record.score, tune.explain(loaded, given).score, 1e-7)
        end
      end
    end)
    assert.is_true(checked > 8)
  end)

  it("counts a path that does not exist as above its range", function()
    local brain = cover.brain(cover.parts())
    local tally = tune.replay(brain, recorded(brain)).out_of_range[1]
    assert.same({ "walk", 0, math.huge }, { tally.input, tally.below, tally.max })
  end)

  it("shows what other ranges would change", function()
    local path = recorded(cover.brain(cover.parts()))
    local result = tune.replay(cover.brain(cover.parts { walk = { range = { 0, 5 } } }), path)
    assert.same({ true, 0, {} }, { result.changed > 0, result.incomplete, result.assumed })
  end)

  it("refuses an input or points that are about something else", function()
    local path = recorded(cover.brain(cover.parts()))
    for lacked, changes in pairs {
      ['the input "exposed" with its new "from"'] = { exposed = { from = "friend" } },
      ['the input "exposed" with its new "default"'] = { exposed = { default = 1 } },
      ['the input "walk" with its new "cost"'] = { walk = { cost = "mud" } },
      ['the input "allies" with its new "within"'] = { allies = { within = 5 } },
      ['the list of the action "take cover" with its new "radius"'] = { around = { radius = 2 } },
    } do
      local _, message = tune.replay(cover.brain(cover.parts(changes)), path)
      assert.matches("it lacks " .. lacked .. ", which", message, 1, true)
    end
    local same = cover.parts { around = { inner = 0, step = 1, from = "agent" } }
    assert.equal(0, tune.replay(cover.brain(same), path).changed)
  end)

  it("never takes a straight distance for a path, nor a path for one", function()
    local straight, by_foot = cover.parts(), cover.brain(cover.parts())
    straight.walk = u.distance("walk", { range = { 5, 0 } })
    local _, message = tune.replay(by_foot, recorded(cover.brain(straight)))
    assert.matches('"walk" with its new "kind"', message, 1, true)
    local result = tune.replay(cover.brain(straight), recorded(by_foot))
    assert.matches('"walk" is a straight line', result.assumed[1], 1, true)
    assert.not_equal("walk", result.out_of_range[1].input)
  end)

  it("says so if a grid has another name than it had", function()
    local path = recorded(cover.brain(cover.parts()))
    local other = { walls = u.grid { width = 12, height = 10 } }
    local result = tune.replay(cover.brain(cover.parts { exposed = other }), path)
    local wanted =
      'the input "exposed" has the same walls as in the trace, where that is called "walls"'
    assert.same({ wanted }, result.assumed)
  end)

  it("replays adverts, and doubts one that measures anew", function()
    local parts = cover.parts()
    local function project(within)
      local crowd = u.count("crowd", { list = "squad", within = within, at = "target" })
      local rest = u.action("rest", { weight = 3, u.consider(crowd), u.consider(parts.walk) })
      return { soldier = cover.brain(parts, { adverts = true }), rest = rest }
    end
    local game = project(3)
    local path = recorded(game.soldier, nil, function(world)
      world:advertise({ id = "bench", x = 4, y = 4 }, game.rest)
    end)
    assert.matches('"action":"rest"', shell.read(path), 1, true)
    assert_exact(game, path)
    local scenario = { given = { crowd = 1, walk = 0, allies = 0 }, expect = "rest" }
    assert.is_true(tune.test(assert(tune.load(path)), { scenario }).passed)
    local result = tune.replay(project(1), path)
    assert.is_true(result.incomplete > 0)
    assert.matches('"crowd" with its new "within"', result.assumed[1], 1, true)
  end)

  it("is refused if a space is damaged", function()
    local whole = shell.read(recorded(cover.brain(cover.parts())))
    for from, to in pairs {
      ['"space":{"from":"enemy"[^}]*}'] = '"implied":true',
      ['"radius":3'] = '"radius":"far"',
      ['"list":"squad"'] = '"grid":"walls"',
    } do
      local _, message = tune.load(folder:write("bad.jsonl", (whole:gsub(from, to))))
      assert.matches("it is damaged", message)
    end
  end)
end)

describe("a sheet of a brain that uses space", function()
  local parts = cover.parts()
  local brain = cover.brain(parts)
  local sheet = tune.export(brain)

  it("names what stays in Lua", function()
    local omitted = {}
    for _, omission in ipairs(sheet.omitted) do
      omitted[omission.owner] = omission.option
    end
    assert.equal(6, #sheet.omitted)
    assert.equal("its targets", omitted['action "take cover"'])
    assert.equal("what it measures", omitted['input "allies"'])
  end)

  it("decides as the brain does once the game hands that over, and takes a tuning file", function()
    local options = { inputs = {}, actions = { ["take cover"] = { targets = parts.around } } }
    for _, name in ipairs { "exposed", "walk", "danger", "allies", "aim" } do
      options.inputs[name] = parts[name]
    end
    options.tuning = folder:write("brain.tuning", "take cover.walk.m = 0.5")
    local loaded = assert(u.load(folder:write("brain.csv", sheet.csv), options))
    local path = recorded(loaded)
    assert.equal(0, tune.replay(brain:with { ["take cover.walk.m"] = 0.5 }, path).changed)
    assert.is_true(tune.replay(brain, path).changed > 0)
  end)

  it("gives a spatial input its default, as the tools take it", function()
    local path = folder:write("default.csv", "action,input,curve,default\nlook,seen,linear,0.5")
    local seen = u.sight("seen", { walls = parts.walls, to = "enemy", default = 0 })
    local loaded = assert(u.load(path, { inputs = { seen = seen } }))
    assert.same({ "look", nil, 0.5 }, { loaded:decide { x = 1, y = 1 } })
    local _, message =
      u.load(path, { inputs = { seen = u.count("seen", { list = {}, within = 1 }) } })
    assert.matches("default.csv.*a count takes no default", message)
  end)

  it("replays the game's trace by itself", function()
    local result =
      tune.replay(assert(u.load(folder:write("brain.csv", sheet.csv))), recorded(brain))
    assert.same({ 32, 0, 0 }, { result.decisions, result.changed, result.incomplete })
    assert.matches("stands for the spatial one that was recorded", result.assumed[1])
  end)
end)
