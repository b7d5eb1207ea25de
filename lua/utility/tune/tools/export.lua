-- A brain as a spreadsheet that `u.load` reads back, and a list of what the sheet cannot hold.

local check = require "utility.declare.check"
local columns = require "utility.files.sheet.columns"
local conditions = require "utility.files.sheet.conditions"
local csv = require "utility.files.sheet.csv"
local curves = require "utility.plan.curves"
local encoding = require "utility.files.encoding"
local fields = require "utility.plan.fields"
local groups = require "utility.plan.groups"
local input_kinds = require "utility.plan.input_kinds"
local options = require "utility.plan.options"
local project = require "utility.declare.project"
local tables = require "utility.tables"
local text = require "utility.text"
local value = require "utility.declare.value"
local walk = require "utility.plan.walk"

local export = {}

local check_options = check.options { brain = check.name }

---Something that stays in Lua.
---@class utility.tune.Omission
---@field owner string Such as `action "flee"`.
---@field option string
---@field cure string Where `u.load` takes it.
---@field changes_choices boolean Whether the tools decide otherwise for the sheet than for the brain.

---It prints as the CSV.
---@class utility.tune.Sheet
---@field csv string
---@field omitted utility.tune.Omission[]

---@class utility.tune.Exporter
---@field plan utility.Plan
---@field rows table<string, string?>[]
---@field omitted utility.tune.Omission[]
---@field described table<integer, true> The inputs whose own columns have been filled.
---@field has_row table<integer, true> The inputs that are terms or gates.
---@field shadowed table<string, true> The facts that are fields, though an input has their name.
---@field referred integer[] The inputs that cells name, and that may need a row to define them.
---@field spellings table<string, table<string, string>> By column, the first name of each fold.
local Exporter = {}
Exporter.__index = Exporter

local Sheet = {
  __tostring = function(sheet)
    return sheet.csv
  end,
}

-- Of a brain's options, those whose omission has words of its own, or is no loss.
local DESCRIBED = { goals = true, select = true, position = true, name = true, facts = true }
local ALWAYS = "action weight rank aggregate input min max curve m k c b "

---@param omission utility.tune.Omission
---@return string
function export.describe(omission)
  return ("%s: a sheet cannot hold %s; %s"):format(omission.owner, omission.option, omission.cure)
end

---Notes it in the result and beside the last row.
---@param is "action"|"group"|"input"|"brain"
---@param name string?
---@param option string
---@param changes_choices boolean
function Exporter:omit(is, name, option, changes_choices)
  local cure = "give it to u.load in opts." .. (is == "brain" and is or is .. "s")
  local omission = { owner = value.label(is, name), option = option, cure = cure }
  omission.changes_choices = changes_choices
  self.omitted[#self.omitted + 1] = omission
  local row, note = self.rows[#self.rows], ("%s needs %s from Lua"):format(omission.owner, option)
  if row then
    row.notes = (row.notes and row.notes .. "; " or "") .. encoding.mend(note, "?")
  end
end

---An apostrophe keeps a spreadsheet from taking a name for a formula, a number or a date, and
---tells `u.load` that every byte after it counts.
---@param column string
---@param name string
---@return string
function Exporter:name(column, name)
  self.spellings[column] = self.spellings[column] or {}
  local fold, spellings = encoding.fold(name), self.spellings[column]
  if not spellings[fold] and encoding.decode(" " .. name .. " ") ~= " " .. name .. " " then
    local cure = "rename it, or it is read back as Windows-1252"
    local omission = { owner = column .. " " .. text.quote(name), cure = cure }
    omission.option, omission.changes_choices = "a name that is not plain UTF-8", true
    self.omitted[#self.omitted + 1] = omission
  end
  spellings[fold] = spellings[fold] or name
  local is_plain = name:find("^[A-Za-z_\195-\225\227-\238]")
    and name == encoding.trim(name)
    and spellings[fold] == name
    and fold ~= "true"
    and fold ~= "false"
    and not (column == "action" and columns.is_total(name))
    and not (column == "targets" and fold:find("^agent%.."))
  return is_plain and name or "'" .. name
end

---@param number number
---@return string
local function written(number)
  return number == -math.huge and "'-inf" or text.number(number)
end

---@param operand utility.plan.Operand
---@param owner string Whose field the option takes.
---@return string? cell Nil for a script's function, or its table indexed by the entity.
function Exporter:operand(operand, owner)
  if type(operand) == "number" then
    return written(operand)
  end
  local entry = self.plan.inputs[operand.input]
  local path = entry.field and fields.path(entry.field)
  -- An option's field shares the input of a term that reads the same, and will again.
  local is_shared = entry.of == owner and self.has_row[operand.input]
  local cell = path and not (entry.values or entry.default) and entry.of .. "." .. path or nil
  -- A C game names all its inputs. A script's table or function has only the path of its option.
  local is_nameless = entry.implied and (cell or entry.name:find(".", 1, true))
  if is_nameless or cell and (is_shared or entry.of ~= "context" and cell == entry.name) then
    return cell
  end
  self.referred[#self.referred + 1] = operand.input
  return (self:name("input", entry.name):gsub("^'?", "%0input.", 1))
end

---@param values table<any, number>
---@return string? cell Nil unless every key is a plain word.
local function values_cell(values)
  local entries = {}
  for key in pairs(values) do
    if type(key) ~= "string" or not key:find("^[^%c=;]+$") or key ~= encoding.trim(key) then
      return nil
    end
  end
  for i, key in ipairs(text.sorted_keys(values)) do
    entries[i] = key .. " = " .. text.number(values[key])
  end
  local cell = table.concat(entries, "; ")
  return cell:find("^[A-Za-z]") and cell or "'" .. cell
end

---Fills the columns that say how an input is fetched, on the first row that has it.
---@param row table<string, string?>
---@param entry utility.plan.Input
function Exporter:source(row, entry)
  local path = entry.field and fields.path(entry.field)
  local is_fetched = not input_kinds.by_name[entry.kind].of
  row.of = not is_fetched and entry.kind or entry.of ~= "agent" and entry.of or nil
  row.field = path and path ~= entry.name and self:name("field", path) or nil
  row.since = entry.action and self:name("since", entry.action)
  row.default = entry.default and written(entry.default)
  row.values = entry.values and values_cell(entry.values)
  if is_fetched and not path then
    local what = entry.space and "what it measures" or entry.get and "its function"
    self:omit("input", entry.name, what or "the table that it reads", false)
  end
  if entry.values and not row.values then
    self:omit("input", entry.name, "its values", false)
  end
end

---@param row table<string, string?>
---@param index integer
---@param range { lo: utility.plan.Operand?, hi: utility.plan.Operand? }
function Exporter:input(row, index, range)
  local entry = self.plan.inputs[index]
  row.input = self:name("input", entry.name)
  row.min = self:operand(range.lo or entry.lo, "agent")
  row.max = self:operand(range.hi or entry.hi, "agent")
  if not (row.min and row.max) then
    row.min, row.max = nil, nil
    self:omit("input", entry.name, "a range that reads a table", true)
  end
  if not self.described[index] then
    self.described[index] = true
    self:source(row, entry)
  end
end

---@param row table<string, string?>
---@param shape utility.plan.Curve
local function fill_curve(row, shape)
  row.curve, row.invert = shape.smooth and "spline" or shape.kind, shape.invert and "yes" or nil
  for _, key in ipairs(curves.keys) do
    row[key] = shape[key] and written(shape[key])
  end
  local points = {}
  for i, point in ipairs(shape.points or {}) do
    points[i] = ("(%s %s)"):format(written(point[1]), written(point[2]))
  end
  row.points = points[1] and table.concat(points, " ")
end

---The last row if it has no axis yet, else a new one.
---@return table<string, string?>
function Exporter:next_row()
  if self.rows[#self.rows].curve then
    self.rows[#self.rows + 1] = {}
  end
  return self.rows[#self.rows]
end

---@param action utility.plan.Action
function Exporter:terms(action)
  walk.terms(action.terms, function(term, depth)
    local row = self:next_row()
    local usual = term.aggregator or (self.plan.inputs[term.input] or term.terms[1]).name
    row.depth, row.curve = depth > 0 and written(depth) or nil, term.aggregator
    row.term = term.name ~= usual and self:name("term", term.name) or nil
    row.term_weight = term.weight ~= 1 and written(term.weight) or nil
    if term.curve then
      fill_curve(row, term.curve)
    end
    if term.input then
      self:input(row, term.input, term)
    end
    return depth + 1
  end, 0)
end

---@param is "action"|"group"
---@param own table An action or a group, as declared.
function Exporter:gates(is, own)
  walk.gates(own, function(index, option)
    if self.plan.inputs[index].kind == "gate" then
      self:omit(is, own.name, "the function in its " .. option, false)
    else
      local row = self:next_row()
      row.curve = option
      self:input(row, index, {})
    end
  end)
end

---What the rows of an action or a group say. A sheet has no row for the brain, so its options go on
---the outermost rows that hand them on. Defaults are left out within a group, which they would overrule.
---@param is "action"|"group"
---@param holder table
---@return table
function Exporter:stated(is, holder)
  local own = tables.copy(holder.own or holder)
  for _, option in ipairs(options.action) do
    local name, is_inherited = option.name, option.of_group == "inherited"
    local takes = is_inherited and not own.group or not is_inherited and is == "action"
    if option.brain_default ~= nil and takes and not (own[name] or own.fallback) then
      local is_usual = option.rule and self.plan[name] == option.brain_default
      own[name] = not is_usual and self.plan[name] or nil
    end
  end
  if holder.own then
    local shared = groups.resolve(self.plan, self.plan.groups[own.group])
    own.rank = (shared.rank or own.rank ~= 0) and own.rank or nil
    own.claim = (shared.claim or not shared.capacity or own.claim ~= own.name) and own.claim or nil
    own.capacity = (shared.capacity or not shared.claim or own.capacity ~= 1) and own.capacity
      or nil
  end
  return own
end

---@param row table<string, string?>
---@param is "action"|"group"
---@param own table
function Exporter:numbers(row, is, own)
  for _, column in ipairs(columns.list) do
    local name = column.name
    local given = column.of == "action" and column.rule and own[name] ---@type any
    row[name] = given == math.huge and "yes"
      or given and self:operand(given, column.field_of or "agent")
      or nil
    if given and not row[name] then
      self:omit(is, own.name, "its " .. name, true)
    end
  end
  row.aggregate = (is == "group" or own.group or own.terms[1]) and own.aggregate or nil
end

---@param is "action"|"group"
---@param own table
---@return string
function Exporter:targets(is, own)
  local list = self.plan.lists[own.list]
  local path = list.kind == "field" and fields.path(list.value)
  local cell = path and "agent." .. path or self:name("targets", list.name)
  if list.kind ~= "context" and not path then
    self:omit(is, own.name, "its targets", false)
  end
  return cell
end

---@param listed utility.plan.Condition[]
---@return string
function Exporter:conditions(listed)
  local items, is_plain = {}, true
  for i, condition in ipairs(listed) do
    local name = condition.fact
    local is_field = self.shadowed[name]
    items[i] = conditions.written { fact = name, value = condition.value, is_field = is_field }
    is_plain = self:name("fact", name) == name and is_plain
  end
  return (is_plain and "" or "'") .. table.concat(items, ", ")
end

---The rows of an action or a group.
---@param is "action"|"group"
---@param holder table
function Exporter:rows_of(is, holder)
  local row, own = {}, self:stated(is, holder)
  self.rows[#self.rows + 1] = row
  self:numbers(row, is, own)
  row.action = self:name("action", own.name)
  row.group = own.group and self:name("action", self.plan.groups[own.group].name)
  for _, option in ipairs(options.action) do
    local name, given = option.name, own[option.name]
    if given and not columns.by_name[name] then
      self:omit(is, own.name, "its " .. name, option.affects ~= "hooks")
    elseif given ~= nil and option.kind == "flag" then
      row[name] = given and "yes" or "no"
    elseif given and option.kind == "name" then
      row[name] = self:name(name, given)
    elseif given and option.kind == "conditions" then
      row[name] = self:conditions(given)
    elseif own.list and option.kind == "targets" then
      row[name] = self:targets(is, own)
    end
  end
  self:terms(own)
  self:gates(is, own)
end

---Each group comes just before its first action.
function Exporter:actions()
  local is_written = {}
  for _, action in ipairs(self.plan.actions) do
    for _, group in ipairs(groups.around(self.plan, action)) do
      if not is_written[group] then
        is_written[group] = true
        self:rows_of("group", group)
      end
    end
    self:rows_of("action", action)
  end
end

---A row for each fact that is read from an input.
function Exporter:facts()
  for _, fact in ipairs(self.plan.facts or {}) do
    if self.plan.inputs[fact.input].kind == "gate" then
      self:omit(
        "brain",
        self.plan.name,
        "the function of its fact " .. text.quote(fact.name),
        false
      )
    elseif fact.is_mapped then
      self.rows[#self.rows + 1] = { fact = self:name("fact", fact.name), curve = "define" }
      self:input(self.rows[#self.rows], fact.input, {})
    end
  end
end

---A row for each input that only cells name. Its range may name more.
function Exporter:definitions()
  for _, index in ipairs(self.referred) do
    if not self.described[index] then
      self.rows[#self.rows + 1] = { curve = "define" }
      self:input(self.rows[#self.rows], index, {})
    end
  end
end

function Exporter:brain_options()
  local plan, axes = self.plan, {}
  for i, axis in ipairs(plan.position) do
    axes[i] = fields.path(axis.field) or "?"
  end
  local goals = {}
  for i, goal in ipairs(plan.goals) do
    goals[i] = text.quote(goal.name)
  end
  local function omit(is_set, option, changes_choices)
    if is_set then
      self:omit("brain", plan.name, option, changes_choices)
    end
  end
  omit(goals[1], "its goals, " .. table.concat(goals, ", "), true)
  omit(plan.select.kind ~= "best", ("its select (%s)"):format(plan.select.kind), true)
  omit(table.concat(axes, " ") ~= "x y", "its position", false)
  for _, option in ipairs(options.brain) do
    local is_told = option.brain_default ~= nil or DESCRIBED[option.name]
    omit(not is_told and plan[option.name] ~= option.default, "its " .. option.name, true)
  end
end

---Only the usual columns and those in use.
---@param rows table<string, string?>[]
---@return string
local function to_csv(rows)
  local used, names, header = {}, {}, {}
  for _, row in ipairs(rows) do
    for name in pairs(row) do
      used[name] = true
    end
  end
  for name in ALWAYS:gmatch("%S+") do
    used[name] = true
  end
  for _, column in ipairs(columns.list) do
    if used[column.name] then
      names[#names + 1], header[#names + 1] = column.name, column.marked or column.name
    end
  end
  if used.notes then
    names[#names + 1], header[#names + 1] = "notes", "notes"
  end
  local lines = { csv.line(header) }
  for _, row in ipairs(rows) do
    local cells = {}
    for i, name in ipairs(names) do
      cells[i] = row[name] or ""
    end
    lines[#lines + 1] = csv.line(cells)
  end
  return csv.marked(table.concat(lines))
end

---@param plan utility.Plan
---@return table<integer, true>
local function inputs_with_rows(plan)
  local found = {}
  for _, action in ipairs(plan.actions) do
    walk.inputs(plan, action, function(index, role)
      found[index] = found[index] or role == "term" or role == "gate" or nil
    end)
  end
  return found
end

---@param plan utility.Plan
---@return table<string, true>
local function shadowed_facts(plan)
  local found, inputs = {}, tables.by_name(plan.inputs)
  for _, fact in ipairs(plan.facts or {}) do
    local namesake = inputs[fact.name] --[[@as utility.plan.Input?]]
    found[fact.name] = not fact.is_mapped and namesake and not namesake.implied or nil
  end
  return found
end

---@param subject utility.Subject
---@param given? { brain: string? } Which of a project's brains.
---@return utility.tune.Sheet
function export.run(subject, given)
  local name = check_options("export", given).brain
  local spec = value.spec(project.brain(project.of("export", subject), "export", name).value)
  local self = { plan = spec.plan, rows = {}, omitted = {}, described = {}, spellings = {} }
  self.has_row, self.referred = inputs_with_rows(spec.plan), {}
  self.shadowed = shadowed_facts(spec.plan)
  setmetatable(self, Exporter)
  self:actions()
  self:facts()
  self:definitions()
  self.rows[#self.rows + 1] = {}
  self:brain_options()
  if not next(self.rows[#self.rows]) then
    self.rows[#self.rows] = nil
  end
  return setmetatable({ csv = to_csv(self.rows), omitted = self.omitted }, Sheet)
end

return export
