-- Turns rows of options (see plan/options.lua) into checks.

local check = require "utility.declare.check"
local operand = require "utility.declare.operand"

local option = {}

---The check of a number, or of what its row lets stand for one.
---@param row utility.plan.Option
---@return utility.declare.Check
function option.number(row)
  return row.varies_with and operand.checker(row) or check.obeying(row.rule)
end

---@param row utility.plan.Option
---@return utility.declare.Check
local function choice(row)
  return function(place, what, given)
    return check.choice(place, what, given, row.choices)
  end
end

local MADE_FROM_ROW = { number = option.number, choice = choice }
local PLAIN = { flag = check.flag, name = check.name, ["function"] = check.callback }

---The check of each row by its name, for `check.options`.
---@param rows utility.plan.Option[]
---@param by_kind? table<string, utility.declare.Check> For kinds that only these rows have.
---@return table<string, utility.declare.Check>
function option.checks(rows, by_kind)
  local checks = {}
  for _, row in ipairs(rows) do
    local make = MADE_FROM_ROW[row.kind]
    local found = make and make(row) or PLAIN[row.kind] or (by_kind or {})[row.kind]
    checks[row.name] = found or error("no check for an option of kind " .. row.kind)
  end
  return checks
end

return option
