local Recording = require "utility.tune.replay.recording"
local command = require "support.command"
local expect = require "support.expect"
local projects = require "utility.declare.project"
local rounds = require "support.rounds"
local shell = require "support.shell"
local trace = require "utility.tune.trace.reader"
local tune = require "utility.tune"
local u = require "utility"
local village = require "support.village"

local SEEDS = math.ceil(rounds.fuzz(400) / 45)
local FIXTURE = "tests/lua/fixtures/v1/guard"

local health = u.input("health", { range = { 0, 100 } })

local function guard(extra)
  local definition = extra or {}
  table.insert(definition, u.action("flee", { u.consider(health, u.linear { m = -1, b = 1 }) }))
  table.insert(definition, u.action("rest", { u.consider(health) }))
  return u.brain(definition)
end

local function second_best(candidates)
  return candidates[2] or candidates[1]
end

describe("replay", function()
  local folder = require "support.folder"(teardown)

  -- One agent, with one health after another. `between(world, tick)` runs before each tick.
  local function recorded(brain, healths, dt, between)
    local world, path, agent = u.world {}, folder:fresh("trace"), { id = "orc", x = 0, y = 0 }
    world:add(agent, brain)
    local recorder = world:record(path)
    for tick, hp in ipairs(healths) do
      agent.health = hp
      if between then
        between(world, tick)
      end
      world:tick(dt or 1)
    end
    recorder:stop()
    return path
  end

  local function recorded_village(seed, select, ticks)
    local made, path = village.new(seed, select), folder:fresh("trace")
    local recorder = made.world:record(path)
    for _ = 1, ticks do
      made.tick()
    end
    recorder:stop()
    return made, path
  end

  for name, select in pairs {
    best = u.best(),
    weighted = u.weighted { top = 4, min_ratio = 0.1, reroll = 0.3 },
    softmax = u.softmax { temperature = 0.5 },
    custom = second_best,
  } do
    it("changes no decision of the brain that was recorded, selecting by " .. name, function()
      for seed = 1, SEEDS do
        local made, path = recorded_village(seed, select, 25)
        local result = assert(tune.replay(made.brain, path))
        assert.same({ seed, {}, 0 }, { seed, result.changes, result.incomplete })
        assert.is_true(result.decisions > 90)
      end
    end)
  end

  it("opens a trace that has a coordinate past the limit", function()
    local spots = { { id = 1, x = 1, y = 0 }, { id = 2, x = 123456, y = 0 } }
    local near = u.consider(u.distance("near", { range = { 10, 0 } }))
    local brain = u.brain { u.action("go", { targets = spots, near }) }
    local path = recorded(brain, { 1, 2 })
    local far, count = shell.read(path):gsub("123456,0%]", "1e+19,0]")
    shell.write(path, far)
    local result = assert(tune.replay(brain, path))
    assert.same({ 2, 2, {} }, { count, result.decisions, result.changes })
  end)

  it("changes just the decisions that the edited brain makes otherwise in the game", function()
    local differences = 0
    for seed = 1, 60 do
      local select = ({ u.weighted {}, u.softmax {} })[seed % 4]
      local made, path = village.new(seed, select), folder:fresh("trace")
      local edits, count = {}, 0
      for _, param in ipairs(require("utility.declare.brain").list_params(made.brain)) do
        count = count + 1
        local is_free = param.key == "weight" or param.key == "b" or param.key == "momentum"
        edits[param.path] = is_free and count % 2 == 0 and param.value * 0.1 + count % 3 * 0.4
          or nil
      end
      local edited, twin = made.brain:with(edits), village.new(seed, select)
      for _ = 1, 5 do
        made.tick()
        twin.tick()
      end
      -- Only the first to decide meets the same claims in both worlds.
      local recorder = made.world:record(path, { agents = { made.agents[1] } })
      twin.world:swap(twin.brain, twin.brain:with(edits))
      local doing = {}
      for i, each in ipairs { made, twin } do
        each.world:tick(0.01)
        local action, target = each.world:current(each.agents[1])
        doing[i] = { action or false, target and target.id }
      end
      recorder:stop()
      local is_same = doing[1][1] == doing[2][1] and doing[1][2] == doing[2][2]
      local change = assert(tune.replay(edited, path)).changes[1]
      local wanted = { seed, not is_same and { doing[1][1], doing[2][1] } or nil }
      assert.same(wanted, { seed, change and { change.from, change.to } })
      differences = differences + (is_same and 0 or 1)
    end
    assert.is_true(differences >= 5, differences)
  end)

  it("lets the recorded choice stand within the rounding of its luck, and no further", function()
    for luck, select in pairs { [1] = u.weighted {}, [-1] = u.softmax {} } do
      local brain = guard { select = select }
      local content = shell.read(recorded(brain, { 50 })):gsub('"action":"%a+"', '"action":"rest"')
      for shift, changed in pairs { [1e-6] = 0, [1e-5] = 1 } do
        local lucks = ('"luck":[%.7g,%d]'):format(luck - shift, luck)
        local path = folder:write("luck", (content:gsub('"luck":%b[]', lucks)))
        assert.equal(changed, tune.replay(brain, path).changed)
      end
    end
  end)

  it("draws afresh, in fair shares and always alike, where a trace has no luck", function()
    local healths = {}
    for tick = 1, 400 do
      healths[tick] = 75
    end
    local path, brain = recorded(guard(), healths), guard { select = u.weighted {} }
    local changed = tune.replay(brain, path).changed
    assert.near(100, changed, 30)
    assert.equal(changed, tune.replay(brain, path).changed)
  end)

  it("misses an action of a committed agent just where that action could compete", function()
    local function brain_with(rival)
      rival.targets = { { x = 3, y = 4 } }
      return u.brain { u.action("rest", { commit = true, rank = 1 }), u.action("drink", rival) }
    end
    local path = recorded(brain_with {}, { 0, 0, 0 })
    local near = recorded(brain_with { within = 1 }, { 0, 0, 0 })
    for rank, competes in pairs { [0] = 0, 0, 2 } do
      local edited = brain_with { rank = rank, weight = 2 }
      local first = rank > 0 and 1 or 0 -- The agent is not yet committed then.
      assert.equal(first + competes, tune.replay(edited, path).changed)
      assert.equal(1 + competes, tune.replay(edited, near).incomplete)
    end
  end)

  it("groups changes by from and to", function()
    local path = recorded(guard(), { 10, 60, 90, 55, 45 })
    local result = tune.replay(guard():with { ["flee.weight"] = 2 }, path)
    assert.same({ 5, 2 }, { result.decisions, result.changed })
    assert.same({ { from = "rest", to = "flee", count = 2, t = 2, agent = "orc" } }, result.changes)
    assert.matches("would change 2 of 5 decisions (40.0%)", tostring(result), 1, true)
  end)

  it("reads a trace once, and then says which decisions each change flips", function()
    local project = projects.of("test", guard())
    local path = recorded(guard(), { 10, 60, 90, 55, 45 })
    local copy = folder:write("copy", shell.read(path))
    local recording = Recording.read(copy, project)
    os.remove(copy)
    local streaming = Recording.read(path, project)
    for weight, wanted in pairs { [1] = {}, [1.3] = { 4 }, [2] = { 2, 4 } } do
      local times, changed = {}, projects.with(project, { ["flee.weight"] = weight })
      for i, flip in ipairs((recording:flips(changed))) do
        times[i] = flip.action == "flee" and flip.record.t
      end
      assert.same(wanted, times)
      assert.equal(#wanted == 2 and 1 or #wanted, #recording:flips(changed, 3))
      local streamed = {}
      streaming:each_flip(changed, function(flip)
        streamed[#streamed + 1] = flip.record.t
      end)
      assert.same(wanted, streamed)
    end
  end)

  it("holds an even sample of a trace that is too long to hold", function()
    local head, body = shell.read(recorded(guard(), { 10, 60 })):match("^(.-\n.-\n)(.*)$")
    local path, project = folder:write("long", head .. body:rep(500)), projects.of("test", guard())
    local recording = Recording.read(path, project, { most_bytes = #body * 50 })
    assert.equal(1000, recording.total)
    assert.near(100, #recording.records, 5)
    assert.near(50, #recording:flips(projects.with(project, { ["flee.weight"] = 2 })), 5)
  end)

  it("gives time per action, switches, chatter and inputs out of range", function()
    local path = recorded(guard(), { 40, 60, 40, 60, 60, 60, 60, 60, 130, -5, -20 }, 0.25)
    local result = tune.replay(guard(), path)
    assert.same({
      { action = "rest", time = 1.75, share = 0.7, starts = 2 },
      { action = "flee", time = 0.75, share = 0.3, starts = 3 },
    }, result.actions)
    assert.same({ 4, 96 }, { result.switches, result.switches_per_minute })
    assert.same({ { actions = { "flee", "rest" }, count = 2 } }, result.chatter)
    local outside = { input = "health", values = 11, below = 2, above = 1, min = -20, max = 130 }
    assert.same({ outside }, result.out_of_range)
  end)

  it("stops counting an agent's time when it is removed", function()
    local other = { health = 100 }
    local path = recorded(guard(), { 0, 0, 0, 0, 0 }, 1, function(world, tick)
      if tick == 1 then
        world:add(other, guard())
      elseif tick == 3 then
        world:remove(other)
      end
    end)
    local actions = tune.replay(guard(), path).actions
    assert.same({ 4, 1 }, { actions[1].time, actions[2].time })
  end)

  it("takes only its own brain's decisions, through swaps", function()
    local brain, bold = guard(), guard():with { ["flee.weight"] = 0 }
    local path = recorded(brain, { 10, 10, 10 }, 1, function(world, tick)
      if tick == 1 then
        world:add({ health = 10 }, bold)
        world:add({}, u.brain { u.action "graze" })
      elseif tick == 3 then
        world:swap(brain, brain:with { ["rest.weight"] = 100 })
      end
    end)
    local result = tune.replay(brain, path)
    assert.same({ 3, 1, 6 }, { result.decisions, result.changed, result.skipped })
    assert.equal(0, tune.replay(bold, path).changed)
    assert.matches("no brain in it", select(2, tune.replay(u.brain { u.action "swim" }, path)))
  end)

  it("scores a new action from the recorded values, and names one that it lacks", function()
    local path = recorded(guard(), { 0, 50, 100 })
    local pray = u.action("pray", { when = print, u.consider(health, u.gaussian {}) })
    local result = tune.replay(guard { pray }, path)
    assert.same({ 1, "pray" }, { result.changed, result.changes[1].to })
    assert.matches('"pray.when"', result.assumed[1])
    local sing = u.action("sing", { u.consider(u.input "joy") })
    assert.matches('lacks the input "joy"', select(2, tune.replay(guard { sing }, path)))
  end)

  it("narrows a reach exactly, and says that it cannot widen one", function()
    local inns = { { x = 3, y = 4 }, { x = 30, y = 40 } }
    local brain = guard { u.action("drink", { weight = 2, targets = inns, within = 10 }) }
    local path = recorded(brain, { 0, 0 })
    local narrow = tune.replay(brain:with { ["drink.within"] = 4.99 }, path)
    assert.same({ 2, 0 }, { narrow.changed, narrow.incomplete })
    assert.equal(0, tune.replay(brain:with { ["drink.within"] = 5 }, path).changed)
    local wide = tune.replay(brain:with { ["drink.within"] = 99 }, path)
    assert.equal(2, wide.incomplete)
    assert.matches("not recorded", tostring(wide))
  end)

  it("reads a trace that was cut short up to its last whole line", function()
    local content = shell.read(recorded(guard(), { 10, 60, 90 }))
    for size = #content:match(".-\n"), #content, 7 do
      local part = content:sub(1, size)
      local result = assert(tune.replay(guard(), folder:write("cut", part)))
      assert.equal(math.max(select(2, part:gsub("\n", "")) - 2, 0), result.decisions)
      assert.equal(part:sub(-1) ~= "\n", result.truncated)
    end
    assert.equal(
      3,
      tune.replay(guard(), folder:write("zeros", content .. ("\0"):rep(99))).decisions
    )
    local windows = "\239\187\191" .. content:gsub("\n", "\r\n\r\n")
    assert.equal(3, tune.replay(guard(), folder:write("windows", windows)).decisions)
  end)

  it("gives nil and a message for a file that is no sound trace", function()
    local content = shell.read(recorded(guard(), { 10, 60, 90 }))
    for damaged, fragment in pairs {
      [""] = "it is empty",
      ["action,input\n"] = "not a trace",
      [content:gsub('"version":1', '"version":2')] = "version 2",
      [content:gsub('{"t":2', "{t:2")] = "line 4: it is not a JSON object",
      [content:gsub('"t":2', '"t":"2"')] = "line 4: the record is damaged",
      [content:gsub("\n[^\n]*", "", 1)] = "line 2: the record is damaged: no earlier line defines",
      [content .. content:gsub("flee", "run")] = "line 7: brain 1 is defined twice",
    } do
      assert.matches(fragment, select(2, tune.replay(guard(), folder:write("bad", damaged))))
    end
    assert.matches("cannot read", select(2, tune.replay(guard(), folder:fresh("none"))))
    expect.raises(function()
      tune.replay("guard.lua", "trace")
    end, "replay_spec.lua:", "the brain must be")
  end)

  it("rescores adverts under the edited brain, and refuses one that is damaged", function()
    local brain = u.brain { adverts = true, goals = { u.goal("health") }, u.action("rest") }
    local path = recorded(brain, { 3 }, 1, function(world)
      world:advertise({}, u.action("eat", { weight = 0.8, effects = { health = -2 } }))
    end)
    assert.equal(0, tune.replay(brain, path).changed)
    local change = tune.replay(brain:with { ["goals.health.weight"] = 0.01 }, path).changes[1]
    assert.same({ "eat", "rest" }, { change.from, change.to })
    local damaged = folder:write("bad", (shell.read(path):gsub('"effects":%b[]', '"effects":[1]')))
    assert.matches("line 3: the advert is damaged", (select(2, tune.replay(brain, damaged))))
  end)

  it("refuses an advert with a curve, an aggregator or a domain that it does not know", function()
    local brain = u.brain { adverts = true, u.action("rest") }
    local advert = u.action("eat", { u.min { u.consider(u.input("health")) }, aggregate = "max" })
    local content = shell.read(recorded(brain, { 3 }, 1, function(world)
      world:advertise({}, advert)
    end))
    for _, word in ipairs { '"linear', '"min', '"max', '"agent' } do
      local damaged = folder:write("bad", (content:gsub(":" .. word, "%0x")))
      assert.matches("line 3: the advert is damaged", (select(2, tune.replay(brain, damaged))))
    end
    local later = folder:write("later", (content:gsub('"kind":"field"', '"kind":"later"')))
    assert.equal(1, tune.replay(brain, later).decisions)
  end)

  it("needs no more memory for ten times the decisions", function()
    local head, body = shell.read(recorded(guard(), { 10, 60 })):match("^(.-\n.-\n)(.*)$")
    local peaks = {}
    for i, copies in ipairs { 2500, 25000 } do
      local path, peak = folder:write("long", head .. body:rep(copies)), 0
      local function progress()
        if jit then
          jit.flush() -- Compiled code counts as memory.
        end
        collectgarbage()
        peak = math.max(peak, collectgarbage("count"))
      end
      assert.equal(2 * copies, tune.replay(guard(), path, { progress = progress }).decisions)
      peaks[i] = peak
    end
    assert.is_true(peaks[1] > 0 and peaks[2] < peaks[1] + 500)
  end)

  it("follows a growing file, finds a record again, and notices a new recording", function()
    local content = shell.read(recorded(guard(), { 10, 60, 90 }))
    local path = folder:write("live", content:sub(1, -20))
    local reader = assert(trace.open(path))
    local _, offset = reader:next()
    assert.equal(2, reader:next().t)
    assert.is_nil((reader:next()))
    shell.write(path, content)
    assert.is_true(reader:refresh())
    assert.same({ 10 }, reader:record_at(offset).inputs)
    assert.equal(3, reader:next().t)
    shell.write(path, shell.read(recorded(guard(), { 11, 61, 91, 5 })))
    assert.is_false(reader:refresh())
    reader:close()
  end)

  describe("as a command", function()
    local arguments = { "replay", FIXTURE .. ".csv", FIXTURE .. ".jsonl" }

    it("reads a trace of version 1", function()
      local data, status = command.json(arguments)
      assert.same({ 0, 24, 0 }, { status, data.decisions, data.changed })
      local tuning = folder:write("tuning", "attack.weight = 0")
      data = command.json { "replay", arguments[2], arguments[3], "--tuning", tuning }
      assert.equal("attack", data.changes[1].from)
    end)

    it("gives the same from a pipe, and without lua-cjson", function()
      local wanted = command.run(arguments).stdout
      local piped = ("cat %s | %s replay %s /dev/stdin"):format(
        arguments[3],
        command.line,
        arguments[2]
      )
      assert.equal(wanted, shell.output(piped))
      local code = [[package.preload.cjson = error
        print(require("utility.tune").replay(require("utility").load(%q), %q))]]
      assert.equal(
        wanted,
        shell.output { shell.lua, "-e", code:format(arguments[2], arguments[3]) }
      )
    end)

    it("ends with 2 for a file that is no trace", function()
      local result = command.run { "replay", arguments[2], arguments[2] }
      assert.equal(2, result.status)
      assert.matches("guard.csv: it is not a trace", result.stderr)
    end)
  end)
end)
