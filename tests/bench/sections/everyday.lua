-- The everyday game and its variations, against the function that a programmer would write for it.
local everyday = require "bench.everyday"
local race = require "bench.race"
local u = require "utility"

local FRAMES = 12 -- From one of an agent's decisions to the next: 5 Hz at 60 frames a second.

local GOALS = jit and { 0.5, 1, 1, 0.7 } or { 1.5, 2.2, 2.2, 1.5 }
local LEAST = jit and {} or { 1, 1, 1, 1 }

-- Each loop is compiled afresh, or under LuaJIT one contender would run another's traces.
local function compile(source, ...)
  return assert(load(source, "=everyday loop"))(...)
end

local EACH = [[
local agents, brain, by_hand, actions = ...
return function()
  for n = 1, #agents do actions[n] = %s end
end]]

local STAGGERED = [[
local agents, by_hand, update, actions, frames = ...
return function(frame)
  for n = frame, #agents, frames do actions[n] = by_hand(agents[n]) end
  for n = 1, #agents do update(agents[n], nil, 1 / 60) end
end]]

-- `make(team)` gives a function that decides for a team, and `choice(team, n)` what it chose.
local function by_team(name, game, make, choice)
  local runs = {}
  for i, team in ipairs(game.teams) do
    runs[i] = make(team)
  end
  local function run(frame)
    for i = 1, #runs do
      runs[i](frame)
    end
  end
  return { name = name, run = runs[2] and run or runs[1], choice = choice }
end

local function one_by_one(name, game, call)
  return by_team(name, game, function(team)
    return compile(EACH:format(call), team.agents, team.brain, team.by_hand, {})
  end, function(team, n)
    return team.brain:decide(team.agents[n])
  end)
end

local function batched(game)
  return by_team("decide_all", game, function(team)
    local brain, agents, options = team.brain, team.agents, { out = {} }
    team.result = options.out
    return function()
      brain:decide_all(agents, options)
    end
  end, function(team, n)
    return team.result.action[n], team.result.target[n] or nil
  end)
end

local function staggered_by_hand(game)
  local contender = by_team("by hand, at 5 Hz with updates", game, function(team)
    return compile(STAGGERED, team.agents, team.by_hand, everyday.update, {}, FRAMES)
  end)
  local run_frame = contender.run
  function contender.run()
    for frame = 1, FRAMES do
      run_frame(frame)
    end
  end
  return contender
end

local function ticked(name, game, frames)
  local world, options = u.world {}, { interval = frames > 1 and frames / 60 or 0 }
  for i, agent in ipairs(game.agents) do
    world:add(agent, game.teams[(i - 1) % #game.teams + 1].brain, options)
  end
  return {
    name = name,
    run = function()
      for _ = 1, frames do
        world:tick(1 / 60)
      end
    end,
    choice = function(team, n)
      return world:current(team.agents[n])
    end,
  }
end

-- No two candidates of these games are close enough for floats and doubles to differ.
local function check_choices(game, contender)
  contender.run()
  for _, team in ipairs(contender.choice and game.teams or {}) do
    for n, agent in ipairs(team.agents) do
      local want, want_target = team.by_hand(agent)
      local got, got_target = contender.choice(team, n)
      if got ~= want or got_target ~= want_target then
        error(
          ("%s: agent %d chose %s, not %s, or another target"):format(contender.name, n, got, want)
        )
      end
    end
  end
end

local function run()
  for number, variation in ipairs(everyday.variations) do
    local game, ratios = everyday.new(variation), number == 1 and GOALS or LEAST
    local by_hand, staggered =
      one_by_one("by hand", game, "by_hand(agents[n])"), staggered_by_hand(game)
    local paths = {
      one_by_one("decide", game, "brain:decide(agents[n])"),
      batched(game),
      ticked("world:tick", game, 1),
      ticked("world:tick, at 5 Hz", game, FRAMES),
    }
    for i, path in ipairs(paths) do
      path.versus = { { i < #paths and by_hand or staggered, ratios[i] } }
      check_choices(game, path)
    end
    race.run {
      title = variation.name,
      unit = "decision",
      count = #game.agents,
      seconds = number == 1 and 4 or 1.5,
      by_hand,
      paths[1],
      paths[2],
      paths[3],
      staggered,
      paths[4],
    }
  end
end

return { luajit = true, run = run }
