-- A spreadsheet as a brain: declares what its rows say, with what the game attaches.
-- docs/reference/files.md has the format. Mistakes are thrown by `check.fail`.

local action = require "utility.declare.action"
local brain = require "utility.declare.brain"
local check = require "utility.declare.check"
local encoding = require "utility.files.encoding"
local entries = require "utility.files.sheet.entries"
local facts = require "utility.files.sheet.facts"
local group = require "utility.declare.group"
local groups = require "utility.files.sheet.groups"
local inputs = require "utility.files.sheet.inputs"
local rows = require "utility.files.sheet.rows"
local runtime = require "utility.runtime"
local tables = require "utility.tables"
local terms = require "utility.files.sheet.terms"
local text = require "utility.text"
local value = require "utility.declare.value"

local sheet = {}

local MISPLACED = {
  action = "opts.actions names %s, but column u.group makes it a group; move it to opts.groups",
  group = "opts.groups names %s, but nothing is in it; name it in column u.group of its actions",
}

---Hands each entry what the game gave under its name. Many sheets may share one table of inputs,
---so one that is left over is a mistake only if it looks like a misspelling.
---@param place string
---@param list utility.files.Entry[]
---@param given table<string, any>
---@param of "action"|"group"|"input"
---@param others utility.files.Entry[] For an action the groups, and for a group the actions.
local function attach(place, list, given, of, others)
  local names, taken, bare = text.sorted_keys(given), {}, {}
  local match, by_name = encoding.matcher(names), tables.by_name(list)
  for _, entry in ipairs(list) do
    local name = match(entry.name)
    if name and (name == entry.name or not by_name[name]) then
      entry.attached, taken[name] = given[name], true
    else
      bare[#bare + 1] = entry.name
    end
  end
  for _, entry in ipairs(others) do
    local name = match(entry.name)
    if name and not taken[name] then
      check.fail(rows.place(entry.row), MISPLACED[of], text.quote(name))
    end
  end
  for _, name in ipairs(names) do
    local is_near = not taken[name] and text.nearest(name, bare, math.floor(#name / 4))
    if is_near or (of ~= "input" and not taken[name]) then
      local cure = text.did_you_mean(name, bare) or "; add its rows, or leave it out"
      check.fail(place, "opts.%ss names %s, which the sheet lacks%s", of, text.quote(name), cure)
    end
  end
end

---A row with nothing but a name is an action that always scores 1. A section's title, a footer or a
---label for a definition looks the same, and must not become one unnoticed.
---@param entry utility.files.ActionEntry
local function refuse_title(entry)
  local typed = entry.row.cells.action
  local is_bare = not (entry.axes[1] or entry.when[1] or next(entry.rows) or entry.attached)
  local is_prose = typed:find("^[-=*[(]") or typed:find(":") or typed:find(" .* .* ")
  if is_bare and is_prose and not typed:find("^'") then
    local format = "%s stands alone; start a title with #, or give an action a weight"
    check.fail(rows.place(entry.row, "action"), format, text.quote(entry.name))
  elseif is_bare and entry.define[1] and entry.define[1].row == entry.row then
    local format = "%s only defines an input; empty the cell, or give the action a weight"
    check.fail(rows.place(entry.row, "action"), format, text.quote(entry.name))
  end
end

---A definition that has `listed`, and then all that the game attached.
---@param listed any[]
---@param attached table
---@return table
local function joined(listed, attached)
  local count = #listed
  for key, item in pairs(attached) do
    listed[type(key) == "number" and key + count or key] = item
  end
  return listed
end

---The sheet's cells win over what the game attaches, except for `targets`; terms, gates and
---facts add up.
---@param entry utility.files.ActionEntry
---@return utility.Action|utility.Group
local function declare(entry)
  local attached, listed = inputs.attached(entry), terms.of(entry.axes) --[[@as table]]
  for _, axis in ipairs(entry.define) do
    terms.input_alone(axis)
  end
  for _, member in ipairs(entry.members or {}) do
    listed[#listed + 1] = declare(member)
  end
  local definition = joined(listed, attached)
  for _, name in ipairs(text.sorted_keys(entry.options)) do
    local place, given = rows.place(entry.rows[name], name), entry.options[name]
    definition[name] = check.at(place, inputs.operand, given)
  end
  facts.add_conditions(entry, definition)
  definition.group, definition.targets = attached.group, attached.targets or definition.targets
  for _, gate in ipairs(entries.GATES) do
    local gates, more = {}, attached[gate]
    for i, axis in ipairs(entry[gate]) do
      gates[i] = terms.input_alone(axis)
    end
    definition[gate] = tables.append(gates, type(more) == "table" and more or { more })
  end
  local new = entry.members and group.new or action.new
  return check.at(rows.place(entry.row), new, entry.name, definition)
end

---The row of the action, group or input that a message from `u.brain` starts with.
---@param message string
---@param lists table<string, utility.files.Entry[]>
---@return string?
local function place_named(message, lists)
  for _, of in ipairs { "action", "group", "input" } do
    for _, entry in ipairs(lists[of]) do
      local label = value.label(of, entry.name)
      if message:sub(1, #label) == label then
        return rows.place(entry.row)
      end
    end
  end
  return nil
end

---Whether a file of no telling name is a spreadsheet.
---@param bytes string
---@return boolean
function sheet.resembles(bytes)
  local source = encoding.decode(bytes)
  return not source or (rows.has_header(source) and not runtime.is_source(source))
end

---@param path string
---@param bytes string
---@param options utility.LoadOptions
---@return utility.Brain
function sheet.brain(path, bytes, options)
  local name, source, reason = text.printable(path), encoding.decode(bytes)
  if not source then
    check.fail(name, "%s", reason)
  end
  local named, used, stated = entries.gather(rows.read(name, source --[[@as string]]))
  local found, listed = groups.arrange(named), {}
  attach(name, found.action, options.actions or {}, "action", found.group)
  attach(name, found.group, options.groups or {}, "group", found.action)
  attach(name, used.list, options.inputs or {}, "input", {})
  for _, entry in ipairs(found.action) do
    refuse_title(entry)
  end
  for i, entry in ipairs(found.outermost) do
    listed[i] = declare(entry)
  end
  local definition = joined(listed, options.brain or {})
  definition.facts = facts.mapping(stated, used, options)
  local made, message = check.try(brain.new, definition)
  if message then
    local lists = { action = found.action, group = found.group, input = used.list }
    check.fail(place_named(message, lists) or name, "%s", message)
  end
  return made
end

return sheet
