-- The scenarios as they are written: their file, the changes that the page makes to it, and the
-- history of those. Without a file the same text is held here, until the studio stops.

local Source = require "utility.tune.studio.project.source"
local attempt = require "utility.tune.studio.attempt"
local disk = require "utility.files.disk"
local scenario = require "utility.tune.model.scenario"
local scenario_edit = require "utility.tune.model.scenario_edit"
local scenario_file = require "utility.tune.model.scenario_file"
local tables = require "utility.tables"
local text = require "utility.text"

---A scenario, for as long as it stays the same. Others may come and go around it.
---@class utility.studio.Entry
---@field id string
---@field item any Unchecked.
---@field place integer
---@field claim? table As `claim_of` gives it.
---@field written? string Nil unless it is plain data.

---@alias utility.studio.ScenarioStep { bytes: string, label: string }

---@class utility.studio.ScenarioList
---@field path? string
---@field entries utility.studio.Entry[] The last good ones. A change makes a new list.
---@field problem? string With the file.
---@field past utility.studio.ScenarioStep[]
---@field future utility.studio.ScenarioStep[]
---@field private file? utility.studio.Source
---@field private name string Of the file, or of the one to download.
---@field private bytes string
---@field private run integer Keeps ids apart from those of an earlier studio.
---@field private count integer Of the ids given out.
local ScenarioList = {}
ScenarioList.__index = ScenarioList

local MOST_STEPS, LONGEST_GIVEN = 100, 400

---What a scenario is called on the page.
---@param item any
---@param place integer
---@return string
function ScenarioList.name_of(item, place)
  return type(item) == "table" and type(item.name) == "string" and item.name or "scenario " .. place
end

---What a scenario says, whether or not that suits its brain.
---@param item any
---@return { expect: string[], avoid: string[], given: string? }
function ScenarioList.claim_of(item)
  item = type(item) == "table" and item or {}
  local given = attempt(scenario_file.format, item.given or {})
  return {
    expect = scenario.names(item.expect),
    avoid = scenario.names(item.avoid),
    given = given and text.shorten(given:match("^{ (.*) }$") or "", LONGEST_GIVEN),
  }
end

---@private
---@param items any[]
function ScenarioList:take(items)
  local known, entries = {}, {}
  for place = #self.entries, 1, -1 do
    local entry = self.entries[place]
    if entry.written then
      tables.add_to(known, entry.written, entry)
    end
  end
  for place, item in ipairs(items) do
    local written = attempt(scenario_file.format, item)
    local entry = known[written] and table.remove(known[written])
    if not (entry and scenario_edit.same(entry.item, item)) then
      self.count = self.count + 1
      entry = { id = ("%d.%d"):format(self.run, self.count), written = written }
    end
    entries[place], entry.item, entry.place = entry, item, place
  end
  self.entries = entries
end

---@private
---@return any[]? items
---@return string? message
function ScenarioList:read()
  local bytes, message = self.bytes, nil ---@type string?, string?
  if self.path then
    bytes, message = disk.read_old(self.path)
  end
  if bytes ~= self.bytes then
    self.bytes, self.past, self.future = bytes or "", {}, {}
  end
  if not bytes or scenario_edit.is_blank(bytes) then
    return bytes and {}, message
  end
  local list, problem = scenario_file.parse(self.name, bytes)
  if not list then
    return nil, problem
  end
  return attempt(scenario.items, list, text.printable(self.name))
end

---@private
function ScenarioList:load()
  local items
  if self.file then
    items, self.problem = self.file:load()
  else
    items, self.problem = self:read()
  end
  if items then
    self:take(items)
  end
end

---@param path string?
---@return utility.studio.ScenarioList
function ScenarioList.new(path)
  local self = { path = path, name = path or "scenarios.lua", bytes = "", entries = {} }
  self.past, self.future, self.run, self.count = {}, {}, os.time(), 0
  self.file = path and Source.new(path, function()
    return ScenarioList.read(self)
  end)
  setmetatable(self, ScenarioList):load()
  return self
end

function ScenarioList:look()
  if self.file and self.file:has_changed() then
    self:load()
  end
end

---The scenarios as a file, for those that have none.
---@return string
function ScenarioList:text()
  return self.bytes
end

---Raises if the file, as it is now, has lost that scenario or is broken.
---@param id string? Nil for one that is to be added.
---@return utility.studio.Entry?
function ScenarioList:find(id)
  self:look()
  if self.problem then
    error("the scenario file has to be mended first: " .. self.problem, 0)
  end
  for _, entry in ipairs(self.entries) do
    if entry.id == id then
      return entry
    end
  end
  return id
    and error("that scenario was changed or removed meanwhile; pick it from the list again", 0)
end

---Raises if code computes that scenario.
---@param entry utility.studio.Entry
function ScenarioList:require_written(entry)
  scenario_edit.require_entry(self.name, self.bytes, entry.place)
end

---@private
---@param bytes string
function ScenarioList:write(bytes)
  if self.path then
    if disk.read_old(self.path) ~= self.bytes then
      error(text.printable(self.path) .. " was changed by someone else just now; try again", 0)
    end
    local ok, message = disk.write(self.path, bytes)
    if not ok then
      error(message, 0)
    end
  end
  self.bytes = bytes
  self:load()
end

---Raises, and changes nothing, if it cannot.
---@param entry utility.studio.Entry? From `find`; nil adds one.
---@param item utility.Scenario? Nil removes it.
function ScenarioList:change(entry, item)
  for _, other in ipairs(not entry and self.entries or {}) do
    if scenario_edit.same(other.item, item) then
      error("that very scenario is in the list already", 0)
    end
  end
  local before = self.bytes
  local after = scenario_edit.apply(self.name, before, entry and entry.place, item)
  local name =
    ScenarioList.name_of(item or entry and entry.item, entry and entry.place or #self.entries + 1)
  local verb = not entry and "adding" or item and "editing" or "removing"
  if after ~= before then
    self:write(after)
    table.insert(self.past, { bytes = before, label = ("%s “%s”"):format(verb, name) })
    self.future = {}
  end
  if #self.past > MOST_STEPS then
    table.remove(self.past, 1)
  end
end

---Undoes or redoes. Once someone else has written the file there is no history, which would lose that.
---@param from "past"|"future"
---@param to "past"|"future"
function ScenarioList:travel(from, to)
  self:look()
  local step, before = self[from][#self[from]], self.bytes
  if not step then
    error("there is no such step; a change to the scenario file from outside ends its history", 0)
  end
  self:write(step.bytes)
  table.remove(self[from])
  table.insert(self[to], { bytes = before, label = step.label })
end

return ScenarioList
