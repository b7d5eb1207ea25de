-- Verdicts against real worlds, on seeded random projects. UTILITY_SEEDS tries more of them.
local new_random = require "support.random"
local scenario_file = require "utility.tune.model.scenario_file"
local situation = require "utility.tune.model.situation"
local small_project = require "support.small_project"
local staged_world = require "support.staged_world"
local tune = require "utility.tune"

local SEEDS = tonumber(os.getenv("UTILITY_SEEDS") or 150)
local MOMENTS = 12
local INPUTS = small_project.INPUTS

local function is_of_target(row)
  return row.of == "target" or row.of == "pair"
end

-- A field is given through one of its inputs, or not at all.
local function draw_given(random, game)
  local given, is_taken = {}, {}
  local known = situation.model(game.project).by_name
  for _, row in ipairs(INPUTS) do
    local source = row.field or row.kind
    if known[row.name] and not is_taken[source] and random:chance(row.is_implied and 1 or 0.5) then
      local span = row.span or { 0, 0 }
      local width = (span[2] - span[1]) * random:pick { 0.1, 0.3, 0.9 }
      local lo = random:between(span[1], span[2] - width)
      given[row.name], is_taken[source] =
        row.keys and random:pick(row.keys) or { lo, lo + width }, true
    end
  end
  if given.running and (given.rested or given.paused) then
    given.running[1] = 0 -- Nothing can have stopped since the running action began.
  end
  given.current = random:maybe(0.3, random:pick(game.actions).name)
  local listed = random:pick(game.actions)
  if listed.list and random:chance(0.25) then
    given.targets = { [listed.name] = { {}, random:maybe(0.7, {}) } }
  end
  return given
end

local function draw_scenarios(random, game)
  local scenarios = {}
  for _, action in ipairs(game.actions) do
    local given = draw_given(random, game)
    local adverts = game.project.offer1 and not (given.current or given.targets)
    adverts = adverts and random:maybe(0.3, { random:maybe(0.5, "offer1") }) or nil
    scenarios[#scenarios + 1] = { given = given, adverts = adverts, avoid = action.name }
    scenarios[#scenarios + 1] = { given = given, adverts = adverts, expect = action.name }
  end
  return scenarios
end

local function within(random, range)
  if type(range) ~= "table" then
    return range
  end
  return random:chance(0.3) and random:pick(range) or random:between(range[1], range[2])
end

local function draw_fields(random, given, outcome)
  local fields, is_given = staged_world.scatter(random, {}), {}
  fields.luck = random:maybe(0.7, fields.luck)
  for _, row in ipairs(INPUTS) do
    local range = given[row.name] or not is_given[row.field or ""] and outcome.assumed[row.name]
    if row.field and range then
      fields[row.field], is_given[row.field] = within(random, range), given[row.name] ~= nil
    elseif row.field and row.span and not is_given[row.field] and random:chance(0.1) then
      fields[row.field] = row.is_implied and fields[row.field] or 3 * row.span[2]
    end
  end
  return fields
end

local function draw_targets(random, game, scenario, outcome, assumes)
  local targets, listed = {}, {}
  for _, action in ipairs(game.actions) do
    listed[action.list or ""] = (scenario.given.targets or {})[action.name]
      or listed[action.list or ""]
  end
  for _, action in ipairs(game.actions) do
    local may_be_empty = not action.is_advert and not assumes("each list has a target")
    local count = random:integer(may_be_empty and 0 or 1, assumes("at most 4 targets") and 4 or 5)
    count = listed[action.list] and #listed[action.list] or count
    if action.is_advert and scenario.adverts and scenario.adverts[1] ~= action.name then
      count = 0
    end
    targets[action.list or ""] = {}
    for place = 1, count do
      targets[action.list or ""][place] = draw_fields(random, scenario.given, outcome)
    end
  end
  local action = random:pick(game.actions)
  local list = action.options.include_self and not listed[action.list] and targets[action.list]
  if list and list[2] and not scenario.given.distance then
    random:pick(list).is_agent = true
  end
  return targets
end

-- Any past that the scenario and the verdict's assumptions allow; nil if this draw is not one.
local function draw_past(random, game, given, moment, assumes)
  local current = given.current
    or (random:chance(0.6) or given.running) and random:pick(game.actions).name
  local time = within(random, given.running or { 0, 6 })
  for _, action in ipairs(game.actions) do
    local options, count = action.options, action.list and #moment.targets[action.list] or 1
    local range = action.name == "a1" and given.paused or given.rested or { 0, 12 }
    local since = (given.rested or given.paused or random:chance(0.7)) and within(random, range)
    moment.since[action.name] = since or nil
    if action.name == current then
      local place = given.current and (given.targets or {})[current] and 1
        or random:integer(1, count)
      moment.current =
        { action = current, time = time, place = given.targets and given.current and 1 or place }
    end
    local is_current = action.name == current
    if
      (current and since and since < time)
      or (since and since < (options.cooldown or 0) and assumes("no cooldown"))
      or (is_current and (count == 0 or time < (options.commit or 0) and assumes("no commitment")))
      or (is_current and not given.current and options.momentum and assumes("action has momentum"))
    then
      return nil
    elseif since and options.retry_after and count > 0 and not assumes("retry_after") then
      moment.failed = { action = action.name, place = 1 }
    elseif options.claim and count > 0 and not assumes("claimed") then
      moment.claimed = action.list
    end
  end
  return moment
end

local function draw_moment(random, game, scenario, outcome)
  local function assumes(words)
    return table.concat(outcome.assumptions, ";"):find(words, 1, true) ~= nil
  end
  local moment = { fields = draw_fields(random, scenario.given, outcome), since = {} }
  moment.targets = draw_targets(random, game, scenario, outcome, assumes)
  return draw_past(random, game, scenario.given, moment, assumes)
end

local function raw_of(row, content)
  if row.values then
    return row.values[content] or row.default
  end
  return content or row.default
end

-- The one content of each field that gives every input its value. It fails if there is none.
local function fields_for(values, shared, of_target)
  local fields = staged_world.scatter(new_random(1), {})
  local function wanted(row)
    return row.field and is_of_target(row) == of_target and (values[row.name] or shared[row.name])
  end
  local function fits(field, content)
    for _, row in ipairs(INPUTS) do
      local item = row.field == field and wanted(row)
      if item and item ~= content and item ~= raw_of(row, content) then
        return false
      end
    end
    return true
  end
  for _, row in ipairs(INPUTS) do
    if wanted(row) then
      fields[row.field] = nil
      for _, content in ipairs(row.keys or { wanted(row) }) do
        fields[row.field] = fits(row.field, content) and content or fields[row.field]
      end
      assert(fields[row.field] or fits(row.field, nil), row.name .. " cannot have that value")
    end
  end
  return fields
end

local function moment_of(game, given)
  local moment = { fields = fields_for(given, {}, false), targets = {}, since = {} }
  for _, action in ipairs(game.actions) do
    local name, listed = action.name, (given.targets or {})[action.name]
    local place = given.current == name and 1
    local known = moment.targets[action.list]
    if action.list and (not known or (listed and #listed >= #known)) then
      moment.targets[action.list] = {}
      for i, target in ipairs(listed or { {} }) do
        moment.targets[action.list][i], place =
          fields_for(target, given, true), target.current and i or place
        moment.targets[action.list][i].is_agent = target.name == "itself"
      end
    end
    local asks = situation.model(game.project).by_name[name .. ".rested"]
    moment.since[name] = asks and (given[name .. ".rested"] or given.rested) or nil
    if name == "a1" and given.paused then
      assert(given.paused == (moment.since.a1 or given.paused), "a1 stopped at two times")
      moment.since.a1 = given.paused
    end
    if place then
      moment.current = { action = name, place = place, time = given.running or 0 }
      moment.current.commit = action.options.commit
    end
  end
  return moment
end

local function breaks(scenario, action)
  return action == scenario.avoid or (scenario.expect ~= nil and action ~= scenario.expect)
end

local function check_proof(random, game, scenario, outcome, tally, where)
  for seed = 1, MOMENTS do
    local moment = draw_moment(random, game, scenario, outcome)
    local stage = moment and staged_world.new(game, moment, seed)
    if stage then
      local report = stage:explain()
      assert(not breaks(scenario, stage:decide()), where .. " is false:\n" .. tostring(report))
      tally.decisions = tally.decisions + 1
    end
  end
end

-- A timer or a commitment that the times imply is past what the verdict assumes.
local function check_counterexample(game, scenario, outcome, tally)
  local moment = moment_of(game, outcome.counterexample)
  local stage = staged_world.new(game, moment, 1)
  local report = stage and stage:explain()
  local is_held = moment.current and moment.current.time < (moment.current.commit or 0)
  local is_barred = tostring(report):find("cooldown") or tostring(report):find("committed")
  if not report or is_barred or (is_held and not outcome.chosen) then
    tally.unstaged = tally.unstaged + 1
    return
  end
  local wanted = tune.explain(game.project, outcome.counterexample)
  for i, candidate in ipairs(outcome.random and report.candidates or {}) do
    report.candidates[i].status = candidate.status == "lost" and "chosen" or candidate.status
    report.action = candidate.status == "chosen"
        and candidate.action == outcome.chosen
        and candidate.action
      or report.action
  end
  local where = ("\n%s\n%s"):format(tostring(report), tostring(wanted))
  assert(outcome.chosen == (outcome.random and (report.action or false) or stage:decide()), where)
  assert(breaks(scenario, outcome.chosen), where)
  tally.replayed = tally.replayed + 1
end

describe("a verdict", function()
  it("holds in a real world, and so does its counterexample", function()
    local tally =
      { proved = 0, refuted = 0, undecided = 0, decisions = 0, replayed = 0, unstaged = 0 }
    for seed = 1, SEEDS do
      local game, random = small_project.new(seed), new_random(seed + 5000)
      local scenarios = draw_scenarios(random, game)
      for i, outcome in ipairs(tune.test(game.project, scenarios, { budget = 2e5 }).scenarios) do
        local where = ("seed %d, %s"):format(seed, scenario_file.format(scenarios[i]))
        assert(not (outcome.reason or ""):find("confirm"), where)
        tally[outcome.status] = tally[outcome.status] + 1
        if outcome.status == "proved" then
          check_proof(random, game, scenarios[i], outcome, tally, where)
        elseif outcome.status == "refuted" then
          local ok, problem = pcall(check_counterexample, game, scenarios[i], outcome, tally)
          assert(ok, ("%s at %s: %s"):format(where, outcome.words, tostring(problem)))
        end
      end
    end
    if os.getenv("UTILITY_SEEDS") then
      print(require("utility.files.json").encode(tally))
    end
    assert.is_true(tally.proved > SEEDS and tally.decisions > 4 * tally.proved)
    -- Twins that differ in `nearest` tie along whole surfaces, and stay undecided.
    assert.is_true(tally.unstaged < tally.replayed / 8 and tally.undecided < tally.proved / 6)
  end)
end)
