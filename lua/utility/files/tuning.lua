-- Tuning files: lines of `flee.health.m = -14` that override a brain's numbers. docs/formats.md has
-- the format. Functions that take a path give nil and a message when the file is at fault.

local brains = require "utility.declare.brain"
local check = require "utility.declare.check"
local disk = require "utility.files.disk"
local encoding = require "utility.files.encoding"
local numeral = require "utility.files.numeral"
local params = require "utility.declare.params"
local tables = require "utility.tables"
local text = require "utility.text"
local tuning_line = require "utility.files.tuning_line"
local value = require "utility.declare.value"

local tuning = {}

local VERSION = 1
local LONGEST_LINE = 4096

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
---@return { place: string, line: integer, setting: utility.files.Setting }[]
local function settings_of(name, bytes)
  local found, marks = {}, {}
  for number, line in ipairs(tuning_line.all(decode(name, bytes))) do
    local place, trimmed = ("%s: line %d"):format(text.printable(name), number), encoding.trim(line)
    local version = tonumber(trimmed:match("^# utility tuning (%d+)$") or VERSION)
    if version > VERSION then
      check.fail(place, "the file is of a newer version than %d; upgrade utility", VERSION)
    elseif not tuning_line.is_remark(trimmed) then
      check.at_most(place, "bytes", #line, LONGEST_LINE, "write one setting on each line")
      local setting = tuning_line.split(trimmed) or tuning_line.refuse(place, trimmed)
      ---@cast setting -nil
      numeral.witness(marks, setting.number)
      found[#found + 1] = { place = place, line = number, setting = setting }
    end
  end
  for _, entry in ipairs(found) do
    local number = entry.setting.number
    if number.grouped and not marks[number.mark] and (number.mark == "," or marks[","]) then
      check.fail(entry.place, "%s", numeral.doubt(entry.setting.typed, number))
    end
  end
  return found
end

---The changes that a file's content asks of a brain. Throws as `check.fail` does.
---@param brain utility.Brain
---@param name string For messages.
---@param bytes string
---@return table<string, number> changes
---@return table<string, integer> lines
local function changes_of(brain, name, bytes)
  local layout = brains.layout(brain)
  local match, changes, lines = encoding.matcher(layout.paths), {}, {}
  for _, entry in ipairs(settings_of(name, bytes)) do
    local typed, number = entry.setting.path, entry.setting.number.value
    local path = match(typed)
    if not path then
      params.refuse_path(entry.place, layout, typed)
    elseif changes[path] and changes[path] ~= number then
      local format = "%s was set to %s on line %d; keep one of the two"
      check.fail(entry.place, format, text.quote(path), text.number(changes[path]), lines[path])
    end
    ---@cast path string
    changes[path] = check.number(entry.place, text.quote(path), number, layout.by_path[path].rule)
    lines[path] = entry.line
  end
  return changes, lines
end

---Numbers that are each legal may clash, as points out of order do. That is put down to the first
---line that sets one of the numbers which the message is about.
---@param name string
---@param message string From `brain:with`.
---@param lines table<string, integer>
local function refuse_clash(name, message, lines)
  local reason, first = message:gsub("^brain:with: ", ""), nil
  for path, line in pairs(lines) do
    local owner = text.quote(path:match("^(.*)%.") or path)
    local holder = text.quote(path:match("^(.*)%..*%.weight$") or path)
    if reason:sub(1, #owner) == owner or reason:sub(1, #holder) == holder then
      first = math.min(first or line, line)
    end
  end
  check.fail(text.printable(name) .. (first and ": line " .. first or ""), "%s", reason)
end

---What a tuning file's content does to a brain.
---@param brain utility.Brain
---@param name string For messages.
---@param bytes string
---@return { brain: utility.Brain, changes: table<string, number> }? tuned
---@return string? message
function tuning.parse(brain, name, bytes)
  return check.try(function()
    local changes, lines = changes_of(brain, name, bytes)
    local tuned, message = check.try(brains.with, brain, changes)
    if message then
      refuse_clash(name, message, lines)
    end
    value.spec(tuned, "brain").tuned = { from = brain, path = name }
    return { brain = tuned, changes = changes }
  end)
end

---A new brain with a file's numbers.
---@param brain utility.Brain
---@param path string
---@return utility.Brain? tuned
---@return table<string, number>|string changes Or the message.
---@return boolean? is_missing
function tuning.apply(brain, path)
  local bytes, message, is_missing = disk.read(path)
  local tuned
  if bytes then
    tuned, message = tuning.parse(brain, path, bytes)
  end
  if not tuned then
    return nil, tostring(message), is_missing
  end
  return tuned.brain, tuned.changes
end

---The brain as it was before that file was applied to it, if it was.
---@param brain utility.Brain
---@param path string
---@return utility.Brain
function tuning.untuned(brain, path)
  local tuned = value.spec(brain, "brain").tuned
  return tuned and tuned.path == path and tuned.from or brain
end

---@param number number
---@param has_commas boolean Whether the file has decimal commas, beside which 1.250 is in doubt.
---@return string
local function written_number(number, has_commas)
  local written = text.number(number)
  return has_commas and numeral.read(written).grouped and written .. "0" or written
end

---One line of an old file under the new changes, from which it takes its own. Nil drops it.
---@param line string
---@param pending table<string, number>
---@param match fun(typed: string): string?
---@param has_commas boolean
---@return string?
local function revise(line, pending, match, has_commas)
  local trimmed = encoding.trim(line)
  if tuning_line.is_remark(trimmed) then
    return line
  end
  local setting = #line <= LONGEST_LINE and tuning_line.split(trimmed)
  local path = setting and match(setting.path)
  if not setting or not path then
    return "# " .. line
  end
  local number = pending[path]
  pending[path] = nil
  if not number then
    return setting.after:find("[^ \t,;]") and "# " .. line or nil
  elseif number == setting.number.value and not setting.number.grouped then
    return line
  end
  return line:match("^[ \t]*")
    .. setting.before
    .. written_number(number, has_commas)
    .. setting.after
end

---The text of a file that sets exactly `changes`. Of an old one it keeps the comments, the order
---and the spelling. A line that it cannot use, or that has a comment, becomes a comment.
---@param brain utility.Brain
---@param changes table<string, number>
---@param old? string Decoded.
---@return string
function tuning.format(brain, changes, old)
  local paths = brains.layout(brain).paths
  local match, pending, lines = encoding.matcher(paths), tables.copy(changes), {}
  if not old or old == "" then
    old = "# utility tuning " .. VERSION
  end
  local has_commas = old:find(",%d") ~= nil or old:find("%d%.%d%d%d%.%d") ~= nil
  for _, line in ipairs(tuning_line.all(old)) do
    lines[#lines + 1] = revise(line, pending, match, has_commas)
  end
  for _, path in ipairs(paths) do
    if pending[path] then
      lines[#lines + 1] = tuning_line.quote(path)
        .. " = "
        .. written_number(pending[path], has_commas)
    end
  end
  local ending = old:find("\r\n", 1, true) and "\r\n" or "\n"
  return table.concat(lines, ending) .. ending
end

---Whether a file that is about to be rewritten is something else, such as the brain's source.
---@param old string
---@return boolean
local function is_foreign(old)
  local balance = 0
  for _, line in ipairs(tuning_line.all(old)) do
    local trimmed = encoding.trim(line)
    if trimmed:find("^# utility tuning") then
      return false
    elseif trimmed:find("^return[ {]") or #line > LONGEST_LINE then
      return true
    elseif not tuning_line.is_remark(trimmed) then
      balance = balance + (trimmed:find("^[^{(]*=[^{]*$") and 1 or -1)
    end
  end
  return balance < 0
end

---Makes the file set exactly `changes`, whole or not at all, keeping its comments.
---@param path string
---@param brain utility.Brain
---@param changes table<string, number> As for `brain:with`.
---@return true? ok
---@return string? message
function tuning.write(path, brain, changes)
  local _, message = check.try(brains.with, brain, changes)
  if message then
    return nil, message
  end
  local bytes, problem, is_missing = nil, nil, true ---@type string?, string?, boolean?
  if not disk.is_device(path) then
    bytes, problem, is_missing = disk.read(path)
  end
  if not bytes and not is_missing then
    return nil, problem
  end
  local old = encoding.decode(bytes or "")
  if not old or (not tuning.parse(brain, path, old) and is_foreign(old)) then
    return nil, disk.failure("write", path, "it is not a tuning file; choose another name")
  end
  return disk.write(path, tuning.format(brain, changes, old))
end

return tuning
