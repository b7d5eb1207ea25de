-- A trace has no grids, so it serves only the spatial inputs and the lists of points that are still
-- about what they were. This finds those that are not.

local json = require "utility.files.json"
local space_data = require "utility.files.trace.space_data"
local tables = require "utility.tables"
local text = require "utility.text"

local spaces = {}

local OPTIONS =
  { "grid", "walls", "cost", "from", "to", "facing", "list", "radius", "inner", "step" }
local IS_GRID = { grid = true, walls = true, cost = true }

-- How the constructors spell some of those.
local SPELLINGS = { sample = { from = "at" }, count = { from = "at", radius = "within" } }

---A grid or a list that is given itself has a name that was made up, and that other edits can change.
---@param plan utility.Plan
---@param space utility.plan.Space
---@param option string
---@return boolean?
local function has_made_up_name(plan, space, option)
  if option == "list" then
    local kind = plan.lists[space.list].kind
    return kind == "table" or kind == "function"
  end
  local grids = tables.by_name(plan.space.grids) --[[@as table]]
  return IS_GRID[option] and grids[space[option]].value ~= nil
end

---@param plan utility.Plan
---@param item utility.plan.Input|utility.plan.List
---@param old table The same in the trace.
---@param label string
---@param assumed string[] Gets what had to be guessed.
---@return string? option The first that differs.
local function difference(plan, item, old, label, assumed)
  local now, before = space_data(plan, item), old.space
  if not now then -- As in a sheet that the game has not handed its inputs and lists.
    local meaning = item.kind == "distance"
        and "is a straight line from the agent, unlike the recorded one"
      or "stands for the spatial one that was recorded"
    assumed[#assumed + 1] = before and label .. " " .. meaning or nil
    return nil
  elseif not (before and item.kind == old.kind) then
    return "kind"
  end
  for _, option in ipairs(OPTIONS) do
    if json.encode(now[option]) ~= json.encode(before[option]) then
      if not (now[option] and before[option] and has_made_up_name(plan, item.space, option)) then
        return (SPELLINGS[item.kind] or {})[option] or option
      end
      local format = "%s has the same %s as in the trace, where that is called %s"
      assumed[#assumed + 1] = format:format(label, option, text.quote(before[option]))
    end
  end
  return item.default ~= old.default and "default" or nil
end

---The inputs that the trace has by name, but with another meaning.
---@param plan utility.Plan
---@param line utility.trace.Brain|utility.trace.Advert
---@param old utility.Plan? Its definition, unless it has none or neither is about space.
---@param assumed string[]
---@return table<integer, string> # By input, words for what the trace lacks.
function spaces.changed_inputs(plan, line, old, assumed)
  local changed, recorded = {}, tables.by_name(old and old.inputs or line.inputs)
  recorded = tables.merged(tables.by_name(line.target_inputs), recorded)
  for index, entry in ipairs(plan.inputs) do
    local before, label =
      recorded[json.readable(entry.name)], "the input " .. text.quote(entry.name)
    local option = before and difference(plan, entry, before, label, assumed)
    changed[index] = option and ("%s with its new %s"):format(label, text.quote(option))
  end
  return changed
end

---The same for the actions whose targets are points.
---@param plan utility.Plan
---@param old utility.Plan?
---@param assumed string[]
---@return table<integer, string> # By action.
function spaces.changed_targets(plan, old, assumed)
  local changed, namesakes = {}, tables.by_name(old and old.actions or {})
  for index, action in ipairs(plan.actions) do
    local namesake = namesakes[json.readable(action.name)] --[[@as table]]
    local before = old and namesake and old.lists[namesake.list] or {}
    local label = "the list of the action " .. text.quote(action.name)
    local option = action.list and difference(plan, plan.lists[action.list], before, label, assumed)
    changed[index] = before.kind
        and option
        and ("%s with its new %s"):format(label, text.quote(option))
      or option and "targets for the action " .. text.quote(action.name)
  end
  return changed
end

return spaces
