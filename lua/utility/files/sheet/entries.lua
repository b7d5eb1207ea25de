-- Gathers the rows of a spreadsheet by action, input and fact. A group is still an action here.

local cell = require "utility.files.sheet.cell"
local check = require "utility.declare.check"
local columns = require "utility.files.sheet.columns"
local encoding = require "utility.files.encoding"
local rows = require "utility.files.sheet.rows"
local text = require "utility.text"
local value = require "utility.declare.value"

local entries = {}

entries.GATES = { "when", "filter" }
entries.CONDITIONS = { "needs", "gives" }

---@class utility.files.ActionEntry: utility.files.Entry
---@field axes utility.files.Axis[]
---@field when utility.files.Axis[]
---@field filter utility.files.Axis[]
---@field define utility.files.Axis[] Rows that only describe an input.
---@field members? utility.files.ActionEntry[] If it is a group.
---@field needs? table<string, boolean>
---@field gives? table<string, boolean>

---@class utility.files.FactEntry: utility.files.Entry
---@field axis? utility.files.Axis The row that has it in `u.fact`.
---@field needed_in? utility.files.Row The first that needs it without saying that it is a field.

---The actions, inputs or facts of a sheet, in the order in which they first appear.
---@alias utility.files.Entries { list: any[], by_name: table<string, any>, by_fold: table<string, any> }

---The entry of a name in a cell, if there is one. Two spellings of one name would silently be two things.
---@param known utility.files.Entries
---@param row utility.files.Row
---@param column string
---@param name string
---@return any entry
function entries.find(known, row, column, name)
  local namesake = not known.by_name[name] and known.by_fold[encoding.fold(name)]
  if namesake and not row.cells[column]:find("^'") then
    local format = "%s is spelt %s in row %d; spell both alike, or start it with ' if they differ"
    local place = rows.place(row, column)
    check.fail(place, format, text.quote(name), text.quote(namesake.name), namesake.row.number)
  end
  return known.by_name[name]
end

---The entry that a cell names, which is added if it is new.
---@param known utility.files.Entries
---@param row utility.files.Row
---@param column string
---@param name? string Default: the cell's value.
---@return any entry Nil if the cell is empty.
local function entry_named(known, row, column, name)
  name = name or cell.read(row, column)
  if name and not entries.find(known, row, column, name) then
    local entry = { name = name, row = row, options = {}, rows = {} }
    entry.axes, entry.when, entry.filter, entry.define = {}, {}, {}, {}
    known.list[#known.list + 1], known.by_name[name] = entry, entry
    known.by_fold[encoding.fold(name)] = entry
  end
  return known.by_name[name]
end

---A cell's value, with the input's entry for `input.name`.
---@param inputs utility.files.Entries
---@param row utility.files.Row
---@param column string
---@return any
local function linked(inputs, row, column)
  local given = cell.read(row, column)
  local is_reference = type(given) == "table" and columns.by_name[column].varies_with
  return is_reference and entry_named(inputs, row, column, given.input) or given
end

---Takes a row's options for its action or its input. They may be repeated, but must agree.
---@param entry utility.files.Entry?
---@param inputs utility.files.Entries
---@param row utility.files.Row
---@param of "action"|"input"
local function take_options(entry, inputs, row, of)
  for _, column in ipairs(columns.list) do
    local name, given = column.name, nil
    if column.of == of and column.kind ~= "gates" and column.kind ~= "conditions" then
      given = linked(inputs, row, name)
    end
    local earlier = given ~= nil and entry and entry.rows[name]
    if not entry then
      if given ~= nil then
        check.fail(rows.place(row, name), "it belongs to an input, but the row names none")
      end
    elseif earlier and entry.options[name] ~= given and earlier.cells[name] ~= row.cells[name] then
      local format = "%s has %s %s in row %d, but %s here; keep one%s"
      local cure = name == "weight" and ', or weigh terms in a column "term_weight"' or ""
      local before, now = text.quote(earlier.cells[name]), text.quote(row.cells[name])
      local label = value.label(of, entry.name)
      check.fail(rows.place(row, name), format, label, name, before, earlier.number, now, cure)
    elseif given ~= nil and not earlier then
      entry.options[name], entry.rows[name] = given, row
    end
  end
end

---Those on an action's rows add up.
---@param owner utility.files.ActionEntry
---@param facts utility.files.Entries
---@param row utility.files.Row
---@param column "needs"|"gives"
local function take_conditions(owner, facts, row, column)
  for _, condition in ipairs(cell.read(row, column) or {}) do
    local fact, values = entry_named(facts, row, column, condition.fact), owner[column] or {}
    if values[fact.name] == not condition.value then
      local format = "%s %s %s both true and false; keep one"
      local label = value.label("action", owner.name)
      check.fail(rows.place(row, column), format, label, column, text.quote(fact.name))
    end
    values[fact.name], owner[column], owner.rows[column] = condition.value, values, row
    fact.needed_in = fact.needed_in or column == "needs" and not condition.is_field and row or nil
  end
end

---@param fact utility.files.FactEntry
---@param axis utility.files.Axis
local function take_fact(fact, axis)
  local row, name = axis.row, text.quote(fact.name)
  if not axis.input then
    check.fail(rows.place(row, "input"), "it is empty; name the input that %s is read from", name)
  elseif axis.kind ~= "define" then
    local format = "the row of the fact %s is no term and no gate; empty the cell"
    check.fail(rows.place(row, "curve"), format, name)
  elseif fact.axis then
    local format = "%s is read from row %d too; keep one"
    check.fail(rows.place(row, "fact"), format, name, fact.axis.row.number)
  end
  fact.axis = axis
end

---An input's own range is that of a row which has no term: a gate, or a definition. Else it is that
---of its first term, unless that names an input, which may in turn name this one.
---@param axis utility.files.Axis
local function offer_range(axis)
  local entry, is_own = axis.input, columns.is_termless[axis.kind]
  local names_input = type(axis.ends[1]) == "table" or type(axis.ends[2]) == "table"
  if entry and not entry.has_own_range and (is_own or not (entry.range or names_input)) then
    entry.range, entry.has_own_range = axis.ends, is_own
  end
end

---@param owner utility.files.ActionEntry
---@param axis utility.files.Axis
local function add_axis(owner, axis)
  offer_range(axis)
  if axis.input and axis.kind == "define" then
    axis.input.is_defined = true
  end
  table.insert(columns.is_termless[axis.kind] and owner[axis.kind] or owner.axes, axis)
end

---@param owner utility.files.ActionEntry
---@param inputs utility.files.Entries
---@param row utility.files.Row
---@param fact? utility.files.FactEntry
local function take_axes(owner, inputs, row, fact)
  local entry = entry_named(inputs, row, "input")
  local kind = cell.read(row, "curve") or fact and "define"
  take_options(entry, inputs, row, "input")
  if entry or kind then
    local ends = { linked(inputs, row, "min"), (linked(inputs, row, "max")) }
    local depth = math.floor(cell.read(row, "depth") or 0)
    local axis = { row = row, kind = kind or "linear", depth = depth, input = entry, ends = ends }
    add_axis(owner, axis)
    if fact then
      take_fact(fact, axis)
    end
  end
  for _, column in ipairs(not entry and not kind and columns.list or {}) do
    if column.of == "term" and column.name ~= "action" and cell.read(row, column.name) then
      check.fail(
        rows.place(row, "input"),
        "it is empty, but the row has a %s; name the input",
        column.name
      )
    end
  end
  for _, gate in ipairs(entries.GATES) do
    local asked, last = entry_named(inputs, row, gate), owner[gate][#owner[gate]]
    if asked and not (last and last.input == asked) then
      local bare = { table = row.table, number = row.number, cells = {} }
      add_axis(owner, { row = bare, kind = gate, depth = 0, input = asked, ends = {} })
    end
  end
end

---@return utility.files.Entries
local function no_entries()
  return { list = {}, by_name = {}, by_fold = {} }
end

---@param table_read utility.files.SheetTable
---@return utility.files.Entries actions
---@return utility.files.Entries inputs
---@return utility.files.Entries facts
function entries.gather(table_read)
  local actions, inputs, facts, owner = no_entries(), no_entries(), no_entries(), nil
  for _, row in ipairs(table_read.rows) do
    owner = entry_named(actions, row, "action") or owner
    if not owner then
      local cure = row.cells.fact and "; put the row of a fact under any action" or ""
      check.fail(rows.place(row, "action"), "it is empty, and no row above names an action%s", cure)
    end
    take_options(owner, inputs, row, "action")
    for _, column in ipairs(entries.CONDITIONS) do
      take_conditions(owner, facts, row, column)
    end
    take_axes(owner, inputs, row, entry_named(facts, row, "fact"))
  end
  return actions, inputs, facts
end

return entries
