-- A report on one recorded decision, made again under a brain with the timers, claims, commitment,
-- adverts and draws that the game had. Each candidate has the recorded one beside it.

local Batch = require "utility.tune.replay.batch"
local StandIns = require "utility.tune.trace.stand_ins"
local advert_order = require "utility.tune.replay.advert_order"
local adverts = require "utility.tune.replay.adverts"
local check = require "utility.declare.check"
local json = require "utility.files.json"
local match = require "utility.tune.replay.match"
local recorded_report = require "utility.tune.replay.recorded_report"
local tables = require "utility.tables"
local text = require "utility.text"
local walk = require "utility.plan.walk"

local NOTHING = {}
local UNKNOWN = "not recorded"

---Its `score` is nil if it could not be scored. A term whose value the trace lacks has an `error`.
---@class utility.tune.ReplayedCandidate: utility.ReportCandidate
---@field key string
---@field advert? integer
---@field place? integer Of its target, in the record's.
---@field is_point? true Its target is one of a `u.around`.
---@field was? utility.tune.RecordedCandidate

---@class utility.tune.ReplayedReport: utility.tune.SceneReport
---@field candidates utility.tune.ReplayedCandidate[] The chosen one first, and means last.
---@field changed boolean It has another action, target or purpose than the game chose.
---@field incomplete boolean As `tune.replay` means it.
---@field assumed string[]

---@class utility.tune.Rerun
---@field record utility.trace.Record
---@field batch utility.tune.Batch
---@field found utility.tune.Match
---@field recorded table<string, utility.tune.RecordedCandidate> By key.

---@param reader utility.tune.Reader
---@param record utility.trace.Record
---@param members utility.declare.Member[]
---@param assumed table<string, true>
---@return utility.tune.ReplayedAdvert[]
local function adverts_in(reader, record, members, assumed)
  local is_in, kept = {}, {}
  for _, offer in ipairs(record.offers or NOTHING) do
    is_in[offer[1]] = true
  end
  is_in[record.current_advert or 0], is_in[record.pursued_advert or 0] = true, true
  for _, advert in ipairs(adverts.of(reader, members, assumed)) do
    kept[#kept + 1] = is_in[advert.line.advert] and advert or nil
  end
  return advert_order.arrange(kept, record.order or NOTHING)
end

---@param rerun utility.tune.Rerun
---@param action utility.tune.ColumnAction
---@param target integer? In the column brain.
---@return { key: string, action: string, advert: integer?, place: integer?, target: string? }
local function identify(rerun, action, target)
  local place = target and math.floor(target) - rerun.batch.bases[1]
  local advert = action.advert and action.advert.line.advert
  return {
    key = recorded_report.key(json.readable(action.label), advert, place),
    action = action.label,
    advert = advert,
    place = place,
    target = recorded_report.target_name(rerun.record, place),
  }
end

---The recorded value of each slot that a candidate could have read.
---@param rerun utility.tune.Rerun
---@param action utility.tune.ColumnAction
---@param candidate utility.tune.ReplayedCandidate
---@return table<utility.files.Slot, any>
local function values_of(rerun, action, candidate)
  local record, found, values = rerun.record, rerun.found, {}
  local function take(wires, row, skip)
    for _, wire in ipairs(row and wires or NOTHING) do
      values[wire.slot] = wire.from > 0 and row[wire.from + skip]
    end
  end
  if action.advert then
    local offer = candidate.was and candidate.was.offer or NOTHING
    take(match.wires(action.part, "inputs", action.advert.line), offer[5], 0)
    take(match.wires(action.part, "target_inputs", action.advert.line), offer[6], 0)
  else
    take(found.inputs, record.inputs, 0)
    take(found.context, record.inputs, 0)
    take(found.target_inputs, record.targets and record.targets[candidate.place], 1)
  end
  return values
end

---The terms of a candidate that was not scored, with such raw values as the trace has.
---@param rerun utility.tune.Rerun
---@param action utility.tune.ColumnAction
---@param candidate utility.tune.ReplayedCandidate
---@return utility.ReportTerm[]
local function unscored_terms(rerun, action, candidate)
  local part, index = action.part or rerun.batch.rewired.own, action.part and 1 or action.place
  local values = values_of(rerun, action, candidate)
  return walk.map_terms(part.plan.actions[index].terms, function(term)
    local slot = part.layout.by_action[index][term.input]
    local raw = type(values[slot]) == "number" and values[slot] or nil
    return { name = term.name, raw = raw, error = slot and not raw and UNKNOWN or nil }
  end)
end

---Replay keeps out by a gate of its own what a timer or a claim kept out, and what it cannot score.
---@param rerun utility.tune.Rerun
---@param action utility.tune.ColumnAction
---@param was utility.tune.RecordedCandidate?
---@param whole string? The status that the core gave to the action as a whole, if it gave one.
---@return string
local function status_of_unlisted(rerun, action, was, whole)
  local is_barred = action.barred[1] == 1
  local was_kept_out = was and (match.BARS[was.status] or was.status == "filter")
  if whole == "when" and not is_barred and not was_kept_out then
    return whole
  elseif not was then
    return not is_barred and whole ~= "no targets" and whole or UNKNOWN
  elseif was.status == "chosen" and rerun.record.committed then
    return "committed"
  end
  return (was.score or was.status == "chosen" or was.status == "means") and UNKNOWN or was.status
end

---@param rerun utility.tune.Rerun
---@param action utility.tune.ColumnAction
---@param candidate table As the core reported it, or empty.
---@param identity table
---@return utility.tune.ReplayedCandidate
local function finish(rerun, action, candidate, identity)
  local plan = rerun.batch.rewired.own.plan
  local list = not action.advert and plan.lists[plan.actions[action.place].list]
  for _, key in ipairs { "key", "action", "advert", "place", "target" } do
    candidate[key] = identity[key]
  end
  candidate.was, candidate.index, candidate.group = rerun.recorded[candidate.key], nil, nil
  candidate.score = candidate.status == "vetoed" and 0 or candidate.score -- As a trace has it.
  candidate.is_point = list and list.kind == "around" or nil
  for i, step in ipairs(candidate.plan and json.list(candidate.plan) or NOTHING) do
    local named = identify(rerun, rerun.batch.rewired.by_name[step.action], step.target)
    candidate.plan[i] = { action = named.action, advert = named.advert, target = named.target }
  end
  if not (candidate.terms and candidate.terms[1]) then
    candidate.terms = unscored_terms(rerun, action, candidate)
  end
  return candidate
end

---Whether the core could only say that an action has nothing to score, which the record may explain.
---@param candidate utility.ReportCandidate
---@param action utility.tune.ColumnAction
---@return boolean
local function is_unlisted(candidate, action)
  local has_none = action.barred[1] == 1 or action.lists ~= nil and not candidate.target
  return has_none and candidate.status ~= "chosen"
end

---@param rerun utility.tune.Rerun
---@param report utility.Report The core's.
---@param recorded utility.tune.RecordedReport
---@return utility.tune.ReplayedCandidate[]
local function merge(rerun, report, recorded)
  local list, by_key, whole, has_any = {}, {}, {}, {}
  local function add(action, candidate, identity)
    list[#list + 1] = finish(rerun, action, candidate, identity)
    by_key[identity.key], has_any[action] = candidate, true
  end
  for _, candidate in ipairs(report.candidates) do
    local action = rerun.batch.rewired.by_name[candidate.action]
    if is_unlisted(candidate, action) then
      whole[action] = candidate.status
    else
      add(action, candidate, identify(rerun, action, candidate.target))
    end
  end
  for _, was in ipairs(recorded.candidates) do
    local action = rerun.batch:action_named(rerun.found, was.action, was.advert)
    if action and not by_key[was.key] and (was.place or not has_any[action]) then
      local status = status_of_unlisted(rerun, action, was, whole[action])
      add(action, { status = status }, tables.merged(was, { action = action.label }))
    elseif not action then
      list[#list + 1] = tables.merged(was, { status = "removed", was = was })
      list[#list].score, list[#list].offer = nil, nil
    end
  end
  for _, action in ipairs(rerun.batch.rewired.actions) do
    if not (has_any[action] or action.advert) then
      local status = status_of_unlisted(rerun, action, nil, whole[action])
      add(action, { status = status }, identify(rerun, action))
    end
  end
  return list
end

---Says why each step of a purpose that has no plan could not be used, in the game's terms.
---@param rerun utility.tune.Rerun
---@param candidates utility.tune.ReplayedCandidate[]
local function name_obstacles(rerun, candidates)
  local first = {}
  for _, candidate in ipairs(candidates) do
    local whole = recorded_report.key(json.readable(candidate.action), candidate.advert)
    first[whole] = first[whole] or candidate.status
  end
  for _, candidate in ipairs(candidates) do
    for _, missing in ipairs(candidate.missing or NOTHING) do
      for _, step in ipairs(missing.steps) do
        local named = identify(rerun, rerun.batch.rewired.by_name[step.action])
        local is_own_word = step.status == "when" or step.status == "no targets"
        step.action, step.status = named.action, is_own_word and first[named.key] or step.status
      end
    end
  end
end

---Where replay takes the game's choice to stand, as in a tie of adverts, the core's may be another.
---@param report utility.tune.ReplayedReport
---@param recorded utility.tune.RecordedReport
local function keep_choice(report, recorded)
  for _, candidate in ipairs(report.candidates) do
    if recorded.winner and candidate.key == recorded.winner.key then
      candidate.status = "chosen"
      candidate.plan = candidate.plan or recorded.plan
    elseif candidate.status == "chosen" then
      candidate.status = "lost"
    end
  end
end

---@param candidate utility.tune.ReplayedCandidate
---@return number
local function standing(candidate)
  return candidate.status == "chosen" and 0 or candidate.status == "means" and 2 or 1
end

---Throws as `check.fail` does if the trace lacks what the brain needs.
---@param plan utility.Plan
---@param members utility.declare.Member[] The adverts to score in place of those of their names.
---@param reader utility.tune.Reader
---@param record utility.trace.Record A decision.
---@param after integer Where its line ends.
---@param recorded utility.tune.RecordedReport
---@return utility.tune.ReplayedReport
return function(plan, members, reader, record, after, recorded)
  local obstacle, report, assumed = StandIns.why_unscorable(plan), {}, {}
  if obstacle then
    check.fail(text.printable(reader.path), "%s", obstacle)
  end
  local offered = adverts_in(reader, record, members, assumed)
  local batch = Batch.new(plan, offered, function(_, action, place, changed, incomplete, purpose)
    report.action, report.target = action, recorded_report.target_name(record, place)
    report.changed, report.incomplete, report.purpose = changed, incomplete or false, purpose
  end)
  local found = match.all(batch.rewired, { reader.brains[record.brain] }, reader, assumed)
  local rerun = { record = record, batch = batch, found = found[record.brain], recorded = {} }
  for _, was in ipairs(recorded.candidates) do
    rerun.recorded[was.key] = was
  end
  batch:add(rerun.found, record, after)
  report.candidates = merge(rerun, batch:explain(), recorded)
  name_obstacles(rerun, report.candidates)
  batch:flush()
  if not report.changed then
    keep_choice(report, recorded)
  end
  tables.sort_by(report.candidates, standing)
  local chosen = report.action and report.candidates[1] or NOTHING
  report.score, report.plan, report.assumed = chosen.score, chosen.plan, text.sorted_keys(assumed)
  return report
end
