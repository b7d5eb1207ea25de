local expect = require "support.expect"
local expect_reference = require "support.expect_reference"
local new_game = require "support.random_game"
local rounds = require "support.rounds"
local u = require "utility"

local equal = expect_reference.equal

-- stylua: ignore
local EVERYTHING = {
  -- Statuses.
  "lost", "outranked", "vetoed", "when", "filter", "no targets", "fallback", "cooldown", "retry",
  "capacity", "committed",
  -- Reasons.
  "done", "failed", "replaced", "invalid", "target_lost", "cancelled", "error",
  -- The rest.
  "start", "fallback start", "advert", "force", "lost race", "further claim",
  "further claim refused", "carried on", "interrupted", "constant capacity", "field capacity",
  "since", "running", "own list", "left a group",
}

local function count_candidate(game, candidate, shown)
  local action = candidate.definition
  game:count(candidate.status)
  if candidate.status == "capacity" then
    game:count(type(action.capacity) == "string" and "field capacity" or "constant capacity")
  elseif candidate.score and action.listed_by == "field" then
    game:count("own list")
  end
  for _, term in ipairs(shown.terms or {}) do
    if (term.name == "since" or term.name == "running") and term.raw > 0 and term.raw < 1 then
      game:count(term.name)
    end
  end
end

local function expect_report(game, agent, where, at_random)
  local wanted, report = game.model:explain(agent), game.world:explain(agent)
  expect_reference.report(wanted, where, report, at_random)
  if wanted.plans then
    assert.same(report.action and report.candidates[1].plan, game.world:plan(agent), where)
  end
  game:count(wanted.unsure and "unsure" or "sure")
  for i, candidate in ipairs(wanted.unsure and {} or wanted.candidates) do
    count_candidate(game, candidate, report.candidates[i])
  end
  if wanted.unsure then
    return
  elseif wanted.best and wanted.best.carried_on then
    game:count("carried on")
    equal(select(3, game.world:current(agent)) or report.score, report.score, where)
  elseif game.model:is_committed(agent) then
    game:count("interrupted")
  end
end

local function expect_current(game, agent, where)
  local action, target, score = game.world:current(agent)
  local wanted_action, wanted_target, wanted_score, unsure = game.model:current(agent)
  equal(wanted_action, action, where)
  equal(wanted_target, target, where)
  if action and not unsure then
    expect.near(wanted_score, score, 5e-4, where)
  end
end

local function play(seed, ticks, options)
  options.groups = seed % 5 < 2 and not options.two_brains
  local game = new_game(seed, options)
  for tick = 1, ticks do
    local where, log, wanted = ("seed %d, tick %d"):format(seed, tick), game:tick()
    for i = 1, math.max(#log, #wanted) do
      equal(wanted[i], log[i], where)
    end
    if options.restores then
      game:save_and_restore()
    end
    for i, agent in ipairs(game.agents) do
      expect_current(game, agent, where .. ", agent " .. agent.id)
      if (i + tick) % math.min(2 * #game.agents, 20) == 0 then
        expect_report(game, agent, where .. ", agent " .. agent.id, options.select)
      end
    end
  end
end

local function expect_seen(seen, names)
  for _, name in ipairs(rounds.is_quick and {} or names) do
    assert.is_true((seen[name] or 0) >= 3, name .. " hardly came up")
  end
  assert.is_true((seen.unsure or 0) < 0.1 * seen.sure)
end

describe("random worlds start, stop and explain as the manual says", function()
  it("for one agent", function()
    local seen = {}
    for seed in rounds.seeds(1, 80) do
      play(seed, 20, { agents = 1, targets = seed % 3 > 0, goals = seed % 5 == 0, seen = seen })
    end
    expect_seen(
      seen,
      { "cooldown", "retry", "capacity", "committed", "advert", "since", "running" }
    )
  end)

  it("for a few agents", function()
    local seen = {}
    for seed in rounds.seeds(201, 260) do
      local options = { agents = 2 + seed % 6, list_size = 1 + seed % 5, seen = seen }
      options.two_brains, options.budget = seed % 3 == 0, seed % 7 == 0 and 3 or nil
      play(seed, 20, options)
    end
    expect_seen(seen, EVERYTHING)
  end)

  it("for crowds", function()
    local seen = {}
    for seed in rounds.seeds(301, 312) do
      local options = { agents = seed % 8 == 0 and 300 or 40, list_size = 4, seen = seen }
      options.two_brains, options.actions = seed % 3 == 0, 5
      play(seed, seed % 8 == 0 and 5 or 10, options)
    end
    expect_seen(seen, { "cooldown", "retry", "capacity", "committed", "advert", "lost race" })
  end)

  it("for long lists #slow", function()
    local seen = {}
    for seed in rounds.seeds(351, 362) do
      local options = { agents = seed % 2 == 0 and 40 or 4, list_size = 33, seen = seen }
      options.two_brains, options.actions, options.targeted = seed % 3 == 0, 2, true
      play(seed, 6, options)
    end
    expect_seen(seen, { "capacity", "filter", "lost race" })
  end)

  it("for agents that plan, some of which are saved and restored after every tick", function()
    local seen = {}
    for seed = 501, 500 + rounds.fuzz(720) / 20 do
      local options = { agents = 1 + seed % 6, list_size = 1 + seed % 4, planning = true }
      options.restores = seed % 4 == 0
      options.two_brains, options.budget, options.seen =
        seed % 3 == 0, seed % 7 == 0 and 3 or nil, seen
      play(seed, 20, options)
    end
    expect_seen(seen, { "purpose", "no plan", "means", "committed", "capacity", "lost race" })
  end)

  local selectors = { u.weighted { reroll = 0.5 }, u.softmax { temperature = 0.5 } }

  it("for agents that plan under random selectors", function()
    local seen = {}
    for seed = 601, 600 + rounds.fuzz(240) / 20 do
      local options = { agents = 2 + seed % 4, list_size = 1 + seed % 3, planning = true }
      options.select, options.seen = selectors[seed % 2 + 1], seen
      play(seed, 12, options)
    end
    expect_seen(seen, { "purpose", "no plan", "committed", "capacity", "lost race" })
  end)

  it("under random selectors, which choose only what competes", function()
    local seen = {}
    for seed in rounds.seeds(401, 430) do
      play(seed, 10, { agents = 6, list_size = 3, select = selectors[seed % 2 + 1], seen = seen })
    end
    expect_seen(seen, { "cooldown", "retry", "capacity", "committed", "advert", "lost race" })
  end)
end)
