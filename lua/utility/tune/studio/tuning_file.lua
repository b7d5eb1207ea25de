-- Keeps the edits and the tuning file in step. What someone else writes there is taken in if
-- nothing is unsaved; otherwise it is a conflict, and nothing is saved until that is settled.

local Edits = require "utility.tune.studio.edits"
local disk = require "utility.files.disk"
local tables = require "utility.tables"
local tuning = require "utility.files.tuning"

---@class utility.studio.Conflict
---@field theirs? utility.studio.Changes Nil if the file is broken.
---@field problem? string

---@class utility.studio.TuningFile
---@field path? string
---@field saved utility.studio.Changes
---@field conflict? utility.studio.Conflict
---@field private edits utility.studio.Edits
---@field private overrules? boolean The next save replaces numbers that someone else wrote.
---@field private seen string|false|nil Its bytes when last read; false while there is no file.
local TuningFile = {}
TuningFile.__index = TuningFile

---@param path string?
---@param edits utility.studio.Edits
---@return utility.studio.TuningFile
function TuningFile.new(path, edits)
  local self = setmetatable({ path = path, edits = edits, saved = {} }, TuningFile)
  self:look()
  edits.past = {}
  return self
end

---@return boolean
function TuningFile:is_unsaved()
  return Edits.differences(self.edits.applied, self.saved)[1] ~= nil
end

---A trace's project gains brains and adverts, whose lines were passed over until now.
---@private
---@param bytes string
function TuningFile:take_in_newcomers(bytes)
  local tuned, added = tuning.parse(self.edits.source.given, self.path, bytes), {}
  for path, number in pairs(tuned and tuned.changes or {}) do
    added[path] = not self.saved[path] and number or nil
  end
  if next(added) then
    self.saved = tables.merged(self.saved, added)
    self.edits:underlay(added)
  end
end

---@param again? boolean Judges even unchanged bytes anew, as when the brain has changed.
function TuningFile:look(again)
  if not self.path then
    return
  end
  local bytes, message, is_missing = disk.read(self.path)
  if not bytes and not is_missing then
    self.seen, self.conflict = nil, { problem = message }
    return
  elseif (bytes or false) == self.seen and not (again and self.conflict) then
    return again and bytes and self:take_in_newcomers(bytes)
  end
  local tuned, problem = tuning.parse(self.edits.source.given, self.path, bytes or "")
  self.seen, self.conflict = bytes or false, { theirs = tuned and tuned.changes, problem = problem }
  if not tuned then
    return
  elseif not Edits.differences(tuned.changes, self.saved)[1] then
    self.conflict = nil
  elseif not self:is_unsaved() or not Edits.differences(tuned.changes, self.edits.applied)[1] then
    self:settle("theirs")
  end
end

---Ends a conflict. "merge" takes the file's numbers except where there are unsaved edits.
---@param choice "theirs"|"mine"|"merge"
function TuningFile:settle(choice)
  local conflict, mine = self.conflict, self.edits.changes
  local theirs = conflict and conflict.theirs
  if theirs and choice ~= "mine" then
    local merged = tables.copy(theirs)
    for _, path in ipairs(choice == "merge" and Edits.differences(mine, self.saved) or {}) do
      merged[path] = mine[path]
    end
    self.edits:replace(merged)
  end
  if theirs or choice == "mine" then
    self.saved, self.conflict = theirs or self.saved, nil
    self.overrules = self.overrules or conflict and choice ~= "theirs"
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
  local subject = self.edits.source.given
  local base = self.overrules and tuning.old_text(self.path, subject) or nil
  local ok, message = tuning.write(self.path, subject, self.edits.applied, base)
  if not ok then
    error(message, 0)
  end
  self.saved, self.overrules = self.edits.applied, nil
  self:look()
end

---@return table
function TuningFile:status()
  local conflict = self.conflict
  return {
    path = self.path,
    unsaved = Edits.differences(self.edits.applied, self.saved),
    conflict = conflict and {
      problem = conflict.problem,
      paths = Edits.differences(conflict.theirs or self.saved, self.saved),
    },
  }
end

return TuningFile
