-- Numbers and names as the tools show them.

local report_text = require "utility.decide.report"
local terminal = require "utility.tune.output.terminal"
local text = require "utility.text"

local display = {}

---The keys of a `WhyNot` that hold a change to one of the brain's numbers, in the order shown.
display.WHY_NOT_PARAMS = { "weight", "rank", "cost", "within", "nearest", "cutoff" }

local REASONS = {
  lost = "it scores less",
  outranked = "a higher rank has a candidate",
  vetoed = "it is vetoed",
  when = "its when gate is shut",
  filter = "every target is left out",
  ["no targets"] = "it has no targets",
  fallback = "it is a fallback, and something else is possible",
  ["no plan"] = "no steps lead to its needs",
  ["over budget"] = "the search for its steps ran over its budget",
}

display.score = report_text.score

---@param number number?
---@return string
function display.raw(number)
  return number and text.format("%.6g", number + 0.0 == 0 and 0 or number) or ""
end

---@param share number
---@return string
function display.percent(share)
  local is_extreme = (share > 0 and share < 0.005) or (share < 1 and share >= 0.995)
  return is_extreme and (share < 0.5 and "<1%" or ">99%") or text.format("%.0f", 100 * share) .. "%"
end

---@param count number
---@param noun string
---@return string
function display.count(count, noun)
  return text.number(count) .. " " .. noun .. (count == 1 and "" or "s")
end

---@param target string|integer Its name, or its place.
---@return string
function display.target(target)
  return type(target) == "string" and terminal.name(target) or "#" .. target
end

---@param candidate { action: string, target: any }
---@return string
function display.candidate(candidate)
  local name, target = terminal.name(candidate.action), candidate.target
  return target and name .. " -> " .. display.target(target) or name
end

---The first items of a list, as in "a, b and 3 more".
---@generic T
---@param items T[]
---@param most integer
---@param show? fun(item: T): string Default: they are text already.
---@return string
function display.first_few(items, most, show)
  local shown = {}
  for i = 1, math.min(#items, most) do
    shown[i] = show and show(items[i]) or items[i]
  end
  return table.concat(shown, ", ")
    .. (#items > most and (" and %d more"):format(#items - most) or "")
end

---@param names string[]
---@return string
function display.names(names)
  local shown = {}
  for i, name in ipairs(names) do
    shown[i] = terminal.name(name)
  end
  return table.concat(shown, ", ")
end

---@param candidate { action: string, target: any, score: number? }
---@return string
function display.scored(candidate)
  return ("%s (score %s)"):format(display.candidate(candidate), display.score(candidate.score or 0))
end

---What a status says against an action.
---@param standing { status: utility.Status, vetoes: string[] }
---@return string
function display.why_not(standing)
  local by = standing.vetoes[1] and " by " .. display.names(standing.vetoes) or ""
  return (REASONS[standing.status] or standing.status) .. by
end

---A candidate's steps, or the facts that no steps reach.
---@param candidate { plan: utility.Chain?, cost: number?, missing: utility.MissingFact[]? }
---@return string[]
function display.plan_lines(candidate)
  local lines = report_text.plan_lines(candidate --[[@as table]], display.candidate)
  for i, line in ipairs(lines) do
    lines[i] = terminal.safe(line)
  end
  return lines
end

---A value on an axis.
---@param axis utility.tune.Scale
---@param raw number
---@return string
function display.along(axis, raw)
  if axis.names then
    return terminal.name(axis.names[math.floor(raw + 0.5)])
  end
  return axis.is_boolean and tostring(raw >= 0.5) or display.raw(raw)
end

---Such as "ammo=15 health=50".
---@param values table<string, number|boolean|string>
---@return string
function display.pairs(values)
  local list = text.sorted_keys(values)
  for i, name in ipairs(list) do
    local item = values[name]
    list[i] = terminal.name(name)
      .. "="
      .. (type(item) == "number" and display.raw(item) or tostring(item))
  end
  return table.concat(list, " ")
end

---A line such as "assumed: ammo=15 health=50"; nil if there are no values.
---@param label string
---@param values table<string, number|boolean|string>
---@return string?
function display.values(label, values)
  return next(values) and label .. ": " .. display.pairs(values)
end

---@param result { lacks_adverts: true? }
---@return string?
function display.lacks_adverts(result)
  return result.lacks_adverts and "No advert took part. Give a project or a trace that has some."
end

---The power of ten at or below a positive number, found without libm.
---@param number number
---@return number power
---@return integer exponent
function display.decade(number)
  local exponent = math.floor(tonumber(text.format("%.15e", number):match("e(.*)")) or 0)
  return text.parse_number("1e" .. exponent) or number, exponent
end

---Drops the noise in the last digits of a computed value, as in 0.30000000000000004.
---@param number number
---@return number
function display.tidy(number)
  return text.parse_number(text.format("%.13g", number)) or number
end

---@param action string|false|nil
---@return string
function display.action(action)
  return action and terminal.name(action) or "(nothing)"
end

return display
