-- A recorded decision as a list of candidates. All of it is read from the trace, and nothing is
-- worked out again.

local tables = require "utility.tables"
local text = require "utility.text"

local recorded_report = {}

local NOTHING = {}

---@class utility.tune.RecordedCandidate
---@field key string The same for it in every report of that decision.
---@field action string As the trace spells it.
---@field advert? integer
---@field place? integer Of its target, in the record's.
---@field target? string
---@field score? number To four digits. Nil if it was not scored.
---@field status string A report's, but that "lost" stands for "outranked" too.
---@field offer? any[] Its entry in the record's.

---@class utility.tune.RecordedReport
---@field action? string The first step, if there is a `purpose`.
---@field target? string
---@field score? number
---@field purpose? string
---@field plan? { action: string, advert: integer?, target: string? }[]
---@field cost? number
---@field carries_on? true It was committed, and `score` is from when its action or purpose began.
---@field winner? utility.tune.RecordedCandidate
---@field candidates utility.tune.RecordedCandidate[] In the record's order.
---@field cut integer How many more the option `candidates` left out.

---@param action string
---@param advert integer?
---@param place number?
---@return string
function recorded_report.key(action, advert, place)
  return ("%d %s"):format(place or 0, advert and ("%d"):format(advert) or ":" .. action)
end

---The key of a candidate that a record names; false if it names none.
---@param record table
---@param choice "action"|"current"|"purpose"|"pursued"
---@return string|false
function recorded_report.key_of(record, choice)
  local prefix = choice == "action" and "" or choice .. "_"
  local advert, place = record[prefix .. "advert"], record[prefix .. "target"]
  return record[choice] ~= nil and recorded_report.key(record[choice], advert, place)
end

---What the game calls one of a record's targets.
---@param record utility.trace.Record
---@param place any
---@return string?
function recorded_report.target_name(record, place)
  local row = record.targets and record.targets[place]
  local id = row and row[1]
  if row then
    return type(id) == "string" and id or type(id) == "number" and text.number(id) or "a target"
  end
  return nil
end

---@param record utility.trace.Record
---@param action string
---@param advert integer?
---@param place number?
---@param outcome any A score or a status.
---@return utility.tune.RecordedCandidate
local function candidate_of(record, action, advert, place, outcome)
  local score = type(outcome) == "number" and outcome or nil
  return {
    key = recorded_report.key(action, advert, place),
    action = action,
    advert = advert,
    place = place and math.floor(place),
    target = recorded_report.target_name(record, place),
    score = score,
    status = score and (score > 0 and "lost" or "vetoed")
      or type(outcome) == "string" and outcome
      or "not recorded",
  }
end

---@param reader utility.tune.Reader
---@param record utility.trace.Record
---@return utility.tune.RecordedCandidate[]
local function candidates_of(reader, record)
  local list, entries_of = {}, {}
  for _, entry in ipairs(record.candidates or NOTHING) do
    tables.add_to(entries_of, entry[1], entry)
  end
  for index, action in ipairs(reader.brains[record.brain].actions) do
    for _, entry in ipairs(entries_of[index] or { { index, false, record.scores[index] } }) do
      list[#list + 1] = candidate_of(record, action.name, nil, entry[2] or nil, entry[3])
    end
  end
  for _, offer in ipairs(record.offers or NOTHING) do
    local name = reader.adverts[offer[1]].action.name
    list[#list + 1] = candidate_of(record, name, offer[1], offer[2], offer[3])
    list[#list].offer = offer
  end
  return list
end

---What a committed agent carries on with may have had no candidate, and then gets one.
---@param record utility.trace.Record
---@param candidates utility.tune.RecordedCandidate[]
---@return utility.tune.RecordedCandidate?
local function find_winner(record, candidates)
  local action, advert, place = record.action, record.advert, record.target
  if record.purpose then
    action, advert, place = record.purpose, record.purpose_advert, record.purpose_target
  elseif not action then
    return nil
  end
  local winner = candidate_of(record, action --[[@as string]], advert, place)
  for _, candidate in ipairs(candidates) do
    if candidate.key == winner.key then
      return candidate
    end
  end
  table.insert(candidates, winner)
  return winner
end

---@param reader utility.tune.Reader
---@param record utility.trace.Record A decision.
---@return utility.tune.RecordedReport
function recorded_report.of(reader, record)
  local report = { action = record.action, purpose = record.purpose, cut = 0 }
  report.candidates = candidates_of(reader, record)
  report.winner = find_winner(record, report.candidates)
  report.target = recorded_report.target_name(record, record.target)
  report.score = type(record.score) == "number" and record.score or nil
  report.cost = type(record.cost) == "number" and record.cost or nil
  local winner = report.winner and report.winner.key
  report.carries_on = record.committed
      and recorded_report.key_of(record, "action") == recorded_report.key_of(record, "current")
    or record.pursued_committed and winner == recorded_report.key_of(record, "pursued")
    or nil
  if report.winner then
    local was_scored = not report.carries_on or report.winner.score ~= 0 -- Its target may be gone.
    report.winner.status, report.winner.score = "chosen", was_scored and report.winner.score or nil
  end
  report.plan = record.purpose and record.chain and tables.copy(record.chain)
  for i, step in ipairs(report.plan or NOTHING) do
    report.plan[i] = {
      action = step[1],
      advert = i == 1 and record.advert or nil,
      target = recorded_report.target_name(record, step[2]),
    }
  end
  table.insert(report.plan or {}, {
    action = record.purpose,
    advert = record.purpose_advert,
    target = recorded_report.target_name(record, record.purpose_target),
  })
  for _, cuts in ipairs { record.cut or NOTHING, record.cut_offers or NOTHING } do
    for _, cut in ipairs(cuts) do
      report.cut = report.cut + cut[2]
    end
  end
  return report
end

return recorded_report
