-- Prints why an action loses, and what would make it win.

local display = require "utility.tune.output.display"
local terminal = require "utility.tune.output.terminal"
local text = require "utility.text"

local REASONS = {
  lost = "it scores less",
  outranked = "a higher rank has a candidate",
  vetoed = "it is vetoed",
  when = "its when gate is shut",
  filter = "no target passes its filter, within or nearest",
  ["no targets"] = "it has no targets",
  fallback = "it is a fallback, and something else is possible",
}

---@param names string[]
---@return string
local function names_text(names)
  local shown = {}
  for i, name in ipairs(names) do
    shown[i] = terminal.name(name)
  end
  return table.concat(shown, ", ")
end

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
  for _, key in ipairs { "weight", "rank" } do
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
  local own = ("%s (score %s)"):format(name, display.score(result.score))
  local lines = { own .. " already wins." }
  if not result.wins then
    local rival = winner
      and ("loses to %s (score %s)"):format(display.candidate(winner), display.score(winner.score))
    local by = result.vetoes[1] and " by " .. names_text(result.vetoes) or ""
    local reason = (REASONS[result.status] or result.status) .. by
    local changes = changes_text(result, style)
    lines[1] = ("%s %s: %s."):format(own, rival or "is not chosen", reason)
    lines[2] = changes and "Any one of these would make it win:\n" .. changes
      or "No single change was found that would make it win."
    lines[3] = result.powerless[1] and "No help alone: " .. names_text(result.powerless)
  end
  lines[#lines + 1] = display.lacks_adverts(result)
  lines[#lines + 1] = display.values("assumed", result.assumed)
  return table.concat(lines, "\n")
end
