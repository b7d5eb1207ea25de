-- What each advert of a trace is replayed as: itself, or the project's advert of its name.

local advert = require "utility.declare.advert"
local definition = require "utility.tune.trace.definition"
local definitions = require "utility.files.trace.definitions"
local json = require "utility.files.json"
local numbers_of = require("utility.tune.replay.owners").numbers_of
local params = require "utility.declare.params"
local scoring = require "utility.tune.replay.scoring"
local spaces = require "utility.tune.replay.spaces"
local tables = require "utility.tables"
local text = require "utility.text"
local trace = require "utility.tune.trace.reader"
local value = require "utility.declare.value"
local walk = require "utility.plan.walk"

local adverts = {}

---@class utility.tune.ReplayedAdvert
---@field line utility.trace.Advert
---@field is_ordered boolean It had needs or gives, so decisions have its place among such adverts.
---@field plan utility.Plan Without gates but those on its plan's cost, and with only a reach that is narrower than it was.
---@field recorded? utility.Plan The same of the line, if another plan stands in for it.
---@field is_wider? boolean It reaches objects that the trace does not list, or measures anew.

local REACH = { "within", "nearest" }

---The trace says whom an advert's gates and reach kept out, so replay leaves them out. But it finds
---the cost of a plan anew.
---@param plan utility.Plan
---@return utility.Plan
local function open_to_all(plan)
  local action = tables.merged(plan.actions[1], { when = {}, filter = {} })
  walk.gates(plan.actions[1], function(gate, option)
    action[option][#action[option] + 1] = plan.inputs[gate].kind == "plan_cost" and gate or nil
  end)
  for _, option in ipairs(REACH) do
    action[option] = nil
  end
  return tables.merged(plan, { actions = { action } })
end

---@param reader utility.tune.Reader
---@param line utility.trace.Advert
---@return utility.tune.ReplayedAdvert
local function as_recorded(reader, line)
  local is_ordered = (line.action.needs or line.action.gives) ~= nil
  local plans = is_ordered
  for _, source in ipairs(line.sources) do
    plans = plans or source.kind == "plan_cost"
  end
  local whole = plans and definition.as_run(reader, line)
  local plan = whole and open_to_all(whole) or definition.scoring(line)
  local is_wider = whole and scoring.has_other_nearest(whole, whole.actions[1]) or nil
  return { line = line, plan = plan, is_ordered = is_ordered, is_wider = is_wider }
end

---The source that has the most of those numbers; of equals, the last.
---@param sources utility.Plan[]
---@param numbers table<string, number>
---@return utility.Plan
local function nearest_source(sources, numbers)
  local nearest, most = sources[1], 0
  for _, source in ipairs(sources) do
    local alike = 0
    for path, number in pairs(numbers_of(source)) do
      alike = alike + (numbers[path] == number and 1 or 0)
    end
    if alike >= most then
      nearest, most = source, alike
    end
  end
  return nearest
end

---A namesake with the numbers that were set in the project's advert, as `world:watch` would set them.
---@param source utility.Plan
---@param changes table<string, number>
---@return utility.Plan
local function tuned_alike(source, changes)
  local layout, own = params.layout(source), {}
  for path, number in pairs(changes) do
    own[path] = layout.by_path[path] and number
  end
  return params.apply(source, layout, own)
end

---What replaces each of the recorded adverts of one name. Objects may each declare their own.
---@param action utility.Action
---@param sources utility.Plan[]
---@param assumed table<string, true>
---@return utility.Plan[]
local function replacements(action, sources, assumed)
  local plan, tuned = advert.plan(action), value.spec(action).tuned
  local numbers = numbers_of(plan)
  local nearest = nearest_source(sources, tuned and numbers_of(advert.plan(tuned.from)) or numbers)
  local wanted, before, changes, plans =
    definition.fingerprint(nearest), numbers_of(nearest), {}, {}
  for path, number in pairs(numbers) do
    changes[path] = number ~= before[path] and number or nil
  end
  for i, source in ipairs(sources) do
    plans[i] = definition.fingerprint(source) == wanted and plan or tuned_alike(source, changes)
    if plans[i] ~= plan then
      local format = "of the different adverts named %s, the project's is the one most like it, "
        .. "and the others take only the numbers in which it differs from that one"
      assumed[format:format(text.quote(plan.name))] = true
    end
  end
  return plans
end

---@param plan utility.Plan
---@return string
local function gates_of(plan)
  local when, filter = plan.actions[1].when, plan.actions[1].filter
  return json.encode {
    definitions.gate_names(plan, when) or {},
    definitions.gate_names(plan, filter),
  }
end

---@param replayed utility.tune.ReplayedAdvert
---@param plan utility.Plan
---@param as_run utility.Plan? Nil if the trace has no whole definitions.
---@param assumed table<string, true>
local function stand_in(replayed, plan, as_run, assumed)
  local action, old = plan.actions[1], as_run and as_run.actions[1]
  replayed.recorded, replayed.plan = as_run and open_to_all(as_run), open_to_all(plan)
  for _, option in ipairs(old and REACH or {}) do
    local now = scoring.number(plan, action[option] or math.huge)
    local before = scoring.number(as_run --[[@as table]], old and old[option] or math.huge)
    replayed.plan.actions[1][option] = not scoring.at_most(before, now) and action[option] or nil
    replayed.is_wider = replayed.is_wider
      or not (before == math.huge or scoring.at_most(now, before))
  end
  local has_limits = action.when[1] or action.filter[1] or action.within or action.nearest
  if as_run and gates_of(plan) ~= gates_of(as_run) or not as_run and has_limits then
    local format = "the advert %s is open to the agents and objects that it was open to in the game"
    assumed[format:format(text.quote(plan.name))] = true
  end
end

---@param replayed utility.tune.ReplayedAdvert
---@param plan utility.Plan The project's.
---@param as_run utility.Plan?
---@param assumed table<string, true>
local function compare_spaces(replayed, plan, as_run, assumed)
  local guesses = {}
  for _, lacked in pairs(spaces.changed_inputs(plan, replayed.line, as_run, guesses)) do
    guesses[#guesses + 1], replayed.is_wider = lacked .. " has the values that were recorded", true
  end
  for _, guess in ipairs(guesses) do
    assumed[("in the advert %s, %s"):format(text.quote(plan.name), guess)] = true
  end
end

---@param reader utility.tune.Reader
---@param members utility.declare.Member[] The project's adverts.
---@param assumed table<string, true> Gets what had to be guessed.
---@return utility.tune.ReplayedAdvert[]
function adverts.of(reader, members, assumed)
  local list, by_name = {}, {}
  for i, line in ipairs(trace.in_order(reader.adverts)) do
    list[i] = as_recorded(reader, line)
    tables.add_to(by_name, line.action.name, list[i])
  end
  for _, member in ipairs(members) do
    local namesakes, sources = by_name[json.readable(member.name)] or {}, {}
    for i, replayed in ipairs(namesakes) do
      sources[i] = definition.source(reader, replayed.line) or replayed.plan
    end
    for i, plan in ipairs(sources[1] and replacements(member.value, sources, assumed) or {}) do
      local as_run = definition.as_run(reader, namesakes[i].line)
      stand_in(namesakes[i], plan, as_run, assumed)
      if plan == advert.plan(member.value) then
        compare_spaces(namesakes[i], plan, as_run, assumed)
      end
    end
  end
  return list
end

return adverts
