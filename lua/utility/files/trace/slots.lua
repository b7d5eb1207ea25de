-- Where a trace keeps each raw value of a plan. The core fills slots, and replay matches those
-- of an edited brain with the recorded ones by name.

local input_kinds = require "utility.plan.input_kinds"
local tables = require "utility.tables"
local walk = require "utility.plan.walk"

local slots = {}

local ANY_ADVERT = { when = {}, filter = {}, list = 0 }

---The numbers that a decision reads only of some actions, or only at some times.
slots.ON_DEMAND = { "rank", "cutoff", "momentum", "within" }

local IS_TRAVEL = { speed = true, travel = true }

local IS_ON_DEMAND = tables.set(slots.ON_DEMAND)

---@class utility.files.Slot
---@field name string
---@field kind string An input's kind, or "position".
---@field of string
---@field action? string Of a `since` that each action asks about itself.
---@field input? integer Its entry in the plan, unless it is a position.
---@field coordinate? integer Of a position: its place after the plan's inputs, as a source.
---@field field? utility.plan.Field
---@field per_target boolean
---@field place integer In `inputs` or `target_inputs`.

---@class utility.files.Slots
---@field inputs utility.files.Slot[] One value for a decision.
---@field target_inputs utility.files.Slot[] One for each of its targets.
---@field by_action table<integer, utility.files.Slot>[] By action, then by input.
---@field used utility.files.Slot[][] By action, in a fixed order.
---@field required table<integer, true>[] By action: the inputs that do more than stand for `ON_DEMAND`.
---@field offered? integer With adverts, the place in those three of what the brain adds to any advert.
---@field facts? integer The same of a brain's facts.
---@field position utility.files.Slot[] The agent's, if the plan can have targets.
---@field target_position utility.files.Slot[]

---Whether a step's cost goes by the input in that role.
---@param action utility.plan.Action
---@param role utility.plan.Role
---@return boolean?
local function is_cost(action, role)
  return action.gives and (role == (action.cost and "cost" or "duration") or IS_TRAVEL[role])
end

---The inputs on which an action's gates, score and cost depend; one may come twice.
---@param plan utility.Plan
---@param action utility.plan.Action
---@return integer[] inputs
---@return table<integer, true> required
local function inputs_of(plan, action)
  local found, required, counts = {}, {}, { candidates = true, score = not action.fallback }
  counts.goals = counts.score and (plan.goals[1] ~= nil or plan.offered)
  walk.inputs(plan, action, function(index, role, affects)
    -- A fallback's rank counts in a commitment to it. The cost of a chain follows from the rest.
    local is_used = counts[affects] or role == "rank" or is_cost(action, role)
    if is_used and plan.inputs[index].kind ~= "plan_cost" then
      found[#found + 1], required[index] = index, required[index] or not IS_ON_DEMAND[role] or nil
    end
  end)
  return found, required
end

---What tells a slot from the others of its list, in any version of a brain.
---@param slot { name: string, kind: string, action: string? }
---@return string
function slots.key(slot)
  return slot.name .. "\0" .. (slot.kind == "position" and "\0" or slot.action or "")
end

---@param layout utility.files.Slots
---@param known table<string, utility.files.Slot>
---@param slot table
---@return utility.files.Slot
local function share(layout, known, slot)
  local key = tostring(slot.per_target) .. slots.key(slot)
  if not known[key] then
    local list = slot.per_target and layout.target_inputs or layout.inputs
    slot.place, known[key] = #list + 1, slot
    list[slot.place] = slot
  end
  return known[key]
end

---@param plan utility.Plan
---@return utility.files.Slots
function slots.of(plan)
  local layout = { inputs = {}, target_inputs = {}, by_action = {}, used = {}, required = {} }
  local known, has_targets = {}, false
  local actions = tables.copy(plan.actions)
  if plan.adverts then
    layout.offered, actions[#actions + 1] = #actions + 1, ANY_ADVERT
  end
  if plan.facts and not plan.offered then
    local reader = { when = tables.column(plan.facts, "input"), filter = {}, fallback = true }
    layout.facts, actions[#actions + 1] = #actions + 1, reader
  end
  for place, action in ipairs(actions) do
    local own, targeted = {}, action.list ~= nil or plan.offered == true
    local used, inputs, required = {}, inputs_of(plan, action)
    for _, index in ipairs(inputs) do
      local entry = plan.inputs[index]
      local slot = { name = entry.name, kind = entry.kind, of = entry.of, input = index }
      slot.per_target, slot.field = input_kinds.needs_target(entry) and targeted, entry.field
      -- An advert from a trace may be of a later release, with kinds that this one lacks.
      local asks_action = (input_kinds.by_name[entry.kind] or {}).asks_action and not entry.action
      slot.action = asks_action and action.name or nil
      -- What the brain asks of an advert's `since` is in each offer.
      if not own[index] and not (asks_action and action == ANY_ADVERT) then
        own[index] = share(layout, known, slot)
        used[#used + 1] = own[index]
      end
    end
    layout.by_action[place], layout.used[place], layout.required[place] = own, used, required
    has_targets = has_targets or action.list ~= nil
  end
  layout.position, layout.target_position = {}, {}
  for i, axis in ipairs(has_targets and plan.position or {}) do
    for _, of in ipairs { "agent", "target" } do
      local slot = { name = axis.name, kind = "position", of = of, field = axis.field }
      slot.per_target = of == "target"
      slot.coordinate = #plan.inputs + 2 * i - (slot.per_target and 0 or 1)
      layout[slot.per_target and "target_position" or "position"][i] = share(layout, known, slot)
    end
  end
  return layout
end

return slots
