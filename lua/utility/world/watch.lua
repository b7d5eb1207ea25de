-- `world:watch`: keeps a brain's agents on the numbers of a tuning file. The file is read before
-- every tick, which costs microseconds, so the tick that an edit reaches depends on no clock.

local check = require "utility.declare.check"
local disk = require "utility.files.disk"
local errors = require "utility.world.errors"
local members = require "utility.world.members"
local observe = require "utility.world.observe"
local tuning = require "utility.files.tuning"

local check_options = check.options { on_error = check.callback }

---@class utility.world.Watcher: utility.world.Observer
---@field state utility.world.State
---@field path string
---@field on_error? fun(message: string)
---@field handle utility.Watcher
---@field given utility.Brain What the game knows the brain by, and adds agents with.
---@field tuned utility.Brain What the agents have.
---@field seen? string The file as last read.
---@field good? string The file as last applied.
---@field was_empty? boolean
---@field stopped? boolean
---@field swapping? boolean
local Watcher = {}
Watcher.__index = Watcher

---@param from utility.Brain
---@param to utility.Brain
function Watcher:move(from, to)
  if from ~= to then
    self.swapping = true
    local ok, thrown = pcall(members.swap, self.state, from, to)
    self.swapping = false
    if not ok then
      error(thrown, 0)
    end
  end
end

---@param brain utility.Brain
function Watcher:put(brain)
  local old = self.tuned
  self.tuned, self.handle.brain = brain, brain
  self:move(old, brain)
end

---@param message string
function Watcher:complain(message)
  message = message .. "; keeping the last good values"
  if message ~= self.handle.error then
    errors.complain(self.handle, self.on_error, message)
  end
end

---@param bytes string
---@return string? message
function Watcher:apply(bytes)
  local result, message = tuning.parse(tuning.untuned(self.given, self.path), self.path, bytes)
  if result then
    self.good = bytes
    self:put(next(result.changes) and result.brain or tuning.untuned(self.given, self.path))
  end
  return message
end

---An editor may remove or empty the file for a moment as it saves. So a missing file changes
---nothing, and an empty one has to be seen twice.
function Watcher:poll()
  local bytes, message, is_missing = disk.read(self.path)
  local is_briefly_empty = bytes == "" and not self.was_empty
  self.was_empty = bytes == ""
  if not bytes and not is_missing then
    self.seen = nil
    self:complain(message --[[@as string]])
  elseif bytes and bytes ~= self.seen and not is_briefly_empty then
    self.seen, message = bytes, self:apply(bytes)
    if message then
      self:complain(message)
    else
      self.handle.error = nil
    end
  end
end

function Watcher:before_tick()
  if not self.stopped then
    self:poll()
  end
  -- Agents that were added since.
  if self.state.uses[self.given] then
    self:move(self.given, self.tuned)
  end
end

---@param old utility.Brain
---@param new utility.Brain
function Watcher:swapped(old, new)
  if self.swapping or (old ~= self.given and old ~= self.tuned) or new == self.tuned then
    return
  end
  local previous = self.given
  self.given, self.seen = new, nil
  self:move(previous, self.tuned)
  if self.stopped or not self.good or self:apply(self.good) then
    self:put(new)
  end
  self:move(new, self.tuned)
end

---@param state utility.world.State
---@param place string
---@param brain utility.Brain
---@param path string
---@param options? utility.WatchOptions
---@return utility.Watcher
return function(state, place, brain, path, options)
  check.brain(place, "the brain", brain)
  check.name(place, "the path", path)
  local self = { state = state, path = path, given = brain, tuned = brain }
  self.on_error = check_options(place, options).on_error
  for _, other in ipairs(state.observers) do
    ---@cast other utility.world.Watcher
    if getmetatable(other) == Watcher and (other.given == brain or other.tuned == brain) then
      self.given, self.tuned = other.given, other.tuned
      observe.detach(state, other)
    end
  end
  -- A stopped watcher stays attached, since the game still knows the agents' brain by `given`.
  self.handle = {
    brain = self.tuned,
    stop = function()
      self.stopped = true
    end,
  }
  observe.attach(state, setmetatable(self, Watcher))
  self:before_tick()
  return self.handle
end
