local command = require "support.command"
local csv = require "utility.files.sheet.csv"
local random_brain = require "support.random_brain"
local shell = require "support.shell"
local tune = require "utility.tune"
local u = require "utility"
local walk = require "utility.plan.walk"

local GUARD = "tests/lua/fixtures/v1/guard.csv"

describe("export", function()
  local folder = require "support.folder"(teardown)

  local function round_trip(brain, options)
    return assert(u.load(folder:write("brain.csv", tune.export(brain).csv), options))
  end

  -- What a game would attach again: the callbacks of inputs, and targets and function gates.
  local function attachments(brain, scene)
    local plan = require("utility.declare.value").spec(brain).plan
    local options = { inputs = {}, actions = {}, groups = {} }
    options.brain = { position = scene.position }
    for _, input in ipairs(plan.inputs) do
      options.inputs[input.name] = not input.implied and { get = input.get } or nil
    end
    for _, part in ipairs { "actions", "groups" } do
      for _, resolved in ipairs(plan[part] or {}) do
        local action = resolved.own or resolved
        local list = plan.lists[action.list]
        local own = { when = {}, filter = {}, targets = list and list.value }
        walk.gates(action, function(index, gate)
          local input = plan.inputs[index]
          table.insert(own[gate], input.kind == "gate" and input.get or nil)
        end)
        options[part][action.name] = own
      end
    end
    return options
  end

  it("and load give the same bits for random brains", function()
    for seed = 1, 60 do
      local scene = random_brain.scene(seed, { goals = false, groups = seed % 2 == 0 })
      local brain, agents = random_brain.build(scene), random_brain.agents(scene, 20)
      local copy = round_trip(brain, attachments(brain, scene))
      local numbers = copy:params()
      for path, number in pairs(brain:params()) do
        assert(numbers[path] == number or not path:find("%."), path)
      end
      local options = { context = scene.context }
      options.current = brain:decide_all(random_brain.agents(scene, 20), options)
      assert.same(brain:decide_all(agents, options).score, copy:decide_all(agents, options).score)
      for _, agent in ipairs(agents) do
        local own = { context = scene.context }
        assert.same(brain:top(agent, nil, own), copy:top(agent, nil, own))
      end
    end
  end)

  it("keeps every number and path, and gives the same sheet a second time", function()
    local input = u.input("a", { field = "stats.a", default = -math.huge })
    local brain = u.brain {
      u.action("one", {
        u.consider(input, u.points { { 0, 0 }, { 0.5, 1.125 }, { 1, 1e-9 }, smooth = true }),
        u.consider(input, u.constant(1 / 3), { name = "flat" }),
        u.consider(u.since("rested", { action = "two", range = { 0, 9 } }), u.step {}),
        u.consider(u.min { u.consider(u.running("busy", { range = { 5, 0 } })), name = "low" }),
        aggregate = "sum",
        commit = true,
      }),
      u.action("two", { targets = "beds", capacity = "room", nearest = 2, duration = 1.125 }),
    }
    local copy = round_trip(brain)
    assert.same({}, tune.export(brain).omitted)
    assert.same(brain:params(), copy:params())
    assert.equal(tostring(tune.export(brain)), tostring(tune.export(copy)))
  end)

  it("tells a field of the agent that holds targets from a list in the context", function()
    local brain = u.brain {
      u.action("own", { targets = u.field "foes" }),
      u.action("odd", { targets = "agent.foes" }),
    }
    local options = { context = { ["agent.foes"] = { "wolf" } } }
    local top = round_trip(brain):top({ foes = { "rat" } }, nil, options)
    assert.same({ "rat", "wolf" }, { top[1].target, top[2].target })
    assert.not_matches("targets", tune.export(brain).csv:match("\n.*"))
    local components = u.brain { u.action("own", { targets = u.field {} }) }
    assert.matches("its targets", tune.export(components).csv)
  end)

  it("refers by name to the inputs that stand for a C game's numbers", function()
    local path, world = folder:fresh("trace.jsonl"), u.world()
    world:add(1, u.brain { u.action("a", { weight = { 3 } }) })
    local recorder = assert(world:record(path))
    world:tick(1)
    recorder:stop()
    local as_from_c = folder:write("c.jsonl", (shell.read(path):gsub("a%.weight", "zeal")))
    local copy = round_trip(assert(tune.load(as_from_c)))
    assert.equal(3, (select(3, copy:decide { zeal = 3 })))
  end)

  it("keeps an action that looks like a row of sums", function()
    local brain = u.brain { u.action "a", u.action "b", u.action("total", { weight = 2 }) }
    assert.equal("total", (round_trip(brain):decide {}))
  end)

  it("keeps any name as text", function()
    local definition = {}
    -- stylua: ignore
    local names = {
      "=1+1", "+a", "-a", "-", "@a", "\t=a", "\r=a", " a ", "'a", "#a", "#REF!", "a;=b", 'a,"b"',
      "a\r\nb", "1-2", "true", "a", "A", "é", "action", "＝a", '="a"',
    }
    for i, name in ipairs(names) do
      definition[i] = u.action(name, { u.consider(u.input(name)), targets = name, claim = name })
    end
    local brain = u.brain(definition)
    assert.same(brain:params(), round_trip(brain):params())
    local content, at = tune.export(brain).csv, 1
    while at <= #content do
      local cells
      cells, at = csv.row(content, at, ",")
      for _, cell in ipairs(cells) do
        assert.is_nil(cell:find("^[=+@\t\r-]") or cell:find("^＝"), cell)
      end
    end
  end)

  it("names what a sheet cannot hold, in the result and in the sheet", function()
    local sheet = tune.export(u.brain {
      goals = { u.goal("hunger") },
      select = u.softmax {},
      u.action("eat", { effects = { hunger = -1 }, when = print, weight = {}, start = print }),
      u.action("caf\233", { targets = {}, u.consider(u.input("seen", { get = print })) }),
    })
    local named = {}
    for i, omission in ipairs(sheet.omitted) do
      named[i] = omission.owner .. ": " .. omission.option
    end
    assert.same({
      'action "eat": its weight',
      'action "eat": its effects',
      'action "eat": its start',
      'action "eat": the function in its when',
      'action "caf\233": a name that is not plain UTF-8',
      'targets "caf\233": a name that is not plain UTF-8',
      'action "caf\233": its targets',
      'input "seen": its function',
      'brain: its goals, "hunger"',
      "brain: its select (softmax)",
    }, named)
    assert.matches("needs its effects from Lua", sheet.csv)
    assert.matches("needs its select", sheet.csv)
  end)

  describe("as a command", function()
    it("prints the tuned sheet, or writes it to a file", function()
      local tuning, output = folder:write("t", "flee.weight = 7.25"), folder:fresh("out.csv")
      local printed = command.run { "export", GUARD, "--tuning", tuning }
      assert.same({ 0, "" }, { printed.status, printed.stderr })
      assert.matches("\nflee,7.25,", printed.stdout, 1, true)
      assert.equal(0, command.run({ "export", GUARD, "--tuning", tuning, "-o", output }).status)
      assert.equal(printed.stdout, shell.read(output))
    end)

    it("does not write CSV over a workbook", function()
      for _, name in ipairs { "guard.xlsx", "GUARD.ODS" } do
        local path = folder:write(name, "a workbook")
        local result = command.run { "export", GUARD, "-o", path }
        assert.same({ 2, "a workbook" }, { result.status, shell.read(path) })
        assert.matches("ends in .csv", result.stderr, 1, true)
      end
    end)

    it("ends with 1 if the sheet would choose otherwise, and spares the source", function()
      local source =
        'local u = require "utility" return u.brain { select = u.weighted {}, u.action "a" }'
      local path = folder:write("brain.lua", source)
      local data, status = command.json { "export", path }
      assert.same({ 1, "its select (weighted)" }, { status, data.omitted[1].option })
      assert.matches("cannot hold its select", command.run({ "export", path }).stderr)
      assert.equal(2, command.run({ "export", path, "-o", path }).status)
      assert.equal(source, shell.read(path))
    end)
  end)
end)
