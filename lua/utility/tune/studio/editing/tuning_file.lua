-- Keeps the edits and the tuning file in step. What someone else writes there is taken in if the
-- designer has no edits of their own; otherwise it is a conflict, and nothing is saved until that is
-- settled.

local Edits = require "utility.tune.studio.editing.edits"
local check = require "utility.declare.check"
local disk = require "utility.files.disk"
local project = require "utility.declare.project"
local tables = require "utility.tables"
local text = require "utility.text"
local tuning = require "utility.files.tuning"
local tuning_text = require "utility.tune.studio.editing.tuning_text"

---@class utility.studio.Conflict
---@field theirs? utility.studio.TuningReading Nil if the file is broken.
---@field problem? string

---@class utility.studio.TuningFile
---@field path? string
---@field saved utility.studio.TuningReading What the last file that was taken in means, with this source.
---@field meant utility.studio.Changes What it meant then, carried along as the edits are.
---@field met table<string, utility.studio.Identity> The members that the source has had, by name.
---@field overrules? boolean The next save replaces numbers that someone else wrote.
---@field conflict? utility.studio.Conflict
---@field private edits utility.studio.Edits
---@field private seen string|false|nil Its bytes when last read; false while there is no file.
---@field private compared? { revision: integer, saved: table, unsaved: string[], misread: string[] }
local TuningFile = {}
TuningFile.__index = TuningFile

---@param path string?
---@param edits utility.studio.Edits
---@return utility.studio.TuningFile
function TuningFile.new(path, edits)
  local self = setmetatable({ path = path, edits = edits, meant = {}, met = {} }, TuningFile)
  self.saved = { bytes = "", changes = {}, marks = {} }
  self:follow(tables.copy)
  edits.past = {}
  return self
end

---Whether the edits hold anything that would be lost with the studio.
---@return boolean
function TuningFile:has_own_edits()
  return Edits.differences(self.edits.changes, self.saved.changes)[1] ~= nil
end

---@private
---@param bytes string
---@return utility.studio.TuningReading?
---@return string? problem
function TuningFile:read(bytes)
  local known = tables.merged(self.saved.changes, self.edits.changes)
  return check.try(tuning_text.read, self.edits, self.path or "", bytes, known)
end

---Reads the file anew, after the edits have been carried to another source. A line without a prefix
---has been tuning a new member all along, so that is no edit.
---@param carry utility.studio.Carry
function TuningFile:follow(carry)
  local places, adopted, is_met = self.edits.places, {}, {}
  self.meant = carry(self.meant)
  self.saved = self:read(self.saved.bytes)
    or { bytes = self.saved.bytes, changes = tables.copy(self.meant), marks = {} }
  for name, identity in pairs(self.met) do
    is_met[places:member_for(identity) or name] = true
  end
  for path, number in pairs(self.saved.changes) do
    local member = not self.meant[path] and places:find(path)
    adopted[path] = member and not is_met[member] and number or nil
  end
  for _, member in ipairs(project.members(self.edits.source)) do
    self.met[member.name or ""] = places:identity(member)
  end
  self.edits:adopt(adopted)
  self.meant, self.seen = tables.merged(self.meant, adopted), nil
  self:look()
end

---Lines for other members have no bearing on what the designer sees, and so make no conflict.
---@private
---@param theirs utility.studio.TuningReading
function TuningFile:take_lines_for_others(theirs)
  local adopted, saved = {}, self.saved
  for _, key in ipairs(Edits.differences(theirs.changes, saved.changes)) do
    if self.edits:state(key) == "waiting" and self.edits.changes[key] == saved.changes[key] then
      adopted[key], saved.changes[key] = theirs.changes[key] or false, theirs.changes[key]
      saved.marks[key], self.meant[key] = theirs.marks[key], theirs.changes[key]
    end
  end
  self.edits:adopt(adopted)
end

function TuningFile:look()
  if not self.path then
    return
  end
  local bytes, message, is_missing = disk.read(self.path)
  if not bytes and not is_missing then
    self.seen, self.conflict = nil, { problem = message }
    return
  elseif (bytes or false) == self.seen then
    return
  end
  local theirs, problem = self:read(bytes or "")
  self.seen, self.conflict = bytes or false, { theirs = theirs, problem = problem }
  if not theirs then
    return
  end
  self:take_lines_for_others(theirs)
  if not Edits.differences(theirs.changes, self.saved.changes)[1] then
    self.saved, self.conflict = theirs, nil
  elseif
    not self:has_own_edits() or not Edits.differences(theirs.changes, self.edits.changes)[1]
  then
    self:settle("theirs")
  end
end

---Ends a conflict. "merge" takes the file's numbers except where there are unsaved edits.
---@param choice "theirs"|"mine"|"merge"
function TuningFile:settle(choice)
  local conflict, mine = self.conflict, self.edits.changes
  local theirs = conflict and conflict.theirs
  if theirs and choice ~= "mine" then
    local merged = tables.copy(theirs.changes)
    for _, key in ipairs(choice == "merge" and Edits.differences(mine, self.saved.changes) or {}) do
      merged[key] = mine[key]
    end
    self.edits:replace(merged)
  end
  if theirs then
    self.saved, self.meant = theirs, tables.copy(theirs.changes)
  end
  if theirs or choice == "mine" then
    self.conflict, self.overrules = nil, self.overrules or conflict and choice ~= "theirs"
  end
end

---Raises if it cannot; the edits stay either way.
function TuningFile:save()
  if not self.path then
    error("there is no file to save to; start the studio with --tuning FILE", 0)
  end
  self:look()
  if self.conflict then
    error("the tuning file has changed on disk; choose whose numbers to keep first", 0)
  end
  local edits, subject = self.edits, self.edits.source.given
  local function amend(old)
    return tuning_text.amend(edits, old, self.overrules)
  end
  local base = self.overrules and amend(tuning.old_text(self.path, subject) or "") or nil
  local ok, message = tuning.write(self.path, subject, edits.applied, base, amend)
  if not ok then
    error(message, 0)
  end
  self.saved = { bytes = "", changes = tables.copy(edits.changes), marks = {} }
  self.meant, self.overrules, self.seen = tables.copy(edits.changes), nil, nil
  self:look()
end

---The edits as a new tuning file.
---@return string
function TuningFile:text()
  local edits = self.edits
  return tuning.format(edits.source.given, edits.applied, tuning_text.amend(edits, ""))
end

---A line is misread if it now sets another number than it was written for. Its edit is then unsaved
---under its new path, and is not counted twice.
---@private
---@return string[] unsaved
---@return string[] misread
function TuningFile:compare()
  local edits, saved, unsaved, misread, leftover = self.edits, self.saved, {}, {}, {}
  for _, key in ipairs(text.sorted_keys(tables.merged(saved.changes, edits.changes))) do
    if not tuning_text.has(saved, edits, key) then
      local is_unmeant = saved.changes[key] and saved.changes[key] ~= self.meant[key]
      table.insert(is_unmeant and not edits.changes[key] and leftover or unsaved, key)
      misread[#misread + 1] = is_unmeant
          and saved.marks[key] == ""
          and edits.places:find(key)
          and key
        or nil
    end
  end
  return unsaved[1] and unsaved or leftover, misread
end

---@return table
function TuningFile:status()
  local conflict, saved, compared = self.conflict, self.saved, self.compared
  if not compared or compared.revision ~= self.edits.revision or compared.saved ~= saved then
    compared = { revision = self.edits.revision, saved = saved }
    self.compared, compared.unsaved, compared.misread = compared, self:compare()
  end
  local differing = {}
  for i, key in
    ipairs(conflict and Edits.differences((conflict.theirs or saved).changes, saved.changes) or {})
  do
    differing[i] = Edits.path_of(key)
  end
  return {
    path = self.path,
    unsaved = compared.unsaved,
    misread = compared.misread,
    refusal = (conflict and conflict.theirs or saved).refusal,
    conflict = conflict and { problem = conflict.problem, paths = differing },
  }
end

return TuningFile
