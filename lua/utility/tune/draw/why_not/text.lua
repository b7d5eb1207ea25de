-- Prints why an action loses, and what would make it win.

local display = require "utility.tune.output.display"
local obstacle_lines = require "utility.tune.draw.why_not.obstacles"
local plan_lines = require "utility.tune.draw.why_not.plans"
local terminal = require "utility.tune.output.terminal"
local text = require "utility.text"

---@param result utility.tune.WhyNot
---@param style utility.tune.Style?
---@return string?
local function changes_text(result, style)
  local rows = {}
  local function add(change)
    local to = change.value == nil and text.number(change.to) or tostring(change.value)
    rows[#rows + 1] = {
      "  " .. terminal.name(change.input or change.path),
      type(change.value) == "boolean" and tostring(not change.value)
        or change.was and terminal.name(change.was)
        or display.raw(change.from),
      "->",
      terminal.paint(style, "good", terminal.name(to)),
      change.with and "with " .. display.pairs(change.with),
    }
  end
  for _, changes in ipairs { result.changes, result.joint_changes } do
    for _, change in ipairs(changes) do
      add(change)
    end
  end
  for _, key in ipairs(display.WHY_NOT_PARAMS) do
    if result[key] then
      add(result[key])
    end
  end
  return rows[1] and text.columns(rows, "lr")
end

---@param result utility.tune.WhyNot
---@param style? utility.tune.Style
---@return string
return function(result, style)
  local name, winner = terminal.paint(style, "bold", terminal.name(result.action)), result.winner
  local own, lines = ("%s (score %s)"):format(name, display.score(result.score)), plan_lines(result)
  if winner and result.wins then
    local as_step = ("%s is already the first step, for %s."):format(name, display.scored(winner))
    table.insert(lines, 1, winner.action == result.action and own .. " already wins." or as_step)
  elseif not result.is_means then
    local rival = winner and "loses to " .. display.scored(winner) or "is not chosen"
    table.insert(lines, 1, ("%s %s: %s."):format(own, rival, display.why_not(result)))
  end
  for i, line in ipairs(obstacle_lines(result)) do
    table.insert(lines, 1 + i, "  " .. line)
  end
  if not result.wins then
    local changes, aim = changes_text(result, style), result.is_means and "the first step" or "win"
    lines[#lines + 1] = changes and ("Any one of these would make it %s:\n%s"):format(aim, changes)
      or ("No single change was found that would make it %s."):format(aim)
    lines[#lines + 1] = result.powerless[1] and "No help alone: " .. display.names(result.powerless)
  end
  lines[#lines + 1] = display.lacks_adverts(result)
  lines[#lines + 1] = display.values("assumed", result.assumed)
  return table.concat(lines, "\n")
end
