-- The result of a replay, for a terminal.

local display = require "utility.tune.output.display"
local terminal = require "utility.tune.output.terminal"
local text = require "utility.text"

local MOST_ROWS, BAR = 20, 20

---@param part number
---@param whole number
---@return string
local function percent(part, whole)
  return text.format("%.1f", whole > 0 and 100 * part / whole or 0) .. "%"
end

---@param result utility.tune.Replay
---@return string[]
local function caveats(result)
  local lines = {}
  local function add(applies, format, ...)
    lines[#lines + 1] = applies and format:format(...) or nil
  end
  add(result.truncated, "The trace ends in the middle of a line, which is left out.")
  add(
    result.skipped > 0,
    "Left out as another brain's: %s.",
    display.count(result.skipped, "decision")
  )
  add(
    result.undone,
    "Left out as undone by a rewind: %s.",
    display.count(result.undone or 0, "decision")
  )
  add(
    result.every > 1,
    "Only one tick in %d was recorded, so brief actions may not show.",
    result.every
  )
  local format = "In %s, this brain needs a value or a target that was not recorded, so the "
    .. "answer may be wrong. Record again with this brain%s."
  local more = result.candidates and (", and candidates above %d"):format(result.candidates) or ""
  add(result.incomplete > 0, format, display.count(result.incomplete, "decision"), more)
  for _, assumption in ipairs(result.assumed) do
    add(true, "Assumed: %s.", terminal.safe(assumption))
  end
  return lines
end

---@param item { brain: string? }
---@param name string|false
---@return string
local function of_brain(item, name)
  return (item.brain and display.action(item.brain) .. "/" or "") .. display.action(name)
end

---@param purpose string?
---@return string
local function for_purpose(purpose)
  return purpose and " for " .. display.action(purpose) or ""
end

---@type { list: string, header: string[], alignment: string, row: fun(item: table): string[] }[]
local TABLES = {
  {
    list = "brains",
    header = { "Brain", "Decisions", "Changed" },
    alignment = "lrr",
    row = function(brain)
      return {
        display.action(brain.name),
        ("%d"):format(brain.decisions),
        ("%d"):format(brain.changed),
      }
    end,
  },
  {
    list = "changes",
    header = { "From", "To", "Decisions", "First at", "Agent" },
    alignment = "llrrl",
    row = function(change)
      local is_same = change.from == change.to and change.from_purpose == change.to_purpose
      local to = is_same and "another target"
        or display.action(change.to) .. for_purpose(change.to_purpose)
      local agent = type(change.agent) == "number" and text.number(change.agent)
        or display.action(change.agent)
      return {
        of_brain(change, change.from) .. for_purpose(change.from_purpose),
        to,
        ("%d"):format(change.count),
        display.raw(change.t),
        agent,
      }
    end,
  },
  {
    list = "actions",
    header = { "As recorded", "Time", "Share", "Starts" },
    alignment = "lrrr",
    row = function(total)
      local starts, bar = ("%d"):format(total.starts), terminal.bar(total.share, BAR)
      return {
        display.action(total.action),
        display.raw(total.time),
        percent(total.share, 1),
        starts,
        bar,
      }
    end,
  },
  {
    list = "chatter",
    header = { "Chatter between", "and", "Returns within 1 s" },
    alignment = "llr",
    row = function(pair)
      return {
        display.action(pair.actions[1]),
        display.action(pair.actions[2]),
        ("%d"):format(pair.count),
      }
    end,
  },
  {
    list = "out_of_range",
    header = { "Out of range", "Below", "Down to", "Above", "Up to" },
    alignment = "lrrrr",
    row = function(tally)
      local below, above = percent(tally.below, tally.values), percent(tally.above, tally.values)
      local min, max = display.raw(tally.min), display.raw(tally.max)
      return { of_brain(tally, tally.input), below, min, above, max }
    end,
  },
}

---@param result utility.tune.Replay
---@param style? utility.tune.Style
---@return string
return function(result, style)
  local verdict = ("%s would change %d of %s (%s)."):format(
    result.brains and "These brains" or "This brain",
    result.changed,
    display.count(result.decisions, "decision"),
    percent(result.changed, result.decisions)
  )
  local extent = ("%s over %s s, with %s switches per minute each."):format(
    display.count(result.agents, "agent"),
    display.raw(result.duration),
    text.format("%.1f", result.switches_per_minute)
  )
  local opening = { terminal.paint(style, "bold", verdict), extent }
  for _, line in ipairs(caveats(result)) do
    opening[#opening + 1] = terminal.paint(style, "warning", line)
  end
  local parts = { table.concat(opening, "\n") }
  for _, kind in ipairs(TABLES) do
    local items, rows = result[kind.list] or {}, { {} }
    for i, title in ipairs(kind.header) do
      rows[1][i] = terminal.paint(style, "dim", title)
    end
    for i = 1, math.min(#items, MOST_ROWS) do
      rows[i + 1] = kind.row(items[i])
    end
    local more = #items > MOST_ROWS and ("\n... and %d more; see --json"):format(#items - MOST_ROWS)
    parts[#parts + 1] = items[1] and text.columns(rows, kind.alignment) .. (more or "") or nil
  end
  return table.concat(parts, "\n\n")
end
