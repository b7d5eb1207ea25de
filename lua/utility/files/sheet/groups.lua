-- The groups of a spreadsheet. A name that the column `u.group` has is a group, and the rows that have
-- that name as their action are the group's own.

local check = require "utility.declare.check"
local columns = require "utility.files.sheet.columns"
local entries = require "utility.files.sheet.entries"
local limits = require "utility.plan.limits"
local rows = require "utility.files.sheet.rows"
local tables = require "utility.tables"
local text = require "utility.text"

local groups = {}

---@param named utility.files.Entries
---@param entry utility.files.ActionEntry
---@return utility.files.ActionEntry?
local function group_of(named, entry)
  local name, row = entry.options.group, entry.rows.group
  local group = name and entries.find(named, row, "group", name)
  if name and not group then
    local cure = text.did_you_mean(name, tables.names(named.list))
      or "; add a row that has this name as its action"
    check.fail(rows.place(row, "group"), "the group %s has no row%s", text.quote(name), cure)
  end
  return group
end

---Refuses a group that is in itself, and nesting that is too deep to follow.
---@param entry utility.files.ActionEntry
---@param parents table<utility.files.ActionEntry, utility.files.ActionEntry>
local function check_nesting(entry, parents)
  local inner, names, is_seen = entry, {}, {}
  while parents[inner] do
    local place = rows.place(inner.rows.group, "group")
    names[#names + 1], is_seen[inner] = text.quote(inner.name), true
    inner = parents[inner]
    if is_seen[inner] then
      local format =
        "%s in %s puts a group in itself; on its own rows, name only the group around it"
      check.fail(place, format, table.concat(names, " in "), text.quote(inner.name))
    end
    check.at_most(place, "levels of groups", #names, limits.group_depth, "merge some")
  end
end

---@param entry utility.files.ActionEntry
---@param member utility.files.ActionEntry One that makes it a group.
local function refuse_options_of_actions(entry, member)
  for _, column in ipairs(columns.list) do
    local given = entry.options[column.name] or column.kind == "conditions" and entry[column.name]
    if given and not column.of_group then
      local format = "%s is a group, as row %d says, and a group has no %s; give it to its actions"
      local place = rows.place(entry.rows[column.name], column.name)
      check.fail(place, format, text.quote(entry.name), member.rows.group.number, column.name)
    elseif not column.of_group then
      entry.options[column.name] = nil -- A column of checkboxes says no in every row.
    end
  end
end

---Gives each group its `members`. A group stands where its first action does, so its own rows may be
---anywhere, and grouping neighbours changes no tie.
---@param named utility.files.Entries Actions and groups.
---@return { outermost: utility.files.ActionEntry[], action: utility.files.ActionEntry[], group: utility.files.ActionEntry[] }
function groups.arrange(named)
  local parents, is_placed, found = {}, {}, { outermost = {}, action = {}, group = {} }
  for _, entry in ipairs(named.list) do
    parents[entry] = group_of(named, entry)
  end
  for _, entry in ipairs(named.list) do
    local group = parents[entry]
    check_nesting(entry, parents)
    if group and not group.members then
      refuse_options_of_actions(group, entry)
      group.members = {}
    end
  end
  for _, entry in ipairs(named.list) do
    table.insert(entry.members and found.group or found.action, entry)
    local inner = not entry.members and entry or nil
    while inner and not is_placed[inner] do
      table.insert(parents[inner] and parents[inner].members or found.outermost, inner)
      is_placed[inner] = true
      inner = parents[inner]
    end
  end
  return found
end

return groups
