-- `world:watch`: keeps one brain, or all that a world runs, on the numbers of a tuning file. The file is
-- read before every tick, which costs microseconds, so the tick that an edit reaches depends on no clock.

local Tunings = require "utility.world.tunings"
local check = require "utility.declare.check"
local disk = require "utility.files.disk"
local errors = require "utility.world.errors"
local globals = require "utility.globals"
local observe = require "utility.world.observe"
local project = require "utility.declare.project"
local settings = require "utility.files.tuning.settings"
local tables = require "utility.tables"
local tuning = require "utility.files.tuning"
local tuning_paths = require "utility.files.tuning.paths"
local value = require "utility.declare.value"

local KEEPING = "; keeping the last good values"

local check_options = check.options { on_error = check.callback, read = check.callback }

local last_number = 0

---@class utility.world.Watcher: utility.world.Observer
---@field tunings utility.world.Tunings
---@field path string
---@field read? utility.Read
---@field brain? utility.Brain The one that it was asked to watch, if not the whole world.
---@field number integer Later watchers have higher ones.
---@field on_error? fun(message: string)
---@field handle utility.Watcher
---@field seen? string The file as last read.
---@field good? utility.files.Settings The file as last applied.
---@field is_stale? boolean What it tunes has changed, so the file is to be judged again.
---@field judged table<utility.declare.Layout, string|true> The name with which each has come.
---@field was_empty? boolean
---@field stopped? boolean
local Watcher = {}
Watcher.__index = Watcher

---@param given any A brain or an action.
---@return utility.declare.Member
function Watcher:member_for(given)
  local source = tuning.untuned(given, self.path)
  -- Only an action that cannot be advertised is no member, and its layout says why.
  local member = project.member(source) or { is = "advert", value = source }
  project.layout(member)
  return member
end

---What the world should run for a pair. Throws as `check.fail` does.
---@param file utility.files.Settings
---@param pair utility.world.Pair
---@param assigned utility.files.Assigned
---@return any tuned
local function variant_for(file, pair, assigned)
  local old, new = pair.changes, assigned.changes
  if old and tables.same(old, new) then
    return pair.tuned
  elseif not next(new) and pair.member.value == pair.given then
    return pair.given
  end
  return settings.tune(file, pair.member, assigned)
end

---@param pair utility.world.Pair
---@param tuned any
---@param changes? table<string, number>
function Watcher:put(pair, tuned, changes)
  self.tunings:put(pair, tuned)
  pair.changes, self.handle.brain = changes, self ~= self.tunings.whole and tuned or nil
end

---Applies a file to all the pairs, or throws as `check.fail` does and applies it to none.
---@param file utility.files.Settings
---@param own utility.world.Pair[]
---@param judge fun(unmatched: utility.files.SettingLine[], members: utility.declare.Member[])
function Watcher:apply(file, own, judge)
  local members, variants = tables.column(own, "member"), {}
  local assigned, unmatched = settings.assign(file, members)
  judge(unmatched, members)
  for i, pair in ipairs(own) do
    variants[i] = variant_for(file, pair, assigned[pair.member])
  end
  for i, pair in ipairs(own) do
    self:put(pair, variants[i], assigned[pair.member].changes)
  end
end

---@param entries utility.files.SettingLine[]
---@return utility.files.SettingLine[]
local function prefixed(entries)
  local found = {}
  for _, entry in ipairs(entries) do
    found[#found + 1] = entry.setting.path:find("/", 1, true) and entry or nil
  end
  return found
end

---@param members utility.declare.Member[]
---@return boolean
local function has_brain(members)
  for _, member in ipairs(members) do
    if member.is == "brain" then
      return true
    end
  end
  return false
end

---Gives a newcomer the last good numbers, unless one of its own lines does not suit it. What else is
---wrong is told at the next tick.
---@param pair utility.world.Pair
function Watcher:tune_newcomer(pair)
  local is_whole, member = self == self.tunings.whole, pair.member
  local layout, name = project.layout(member), member.name or true
  self.is_stale, self.judged[layout] = self.is_stale or self.judged[layout] ~= name, name
  self:put(pair, pair.tuned)
  if not self.good or self.stopped and not is_whole then
    return
  end
  local function judge(unmatched, members)
    settings.pass_over(is_whole and {} or unmatched, members, true)
  end
  local has_failed = is_whole and not tuning_paths.takes_all_own(self.good.index, member)
    or select(2, check.try(self.apply, self, self.good, { pair }, judge)) ~= nil
  self.is_stale = self.is_stale or has_failed
end

---@param message string?
function Watcher:report(message)
  if not message then
    self.handle.error = nil
  elseif message ~= self.handle.error then
    errors.report_file(self.handle, self.on_error, message)
  end
end

---In a whole world a line that is in doubt may be for a member to come, so it only draws a warning.
---Lines without a prefix cannot be judged until there is a brain.
---@param bytes string
---@return string? warning
function Watcher:take(bytes)
  local file, own, warning = settings.read(self.path, bytes), self.tunings:pairs_of(self), nil
  local function warn(doubt)
    warning = warning or doubt .. "; the line waits for a brain or an advert of that name"
  end
  local is_judged = true
  self:apply(file, own, function(unmatched, members)
    local judged = has_brain(members) and unmatched or prefixed(unmatched)
    is_judged = #judged == #unmatched
    settings.pass_over(judged, members, true, self == self.tunings.whole and warn or nil)
  end)
  self.good = is_judged and file or self.good
  return warning
end

---An editor may remove or empty the file for a moment as it saves. So a missing file changes
---nothing, and an empty one has to be seen twice.
function Watcher:before_tick()
  if self.stopped then
    return
  end
  local bytes, message, is_missing = disk.read(self.path, self.read)
  local is_briefly_empty = bytes == "" and not self.was_empty
  self.was_empty = bytes == ""
  if not bytes and not is_missing then
    self.seen = nil
    self:report(message .. KEEPING)
  elseif bytes and (bytes ~= self.seen or self.is_stale) and not is_briefly_empty then
    self.seen, self.is_stale = nil, false -- If memory runs out, the next tick tries again.
    local warning, problem = check.try(self.take, self, bytes)
    self.seen = bytes
    self:report(problem and problem .. KEEPING or warning)
  end
end

---Has the world tell just those watchers that have something to tune. A rewind may have given a pair
---back to one that had none left.
---@param state utility.world.State
---@param tunings utility.world.Tunings
local function update_observers(state, tunings)
  local is_attached = {}
  for _, other in ipairs(state.observers) do
    ---@cast other utility.world.Watcher
    is_attached[other] = true
    if
      getmetatable(other) == Watcher
      and other ~= tunings.whole
      and not tunings:pairs_of(other)[1]
    then
      observe.detach(state, other)
    end
  end
  for _, pair in ipairs(tunings.pairs) do
    if not is_attached[pair.watcher] then
      is_attached[pair.watcher], pair.watcher.is_stale = true, true
      observe.attach(state, pair.watcher)
    end
  end
end

function Watcher:begin()
  local tunings = self.tunings
  if self.brain then
    self.handle.brain = tunings:assign(self.brain, self).tuned
  else
    tunings:assign_all(self)
  end
  tunings.newest = self.number
  update_observers(tunings.state, tunings)
  observe.attach(tunings.state, self)
end

---The world runs what it ran at the snapshot, so the file is to be applied again.
function Watcher:rewound()
  self.is_stale = true
  if self.number > self.tunings.newest then
    self:begin()
  end
  for _, pair in ipairs(self.tunings.pairs) do
    if self.brain and pair.watcher == self then
      self.handle.brain = pair.tuned
    end
  end
end

---@param state utility.world.State
---@param place string
---@param brain any It may be left out.
---@param path any
---@param options? utility.WatchOptions
---@return utility.Watcher
return function(state, place, brain, path, options)
  if type(brain) == "string" and not value.spec(path) then
    brain, path, options = nil, brain, path
  elseif type(brain) == "table" then
    check.refuse(place, "the brain", "one brain", brain, "; to tune a project, give only the path")
  else
    check.brain(place, "the brain", brain)
  end
  local self =
    { path = check.name(place, "the path", path), judged = setmetatable({}, { __mode = "k" }) }
  options = check_options(place, options)
  self.on_error, self.read = options.on_error, options.read
  local _, lack = globals.need("io", "open")
  if lack and not self.read then
    check.fail(place, "%s; give it a read function", lack)
  end
  state.tunings = state.tunings or Tunings.new(state)
  self.tunings, self.handle = state.tunings, {}
  function self.handle.stop()
    self.stopped = true
  end
  setmetatable(self, Watcher)
  last_number = last_number + 1
  self.brain, self.number = brain, last_number
  self:begin()
  self:before_tick()
  return self.handle
end
