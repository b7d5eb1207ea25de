local Replayer = require "utility.tune.replay.replayer"
local check = require "utility.declare.check"
local members = require "utility.world.members"
local new_random = require "support.random"
local planning_game = require "support.planning_game"
local projects = require "utility.declare.project"
local rounds = require "support.rounds"
local shell = require "support.shell"
local tables = require "utility.tables"
local trace = require "utility.tune.trace.reader"
local tune = require "utility.tune"
local u = require "utility"
local value = require "utility.declare.value"

local CALLS = 15

local SELECTORS = {
  u.weighted { top = 3, reroll = 0.6 },
  u.softmax { temperature = 0.3 },
  u.weighted { per_action = true },
}

local function new_game(seed)
  return planning_game.new(seed, SELECTORS[seed % 7])
end

local function options_for(seed)
  return { candidates = ({ 1, 2 })[seed % 5] }
end

describe("replaying a random world that plans, with its own brain", function()
  local folder = require "support.folder"(teardown)

  it("changes no decision, from the brain or from the trace alone", function()
    local unseen = { pursued_committed = true, pursued_advert = true, purpose_target = true }
    unseen.committed, unseen.offered_steps, unseen.cut, unseen.cooling = true, true, true, true
    unseen.retry, unseen.capacity, unseen["no plan"] = true, true, true
    for seed = 1, rounds.fuzz(32) do
      local game, path = new_game(seed), folder:fresh("trace")
      local recorder = assert(game.world:record(path, options_for(seed)))
      for _ = 1, 20 do
        game:tick()
      end
      recorder:stop()
      local result =
        assert(tune.replay(seed % 2 == 0 and game.brain or assert(tune.load(path)), path))
      assert.same({ seed, {}, 0, {} }, { seed, result.changes, result.incomplete, result.assumed })
      local lines = shell.read(path)
      for word in pairs(unseen) do
        unseen[word] = not lines:find('"' .. word .. '"[],:]') or nil
      end
    end
    assert.same({}, unseen)
  end)
end)

-- Each changes an action's data, or gives false where it does not apply.
local EDITS = {
  cost = function(action, random)
    action.cost = action.gives and random:pick { 0, 0.5, 5 }
    return action.cost
  end,
  weight = function(action, random)
    action.weight = action.weight * random:pick { 0, 0.3, 3 }
    return true
  end,
  numbers = function(action, random)
    action.rank, action.momentum = random:integer(0, 2), random:pick { 0, 0.5 }
    return true
  end,
  curve = function(action, random)
    local place = random:integer(1, #action.terms)
    action.terms = tables.copy(action.terms)
    action.terms[place] = action.terms[place] and { action.terms[place][1], m = -1 }
    return action.terms[place]
  end,
  needs = function(action, random)
    action.needs = random:maybe(0.7, planning_game.conditions(random, { "a", "b", "rich", "lit" }))
    return true
  end,
  gives = function(action, random)
    action.gives = planning_game.conditions(random, { "a", "b", "c", "rich" })
    return true
  end,
  means = function(action)
    action.means = not action.means or nil
    return action.gives
  end,
}

local KINDS =
  { "cost", "weight", "numbers", "curve", "needs", "gives", "means", "added", "removed" }

-- Gives the edited scene, and the data of the advert that it has edited, if any.
local function edit(scene, kind, random)
  local edited = tables.merged(scene, { actions = tables.copy(scene.actions) })
  if kind == "added" then
    local gives = planning_game.conditions(random, { "a", "b", "c", "rich" })
    table.insert(edited.actions, { name = "new", means = true, gives = gives, terms = {} })
  elseif kind == "removed" then
    table.remove(edited.actions, random:integer(4, #edited.actions))
  elseif scene.adverts[1] and random:chance(0.4) then
    local advert = tables.copy(random:pick(scene.adverts))
    return edited, EDITS[kind](advert, random) and advert or nil
  end
  for place, action in ipairs(EDITS[kind] and scene.actions or {}) do
    local copy = tables.copy(action)
    edited.actions[place] = random:chance(kind == "cost" and 1 or 0.4)
        and EDITS[kind](copy, random)
        and copy
      or action
  end
  return edited
end

local function describe_choice(action, target, purpose)
  return ("%s %s for %s"):format(action or "-", target or "-", purpose or "-")
end

-- The second result also tells the targets of a purpose apart.
local function foresee(world, agent)
  local report = world:explain(agent)
  local winner = report.action and report.candidates[1] or {}
  local is_step = winner.action ~= report.action or winner.target ~= report.target
  local target = report.target and report.target.id
  local choice = describe_choice(report.action, target, is_step and winner.action)
  return choice, choice .. (winner.target and winner.target.id or "")
end

-- What the game would decide now under the edited brain and advert, and whether that is a change. Nil if
-- they cancel the running action, and so change the draws.
local function truth(game, agent, brain, advert)
  local world = game.world
  local snapshot, running, _, before = world:snapshot(), world:current(agent), foresee(world, agent)
  world:set(agent, { brain = brain })
  for _, declared in ipairs(advert and game.declared or {}) do
    if declared.name == advert.name then
      declared.edited = declared.edited or planning_game.build_advert(game.scene, advert)
      members.swap_advert(value.spec(world), declared.action, declared.edited)
    end
  end
  local has_rerolled, choice, after =
    game.select and world:current(agent) ~= running, foresee(world, agent)
  world:rewind(snapshot)
  return not has_rerolled and { choice, after ~= before } or nil
end

-- By `call`, what replay is sure of. Nothing, if the trace lacks an input.
local function sure_answers(reader, subject)
  local size, project, answers = reader:survey(), projects.of("test", subject), {}
  local function take(record, action, place, changed, is_incomplete, purpose)
    local choice = describe_choice(action, place and record.targets[place][1], purpose)
    answers[record.call or 0] = not is_incomplete and { choice, changed } or nil
  end
  local replayer, problem =
    check.try(Replayer.new, project, reader, Replayer.owned(project, reader), take)
  if not replayer then
    assert.matches("it lacks the input", problem)
    return answers
  end
  for record in reader:records_before(size) do
    replayer:add(record, reader.offset)
  end
  replayer:flush()
  return answers
end

describe("replaying a random world that plans, with an edited brain", function()
  local folder = require "support.folder"(teardown)

  local function compare(seed, counts)
    local game, path, wanted = new_game(seed), folder:fresh("trace"), {}
    local scene, advert = edit(game.scene, KINDS[seed % #KINDS + 1], new_random(seed + 77))
    local subject = { planner = planning_game.build(scene, game.select) }
    if advert then
      subject[advert.name] = planning_game.build_advert(scene, advert)
    end
    local recorder = assert(game.world:record(path, options_for(seed)))
    for call = 1, CALLS do
      local agent = game.agents[call % #game.agents + 1]
      game:tick()
      game:change(agent, 0.2)
      wanted[call] = truth(game, agent, subject.planner, advert)
      game.world:decide(agent)
    end
    recorder:stop()
    local answers = trace.with(path, sure_answers, subject)
    for call = 1, CALLS do
      if wanted[call] and answers[call] then
        assert.same({ seed, call, wanted[call] }, { seed, call, answers[call] })
        counts.sure, counts.changed =
          counts.sure + 1, counts.changed + (answers[call][2] and 1 or 0)
      end
    end
  end

  it("gives what the game would have done, or says that it cannot tell", function()
    local counts, seeds = { sure = 0, changed = 0 }, rounds.fuzz(3 * #KINDS)
    for seed = 1, seeds do
      compare(seed, counts)
    end
    assert.is_true(counts.sure > 0.6 * seeds * CALLS and counts.changed > 0.03 * counts.sure)
  end)
end)
