-- Prints a report as a table: a row for each candidate, with its plan, terms and goals beneath it.

local core = require "utility.core"
local objects = require "utility.objects"
local text = require "utility.text"
local walk = require "utility.plan.walk"

local report = {}

local MOST_CANDIDATES = 40
local MOST_DETAILS = 60 -- Rows under one candidate.
local LONGEST_NAME = 48
local LONGEST_ERROR = 200
local HEADINGS = { "candidate", "raw", "x", "score", "" }

---Cells: name, raw, x, score and a note. Or one line across them all.
---@alias utility.decide.Row { [integer]: string, line: string? }

---@param number number?
---@return string
function report.score(number)
  if not number then
    return ""
  end
  local is_plain = number == 0 or (math.abs(number) >= 0.01 and math.abs(number) < 1e6)
  return text.format(is_plain and "%.3f" or "%.3g", number)
end

---The name of one of a candidate's outermost terms, after its group's if it is shared.
---@param term { name: string, group: string? }
---@return string
function report.term_path(term)
  return term.group and term.group .. "." .. term.name or term.name
end

---@param raw any
---@return string
local function raw_text(raw)
  if type(raw) == "number" then
    return text.format("%.6g", raw)
  end
  return objects.is_nil(raw) and "" or text.quote(raw)
end

---@param name string
---@return string
local function name_text(name)
  return text.printable(text.shorten(name, LONGEST_NAME))
end

---@param message any
---@return string
local function error_text(message)
  local line = type(message) == "string" and message:match("[^\n]*") or text.quote(message)
  return "error: " .. text.printable(text.shorten(line, LONGEST_ERROR))
end

---What a target calls itself. It is the game's value, so looking into it may raise.
---@param target any
---@return string?
local function own_name(target)
  if type(target) == "string" then
    return target
  elseif type(target) == "number" or type(target) == "boolean" then
    return text.quote(target)
  end
  for _, key in ipairs { "name", "id" } do
    local name = objects.peek(target, key)
    if type(name) == "string" or type(name) == "number" then
      return own_name(name)
    end
  end
  local ok, name = core.attempt(tostring, target)
  local is_address = not ok or type(name) ~= "string" or name:find("0x%x+") or name:find(": %x+$")
  return not is_address and name or nil
end

---@param candidate utility.ReportCandidate
---@return string
local function candidate_text(candidate)
  local action = name_text(candidate.action)
  if not candidate.target then
    return action
  end
  local place = candidate.index and "#" .. raw_text(candidate.index) or "a target"
  return action .. " -> " .. name_text(own_name(candidate.target) or place)
end

---@param candidate utility.ReportCandidate
---@param show fun(number: number): string
---@return string[] # Its status, then each of its numbers that is not the usual one.
function report.notes(candidate, show)
  local notes = { candidate.status }
  local function note(key, usual)
    if candidate[key] and candidate[key] ~= usual then
      notes[#notes + 1] = key:gsub("_", " ") .. " " .. show(candidate[key])
    end
  end
  note("weight", 1)
  note("rank", 0)
  note("momentum", 0)
  note("time", 0)
  note("discontentment")
  note("step_cost")
  return notes
end

---@param candidate utility.ReportCandidate
---@return string
local function candidate_note(candidate)
  local notes = report.notes(candidate, raw_text)
  notes[#notes + 1] = candidate.error and error_text(candidate.error)
  return table.concat(notes, ", ")
end

---@param missing utility.MissingFact
---@return string
local function missing_text(missing)
  local steps = {}
  for i, step in ipairs(missing.steps) do
    local status = step.status == "means" and "usable, but no order of steps works" or step.status
    steps[i] = ("%s (%s)"):format(name_text(step.action), status)
  end
  local givers = steps[1] and "from " .. table.concat(steps, ", ") or "which nothing gives"
  return ("needs %s = %s, %s"):format(name_text(missing.fact), tostring(missing.value), givers)
end

---A line for a candidate's steps, if it has any, or for each fact that no steps reach.
---@param candidate utility.ReportCandidate
---@param show_step fun(step: any): string
---@return string[]
function report.plan_lines(candidate, show_step)
  local lines, steps = {}, {}
  for i, step in ipairs(candidate.plan or {}) do
    steps[i] = show_step(step)
  end
  if steps[2] then
    lines[1] = ("plan: %s (cost %s)"):format(table.concat(steps, ", "), raw_text(candidate.cost))
  end
  for i, missing in ipairs(candidate.missing or {}) do
    lines[i] = missing_text(missing)
  end
  return lines
end

---@param rows utility.decide.Row[]
---@param candidate utility.ReportCandidate
local function add_candidate(rows, candidate)
  rows[#rows + 1] = {
    candidate_text(candidate),
    "",
    "",
    report.score(candidate.score),
    candidate_note(candidate),
  }
  local details = {}
  for i, line in ipairs(report.plan_lines(candidate, candidate_text)) do
    details[i] = { line = "  " .. line }
  end
  walk.terms(candidate.terms, function(term, indent)
    details[#details + 1] = {
      indent .. name_text(indent == "  " and report.term_path(term) or term.name),
      raw_text(term.raw),
      report.score(term.x),
      report.score(term.score),
      term.error and error_text(term.error) or "",
    }
    return indent .. "  "
  end, "  ")
  for _, goal in ipairs(candidate.goals or {}) do
    local note = goal.predicted and "predicted " .. raw_text(goal.predicted) or ""
    details[#details + 1] = { "  goal " .. name_text(goal.name), raw_text(goal.now), "", "", note }
  end
  for i = 1, math.min(#details, MOST_DETAILS) do
    rows[#rows + 1] = details[i]
  end
  if #details > MOST_DETAILS then
    rows[#rows + 1] = { line = ("  ... and %d more rows"):format(#details - MOST_DETAILS) }
  end
end

---The first of so many candidates, except that no action's many targets crowd out another action.
---@generic T: { action: string }
---@param candidates T[] Best first.
---@param most integer
---@return T[]
local function shortlist(candidates, most)
  local is_leader, seen, spare, best = {}, {}, most, {}
  for i, candidate in ipairs(candidates) do
    if spare > 0 and not seen[candidate.action] then
      is_leader[i], seen[candidate.action], spare = true, true, spare - 1
    end
  end
  for i, candidate in ipairs(candidates) do
    if is_leader[i] or spare > 0 then
      best[#best + 1], spare = candidate, spare - (is_leader[i] and 0 or 1)
    end
  end
  return best
end

---@param data utility.Report
---@return string
local function render(data)
  local candidates, decision = data.candidates, "nothing"
  if data.action then
    local chosen, first = { action = data.action, target = data.target }, candidates[1] or {}
    local purpose = first.plan and first.plan[2] and ", for " .. candidate_text(first)
    chosen.index = not purpose and first.index or nil
    local is_kept = first.status == "chosen" and first.score ~= data.score
    local score = report.score(data.score or 0) .. (is_kept and " when it committed" or "")
    decision = ("%s%s (score %s)"):format(candidate_text(chosen), purpose or "", score)
  end
  local rows = { { line = "decision: " .. decision }, HEADINGS }
  for _, candidate in ipairs(shortlist(candidates, MOST_CANDIDATES)) do
    add_candidate(rows, candidate)
  end
  if #candidates > MOST_CANDIDATES then
    rows[#rows + 1] =
      { line = ("... and %d more candidates"):format(#candidates - MOST_CANDIDATES) }
  end
  return text.columns(rows, "lrrr")
end

local metatable = { __name = "utility.report", __tostring = render }

---Makes the core's plain data print as a table.
---@param data table
---@return utility.Report
function report.wrap(data)
  return setmetatable(data, metatable)
end

return report
