-- The numbers that differ from the project's source, and their history. A set of changes is never
-- altered once made, so the history only has to keep the old ones.

local check = require "utility.declare.check"
local project = require "utility.declare.project"
local tables = require "utility.tables"
local text = require "utility.text"
local tuning = require "utility.files.tuning"

---@alias utility.studio.Changes table<string, number> By the paths of the project.

---@class utility.studio.Edits
---@field source utility.declare.Project
---@field originals table<string, number> The source's numbers.
---@field project utility.declare.Project The source with `applied`.
---@field subject utility.Subject The same, as the tools take it.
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

---As many of the changes as a project can take. Those of one curve stand or fall together at first,
---since points are in order only as a whole.
---@param source utility.declare.Project
---@param changes utility.studio.Changes
---@return utility.studio.Changes
local function salvage(source, changes)
  local kept, groups = {}, {}
  local function try(paths)
    for _, path in ipairs(paths) do
      kept[path] = changes[path]
    end
    local fits = check.try(project.with, source, kept) ~= nil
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
  local edited = check.try(project.with, self.source, changes)
  self.applied = edited and changes or salvage(self.source, changes)
  self.project = edited or project.with(self.source, self.applied)
  self.subject = project.value(self.project)
  self.changes, self.revision, self.gesture = changes, self.revision + 1, nil
end

---Keeps the changes, over a source that has been edited.
---@param source utility.declare.Project
function Edits:rebase(source)
  self.source, self.originals = source, project.numbers(source)
  self:become(self.changes)
end

---@param source utility.declare.Project
---@param changes utility.studio.Changes
---@return utility.studio.Edits
function Edits.new(source, changes)
  local self = setmetatable({ changes = changes, revision = 0, past = {}, future = {} }, Edits)
  self:rebase(source)
  return self
end

---Adds changes as if they had been there from the start.
---@param added utility.studio.Changes
function Edits:underlay(added)
  for _, steps in ipairs { self.past, self.future } do
    for i, changes in ipairs(steps) do
      steps[i] = tables.merged(added, changes)
    end
  end
  self:become(tables.merged(added, self.changes))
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
  local _, message = check.try(project.with, self.source, revised(self.applied))
  if message then
    error((message:gsub("^brain:with: ", "")), 0)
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

---The changes as the page lists them.
---@return { path: string, from: number?, to: number, lost: boolean }[]
function Edits:list()
  local list = {}
  for i, path in ipairs(text.sorted_keys(self.changes)) do
    list[i] = { path = path, from = self.originals[path], to = self.changes[path] }
    list[i].lost = not self.applied[path]
  end
  return list
end

---The changes as a tuning file.
---@return string
function Edits:text()
  return tuning.format(self.source.given, self.applied)
end

return Edits
