-- "Why not?" at a moment. The tool answers for a situation, so this corrects its answer by what only
-- the moment has, and keeps just the edits that make the action win there.

local display = require "utility.tune.output.display"
local moment_scores = require "utility.tune.studio.moments.scores"
local tables = require "utility.tables"
local text = require "utility.text"

local MOST_DOUBLINGS, HALVINGS = 20, 9

-- No input lifts these, and of the numbers only a rank can end a commitment.
local HOLDS =
  { cooldown = true, retry = true, capacity = true, committed = true, ["not recorded"] = true }

---@param moment utility.studio.Moment
---@param report utility.tune.ReplayedReport
---@param action string As its card has it.
---@return string status Of its best candidate; "chosen" for a first step too.
local function status_in(moment, report, action)
  local first = report.purpose and report.action == action and "chosen"
  for _, candidate in ipairs(first and {} or report.candidates) do
    if moment:card_of(candidate) == action then
      return candidate.status
    end
  end
  return first or "not on offer"
end

---The least weight with which an action wins, to three digits.
---@param wins_with fun(path: string, number: number): boolean
---@param path string
---@param from number
---@return table? remedy
local function least_weight(wins_with, path, from)
  local lo, hi = from, from > 0 and 2 * from or 1
  if not wins_with(path, hi * 2 ^ MOST_DOUBLINGS) then
    return nil
  end
  while not wins_with(path, hi) do
    lo, hi = hi, 2 * hi
  end
  for _ = 1, HALVINGS do
    local middle = text.parse_number(text.format("%.3g", (lo + hi) / 2)) or hi
    if middle > lo and middle < hi and wins_with(path, middle) then
      hi = middle
    elseif middle < hi then
      lo = middle
    end
  end
  return { path = path, from = from, to = hi }
end

---@param moment utility.studio.Moment Its brain is one of the project's.
---@param edits utility.studio.Edits
---@param answer table For the moment's situation.
---@param pause fun()
---@return table
return function(moment, edits, answer, pause)
  local action, can_try = answer.action, moment:report() ~= nil
  local function wins_with(path, number)
    pause()
    local report = moment:report_under(tables.merged(edits.applied, { [path] = number }))
    return status_in(moment, report, action) == "chosen"
  end
  local status = status_in(moment, moment_scores.report(moment), action)
  local own = tables.merged(answer, { status = status, wins = status == "chosen" })
  for _, key in ipairs(display.WHY_NOT_PARAMS) do
    local remedy = can_try and not own.wins and answer[key]
    own[key] = remedy and wins_with(remedy.path, remedy.to) and remedy or nil
  end
  local card = tables.by_name(moment.brain.outline.actions)[action] ---@type table
  for _, number in ipairs(card.numbers) do
    if number.key == "weight" and status == "lost" and can_try and not moment.is_variant then
      own.weight = least_weight(wins_with, number.path, edits.applied[number.path] or number.value)
    end
  end
  if status ~= answer.status then
    own.vetoes, own.plan_lines, own.obstacle_lines = {}, {}, {}
  end
  if HOLDS[status] or status == "not on offer" then
    own.changes, own.joint_changes = {}, {}
  end
  own.left_out, own.wins_without = moment.given.left_out, answer.wins and not own.wins or nil
  return own
end
