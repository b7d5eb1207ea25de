-- A brain as a spreadsheet that `u.load` reads back, and a list of what the sheet cannot hold.

local check = require "utility.declare.check"
local columns = require "utility.files.sheet.columns"
local csv = require "utility.files.sheet.csv"
local curves = require "utility.plan.curves"
local encoding = require "utility.files.encoding"
local field = require "utility.declare.field"
local input_kinds = require "utility.plan.input_kinds"
local options = require "utility.plan.options"
local project = require "utility.declare.project"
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
---@field spellings table<string, table<string, string>> By column, the first name of each fold.
local Exporter = {}
Exporter.__index = Exporter

local Sheet = {
  __tostring = function(sheet)
    return sheet.csv
  end,
}

-- Of a brain's options, those whose omission has words of its own, or is no loss.
local DESCRIBED = { goals = true, select = true, position = true, name = true }
local ALWAYS = "action weight rank aggregate input min max curve m k c b "

---@param omission utility.tune.Omission
---@return string
function export.describe(omission)
  return ("%s: a sheet cannot hold %s; %s"):format(omission.owner, omission.option, omission.cure)
end

---Notes it in the result and beside the last row.
---@param is "action"|"input"|"brain"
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
    and not (column == "targets" and fold:find("^agent%.."))
  return is_plain and name or "'" .. name
end

---@param number number
---@return string
local function written(number)
  return number == -math.huge and "'-inf" or text.number(number)
end

---@param operand utility.plan.Operand
---@param owner? string Whose field it may be.
---@return string? cell Nil for a function, or a table indexed by the entity.
function Exporter:operand(operand, owner)
  if type(operand) == "number" then
    return written(operand)
  end
  local entry = self.plan.inputs[operand.input]
  local path = entry.field and field.path(entry.field)
  return path and owner .. "." .. path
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
  local path = entry.field and field.path(entry.field)
  local is_fetched = not input_kinds.by_name[entry.kind].of
  row.of = not is_fetched and entry.kind or entry.of ~= "agent" and entry.of or nil
  row.field = path and path ~= entry.name and self:name("field", path) or nil
  row.since = entry.action and self:name("since", entry.action)
  row.default = entry.default and written(entry.default)
  row.values = entry.values and values_cell(entry.values)
  if is_fetched and not path then
    self:omit("input", entry.name, entry.get and "its function" or "the table that it reads", false)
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

---The action's own row if it has no axis yet, else a new one.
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

---@param action utility.plan.Action
function Exporter:gates(action)
  walk.gates(action, function(index, option)
    if self.plan.inputs[index].kind == "gate" then
      self:omit("action", action.name, "the function in its " .. option, false)
    else
      local row = self:next_row()
      row.curve = option
      self:input(row, index, {})
    end
  end)
end

---A sheet has no row for the brain, so what an action inherits is written out.
---@param row table<string, string?>
---@param action utility.plan.Action
function Exporter:numbers(row, action)
  local plan = self.plan
  for _, column in ipairs(columns.list) do
    local name = column.name
    local given = column.of == "action" and column.rule and action[name] ---@type any
    if column.rule and column.brain_default and not (given or action.fallback) then
      given = plan[name] ~= column.brain_default and plan[name]
    end
    row[name] = given == math.huge and "yes"
      or given and self:operand(given, column.varies_with)
      or nil
    if given and not row[name] then
      self:omit("action", action.name, "its " .. name, true)
    end
  end
  row.aggregate = action.terms[1] and (action.aggregate or plan.aggregate)
end

---@param list utility.plan.List
---@param action utility.plan.Action
---@return string
function Exporter:targets(list, action)
  local path = list.kind == "field" and field.path(list.value)
  local cell = path and "agent." .. path or self:name("targets", list.name)
  if list.kind ~= "context" and not path then
    self:omit("action", action.name, "its targets", false)
  end
  return cell
end

---@param action utility.plan.Action
function Exporter:action(action)
  local row = {}
  self.rows[#self.rows + 1] = row
  self:numbers(row, action)
  row.action = self:name("action", action.name)
  for _, option in ipairs(options.action) do
    local name, given = option.name, action[option.name]
    if given and not columns.by_name[name] then
      self:omit("action", action.name, "its " .. name, option.affects ~= "hooks")
    elseif given and option.kind == "flag" then
      row[name] = "yes"
    elseif given and option.kind == "name" then
      row[name] = self:name(name, given)
    elseif action.list and option.kind == "targets" then
      row[name] = self:targets(self.plan.lists[action.list], action)
    end
  end
  self:terms(action)
  self:gates(action)
end

function Exporter:brain_options()
  local plan, axes = self.plan, {}
  for i, axis in ipairs(plan.position) do
    axes[i] = field.path(axis.field) or "?"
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
    local is_told = option.brain_default or DESCRIBED[option.name]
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

---@param subject utility.Subject
---@param given? { brain: string? } Which of a project's brains.
---@return utility.tune.Sheet
function export.run(subject, given)
  local name = check_options("export", given).brain
  local spec = value.spec(project.brain(project.of("export", subject), "export", name).value)
  local self = { plan = spec.plan, rows = {}, omitted = {}, described = {}, spellings = {} }
  setmetatable(self, Exporter)
  for _, action in ipairs(spec.plan.actions) do
    self:action(action)
  end
  self.rows[#self.rows + 1] = {}
  self:brain_options()
  if not next(self.rows[#self.rows]) then
    self.rows[#self.rows] = nil
  end
  return setmetatable({ csv = to_csv(self.rows), omitted = self.omitted }, Sheet)
end

return export
