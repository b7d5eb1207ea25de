-- The settings of a tuning file, and what they do to brains and adverts. Each member takes its own
-- lines, whoever else there is, so a game and its tools agree. All of these throw as `check.fail` does.

local advert = require "utility.declare.advert"
local check = require "utility.declare.check"
local encoding = require "utility.files.encoding"
local numeral = require "utility.files.numeral"
local project = require "utility.declare.project"
local text = require "utility.text"
local tuning_line = require "utility.files.tuning.line"
local tuning_paths = require "utility.files.tuning.paths"
local value = require "utility.declare.value"

local settings = {}

settings.VERSION = 1
settings.AMBIGUOUS = "%s could mean two numbers; rename what has a / in its name"

---@class utility.files.SettingLine
---@field place string
---@field line integer
---@field setting utility.files.Setting

---@class utility.files.Settings
---@field name string The file's.
---@field entries utility.files.SettingLine[]
---@field index utility.files.PathIndex

---What a file asks of one member, by its own paths.
---@class utility.files.Assigned
---@field changes table<string, number>
---@field lines table<string, integer>

---@param name string
---@param bytes string
---@return string
local function decode(name, bytes)
  local source, reason = encoding.decode(bytes)
  if not source then
    check.fail(text.printable(name), "%s", reason)
  end
  return source --[[@as string]]
end

---@param name string
---@param bytes string
---@return utility.files.Settings
function settings.read(name, bytes)
  local found, typed, marks = {}, {}, {}
  for number, line in ipairs(tuning_line.all(decode(name, bytes))) do
    local place, trimmed = ("%s: line %d"):format(text.printable(name), number), encoding.trim(line)
    local version = tonumber(trimmed:match("^# utility tuning (%d+)$") or settings.VERSION)
    if version > settings.VERSION then
      check.fail(place, "the file is of a newer version than %d; upgrade utility", settings.VERSION)
    elseif not tuning_line.is_remark(trimmed) then
      check.at_most(place, "bytes", #line, tuning_line.LONGEST, "write one setting on each line")
      local setting = tuning_line.split(trimmed) or tuning_line.refuse(place, trimmed)
      ---@cast setting -nil
      numeral.note_mark(marks, setting.number)
      found[#found + 1] = { place = place, line = number, setting = setting }
      typed[#found] = setting.path
    end
  end
  for _, entry in ipairs(found) do
    local number = entry.setting.number
    if number.grouped and not marks[number.mark] and (number.mark == "," or marks[","]) then
      check.fail(entry.place, "%s", numeral.ambiguity(entry.setting.typed, number))
    end
  end
  return { name = name, entries = found, index = tuning_paths.index(typed) }
end

---A line with the member's name wins over one without.
---@param file utility.files.Settings
---@param member utility.declare.Member
---@param matches utility.files.Match[]
---@return utility.files.Assigned
local function assign_to(file, member, matches)
  local changes, lines, set_by, slots = {}, {}, {}, project.layout(member).by_path
  for _, match in ipairs(matches) do
    local entry, path, prefix = file.entries[match.at], match.path, match.prefix or ""
    local number = entry.setting.number.value
    local shown = text.quote(match.prefix and project.prefixed(member, path) or path)
    if set_by[path] == prefix and changes[path] ~= number then
      local format = "%s was set to %s on line %d; keep one of the two"
      check.fail(entry.place, format, shown, text.number(changes[path]), lines[path])
    end
    changes[path] = check.number(entry.place, shown, number, slots[path].rule)
    lines[path], set_by[path] = entry.line, prefix
  end
  return { changes = changes, lines = lines }
end

---@param file utility.files.Settings
---@param matches utility.files.Match[]
---@param prefixes table<integer, string> For each entry that is taken, the name that it starts with.
local function take(file, matches, prefixes)
  for _, match in ipairs(matches) do
    local entry, prefix = file.entries[match.at], match.prefix or ""
    if (prefixes[match.at] or prefix) ~= prefix then
      check.fail(entry.place, settings.AMBIGUOUS, text.quote(entry.setting.path))
    end
    prefixes[match.at] = prefix
  end
end

---Variants share their matches, and so what is assigned to them.
---@param file utility.files.Settings
---@param members utility.declare.Member[]
---@return table<utility.declare.Member, utility.files.Assigned> assigned
---@return utility.files.SettingLine[] unmatched Those that none of them takes.
function settings.assign(file, members)
  local assigned, by_matches, prefixes, unmatched = {}, {}, {}, {}
  for _, member in ipairs(members) do
    local matches = tuning_paths.matches(file.index, member)
    if not by_matches[matches] then
      take(file, matches, prefixes)
      by_matches[matches] = assign_to(file, member, matches)
    end
    assigned[member] = by_matches[matches]
  end
  for at, entry in ipairs(file.entries) do
    unmatched[#unmatched + 1] = not prefixes[at] and entry or nil
  end
  return assigned, unmatched
end

---A world may run thousands of variants, or of adverts with one name.
---@param members utility.declare.Member[]
---@return utility.declare.Member[]
local function one_of_each_name(members)
  local distinct, seen = {}, {}
  for _, member in ipairs(members) do
    local key = member.name or project.layout(member)
    distinct[#distinct + 1], seen[key] = not seen[key] and member or nil, true
  end
  return distinct
end

---Refuses the unmatched lines, but for those that may be meant for other members.
---@param unmatched utility.files.SettingLine[]
---@param members utility.declare.Member[]
---@param is_partial boolean Whether there may be others.
---@param on_doubt? fun(message: string) Told, in place of a refusal, of one that may be meant for these.
---@return string[] paths Of those passed over.
function settings.pass_over(unmatched, members, is_partial, on_doubt)
  local passed = {}
  members = one_of_each_name(members)
  for i, entry in ipairs(unmatched) do
    local typed = entry.setting.path
    if not (is_partial and tuning_paths.is_for_others(members, typed)) then
      tuning_paths.refuse(entry.place, members, typed)
    end
    local doubt = tuning_paths.doubt(members, typed)
    if doubt and on_doubt then
      on_doubt(entry.place .. ": " .. doubt)
    elseif doubt then
      check.fail(entry.place, "%s", doubt)
    end
    passed[i] = typed
  end
  return passed
end

---Numbers that are each legal may clash, as points out of order do. That is put down to the first
---line that sets one of the numbers which the message is about.
---@param name string
---@param reason string
---@param lines table<string, integer>
local function refuse_clash(name, reason, lines)
  local first
  for path, line in pairs(lines) do
    local owner = text.quote(path:match("^(.*)%.") or path)
    local holder = text.quote(path:match("^(.*)%..*%.weight$") or path)
    if reason:sub(1, #owner) == owner or reason:sub(1, #holder) == holder then
      first = math.min(first or line, line)
    end
  end
  check.fail(text.printable(name) .. (first and ": line " .. first or ""), "%s", reason)
end

---The member's value with its numbers from the file. It remembers what it was made from.
---@param file utility.files.Settings
---@param member utility.declare.Member
---@param assigned utility.files.Assigned
---@return any tuned
function settings.tune(file, member, assigned)
  local tuned, reason = project.vary(member, assigned.changes)
  if reason then
    refuse_clash(file.name, reason, assigned.lines)
  end
  value.spec(tuned).tuned = { from = member.value, path = file.name }
  if member.is == "advert" then
    advert.program(tuned) -- So that the core refuses it now, if at all.
  end
  return tuned
end

return settings
