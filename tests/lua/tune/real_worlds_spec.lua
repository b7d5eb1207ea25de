-- Verdicts against real worlds, on seeded random projects. UTILITY_SEEDS tries more of them.
local new_random = require "support.random"
local rounds = require "support.rounds"
local scenario_file = require "utility.tune.model.scenario_file"
local situation = require "utility.tune.model.situation"
local small_project = require "support.small_project"
local staged_world = require "support.staged_world"
local steps = require "utility.tune.model.steps"
local tune = require "utility.tune"

local SEEDS = tonumber(os.getenv("UTILITY_SEEDS") or rounds.share_of(150))
local MOMENTS = 12
local INPUTS = small_project.INPUTS

local function is_of_target(row)
  return row.of == "target" or row.of == "pair"
end

-- The names of an action and its groups.
local function is_called(action, name)
  for _, group in ipairs(action.groups) do
    if group.name == name then
      return true
    end
  end
  return action.name == name
end

-- The most that an option of the action or of one of its groups can be.
local function most_of(action, key)
  local most = 0
  for i = 0, #action.groups do
    local given = (action.groups[i] or action).options[key] or 0
    most = math.max(most, given == "reload" and 2 or given == "nerve" and 0.5 or given)
  end
  return most
end

local function is_step(game, action)
  local model = situation.model(game.project)
  return steps.needed(model.plan)[situation.action(model, action.name)]
end

-- The action whose end leaves an agent idle in that group, and in none within it.
local function member_of(game, name)
  for _, action in ipairs(game.actions) do
    if action.groups[1] and action.groups[#action.groups].name == name then
      return action
    end
  end
end

-- How long ago the agent left "g1", as it does when any action of it stops before a decision.
local function time_away(game, moment)
  local least = math.huge
  for _, action in ipairs(game.actions) do
    if is_called(action, "g1") and action.name ~= moment.stays then
      least = math.min(least, moment.since[action.name] or math.huge)
    end
  end
  return least
end

local function is_last_to_stop(game, moment, name)
  for _, action in ipairs(game.actions) do
    if (moment.since[action.name] or math.huge) < (moment.since[name] or math.huge) then
      return false
    end
  end
  return moment.since[name] ~= nil
end

-- A field is given through one of its inputs, or not at all.
local function draw_given(random, game)
  local given, is_taken = {}, {}
  local known = situation.model(game.project).by_name
  for _, row in ipairs(INPUTS) do
    local source = row.field or row.kind
    local is_free = known[row.name] and not is_taken[source] and row.name ~= "same"
    if is_free and random:chance(row.is_implied and 1 or 0.5) then
      local span = row.span or { 0, 0 }
      local width = (span[2] - span[1]) * random:pick { 0.1, 0.3, 0.9 }
      local lo = random:between(span[1], span[2] - width)
      given[row.name], is_taken[source] =
        row.span and { lo, lo + width } or random:pick(row.keys), true
    end
  end
  if known.stocked and not given.stock then
    given.stocked = random:maybe(0.6, random:chance(0.5))
  end
  if given.running and (given.rested or given.paused or given.away) then
    given.running[1] = 0 -- Nothing can have stopped since the running action began.
  end
  given.current = random:maybe(0.3, random:pick(game.actions).name)
  if game.groups[1] and not given.running and random:chance(0.15) then
    given.current = random:pick(game.groups).name
  end
  local listed = random:pick(game.actions)
  if listed.list and random:chance(0.25) then
    given.targets = { [listed.name] = { {}, random:maybe(0.7, {}) } }
  end
  return given
end

local function draw_scenarios(random, game)
  local scenarios = {}
  for i = 1, #game.actions + #game.groups do
    local action, given =
      game.actions[i] or game.groups[i - #game.actions], draw_given(random, game)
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
    if row.is_fact and type(given[row.name]) == "boolean" then
      fields[row.field] = given[row.name]
    elseif row.name == "stock" and given.stocked ~= nil then
      fields.stock = within(random, given.stocked and { 2.01, 9 } or { -1, 2 })
    elseif row.field and range then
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
  local from, to = targets[random:pick(game.actions).list], targets[random:pick(game.actions).list]
  if
    from
    and to
    and from ~= to
    and from[1]
    and to[1]
    and not (from[1].is_agent or to[1].is_agent)
  then
    to[1] = from[1]
  end
  return targets
end

-- Any past that the scenario and the verdict's assumptions allow; nil if this draw is not one.
local function draw_past(random, game, given, moment, assumes)
  local current = given.current
    or (random:chance(0.6) or given.running) and random:pick(game.actions).name
  local time = within(random, given.running or { 0, 6 })
  local idle_in = member_of(game, given.current)
  if
    not current
    and game.groups[1]
    and not assumes("action has momentum")
    and random:chance(0.5)
  then
    idle_in = member_of(game, random:pick(game.groups).name)
  end
  current, moment.stays = not idle_in and current, idle_in and idle_in.name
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
      or (is_current and not given.current and is_step(game, action) and assumes("no step"))
      or (current == "offer2" and assumes("adverts that tie")) -- It would be the older.
      or (since and since < most_of(action, "cooldown") and assumes("no cooldown"))
      or (is_current and (count == 0 or time < (options.commit or 0) and assumes("no commitment")))
      or (
        is_current
        and not given.current
        and most_of(action, "momentum") > 0
        and assumes("action has momentum")
      )
    then
      return nil
    elseif since and options.retry_after and count > 0 and not assumes("retry_after") then
      moment.failed = { action = action.name, place = 1 }
    elseif options.claim and count > 0 and not assumes("claimed") then
      moment.claimed = action.list
    end
  end
  local away = time_away(game, moment)
  local is_away = not given.away or (away >= given.away[1] and away <= given.away[2])
  return is_away and (not idle_in or is_last_to_stop(game, moment, moment.stays)) and moment or nil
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
    elseif row.is_fact then
      fields[row.field] = row.span and 0 or false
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

-- Makes the agent idle in a group, or away from "g1" for so long, by an action whose time is still open.
local function place_in_groups(game, given, moment)
  local idle_in, latest = member_of(game, given.current), given.running or 0
  if idle_in then
    moment.stays = idle_in.name
    moment.since[idle_in.name] = moment.since[idle_in.name] or latest
  end
  for _, action in ipairs(given.away and game.actions or {}) do
    if is_called(action, "g1") and time_away(game, moment) > given.away then
      moment.since[action.name] = moment.since[action.name] or given.away
    end
  end
  return (not idle_in or is_last_to_stop(game, moment, moment.stays))
    and (given.away or time_away(game, moment)) == time_away(game, moment)
end

-- Has something run on the target that is `same`. False if that takes one object in two lists.
local function run_on_same_target(game, given, moment)
  for _, listed in ipairs(game.actions) do
    for place, target in ipairs((given.targets or {})[listed.name] or {}) do
      local is_met = not target.same
      for _, action in ipairs(target.same and game.actions or {}) do
        local is_twin = action.list == listed.list
          and action.options.include_self == listed.options.include_self
        if
          is_twin
          and not (moment.current or moment.stays)
          and most_of(action, "momentum") == 0
          and not is_step(game, action)
        then
          moment.current = { action = action.name, place = place, time = 0 }
          moment.current.commit = action.options.commit
        end
        local current = moment.current or {}
        is_met = is_met or (is_twin and current.action == action.name and current.place == place)
      end
      if not is_met then
        return false
      end
    end
  end
  return true
end

local function breaks(game, scenario, step, purpose)
  local is_named = false
  for _, action in ipairs(game.actions) do
    is_named = is_named
      or (action.name == step or action.name == purpose)
        and is_called(action, scenario.avoid or scenario.expect)
  end
  return is_named == (scenario.avoid ~= nil)
end

-- A world gives the purpose that it holds its momentum and its commitment, whatever the plan is now.
local function holds_purpose_fast(stage, outcome)
  local options = stage.held and stage.held.options or {}
  local assumed = table.concat(outcome.assumptions, ";")
  return options.momentum
      and (assumed:find("purpose's momentum") or assumed:find("action has momentum"))
    or options.commit and assumed:find("no commitment")
    or options.cooldown and assumed:find("no cooldown")
end

local function check_proof(random, game, scenario, outcome, tally, where)
  for seed = 1, MOMENTS do
    local moment = draw_moment(random, game, scenario, outcome)
    local stage = moment and staged_world.new(game, moment, seed)
    if stage and not holds_purpose_fast(stage, outcome) then
      local report = stage:explain()
      assert(
        not breaks(game, scenario, stage:decide()),
        where .. " is false:\n" .. tostring(report)
      )
      tally.decisions = tally.decisions + 1
    end
  end
end

-- A timer or a commitment that the times imply is past what the verdict assumes.
local function check_counterexample(game, scenario, outcome, tally)
  local given = outcome.counterexample
  local moment = moment_of(game, given)
  local is_possible = place_in_groups(game, given, moment)
    and run_on_same_target(game, given, moment)
  -- A stage makes the running advert the oldest, which changes the ties among a step's targets.
  local current = moment.current or {}
  local is_later_advert = game.project[current.action] and current.place > 1 and game.plans
  local stage = is_possible and not is_later_advert and staged_world.new(game, moment, 1)
  local report = stage and stage:explain()
  local is_held = moment.current and moment.current.time < (moment.current.commit or 0)
  local is_barred = tostring(report):find("cooldown") or tostring(report):find("committed")
  if
    not report
    or is_barred
    or holds_purpose_fast(stage, outcome)
    or (is_held and (outcome.purpose or not outcome.chosen))
  then
    tally.unstaged = tally.unstaged + 1
    return
  end
  local wanted = tune.explain(game.project, outcome.counterexample)
  for i, candidate in ipairs(outcome.random and report.candidates or {}) do
    report.candidates[i].status = candidate.status == "lost" and "chosen" or candidate.status
    local is_it = candidate.action == (outcome.purpose or outcome.chosen)
    report.action = candidate.status == "chosen"
        and is_it
        and (candidate.plan or { candidate })[1].action
      or report.action
  end
  local where = ("\n%s\n%s"):format(tostring(report), tostring(wanted))
  assert(outcome.chosen == (outcome.random and (report.action or false) or stage:decide()), where)
  assert(breaks(game, scenario, outcome.chosen, outcome.purpose), where)
  tally.replayed = tally.replayed + 1
end

local function check_games(seeds, plans)
  local tally =
    { proved = 0, refuted = 0, undecided = 0, decisions = 0, replayed = 0, unstaged = 0 }
  for seed = 1, seeds do
    local game, random = small_project.new(seed, plans), new_random(seed + 5000)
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
  assert.is_true(tally.proved > seeds and tally.decisions > (plans and 3 or 4) * tally.proved)
  -- Twins that differ in `nearest` tie along whole surfaces, and stay undecided.
  -- With plans there are more targets for so small a budget, and a stage cannot start every step.
  assert.is_true(tally.unstaged < tally.replayed / (plans and 2 or 8))
  assert.is_true(tally.undecided < (plans and tally.refuted / 2 or tally.proved / 6))
end

describe("a verdict", function()
  it("holds in a real world, and so does its counterexample", function()
    check_games(SEEDS)
  end)

  it("does so for a brain that plans", function()
    check_games(math.ceil(SEEDS / 5), true)
  end)
end)
