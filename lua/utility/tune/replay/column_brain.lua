-- A brain rewired to read columns, so that the core can decide a batch of recorded decisions. An
-- agent is its row, and a target a number above the rows. Inputs keep their domains, which fix the
-- order in which terms fold, so scores have the same bits as in the game. A trace's adverts become
-- further actions, and its groups keep only their momentum.

local brains = require "utility.declare.brain"
local groups = require "utility.plan.groups"
local limits = require "utility.plan.limits"
local numbers = require "utility.tune.replay.numbers"
local options = require "utility.plan.options"
local slots = require "utility.files.trace.slots"
local tables = require "utility.tables"
local text = require "utility.text"
local value = require "utility.declare.value"
local walk = require "utility.plan.walk"

local column_brain = {}

-- Few enough for the decoded records of a batch to stay in the cache.
column_brain.ROWS = 64

local NO_TARGETS = {}
local SCORING = options.affecting("candidates", "score", "planning")
local SCORING_WITH_GOALS = options.affecting("candidates", "score", "planning", "goals")

---The brain's own actions, or one advert.
---@class utility.tune.Part
---@field plan utility.Plan
---@field layout utility.files.Slots
---@field columns table<utility.files.Slot, number[]> By row or by target; the context's at 1.
---@field wired table<utility.files.Slot|utility.plan.Input, integer> Entries of the column brain's plan.
---@field numbers table<utility.files.Slot, utility.tune.ByRow> Of those that are read on demand.

---@class utility.tune.ColumnAction
---@field name string In the column brain.
---@field label string The action's own name.
---@field place integer Among the column brain's actions.
---@field is_purpose boolean
---@field is_step boolean
---@field is_means? boolean
---@field rank utility.tune.Number
---@field within utility.tune.Number
---@field fades boolean
---@field bars_targets boolean A claim or a failure may keep it from some.
---@field group integer The innermost, or 0.
---@field since? utility.tune.ByRow Of an advert, if the brain's cutoff or momentum asks it.
---@field nearest? integer
---@field fallback? boolean
---@field barred number[] By row: 1 or 0. An advert is barred until it is offered.
---@field lists? table<integer, integer[]> By row.
---@field luck any[] By row or by target; anything but a number is none.
---@field advert? utility.tune.ReplayedAdvert
---@field part? utility.tune.Part Of an advert.

---@class utility.tune.ColumnBrain
---@field brain any
---@field own utility.tune.Part
---@field actions utility.tune.ColumnAction[] The brain's actions, then the adverts.
---@field by_name table<string, utility.tune.ColumnAction> By `name`.
---@field adverts table<integer, utility.tune.ColumnAction> By number in the trace.
---@field current utility.Decisions
---@field current_targets table<integer, integer|false> By row, even if the brain lacks that action.
---@field lacking boolean[] By row. It is set if the core asks for a number that was not recorded.
---@field plans? boolean It has a purpose.
---@field advert_facts table<string, integer[]> Those that only adverts need. By row: 1 or 0.
---@field offered_needs table<integer, table<string, true>?> By row: the facts that its adverts need.
---@field offered_travel? number[] The brain's speed by row or its travel by target, if only offers have it.
---@field plan utility.Plan
---@field unique fun(name: string): string

---@param number number
---@return number[]
local function column_of(number)
  local column = {}
  for row = 1, column_brain.ROWS do
    column[row] = number
  end
  return column
end
column_brain.column_of = column_of

---@param plan utility.Plan
---@return utility.tune.Part
local function new_part(plan)
  local layout, columns = slots.of(plan), {}
  for _, list in ipairs { layout.inputs, layout.target_inputs } do
    for _, slot in ipairs(list) do
      columns[slot] = slot.per_target and {} or column_of(0)
    end
  end
  for axis, slot in ipairs(layout.target_position) do
    columns[slot] = columns[layout.position[axis]]
  end
  return { plan = plan, layout = layout, columns = columns, wired = {}, numbers = {} }
end

---@param self utility.tune.ColumnBrain
---@param entry table
---@return integer
local function add_input(self, entry)
  local inputs = self.plan.inputs
  entry.name, entry.identity, entry.cost = self.unique(entry.name), entry, 1
  entry.label = value.label("input", entry.name)
  entry.lo, entry.hi = entry.lo or 0, entry.hi or 1
  inputs[#inputs + 1] = entry
  return #inputs
end

---@param self utility.tune.ColumnBrain
---@param slot utility.files.Slot
---@param column number[]
---@param asker { name: string, has_targets: boolean }?
---@return table
local function reader_of(self, slot, column, asker)
  local entry, current = { name = slot.name, kind = "callback", of = slot.of }, self.current
  if slot.kind == "distance" then
    entry.kind = "distance"
  elseif slot.kind == "running" then
    ---@cast asker -nil
    entry.of = asker.has_targets and "pair" or "agent"
    entry.get = function(row, target)
      local is_it = current.action[row] == asker.name
        and (not asker.has_targets or current.target[row] == target)
      return is_it and column[row] or 0
    end
  elseif slot.kind == "current_target" then
    entry.get = function(row, target)
      return self.current_targets[row] == target and 1 or 0
    end
  elseif slot.of == "pair" then
    entry.get = function(row, target)
      return column[target or row]
    end
  else
    entry.kind, entry.field = "field", { table = column }
  end
  return entry
end

---Returns what turns an operand of a part's action into one of the column brain.
---@param self utility.tune.ColumnBrain
---@param part utility.tune.Part
---@param action integer Its index in the part.
---@param asker? { name: string, has_targets: boolean } The action, for its `running`.
---@return fun(operand: any): any
local function wiring(self, part, action, asker)
  return function(operand)
    if type(operand) ~= "table" then
      return operand
    end
    local slot, entry =
      part.layout.by_action[action][operand.input], part.plan.inputs[operand.input]
    if entry.kind == "plan_cost" then -- The core works it out again.
      part.wired[entry] = part.wired[entry]
        or add_input(self, { name = entry.name, kind = entry.kind, of = entry.of })
      return { input = part.wired[entry] }
    end
    local index = slot and slot.kind ~= "running" and part.wired[slot]
    if slot and not index then
      index = add_input(self, reader_of(self, slot, part.columns[slot], asker))
      part.wired[slot] = index
    end
    -- A number without a slot, such as a fallback's weight, does not count.
    return index and { input = index } or 0
  end
end

---@param self utility.tune.ColumnBrain
---@param number number|nil|fun(row: integer): number
---@return utility.plan.Operand?
local function operand_of(self, number)
  if type(number) ~= "function" then
    return number
  end
  local entry = { name = "number", kind = "callback", of = "agent", get = number }
  return { input = add_input(self, entry) }
end

---@param self utility.tune.ColumnBrain
---@param action utility.tune.ColumnAction
---@return integer
local function add_list(self, action)
  local lists, by_row = self.plan.lists, {}
  local function listed(row)
    return by_row[row] or NO_TARGETS
  end
  lists[#lists + 1] = { name = action.name, label = action.name, kind = "function", value = listed }
  action.lists = by_row
  return #lists
end

---What is replayed of an action. Timers, claims and hooks are left out: the trace says whom they
---barred. Each term brings its range, which leaves the input's own to gates.
---@param plan utility.Plan
---@param action utility.plan.Action
---@param goals utility.plan.Goal[] The deciding brain's.
---@return utility.plan.Action
local function replayed(plan, action, goals)
  local kept = options.values(goals[1] and SCORING_WITH_GOALS or SCORING, action)
  local goal_named = tables.by_name(goals)
  for _, name in ipairs(slots.ON_DEMAND) do
    kept[name] = nil
  end
  kept.group, kept.weight = action.group, not action.group and action.weight or nil
  kept.duration = kept.duration or action.gives and action.duration
  kept.effects = action.effects and {}
  for _, effect in ipairs(action.effects or {}) do
    kept.effects[#kept.effects + 1] = goal_named[effect.goal] and effect
  end
  kept.terms = walk.map_terms(action.terms, function(term)
    local own, range = tables.copy(term), walk.range(plan, term) or {}
    own.lo, own.hi = range.lo, range.hi
    return own
  end)
  return kept
end

---@param self utility.tune.ColumnBrain
---@param plan utility.Plan
---@param action utility.plan.Action
---@param wired utility.plan.Action Its copy in the column brain.
---@param wire fun(operand: any): any
local function wire_gate_ranges(self, plan, action, wired, wire)
  walk.gates(action, function(gate, option, place)
    local entry, range = self.plan.inputs[wired[option][place]], plan.inputs[gate]
    if type(range.lo) == "table" or type(range.hi) == "table" then -- It may be this action's own.
      entry = tables.copy(entry)
      wired[option][place] = add_input(self, entry)
    end
    entry.lo, entry.hi = wire(range.lo), wire(range.hi)
  end)
end

---@param self utility.tune.ColumnBrain
---@param part utility.tune.Part
---@param index integer
---@return utility.tune.ColumnAction
local function add_action(self, part, index)
  local action = part.plan.actions[index]
  local name = self.unique(action.name)
  local added = { name = name, label = action.name, fallback = action.fallback }
  added.place, added.is_step = #self.actions + 1, action.gives ~= nil
  added.is_purpose, added.is_means = action.needs ~= nil and not action.means, action.means
  self.plans = self.plans or added.is_purpose
  local brain, own, since = self.own.plan, numbers.of_action(self.own, part, index)
  added.rank, added.within, added.nearest = own.rank, own.within, action.nearest
  added.fades = (action.fade or brain.fade) ~= nil and (action.momentum or brain.momentum) ~= 0
  added.bars_targets = (action.claim or action.retry_after or part.plan.offered) ~= nil
  added.group, added.since = action.group or 0, since
  added.barred, added.luck = column_of(part.plan.offered and 1 or 0), {}
  local has_targets = action.list ~= nil or part.plan.offered == true
  local wire = wiring(self, part, index, { name = name, has_targets = has_targets })
  local wired = walk.map_inputs(replayed(part.plan, action, self.own.plan.goals), wire)
  wire_gate_ranges(self, part.plan, action, wired, wire)
  for _, option in ipairs(slots.ON_DEMAND) do
    wired[option] = operand_of(self, numbers.reader(own[option], self.lacking))
  end
  wired.weight = wired.weight or operand_of(self, numbers.weight(part, index))
  local bar = { name = "barred", kind = "field", of = "agent", lo = 1, hi = 0 }
  bar.field = { table = added.barred }
  table.insert(wired.when, 1, add_input(self, bar))
  wired.name, wired.list = name, has_targets and add_list(self, added) or nil
  table.insert(self.plan.actions, wired)
  self.actions[#self.actions + 1], self.by_name[name] = added, added
  return added
end

---A group's momentum has its slot through any of its actions that is scored.
---@param self utility.tune.ColumnBrain
local function add_groups(self)
  local source, added = self.own.plan, {}
  for index, group in ipairs(source.groups or {}) do
    local momentum
    for _, action in ipairs(group.momentum and groups.actions_in(source, index) or {}) do
      momentum = momentum or numbers.of(self.own, action, group.momentum)
    end
    added[index] = { name = self.unique(group.name), group = group.group, weight = 1 }
    added[index].terms, added[index].when, added[index].filter = {}, {}, {}
    added[index].momentum = operand_of(self, numbers.reader(momentum, self.lacking))
  end
  self.plan.groups = source.groups and added
end

---@param self utility.tune.ColumnBrain
---@param name string
---@param entry table
local function add_fact(self, name, entry)
  self.plan.facts = self.plan.facts or {}
  entry.name, entry.of = name, "agent"
  table.insert(self.plan.facts, { name = name, input = add_input(self, entry), is_mapped = true })
end

---A column brain has every advert in every decision, so it asks for the facts of those that were not
---offered. The game did not read them, and they cannot matter.
---@param self utility.tune.ColumnBrain
---@param name string
---@param read fun(row: integer): number
---@return fun(row: integer): number
local function unless_unneeded(self, name, read)
  for _, action in ipairs(self.own.plan.actions) do
    for _, need in ipairs(action.needs or {}) do
      if need.fact == name then
        return read
      end
    end
  end
  return function(row)
    return self.offered_needs[row] and self.offered_needs[row][name] and read(row) or 0
  end
end

---The brain's facts are read on demand, since a decision reads only those that it can depend on.
---@param self utility.tune.ColumnBrain
local function add_facts(self)
  local source = self.own.plan
  local function reader(operand)
    return numbers.reader(numbers.of(self.own, self.own.layout.facts, operand), self.lacking)
  end
  for _, fact in ipairs(source.facts or {}) do
    local range = source.inputs[fact.input]
    local lo, hi = operand_of(self, reader(range.lo)), operand_of(self, reader(range.hi))
    local get = unless_unneeded(self, fact.name, reader(fact) --[[@as function]])
    add_fact(self, fact.name, { kind = "callback", get = get, lo = lo, hi = hi })
  end
  local own = tables.by_name(source.facts or {})
  for _, action in ipairs(self.plan.actions) do
    for _, need in ipairs(action.needs or {}) do
      if not (own[need.fact] or self.advert_facts[need.fact]) then
        self.advert_facts[need.fact] = column_of(0)
        add_fact(
          self,
          need.fact,
          { kind = "field", field = { table = self.advert_facts[need.fact] } }
        )
      end
    end
  end
end

---Without goals, a brain has no slot for the way to an advert.
---@param self utility.tune.ColumnBrain
---@param of "agent"|"pair"
---@return { input: integer }
local function add_offered_travel(self, of)
  local column = {}
  local function get(row, target)
    return column[of == "pair" and target or row]
  end
  self.offered_travel = column
  return { input = add_input(self, { name = "travel", kind = "callback", of = of, get = get }) }
end

---Goals, speed and travel belong to the brain, but have slots through the actions that use them.
---@param self utility.tune.ColumnBrain
local function add_goals(self)
  local source, plan = self.own.plan, self.plan
  local function wire(operand)
    for index, own in ipairs(type(operand) == "table" and self.own.layout.by_action or {}) do
      local slot = own[operand.input]
      if slot and (slot.per_target or slot.of ~= "pair") then
        return wiring(self, self.own, index)(operand)
      end
    end
    return type(operand) ~= "table" and operand or nil
  end
  for _, goal in ipairs(source.goals) do
    local input, curve = wire(goal), source.inputs[goal.discontent]
    local wired = tables.copy(goal) --[[@as table]]
    wired.input, wired.rate = input and input.input, wire(goal.rate)
    if curve then
      local function get(prediction)
        return curve.get(prediction)
      end
      local entry = { name = curve.name, kind = "discontent", of = "pair", get = get }
      wired.discontent = add_input(self, entry)
    end
    plan.goals[#plan.goals + 1] = input and wired
  end
  local travel = source.travel
    and (wire { input = source.travel } or add_offered_travel(self, "pair"))
  plan.speed = source.speed and (wire(source.speed) or add_offered_travel(self, "agent"))
  plan.travel = travel and travel.input
end

---@param self utility.tune.ColumnBrain
---@param advert utility.tune.ReplayedAdvert
local function add_advert(self, advert)
  local part = new_part(advert.plan)
  local action = add_action(self, part, 1)
  self.adverts[advert.line.advert], action.part, action.advert = action, part, advert
end

---@param source utility.Plan
---@param adverts utility.tune.ReplayedAdvert[]
---@param choose function In place of a selector of the game's own.
---@return utility.tune.ColumnBrain
function column_brain.new(source, adverts, choose)
  local plan = options.values(options.brain, source)
  plan.inputs, plan.lists, plan.goals, plan.actions, plan.position = {}, {}, {}, {}, {}
  plan.facts = nil
  for _, name in ipairs(slots.ON_DEMAND) do
    plan[name] = type(plan[name]) == "table" and 0 or plan[name] -- Each action then has its own.
  end
  plan.select = source.select.choose and { kind = "custom", choose = choose } or source.select
  local self = { plan = plan, own = new_part(source), actions = {}, by_name = {}, adverts = {} }
  self.current, self.unique = { action = {}, target = {}, score = {} }, text.namer()
  self.current_targets, self.lacking, self.advert_facts, self.offered_needs = {}, {}, {}, {}
  for index in ipairs(source.actions) do
    add_action(self, self.own, index)
  end
  for _, advert in ipairs(source.adverts and adverts or {}) do
    add_advert(self, advert)
  end
  add_groups(self)
  add_goals(self)
  add_facts(self)
  for axis, declared in ipairs(source.position) do
    local column = self.own.columns[self.own.layout.position[axis]] or {}
    plan.position[axis] = { name = self.unique(declared.name), field = { table = column } }
  end
  self.brain = brains.compile(plan, nil, "replay")
  return self
end

---A trace of version 1 may have coordinates past the limit, which its game took to be at the limit.
---@param self utility.tune.ColumnBrain
---@param last integer The last target in use.
function column_brain.limit_coordinates(self, last)
  local largest = limits.signed.max
  for _, axis in ipairs(self.plan.position) do
    local column = axis.field.table --[[@as table]]
    for at = 1, last do
      local coordinate = column[at]
      if coordinate and math.abs(coordinate) > largest and math.abs(coordinate) < math.huge then
        column[at] = coordinate < 0 and -largest or largest
      end
    end
  end
end

return column_brain
