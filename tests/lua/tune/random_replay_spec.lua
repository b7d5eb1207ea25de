local new_game = require "support.random_game"
local new_random = require "support.random"
local random_brain = require "support.random_brain"
local tables = require "utility.tables"
local tune = require "utility.tune"
local u = require "utility"

local FUZZ = (tonumber(os.getenv("UTILITY_FUZZ")) or 400) / 400

describe("replaying a world with its own brain", function()
  local folder = require "support.folder"(teardown)

  it("needs no range from an agent to which nothing was offered", function()
    local health = u.input("health", { range = { 0, "most" } })
    local brain = u.brain { adverts = true, u.action("idle", { weight = 0.1 }) }
    local world, path = u.world(), folder:fresh("trace")
    world:add({ id = "orc", health = 5, most = 10 }, brain)
    local recorder = world:record(path)
    world:tick(1)
    world:advertise("bed", u.action("rest", { u.consider(health) }))
    world:tick(1)
    recorder:stop()
    local result = assert(tune.replay(brain, path))
    assert.same({ 2, 0 }, { result.decisions, result.changed })
  end)
end)

describe("replaying a decision of a random world with an edited brain", function()
  local folder = require "support.folder"(teardown)

  -- What the game would do under the edited brain must be what replay says, unless it says that it cannot tell.
  local function compare(game, brain, edited, counts, where)
    for _, agent in ipairs(game.agents) do
      local world, path = game.world, folder:fresh("trace")
      game:tick()
      world:set(agent, { brain = brain, paused = false })
      local snapshot = world:snapshot()
      world:swap(brain, edited)
      local wanted = world:explain(agent)
      world:rewind(snapshot)
      local recorder = world:record(path)
      local action, target = world:decide(agent)
      recorder:stop()
      local result, message = tune.replay(edited, path)
      assert(result or message:find("it lacks the input"), message)
      if result and result.decisions == 1 and result.incomplete == 0 then
        local is_same = wanted.action == action and wanted.target == target
        local change = result.changes[1]
        assert.same(
          { where, is_same, wanted.action or false },
          { where, not change, (change or { to = action or false }).to }
        )
        counts.changed = counts.changed + result.changed
      end
      counts.all, counts.incomplete =
        counts.all + 1, counts.incomplete + (result and result.incomplete or 1)
    end
  end

  local function play(seed, groups_cool, select)
    local options = { agents = 3, list_size = 3, groups = true, control = true, select = select }
    options.groups_cool, options.exotic = groups_cool, groups_cool and seed % 2 == 1
    return new_game(seed, options)
  end

  it("is right about other numbers, shared or not", function()
    local counts = { all = 0, changed = 0, incomplete = 0 }
    for seed = 1, 15 * FUZZ do
      local game = play(seed, true, seed % 4 == 0 and u.weighted { per_action = true } or nil)
      local random, changes = new_random(seed), {}
      for _, param in ipairs(require("utility.declare.brain").list_params(game.brains[1])) do
        local is_free = param.key == "b" or param.option.affects == "score" or param.key == "weight"
        changes[param.path] = is_free and random:maybe(0.5, random:between(0.01, 1)) or nil
      end
      compare(game, game.brains[1], game.brains[1]:with(changes), counts, seed)
    end
    assert.is_true(counts.changed > counts.all / 20 and counts.incomplete < counts.all / 10)
  end)

  it("is right about a brain that has since been grouped or ungrouped", function()
    local counts = { all = 0, changed = 0, incomplete = 0 }
    for seed = 1, 10 * FUZZ do
      local game = play(seed, false) -- Replay takes timers as they were.
      local flat = random_brain.build(tables.merged(game.scene, { parts = false }), game.variant)
      compare(game, game.brains[1], flat, counts, seed)
      compare(game, flat, game.brains[1], counts, -seed)
    end
    assert.is_true(counts.changed > 0 and counts.incomplete < counts.all / 3)
  end)
end)
