-- A game that is rewound to and fro, after going astray, must be its twin that never was.
-- UTILITY_FUZZ gives it a seed for every 20 rounds, for a longer run.
local core = require "utility.core"
local equal = require("support.expect_reference").equal
local graph = require "support.rollback.graph"
local new_random = require "support.random"
local new_random_game = require "support.random_game"
local new_town = require "support.rollback.town"
local rounds = require "support.rounds"
local u = require "utility"

local SEEDS, KEPT = math.ceil(rounds.fuzz(120) / 20), 3

-- The tables of a world's state that a rewind need not put back. See docs/architecture.md.
local NOT_REWOUND = {
  -- They belong to the present, or to the game.
  observers = true,
  errors = true,
  context = true,
  -- They are empty or mean nothing between calls.
  queue = true,
  entering = true,
  due_ranges = true,
  buffer = true,
  routines = true,
  -- It is worked out when it is needed.
  distinct = true,
  -- They never change.
  clear = true,
  updater = true,
  plan = true,
}

-- It notes the world's own tables too, which shows a change that no decision has yet felt.
local function take(game, into)
  local snapshot = game.world:snapshot(into and into.snapshot)
  local inside = graph.take(core.unbox(game.world), NOT_REWOUND)
  return { snapshot = snapshot, inside = inside, outside = graph.take(game) }
end

local function rewind(game, kept, where)
  graph.put_back(kept.outside)
  game.world:rewind(kept.snapshot)
  equal(nil, graph.changed_key(kept.inside, NOT_REWOUND), where)
end

local function compare_with_twin(seed, ticks, new_game, play, go_astray)
  local twin, game, wanted = new_game(), new_game(), {}
  local random, kept = new_random(seed + 77), {}
  for tick = 1, ticks do
    wanted[tick] = play(twin)
  end
  local tick, rewinds = 0, 0
  while tick < ticks do
    local place = math.min(random:integer(1, KEPT), #kept + 1)
    kept[place] = take(game, random:maybe(0.8, kept[place]))
    kept[place].tick = tick
    local where = ("seed %d, tick %d, after %d rewinds"):format(seed, tick + 1, rewinds)
    if rewinds < ticks / 2 and random:chance(0.35) then
      for _ = 1, random:integer(0, 3) do
        go_astray(game, random)
      end
      local past = random:pick(kept)
      rewind(game, past, where)
      tick, rewinds = past.tick, rewinds + 1
    end
    tick = tick + 1
    equal(wanted[tick], play(game), where)
  end
  assert.is_true(rewinds > 0)
end

describe("a world that is rewound goes on as one that never was,", function()
  local function compare_towns(seed, ticks, passers, plans)
    local function new_game()
      return new_town(seed, passers, plans)
    end
    local function play(town)
      return town:tick()
    end
    compare_with_twin(seed, ticks, new_game, play, function(town, random)
      town.random.state = random:integer(1, 1e9)
      town:tick()
    end)
  end

  it("while agents, brains and adverts come and go", function()
    for seed = 1, SEEDS do
      compare_towns(seed, 24)
    end
  end)

  it("while it sweeps targets that have no ids", function()
    for seed = 1, SEEDS / 3 do
      compare_towns(2 * seed - 1, 24, 60)
    end
  end)

  it("while agents plan", function()
    for seed = 1, SEEDS do
      compare_towns(seed, 24, seed % 6 == 1 and 60 or 0, true)
    end
  end)

  it("with random brains, and still as the model says", function()
    local function play(game)
      local log, model_log = game:tick()
      equal(table.concat(model_log, "\n"), table.concat(log, "\n"), "the model")
      return table.concat(log, "\n") .. game.world:save()
    end
    local function go_astray(game, random)
      game.log = {}
      for _, agent in ipairs(game.agents) do
        game.chosen[agent] = {}
      end
      game.world:remove(random:pick(game.agents))
      game.world:swap(random:pick(game.brains), random:pick(game.brains))
      game.world:tick(random:unit())
    end
    for seed = 1, SEEDS * 1.5 do
      local options = { agents = 5, list_size = 3, two_brains = seed % 2 == 0 }
      options.planning = seed > SEEDS
      options.budget, options.select =
        seed % 4 == 0 and 3 or nil, seed % 3 == 0 and not options.planning and u.weighted() or nil
      compare_with_twin(seed, 12, function()
        return new_random_game(seed, options)
      end, play, go_astray)
    end
  end)
end)

describe("each table of a world's state", function()
  it("is copied by a snapshot, or is listed here as one that need not be", function()
    local town = new_town(1)
    town.world:watch("no such file")
    town:tick()
    local state, copied = core.unbox(town.world), {}
    for _, held in pairs(core.unbox(town.world:snapshot()).held) do
      for _, original in ipairs(held.originals) do
        copied[original] = true
      end
    end
    copied[state.registry.entities] = true -- It is worked out from the identities.
    copied[state.tunings.whole] = true -- A watcher is an observer.
    for _, owner in ipairs { state, state.registry, state.tunings, state.brains[1] or nil } do
      for name, item in pairs(owner) do
        local is_settled = type(item) ~= "table" or copied[item] or NOT_REWOUND[name]
        assert(is_settled, ("add `%s` to a part in lua/utility/world/snapshot.lua"):format(name))
      end
    end
  end)
end)
