-- The text of a tuning file that a tool writes: new numbers among the lines that it had.

local encoding = require "utility.files.encoding"
local numeral = require "utility.files.numeral"
local project = require "utility.declare.project"
local tables = require "utility.tables"
local text = require "utility.text"
local tuning_line = require "utility.files.tuning.line"
local tuning_paths = require "utility.files.tuning.paths"

local rewrite = {}

local REPLACED = "# What this file held before:"

---@class utility.files.OldLine
---@field line string
---@field setting? utility.files.Setting
---@field paths string[] Of the project, that it sets.
---@field is_prefixed? boolean
---@field is_for_others? boolean

---@class utility.files.Rewriting
---@field changes table<string, number>
---@field pending table<string, number> Those that no line has yet.
---@field prefixed table<string, true> The paths that an old line sets by a member's name.
---@field is_shared boolean It may serve members that the project lacks.
---@field has_commas boolean

---@param number number
---@param has_commas boolean Whether the file has decimal commas, beside which 1.250 is in doubt.
---@return string
local function written_number(number, has_commas)
  local written = text.number(number)
  return has_commas and numeral.read(written).grouped and written .. "0" or written
end

---@param line string
---@return utility.files.Setting?
function rewrite.setting_of(line)
  local trimmed = encoding.trim(line)
  local is_setting = #line <= tuning_line.LONGEST and not tuning_line.is_remark(trimmed)
  return is_setting and tuning_line.split(trimmed) or nil
end

---@param subject utility.declare.Project
---@param old string
---@return utility.files.OldLine[]
local function read_lines(subject, old)
  local lines, settings, typed, members = {}, {}, {}, project.members(subject)
  for i, line in ipairs(tuning_line.all(old)) do
    lines[i] = { line = line, setting = rewrite.setting_of(line), paths = {} }
    if lines[i].setting then
      settings[#settings + 1], typed[#settings + 1] = lines[i], lines[i].setting.path
    end
  end
  local index = tuning_paths.index(typed)
  for _, member in ipairs(members) do
    for _, match in ipairs(tuning_paths.matches(index, member)) do
      table.insert(settings[match.at].paths, project.path(subject, member, match.path))
      settings[match.at].is_prefixed = match.prefix ~= nil
    end
  end
  for at, line in ipairs(settings) do
    line.is_for_others = subject.is_partial
      and not line.paths[1]
      and tuning_paths.is_for_others(members, typed[at])
      and not tuning_paths.doubt(members, typed[at])
  end
  return lines
end

---A line that several brains may take keeps its number, and those that differ get lines of their own.
---@param self utility.files.Rewriting
---@param old utility.files.OldLine
---@return string
local function revise_common(self, old)
  for _, path in ipairs(old.paths) do
    if not self.changes[path] then
      return "# " .. old.line
    end
  end
  for _, path in ipairs(old.paths) do
    if self.changes[path] == old.setting.number.value and not self.prefixed[path] then
      self.pending[path] = nil
    end
  end
  return old.line
end

---One line of an old file under the new changes, from which it takes its own. Nil drops it.
---@param self utility.files.Rewriting
---@param old utility.files.OldLine
---@return string?
local function revise(self, old)
  local line, setting, path = old.line, old.setting, old.paths[1]
  if old.is_for_others or tuning_line.is_remark(encoding.trim(line)) then
    return line
  elseif not setting or not path then
    return "# " .. line
  elseif not old.is_prefixed and (old.paths[2] or self.prefixed[path] or self.is_shared) then
    return revise_common(self, old)
  end
  local number = self.pending[path]
  self.pending[path] = nil
  if not number then
    return setting.after:find("[^ \t,;]") and "# " .. line or nil
  elseif number == setting.number.value and not setting.number.grouped then
    return line
  end
  return line:match("^[ \t]*")
    .. setting.before
    .. written_number(number, self.has_commas)
    .. setting.after
end

---@param lines string[]
---@param like string A text whose line ends it gets.
---@return string
function rewrite.joined(lines, like)
  local ending = like:find("\r\n", 1, true) and "\r\n" or "\n"
  return table.concat(lines, ending) .. ending
end

---A text that sets exactly `changes`. Of the old one it keeps the comments, the order, the spelling
---and the lines for others. A line that it cannot use, or that has a comment, becomes a comment.
---@param subject utility.declare.Project
---@param changes table<string, number>
---@param old string Decoded.
---@return string
function rewrite.text(subject, changes, old)
  local self = { changes = changes, pending = tables.copy(changes), prefixed = {} }
  self.is_shared = subject.is_partial and not subject.is_lone
  self.has_commas = old:find(",%d") ~= nil or old:find("%d%.%d%d%d%.%d") ~= nil
  local old_lines, lines = read_lines(subject, old), {}
  local has_names = not subject.is_lone or subject.brains[1].name ~= nil
  for _, line in ipairs(old_lines) do
    self.is_shared = self.is_shared or has_names and line.is_for_others or false
    if line.is_prefixed then
      self.prefixed[line.paths[1]] = true
    end
  end
  for _, line in ipairs(old_lines) do
    lines[#lines + 1] = revise(self, line)
  end
  local uses_names = not subject.is_lone or self.is_shared or next(self.prefixed)
  for _, member in ipairs(project.members(subject)) do
    for _, path in ipairs(project.layout(member).paths) do
      local number = self.pending[project.path(subject, member, path)]
      lines[#lines + 1] = number
        and tuning_line.quote(uses_names and project.prefixed(member, path) or path)
          .. " = "
          .. written_number(number, self.has_commas)
    end
  end
  return rewrite.joined(lines, old)
end

---@param setting utility.files.Setting
---@return string
local function meaning(setting)
  return encoding.fold(setting.path) .. "=" .. text.number(setting.number.value)
end

---Adds each line of an old text that the new one lacks, as a comment.
---@param new string
---@param old string Decoded.
---@return string text
---@return string[] lost The old settings that no longer apply, as `path = number`.
function rewrite.keep_old(new, old)
  local lines, present, in_force, lost = tuning_line.all(new), { [""] = true }, {}, {}
  for _, line in ipairs(lines) do
    local setting = rewrite.setting_of(line)
    present[line], in_force[setting and meaning(setting) or ""] = true, true
  end
  for _, line in ipairs(tuning_line.all(old)) do
    local setting = rewrite.setting_of(line)
    local comment = tuning_line.is_remark(encoding.trim(line)) and line or "# " .. line
    if setting and not in_force[meaning(setting)] then
      lost[#lost + 1] = setting.path .. " = " .. setting.typed
    end
    if not present[line] and not present[comment] then
      lines[#lines + 1] = not present[REPLACED] and REPLACED or nil
      lines[#lines + 1] = comment ~= REPLACED and comment or nil
      present[REPLACED] = true
    end
  end
  return rewrite.joined(lines, new), lost
end

---Whether a file that is about to be rewritten is something else, such as the brain's source.
---@param path string
---@param old string
---@return boolean
function rewrite.is_foreign(path, old)
  local balance = 0
  for _, line in ipairs(tuning_line.all(old)) do
    local trimmed = encoding.trim(line)
    if trimmed:find("^# utility tuning") then
      return false
    elseif trimmed:find("^return[ {(]") or #line > tuning_line.LONGEST then
      return true
    elseif not tuning_line.is_remark(trimmed) then
      balance = balance + ((trimmed:find("^[^{(]*=[^{]*$") or rewrite.setting_of(line)) and 1 or -1)
    end
  end
  return balance < 0 or old:find("%S") ~= nil and encoding.fold(path):find("%.lua$") ~= nil
end

return rewrite
