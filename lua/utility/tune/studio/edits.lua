-- The numbers that differ from the brain's source, and their history. A set of changes is never
-- altered once made, so the history only has to keep the old ones.

local brains = require "utility.declare.brain"
local check = require "utility.declare.check"
local project = require "utility.declare.project"
local tables = require "utility.tables"
local text = require "utility.text"
local tuning = require "utility.files.tuning"

---@alias utility.studio.Changes table<string, number>

---@class utility.studio.Edits
---@field project utility.declare.Project As its file has it.
---@field member utility.declare.Member The brain that is open.
---@field others utility.studio.Changes What the tuning file does to the rest, by the project's paths.
---@field source utility.Brain The member's.
---@field originals table<string, number> The source's numbers.
---@field brain utility.Brain The source with `applied`.
---@field changes utility.studio.Changes With any that the source, as it now is, cannot take.
---@field applied utility.studio.Changes
---@field revision integer
---@field past utility.studio.Changes[]
---@field future utility.studio.Changes[]
---@field private gesture? string
local Edits = {}
Edits.__index = Edits

local MOST_STEPS = 1000

---@param a utility.studio.Changes
---@param b utility.studio.Changes
---@return string[] paths
function Edits.differences(a, b)
  local differing = {}
  for _, changes in ipairs { a, b } do
    for path in pairs(changes) do
      differing[path] = a[path] ~= b[path] or nil
    end
  end
  return text.sorted_keys(differing)
end

---As many of the changes as a brain can take. Those of one curve stand or fall together at first,
---since points are in order only as a whole.
---@param source utility.Brain
---@param changes utility.studio.Changes
---@return utility.studio.Changes
local function salvage(source, changes)
  local kept, groups = {}, {}
  local function try(paths)
    for _, path in ipairs(paths) do
      kept[path] = changes[path]
    end
    local fits = check.try(brains.with, source, kept) ~= nil
    for _, path in ipairs(fits and {} or paths) do
      kept[path] = nil
    end
    return fits
  end
  for _, path in ipairs(text.sorted_keys(changes)) do
    local owner = path:match("^(.*)%.") or ""
    groups[owner] = groups[owner] or {}
    table.insert(groups[owner], path)
  end
  for _, owner in ipairs(text.sorted_keys(groups)) do
    for _, path in ipairs(try(groups[owner]) and {} or groups[owner]) do
      try { path }
    end
  end
  return kept
end

---@private
---@param changes utility.studio.Changes
function Edits:become(changes)
  local brain = check.try(brains.with, self.source, changes)
  self.applied = brain and changes or salvage(self.source, changes)
  self.brain = brain or brains.with(self.source, self.applied)
  self.changes, self.revision, self.gesture = changes, self.revision + 1, nil
end

---Keeps the changes, over a source that has been edited.
---@param whole utility.declare.Project
---@param member utility.declare.Member
function Edits:rebase(whole, member)
  self.project, self.member = whole, member
  self.source, self.originals = member.value, member.value:params()
  self:become(self.changes)
end

---@param whole utility.declare.Project
---@param member utility.declare.Member
---@return utility.studio.Edits
function Edits.new(whole, member)
  local self =
    setmetatable({ changes = {}, others = {}, revision = 0, past = {}, future = {} }, Edits)
  self:rebase(whole, member)
  return self
end

---Keeps the other members' share of a file's changes, and returns the open brain's.
---@param changes utility.studio.Changes By the project's paths.
---@return utility.studio.Changes
function Edits:take_others(changes)
  local own, others = {}, {}
  for path, number in pairs(changes) do
    local member, own_path = project.find(self.project, path)
    if own_path and member == self.member then
      own[own_path] = number
    else
      others[path] = number
    end
  end
  if Edits.differences(others, self.others)[1] then
    self.others, self.revision = others, self.revision + 1
  end
  return own
end

---The numbers of the whole project that differ from its source, by its paths.
---@return utility.studio.Changes
function Edits:of_project()
  local changes = {}
  for path, number in pairs(self.others) do
    changes[path] = project.find(self.project, path) and number
  end
  for path, number in pairs(self.applied) do
    changes[project.path(self.project, self.member, path)] = number
  end
  return changes
end

---Replaces all the changes, as one step of the history.
---@param changes utility.studio.Changes
---@param gesture? string Steps in a row that name the same one, as in a drag, are undone together.
function Edits:replace(changes, gesture)
  if not Edits.differences(changes, self.changes)[1] then
    return
  elseif not gesture or gesture ~= self.gesture then
    table.insert(self.past, self.changes)
  end
  if #self.past > MOST_STEPS then
    table.remove(self.past, 1)
  end
  self:become(changes)
  self.future, self.gesture = {}, gesture
end

---Sets some numbers, all or none. Throws as `check.fail` does.
---@param numbers table<string, number|false> False goes back to the source's.
---@param gesture? string
function Edits:set(numbers, gesture)
  local function revised(old)
    local new = tables.copy(old)
    for path, number in pairs(numbers) do
      new[path] = number ~= self.originals[path] and number or nil
    end
    return new
  end
  local _, reason = project.vary(self.member, revised(self.applied))
  if reason then
    error(reason, 0)
  end
  self:replace(revised(self.changes), gesture)
end

---@private
---@param from utility.studio.Changes[]
---@param to utility.studio.Changes[]
function Edits:travel(from, to)
  if from[1] then
    table.insert(to, self.changes)
    self:become(table.remove(from))
  end
end

function Edits:undo()
  self:travel(self.past, self.future)
end

function Edits:redo()
  self:travel(self.future, self.past)
end

---The changes as a tuning file.
---@return string
function Edits:text()
  return tuning.format(self.project.given, self:of_project())
end

return Edits
