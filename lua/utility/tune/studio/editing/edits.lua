-- The numbers that differ from the project's source, and their history. A set of changes is never
-- altered once made, so the history only has to keep the old ones.

local Places = require "utility.tune.studio.editing.places"
local check = require "utility.declare.check"
local project = require "utility.declare.project"
local tables = require "utility.tables"
local text = require "utility.text"

---By *key*. That is a path of the project, unless the change's curve is gone: another curve may have
---the path by now, so a NUL and a number follow it.
---@alias utility.studio.Changes table<string, number>

---Gives changes that were made on an earlier source the keys that they have in this one.
---@alias utility.studio.Carry fun(changes: utility.studio.Changes): utility.studio.Changes

---All but the first are *set aside*: for a member that the game may yet show, for a name that the
---source lacks or a number that it refuses, and for a curve that it has lost.
---@alias utility.studio.State "applied"|"waiting"|"aside"|"gone"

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
---@field places utility.studio.Places Of the source.
---@field last_gone integer The number in the latest such key.
---@field private earlier? utility.studio.Places Of the source before.
---@field anchors table<string, utility.studio.Anchor> Of the keys that have lost their place.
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

---@param key string
---@return string
function Edits.path_of(key)
  local ending = key:find("\0", 1, true)
  return ending and key:sub(ending + 1):find("^%d+$") and key:sub(1, ending - 1) or key
end

---As many of the changes as a project can take. Those of one curve stand or fall together at first,
---since points are in order only as a whole.
---@param source utility.declare.Project
---@param changes utility.studio.Changes
---@return utility.studio.Changes
local function acceptable_part(source, changes)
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
    tables.add_to(groups, owner, path)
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
  local placed = {}
  for key, number in pairs(changes) do
    placed[key] = self.places:find(key) and number
  end
  local edited = check.try(project.with, self.source, placed)
  self.applied = edited and placed or acceptable_part(self.source, placed)
  self.project = edited or project.with(self.source, self.applied)
  self.subject = project.value(self.project)
  self.changes, self.revision, self.gesture = changes, self.revision + 1, nil
end

---@param key string
---@return utility.studio.State
function Edits:state(key)
  return self.applied[key] and "applied"
    or Edits.path_of(key) ~= key and "gone"
    or self.places:is_for_others(key) and "waiting"
    or "aside"
end

---@param key string
---@return utility.studio.Anchor? anchor Nil for one that has never had a place.
function Edits:anchor(key)
  return self.places:anchor(key) or self.anchors[key]
end

---A key for a change whose curve is gone: its own among `known`, or else a new one.
---@param path string
---@param number? number
---@param known? utility.studio.Changes
---@return string
function Edits:gone_key(path, number, known)
  for _, key in ipairs(text.sorted_keys(known or {})) do
    if known and known[key] == number and key ~= path and Edits.path_of(key) == path then
      return key
    end
  end
  self.last_gone = self.last_gone + 1
  return ("%s\0%d"):format(path, self.last_gone)
end

---The keys that an earlier one has now. A path without a prefix may turn out to be of several brains.
---@private
---@param key string
---@param anchor? utility.studio.Anchor
---@return string[]
function Edits:successors(key, anchor)
  local was_gone = Edits.path_of(key) ~= key
  if not anchor then
    local paths = not was_gone and self.places:resolve({ key })[1] or {}
    return paths[1] and paths or { key }
  end
  local path, state = self.places:locate(anchor, was_gone)
  if state ~= "found" then
    path = was_gone and key or state == "gone" and self:gone_key(path) or path
    self.anchors[path] = anchor
  end
  return { path }
end

---Where two changes come to one number, the one that was set aside stays so.
---@private
---@param earlier utility.studio.Places
---@param anchor_of fun(key: string): utility.studio.Anchor?
---@return utility.studio.Carry
function Edits:carrier(earlier, anchor_of)
  local successors = {}
  return function(changes)
    local carried, has_moved = {}, false
    for key in pairs(changes) do
      has_moved = has_moved
        or not successors[key]
        or successors[key][1] ~= key
        or successors[key][2] ~= nil
    end
    for _, had_place in ipairs(has_moved and { true, false } or {}) do
      for _, key in ipairs(text.sorted_keys(changes)) do
        successors[key] = successors[key] or self:successors(key, anchor_of(key))
        for _, successor in
          ipairs((earlier:find(key) ~= nil) == had_place and successors[key] or {})
        do
          local is_taken = (carried[successor] or changes[key]) ~= changes[key]
          carried[is_taken and self:gone_key(Edits.path_of(successor)) or successor] = changes[key]
        end
      end
    end
    return has_moved and carried or changes
  end
end

---@private
---@param revise fun(changes: utility.studio.Changes): utility.studio.Changes
function Edits:revise_history(revise)
  local changes = revise(self.changes)
  for _, steps in ipairs { self.past, self.future } do
    for i, step in ipairs(steps) do
      steps[i] = revise(step)
    end
  end
  self:become(changes)
end

---Keeps each change, in the history too, with its number in a source that has been edited.
---@param source utility.declare.Project
---@return utility.studio.Carry
function Edits:rebase(source)
  local earlier, anchors = self.places, self.anchors
  self.source, self.originals, self.places = source, project.numbers(source), Places.new(source)
  self.earlier, self.anchors = earlier, {}
  local carry = self:carrier(earlier, function(key)
    return earlier:anchor(key) or anchors[key]
  end)
  self:revise_history(carry)
  return carry
end

---@param source utility.declare.Project
---@return utility.studio.Edits
function Edits.new(source)
  local self = { changes = {}, revision = 0, past = {}, future = {}, anchors = {}, last_gone = 0 }
  self.places = Places.new(source)
  setmetatable(self, Edits):rebase(source)
  return self
end

---Takes the changes of an earlier run of the studio in place of these.
---@param changes utility.studio.Changes
---@param anchors table<string, utility.studio.Anchor>
---@param last_gone integer
---@return utility.studio.Carry
function Edits:restore(changes, anchors, last_gone)
  self.last_gone = math.max(self.last_gone, last_gone)
  local carry = self:carrier(self.places, function(key)
    return anchors[key]
  end)
  self:become(carry(changes))
  return carry
end

---Sets numbers as if they had always been so: no undo takes them back.
---@param numbers table<string, number|false>
function Edits:adopt(numbers)
  if next(numbers) then
    self:revise_history(function(old)
      local new = tables.copy(old)
      for key, number in pairs(numbers) do
        new[key] = number or nil
      end
      return new
    end)
  end
end

---Whether a path means another number than it did before the source last changed.
---@param path string
---@return boolean
function Edits:has_moved(path)
  local anchor = self.earlier and self.earlier:anchor(path)
  if not anchor then
    return false
  end
  local now, state = self.places:locate(anchor)
  return now ~= path or state ~= "found"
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

return Edits
