-- Plays random games that mix every feature, for tests/c/together_test.c, which supplies the module
-- `support.together.c`. UTILITY_FUZZ gives it a game for every 20 rounds, and then it prints its counts.
-- UTILITY_SEED plays that game alone, or with UTILITY_FUZZ starts there.
local answers = require "support.together.answers"
local brain_calls = require "support.together.brain_calls"
local features = require "support.together.features"
local new_forms = require "support.together.forms"
local new_game = require "support.random_game"
local new_panel = require "support.together.panel"
local new_random = require "support.random"
local new_sources = require "support.together.sources"
local rounds = require "support.rounds"
local text = require "utility.text"
local tune = require "utility.tune"
local u = require "utility"

local GAMES = 20

local SELECTORS = {
  u.weighted(),
  u.weighted { top = 3, min_ratio = 0.1, reroll = 0.3 },
  u.weighted { per_action = true },
  u.softmax { temperature = 0.5, reroll = 1 },
}

-- Each feature is in only some games, since a brain's features choose the code that scores it.
local function draw_options(random, seed)
  local options = { mixed = true, control = true, named = true, ticks = 8 }
  for _, feature in ipairs { "groups", "space", "planning" } do
    options[feature] = random:chance(0.75)
  end
  options.exotic, options.select = random:chance(0.4), random:maybe(0.6, random:pick(SELECTORS))
  options.agents, options.list_size = random:integer(3, 7), random:integer(1, 4)
  options.budget = random:maybe(0.2, 3)
  if seed % 10 == 0 then -- A batch is packed as agents drop out, and the largest fill several jobs.
    options.agents, options.ticks, options.budget = seed % 100 == 0 and 270 or 35, 2, nil
  end
  return options
end

-- Each form has a world that is restored and one that is rewound. The last member is always recorded,
-- and one that is rewound may be too.
local function new_members(forms, settings, random)
  local members, recorded_form = {}, forms[random:integer(1, #forms + 1)]
  local function add(form, name, member, workers)
    member.name, member.form, member.workers = form.name .. name, form, workers
    member.world, member.random = form:new_world(settings, workers), new_random(settings.seed)
    member.recorder = member.trace and assert(member.world:record(member.trace))
    table.insert(members, member)
  end
  add(forms[1], "", {})
  for _, form in ipairs(forms) do
    add(form, ", rewound", { is_rewound = true, trace = form == recorded_form and os.tmpname() })
    add(form, ", restored", { is_restored = true }, random:maybe(0.5, 1))
  end
  add(forms[#forms], ", recorded", { trace = os.tmpname() })
  return members
end

-- A trace cannot hold a goal's own function.
local function stands_alone(scene)
  for _, goal in ipairs(scene.goals or {}) do
    if goal.custom then
      return false
    end
  end
  return true
end

local function count_decisions(path)
  local count = 0
  for line in io.lines(path) do
    count = count + (line:find '^{"t":' and 1 or 0)
  end
  return count
end

-- Reading a trace is slow, so it replays only the first.
local function expect_replay(game, members)
  local brains, replayed = {}, nil
  for i, brain in ipairs(game.brains) do
    brains[game.scenes[i].name] = brain
  end
  for _, member in ipairs(members) do
    if member.trace then
      member.recorder:stop()
      replayed = replayed or member
    end
  end
  local is_alone = game.scene.seed % 2 == 1 and stands_alone(game.scene)
  local subject = is_alone and assert(tune.load(replayed.trace)) or brains
  local result = assert(tune.replay(subject, replayed.trace))
  answers.expect_same(
    { count_decisions(members[#members].trace), 0, 0, 0 },
    { result.decisions, result.changed, result.incomplete, result.skipped },
    "the decisions that are replayed, changed, incomplete and skipped",
    replayed.name
  )
  game:count("decisions of worlds", result.decisions)
end

-- A report and a plan must foretell the decision.
local function probe(game, agent)
  local world, noted = game.world, game.world.agents[agent]
  if world.paused[agent.id] or noted.is_forced then
    return
  end
  local report, plan = world:explain(agent), world:plan(agent)
  local wanted, step = answers.flatten(game, world:decide(agent)), plan and plan[1] or {}
  local foretold = answers.flatten(game, report.action, report.target, report.score)
  answers.expect_same(wanted, foretold, "world:explain against world:decide", "Lua")
  foretold = answers.flatten(game, step.action, step.target, report.score)
  answers.expect_same(wanted, foretold, "world:plan against world:decide", "Lua")
  local past =
    { pause = noted.is_resumed, swap = noted.is_swapped, approach = game.on_the_way[agent] }
  noted.is_resumed, noted.is_swapped, game.on_the_way[agent] = false, false, false
  features.count(game, report, past)
  game:count("reports")
end

local function play(seed, seen, open)
  local random = new_random(seed + 4000003)
  local options = draw_options(random, seed)
  function options.new_world(game, settings)
    local sources = new_sources(game, #game.by_id + options.ticks * (2 + options.agents / 8))
    open.forms = new_forms(game, sources, random:integer(2, 4))
    open.members = new_members(open.forms, settings, random)
    return new_panel(game, settings, sources, open.members)
  end
  options.seen = seen
  local game = new_game(seed, options)
  for tick = 1, options.ticks do
    open.tick = tick
    game:tick()
    game.world:disturb()
    game:apply_gives()
    for _, agent in ipairs(game.agents) do
      if game.world.agents[agent].is_resumed or random:chance(1.5 / #game.agents) then
        probe(game, agent)
      end
    end
    game.world:compare_saves()
    if tick % 2 == 0 then
      brain_calls.compare_forms(game, open.forms, random)
    end
  end
  brain_calls.compare_batches(game, random)
  expect_replay(game, open.members)
  game:count("games")
end

local function play_and_close(seed, seen)
  local open = { tick = 0, forms = {}, members = {} }
  local ok, message = pcall(play, seed, seen, open)
  if not ok then
    error(("UTILITY_SEED=%d, tick %d: %s"):format(seed, open.tick, message), 0)
  end
  for _, member in ipairs(open.members) do
    os.remove(member.trace or "")
  end
  for _, form in ipairs(open.forms) do
    form:close()
  end
end

local first, is_long = tonumber(os.getenv("UTILITY_SEED") or ""), os.getenv("UTILITY_FUZZ") ~= nil
local games, seen = first and not is_long and 1 or math.ceil(rounds.fuzz(20 * GAMES) / 20), {}
for seed = first or 1, (first or 1) + games - 1 do
  play_and_close(seed, seen)
end
for _, name in ipairs(is_long and text.sorted_keys(seen) or {}) do
  print(("%8d  %s"):format(seen[name], name))
end
local wanted = features.list()
wanted[#wanted + 1], wanted[#wanted + 2] = "ticks on threads in C", "ticks on a host's threads"
for _, name in ipairs(games >= GAMES and wanted or {}) do
  assert(seen[name] and seen[name] > 0, "no decision had " .. name)
end
