-- Tuning files: lines of `guard/flee.health.m = -14` that override the numbers of a subject: a
-- brain or a project. docs/reference/files.md has the format. Functions that take a path give nil
-- and a message when the file is at fault.

local check = require "utility.declare.check"
local disk = require "utility.files.disk"
local encoding = require "utility.files.encoding"
local project = require "utility.declare.project"
local rewrite = require "utility.files.tuning.rewrite"
local settings = require "utility.files.tuning.settings"
local tables = require "utility.tables"
local text = require "utility.text"
local value = require "utility.declare.value"

local tuning = {}

local PLACE = "the project"
local HEADER = "# utility tuning " .. settings.VERSION
local HAS_HEADER = "^%s*# utility tuning"

---@class utility.files.Tuned
---@field brain any The subject, with the file's numbers.
---@field changes table<string, number> By the subject's paths.
---@field others string[] The paths of the lines that are for members which it lacks.

---@param members utility.declare.Member[]
local function refuse_alike_names(members)
  local by_folded = {}
  for _, member in ipairs(members) do
    local folded = encoding.fold(member.name or "")
    if by_folded[folded] then
      local format = "a tuning file cannot tell %s from %s; rename one"
      check.fail(PLACE, format, text.quote(by_folded[folded]), text.quote(member.name))
    end
    by_folded[folded] = member.name
  end
end

---What a tuning file's content does to a subject.
---@param subject utility.Subject
---@param name string For messages.
---@param bytes string
---@return utility.files.Tuned? tuned
---@return string? message
function tuning.parse(subject, name, bytes)
  return check.try(function()
    local whole, file, changes = project.of(PLACE, subject), settings.read(name, bytes), {}
    local members = project.members(whole)
    refuse_alike_names(members)
    local assigned, unmatched = settings.assign(file, members)
    local others = settings.pass_over(unmatched, members, whole.is_partial)
    local tuned = project.map(whole, function(member)
      for path, number in pairs(assigned[member].changes) do
        changes[project.path(whole, member, path)] = number
      end
      return next(assigned[member].changes) and settings.tune(file, member, assigned[member])
    end)
    return { brain = project.value(tuned), changes = changes, others = others }
  end)
end

---A new subject with a file's numbers.
---@generic T: utility.Subject
---@param subject T
---@param path string
---@param read? utility.Read
---@return T? tuned
---@return table<string, number>|string changes Or the message.
---@return boolean? is_missing
function tuning.apply(subject, path, read)
  local bytes, message, is_missing = disk.read(path, read)
  local tuned
  if bytes then
    tuned, message = tuning.parse(subject, path, bytes)
  end
  if not tuned then
    return nil, tostring(message), is_missing
  end
  return tuned.brain, tuned.changes
end

---A subject or an advert as it was before that file was applied to it, if it was.
---@generic T
---@param subject T
---@param path? string
---@return T
function tuning.untuned(subject, path)
  if type(subject) == "table" then
    return project.value(project.map(project.of(PLACE, subject), function(member)
      return tuning.untuned(member.value, path)
    end))
  end
  local tuned = value.spec(subject).tuned
  return tuned and tuned.path == path and tuned.from or subject
end

---The text of a file that sets exactly `changes`, and keeps what it can of an old one.
---@param subject utility.Subject
---@param changes table<string, number>
---@param old? string Decoded.
---@return string
function tuning.format(subject, changes, old)
  old = (old or "") == "" and HEADER or old
  return rewrite.text(project.of(PLACE, subject), changes, old --[[@as string]])
end

---What a tuning file that is about to be replaced holds: "" if there is none. Any other kind of file
---gives nil and a message.
---@param path string
---@param subject? utility.Subject A file that suits it is a tuning file, whatever it looks like.
---@return string? decoded
---@return string? message
function tuning.old_text(path, subject)
  local bytes, message = disk.read_old(path)
  local old = bytes and encoding.decode(bytes)
  local looks_wrong = old and rewrite.is_foreign(path, old)
  if bytes and (not old or looks_wrong and not (subject and tuning.parse(subject, path, old))) then
    return nil, disk.failure("write", path, "it is not a tuning file; choose another name")
  end
  return old, message
end

---Names may hold a "/", so a new line could be read as another number's.
---@param subject utility.Subject
---@param path string
---@param content string
---@param changes table<string, number>
---@return string? message
local function misreading(subject, path, content, changes)
  local read, message = tuning.parse(subject, path, content)
  for _, key in ipairs(read and text.sorted_keys(tables.merged(changes, read.changes)) or {}) do
    if read and read.changes[key] ~= changes[key] then
      return text.printable(path) .. ": " .. settings.AMBIGUOUS:format(text.quote(key))
    end
  end
  return message
end

---Makes the file set exactly `changes`, whole or not at all, keeping its comments.
---@param path string
---@param subject utility.Subject
---@param changes table<string, number> By the subject's paths.
---@param base? string The text to build on in place of the file's, whose lines then stay as comments.
---@param amend? fun(old: string): string Changes the file's text first.
---@return string[]? lost With a `base`: the file's settings that no longer apply.
---@return string? message
function tuning.write(path, subject, changes, base, amend)
  local _, message = check.try(project.with, project.of(PLACE, subject), changes)
  local old, problem = tuning.old_text(path, subject)
  if message or not old then
    return nil, message or problem
  end
  old = amend and amend(old) or old
  if base and not base:find(HAS_HEADER) and (old == "" or old:find(HAS_HEADER)) then
    base = HEADER .. "\n" .. base
  end
  local content, lost = tuning.format(subject, changes, base or old), {}
  if base then
    content, lost = rewrite.keep_old(content, old)
  end
  message = misreading(subject, path, content, changes) or select(2, disk.write(path, content))
  return not message and lost or nil, message
end

return tuning
