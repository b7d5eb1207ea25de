-- Traces of brains that have groups, numbers that vary or `fade`, and of games that control single agents.
local Follower = require "utility.tune.studio.game.follower"
local Recording = require "utility.tune.replay.recording"
local folder = require "support.folder"(teardown)
local projects = require "utility.declare.project"
local recorded_situation = require "utility.tune.studio.moments.recorded_situation"
local shell = require "support.shell"
local situation = require "utility.tune.model.situation"
local timeline = require "utility.tune.studio.game.timeline"
local tune = require "utility.tune"
local tuning = require "utility.files.tuning"
local u = require "utility"

local anger = u.input("anger")

-- Records `play(world, orc)`.
local function recorded(brain, play, context)
  local world, path = u.world { context = context }, folder:fresh("trace.jsonl")
  local orc = { id = "orc", anger = 0.9, x = 0, y = 0 }
  world:add(orc, brain)
  local recorder = assert(world:record(path))
  play(world, orc)
  recorder:stop()
  return path
end

-- Gives { changed, incomplete }, and the result.
local function replayed(subject, path)
  local result = assert(tune.replay(subject, path))
  return { result.changed, result.incomplete }, result
end

local function assert_exact(subject, path)
  assert.same({ 0, 0 }, (replayed(subject, path)))
  assert.same({ 0, 0 }, (replayed(assert(tune.load(path)), path)))
end

local function follow(path)
  local follower = Follower.new(path)
  follower:look()
  follower:work(os.time)
  return follower, follower.by_agent.orc
end

local function assert_explained_alike(brain, path, t)
  local follower, track = follow(path)
  local record =
    follower.reader:record_at(track.offsets[track.count_until(track.times, t or math.huge)])
  local loaded = recorded_situation.of(situation.model(brain), follower.reader, record)
  local report = tune.explain(brain, loaded.situation)
  assert.equal(record.action, report.action)
  assert.near(record.score, report.score, 1e-7)
end

describe("a trace of a brain with groups", function()
  local shoot = u.action("shoot", { u.consider(anger) })
  local stab = u.action("stab", { weight = 0.5, u.consider(anger) })
  local rest = u.action("rest", { weight = 0.5 })
  local grouped = u.brain { u.group("combat", { momentum = 0.3, cooldown = 2, shoot, stab }), rest }

  -- At 2 it is between actions, and only the group's momentum keeps it fighting.
  local function calm_down(world, orc)
    world:tick(1)
    world:finish(orc)
    orc.anger = 0.4
    world:tick(1)
  end

  -- It leaves the fight at 2, and at 3 the group's cooldown keeps it out.
  local function flare_up(world, orc)
    for _, level in ipairs { 0.9, 0.1, 0.9 } do
      orc.anger = level
      world:tick(1)
    end
  end

  it("has the group of an agent between actions, and replays its momentum", function()
    local path = recorded(grouped, calm_down)
    assert.matches('"action":"shoot","score":[%d.]+,"group":"combat",', shell.read(path))
    assert_exact(grouped, path)
    assert.same({ 1, 0 }, (replayed(grouped:with { ["combat.momentum"] = 0.05 }, path)))
    assert.same({ 1, 0 }, (replayed(u.brain { shoot, stab, rest }, path)))
    local renamed = u.brain { u.group("war", { momentum = 0.3, shoot, stab }), rest }
    assert.same({ 0, 0 }, (replayed(renamed, path)))
    assert_explained_alike(grouped, path, 2)
  end)

  it("cannot tell which of two new groups an idle agent is in, and says so", function()
    local split = u.brain { u.group("far", { momentum = 0.3, shoot }), stab, rest }
    local counts, result = replayed(split, recorded(grouped, calm_down))
    assert.is_true(counts[2] > 0)
    assert.matches("Assumed: an agent between actions is in only those groups", tostring(result))
  end)

  it("gives a new group's momentum to an agent that runs one of its actions", function()
    local path = recorded(u.brain { shoot, stab, rest }, function(world, orc)
      world:tick(1)
      orc.anger = 0.4
      world:tick(1)
    end)
    local change = select(2, replayed(grouped, path)).changes[1]
    assert.same({ "rest", "shoot", 2 }, { change.from, change.to, change.t })
  end)

  it("bars a newcomer to a group that is cooling, and doubts one that has left", function()
    local path = recorded(grouped, flare_up)
    assert.matches('"cooling":%["combat"%]', shell.read(path))
    assert_exact(grouped, path)
    local kick = u.action("kick", { weight = 0.8, u.consider(anger) })
    local larger = u.brain { u.group("combat", { momentum = 0.3, shoot, stab, kick }), rest }
    assert.same({ 0, 0 }, (replayed(larger, path)))
    assert.same({ 0, 1 }, (replayed(u.brain { shoot, stab, rest }, path)))
  end)

  it("follows a function gate into a group, though it is renamed there", function()
    local function armed(orc)
      return orc.armed
    end
    local function loaded(orc)
      return orc.loaded
    end
    local flat = u.brain {
      u.action("shoot", { when = { loaded, armed }, weight = 2 }),
      u.action("stab", { when = armed }),
      rest,
    }
    local path = recorded(flat, function(world, orc)
      for i = 0, 3 do
        orc.armed, orc.loaded = i % 2 == 1, i >= 2
        world:tick(1)
      end
    end)
    local members = { u.action("shoot", { when = loaded, weight = 2 }), u.action "stab" }
    members.when = armed
    local counts, result = replayed(u.brain { u.group("combat", members), rest }, path)
    assert.same({ 0, 0 }, counts)
    assert.matches('the gate "combat.when" is the one that was recorded as', result.assumed[1])
  end)

  it(
    "stands for the source, also where tuning gave an action its own of a group's option",
    function()
      local source =
        u.brain { u.group("combat", { rank = 1, u.consider(anger), shoot, stab }), rest }
      local file = folder:write("game.tuning", "stab.rank = 2\ncombat.anger.b = 0.1\n")
      local path = recorded(assert(tuning.apply(source, file)), calm_down)
      assert.same(source:params(), assert(tune.load(path)):params())
      assert.same({ 0, 0 }, (replayed(assert(tune.load(path, { tuning = file })), path)))
      assert.same({ 2, 0 }, (replayed(source, path)))
    end
  )

  it("is refused if its groups are damaged", function()
    local nested = u.brain { u.group("war", { u.group("melee", { stab }), shoot }), rest }
    local content = shell.read(recorded(nested, calm_down))
    for _, case in ipairs {
      { '"group":2,', '"group":3,', "group must be the place of a group" },
      { '"group":1,"name":"melee"', '"group":2,"name":"melee"', '"melee" must come after the one' },
      { '"name":"melee"', '"name":"rest"', 'a group and an action are named "rest"' },
      { '"name":"melee"', '"name":"war"', 'two groups are named "war"' },
      { '"group":2,', "", 'the group "melee" has no actions' },
      { '"name":"war",', '"name":"war","fade":1,', "fade" },
      { '"rank":0,', "", 'the action "stab" has no rank' },
      { '"group":"war"', '"group":7', "its groups must be names" },
    } do
      local damaged, count = content:gsub(case[1], case[2])
      local _, message = tune.replay(nested, folder:write("damaged.jsonl", damaged))
      assert.matches(case[3], count > 0 and message or "no damage")
    end
  end)
end)

describe("a trace of a brain whose momentum fades", function()
  local function waverer(fade, term)
    local shoot = u.action("shoot", { momentum = 0.4, u.consider(anger), term })
    return u.brain { fade = fade, aggregate = "product", shoot, u.action("rest", { weight = 0.5 }) }
  end

  local function waver(world, orc)
    for _ = 1, 3 do
      world:tick(1)
      orc.anger = 0.25
    end
  end

  it("has the running times, so that another fade can be tried", function()
    local path = recorded(waverer(1e9), waver)
    assert_exact(waverer(1e9), path)
    assert.same({ 1, 0 }, (replayed(waverer(4), path)))
    assert_explained_alike(waverer(8), recorded(waverer(8), waver), 3)
  end)

  it("is needed to try a fade, unless an input has the running time", function()
    local _, message = tune.replay(waverer(4), recorded(waverer(), waver))
    assert.matches('it lacks the running times for the fade of "shoot"', message)
    local term = u.consider(u.running("spent", { range = { 0, 9 } }), u.constant(1))
    assert.same({ 1, 0 }, (replayed(waverer(4, term), recorded(waverer(nil, term), waver))))
  end)
end)

describe("a trace of numbers that vary", function()
  local function own(name)
    return u.input(name, {
      get = function(orc)
        return orc[name]
      end,
    })
  end

  it("has the rank of a commitment whose action has no candidate", function()
    local function is_angry(orc)
      return orc.anger > 0.5
    end
    local pray = u.action("pray", { rank = own "faith", commit = true, when = is_angry })
    local flee = u.action("flee", { rank = 1 })
    for _, is_advert in ipairs { false, true } do
      local brain = u.brain { adverts = true, flee, not is_advert and pray or nil }
      local path = recorded(brain, function(world, orc)
        world:advertise({ x = 0, y = 0 }, is_advert and pray or u.action("sit", {}))
        for _, faith in ipairs { 2, 1, 0 } do
          orc.faith = faith
          world:tick(1)
          orc.anger = 0
        end
      end)
      assert.matches('"action":"flee"[^\n]*"committed":true,"rank":0,', shell.read(path))
      assert_exact(brain, path)
      assert.same({ 1, 0 }, (replayed(brain:with { ["flee.rank"] = 1.5 }, path)))
    end
  end)

  it(
    "keeps apart the `since` of each action and advert, wherever it stands for a number",
    function()
      local rested = u.since("rested", { range = { 0, 9 } })
      local tired = u.input(
        "tired",
        { field = "anger", range = { -1, u.running("spent", { range = { 0, 9 } }) } }
      )
      local function chore(name, weight)
        return u.action(name, { weight = weight, duration = 1, filter = tired, u.consider(rested) })
      end
      local brain = u.brain {
        adverts = true,
        momentum = rested,
        u.group(
          "chores",
          { weight = rested, targets = { {} }, chore("wash", 1), chore("cook", 0.8) }
        ),
        u.action("pray", { rank = rested, commit = 2, when = anger }),
      }
      local path = recorded(brain, function(world, orc)
        world:advertise({}, u.action("sit", { weight = 3, u.consider(rested) }))
        world:advertise({}, u.action("lie", { weight = 2, u.consider(rested) }))
        for i = 1, 40 do
          orc.anger = i % 7 == 0 and 1 or 0
          world:tick(0.5)
          if i % 3 == 0 then
            world:finish(orc)
          end
        end
      end)
      assert_exact(brain, path)
    end
  )

  it("doubts a target that a commitment kept out, since a claim may have too", function()
    local sleep = u.action("sleep", { targets = { {} }, claim = "bed", rank = "need" })
    local brain = u.brain { u.action("pray", { rank = 1, commit = true }), sleep }
    local path = recorded(brain, function(world, orc)
      orc.need = 0
      world:tick(1)
      world:tick(1)
    end)
    assert.same({ 2, 1 }, (replayed(brain:with { ["pray.rank"] = -1 }, path)))
  end)

  it("is incomplete only where a `within` reaches further than it did", function()
    local spots = { { x = 3, y = 0 } }
    local function looker(within)
      local look = u.action("look", { targets = spots, within = within })
      return u.brain { look, u.action("rest", { weight = 0.5, cutoff = "sight" }) }
    end
    local path = recorded(looker "sight", function(world, orc)
      for _, sight in ipairs { 0.1, 4, 8 } do
        orc.sight = sight
        world:tick(1)
      end
    end)
    assert_exact(looker "sight", path)
    assert.same({ 0, 1 }, (replayed(looker(4), path)))
    assert.same({ 2, 0 }, (replayed(looker(0.1), path)))
  end)

  it("holds a value against the range that its own target gives it", function()
    local hp = u.input("hp", { of = "target", range = { 0, u.input("most", { of = "target" }) } })
    local foes = { { hp = 50, most = 100 }, { hp = 30, most = 20 } }
    local brain = u.brain { u.action("hit", { targets = foes, u.consider(hp) }) }
    local _, result = replayed(
      brain,
      recorded(brain, function(world)
        world:tick(1)
      end)
    )
    assert.same(
      { { input = "hp", values = 2, below = 0, above = 1, max = 30 } },
      result.out_of_range
    )
  end)

  it("gives the current target to a brain that never had that input or that action", function()
    local foes = { { id = 1, worth = 0.9 }, { id = 2, worth = 0.8 } }
    local worth = u.consider(u.input("worth", { of = "target" }))
    local hit = u.action("hit", { targets = foes, worth })
    local path = recorded(
      u.brain { hit, u.action("aim", { targets = foes, weight = 0 }) },
      function(world, orc)
        world:tick(1)
        world:force(orc, "aim", foes[2])
        world:tick(1)
        world:tick(1)
      end
    )
    local loyal = u.consider(u.current_target "same", u.linear { m = 0.5, b = 0.5 })
    local project =
      projects.of("test", u.brain { u.action("hit", { targets = foes, worth, loyal }) })
    local flips, incomplete = Recording.read(path, project):flips(project)
    local flip = flips[1]
    assert.same({ 1, 0 }, { #flips, incomplete })
    assert.equal(2, flip.record.targets[flip.target][1])
  end)
end)

describe("a trace of draws for each action", function()
  local function chooser(select)
    local spots = { { id = 1 }, { id = 2 }, { id = 3 } }
    local go = u.action("go", { targets = spots, weight = 0.5 })
    return u.brain { select = select, adverts = true, go, u.action "rest" }
  end

  local function roll(world)
    for _ = 1, 200 do
      world:tick(1)
    end
  end

  it("gives each target a luck of its own again if the brain no longer draws so", function()
    local path = recorded(chooser(u.weighted { per_action = true, reroll = 1 }), roll)
    local gained = select(2, replayed(chooser(u.weighted {}), path)).changes[1]
    assert.same({ "rest", "go" }, { gained.from, gained.to })
    assert.is_true(gained.count > 40)
  end)

  it("doubts an edit where different adverts of one name shared a place in the top", function()
    local brain = chooser(u.weighted { per_action = true, top = 2, reroll = 1 })
    local path = recorded(brain, function(world)
      world:advertise({}, u.action("sit", { weight = 3 }))
      world:advertise({}, u.action("sit", { weight = 2 }))
      roll(world)
    end)
    assert.same({ 0, 0 }, (replayed(brain, path)))
    assert.equal(200, replayed(brain:with { ["rest.weight"] = 0.9 }, path)[2])
  end)
end)

describe("a trace of a game that controls single agents", function()
  local fight, rest = u.action("fight", { u.consider(anger) }), u.action("rest", { weight = 0.5 })
  local brain = u.brain { name = "orc", fight, rest }

  local function times_of(result)
    local times = {}
    for _, total in ipairs(result.actions) do
      times[total.action] = total.time
    end
    return times
  end

  it("counts no paused time as spent on an action, and goes on after a forced one", function()
    local _, result = replayed(
      brain,
      recorded(brain, function(world, orc)
        world:tick(1)
        world:tick(1)
        world:set(orc, { paused = true })
        world:tick(10)
        world:set(orc, { paused = false })
        world:force(orc, "rest")
        world:tick(1)
        world:tick(3)
      end)
    )
    assert.same({ fight = 2, rest = 3 }, times_of(result))
    assert.same({ 1, 1 }, { result.agents, result.switches })
  end)

  it("counts an agent under each brain that it is given", function()
    local other = u.brain { name = "thrall", u.action "obey" }
    local path = recorded(brain, function(world, orc)
      for _, each in ipairs { brain, other, other, brain, brain } do
        world:set(orc, { brain = each })
        world:tick(1)
      end
    end)
    local _, result = replayed(brain, path)
    assert.same({ 3, 2, 1 }, { result.decisions, result.skipped, result.agents })
    assert.same({ fight = 2, rest = 0 }, times_of(result))
    assert.same(other:params(), assert(tune.load(path)).thrall:params())
  end)

  it("replays decisions at one time that differ in their context, or in a cooldown", function()
    local night, offers = { dark = 1 }, u.brain { adverts = true, rest }
    local sleep = u.action("sleep", { u.consider(u.input("dark", { of = "context" })) })
    local path = recorded(offers, function(world, orc)
      world:advertise({}, sleep)
      for _, dark in ipairs { 1, 0, 1, 0 } do
        night.dark = dark
        world:decide(orc)
      end
      world:finish(orc)
      world:cooldown(orc, "rest", 5)
      assert.is_nil(world:decide(orc) or nil)
    end, night)
    assert_exact(offers, path)
  end)

  it("lets the studio step through several decisions at one time", function()
    local follower, track = follow(recorded(brain, function(world, orc)
      world:tick(1)
      world:tick(1)
      world:decide(orc)
      world:decide(orc)
    end))
    local found = {}
    for step = 0, 4 do
      local record = follower.reader:record_at(timeline.moment(track, 4, -step))
      found[step + 1] = ("%d %d"):format(record.t, record.call or 0)
    end
    assert.same({ "2 2", "2 1", "2 0", "1 0", "1 0" }, found)
  end)
end)
