-- The lines of a "why not" that are about plans: the action's own, and those that it could be a step of.

local display = require "utility.tune.output.display"
local terminal = require "utility.tune.output.terminal"

---@type table<utility.tune.StepReason, string>
local REASONS = {
  later = "it comes later in the winner's plan",
  ["purpose loses"] = "it starts the plan of an action that is not chosen",
  ["no purpose"] = "no purpose needs what it gives",
  needs = "it needs ",
  ["other steps"] = "the cheapest plans start with other steps",
  ["no plans"] = "none of its purposes has a plan with steps here",
}

---@param lines string[]
---@param candidate table
---@param indent string
local function add_plan(lines, candidate, indent)
  for _, line in ipairs(display.plan_lines(candidate)) do
    lines[#lines + 1] = indent .. line
  end
end

---@param lines string[]
---@param result utility.tune.WhyNot
local function add_step(lines, result)
  local step, unmet = assert(result.step), {}
  for _, need in ipairs(step.reason == "needs" and step.unmet or {}) do
    unmet[need.fact] = need.value
  end
  local reason = (REASONS[step.reason] or display.why_not(result)) .. display.pairs(unmet)
  local cost = step.cost and (" (step cost %s)"):format(display.raw(step.cost)) or ""
  local name = terminal.name(result.action)
  lines[#lines + 1] = ("%s%s is not the first step: %s."):format(name, cost, reason)
  lines[#lines + 1] = step.purposes[1] and "It can be a step for:"
  for _, purpose in ipairs(step.purposes) do
    lines[#lines + 1] = ("  %s, %s"):format(display.scored(purpose), purpose.status)
    add_plan(lines, purpose, "    ")
  end
end

---@param result utility.tune.WhyNot
---@return string[]
return function(result)
  local lines, own = {}, { plan = result.plan, cost = result.plan_cost, missing = result.missing }
  add_plan(lines, result.wins and result.winner or own, "  ")
  if result.step then
    add_step(lines, result)
  end
  return lines
end
