-- `world:record`: tells the core whom to record and what to call them, and passes the lines that it
-- writes to a sink. Each tick's lines have been flushed when it ends.

local Defined = require "utility.files.trace.defined"
local Labels = require "utility.files.trace.labels"
local Sink = require "utility.files.trace.sink"
local check = require "utility.declare.check"
local core = require("utility.core").world
local errors = require "utility.world.errors"
local json = require "utility.files.json"
local limits = require "utility.plan.limits"
local objects = require "utility.objects"
local observe = require "utility.world.observe"
local runtime = require "utility.runtime"
local states = require "utility.world.state"
local tables = require "utility.tables"

local CALL = 7 -- In a trace host.

local check_options = check.options {
  every = limits.count,
  candidates = limits.count,
  on_error = check.callback,
  agents = function(place, what, given)
    local is_list = type(given) == "table" and (given[1] or objects.is_nil(next(given)))
    if not is_list and type(given) ~= "function" then
      check.refuse(place, what, "a list of agents or a function(agent)", given)
    end
    return given
  end,
}

---What a recorder knew at a snapshot.
---@class utility.world.RecorderMark
---@field ticks integer
---@field calls integer
---@field removals any[] It goes on to list those that follow the snapshot at the same time.
---@field removals_before integer

---@class utility.world.Recorder: utility.world.Observer
---@field state utility.world.State
---@field options utility.RecordOptions
---@field handle utility.Recorder
---@field sink utility.files.Sink
---@field stopped? boolean
---@field labels utility.files.Labels
---@field defined utility.files.Defined
---@field ticks integer
---@field calls integer Between ticks, so that a rewind can say which of them it undoes.
---@field follow_from table<any, integer> By identity: the first tick in which it is followed again.
---@field removals any[] The agents whose removal has been written since the last tick began.
---@field marks table<table, utility.world.RecorderMark> By snapshot.
local Recorder = {}
Recorder.__index = Recorder

---@return true|any[]
function Recorder:wanted()
  local agents, state, found = self.options.agents, self.state, {}
  if not agents and not self.options.every then
    return true
  end
  local list = type(agents) == "table" and agents or state.agents
  for i = 1, #list do
    local agent = list[i]
    local is_wanted = agent and (type(agents) ~= "function" or agents(agent, state.context))
    if is_wanted and (self.follow_from[self.labels:identity(agent)] or 0) <= self.ticks then
      found[#found + 1] = agent
    end
  end
  return found
end

---@param agent any
---@return any
function Recorder:is_asked_for(agent)
  local agents, labels = self.options.agents, self.labels
  if type(agents) ~= "table" then
    return not agents or agents(agent, self.state.context)
  end
  for i = 1, #agents do
    if rawequal(labels:identity(agents[i]), labels:identity(agent)) then
      return true
    end
  end
  return false
end

function Recorder:before_tick()
  self.ticks, self.removals, self.follows = self.ticks + 1, {}, nil
  self.host[CALL] = 0
  self.follows = self:wanted()
end

---It has the turn of the coming tick, and so with `every` 1 all decisions have one.
---@param agent any
function Recorder:before_decision(agent)
  self.follows, self.calls = {}, self.calls + 1
  self.host[CALL] = self.calls
  local has_turn = (self.follow_from[self.labels:identity(agent)] or 0) <= self.ticks + 1
  self.follows = { has_turn and self:is_asked_for(agent) and agent or nil }
end

---@param key string
---@param count integer
---@return string member Empty for 0.
local function count_member(key, count)
  return count > 0 and (',"%s":%d'):format(key, count) or ""
end

---@param kind string
---@param label string
---@param more string
function Recorder:note(kind, label, more)
  local format = '{"type":"%s","t":%s,"agent":%s%s}\n'
  self.sink:write(format:format(kind, json.number(core.time(self.state.handle)), label, more))
end

---@param slot integer
---@return string? label
function Recorder:decided(slot)
  if self.follows ~= true and not self.followed[slot] then
    return nil
  end
  local label, identity = self.labels:agent(self.state.agents[slot])
  self.follow_from[identity] = self.ticks + (self.options.every or 0)
  return label
end

---Only for an agent that has a line.
---@param kind string
---@param agent any
---@param more string
function Recorder:note_about(kind, agent, more)
  if self.follow_from[self.labels:identity(agent)] then
    self:note(kind, self.labels:agent(agent), more)
  end
end

---@return utility.world.TraceHost
function Recorder:new_host()
  local function write(lines)
    self.sink:write(lines)
  end
  return {
    function(slot)
      return self:decided(slot)
    end,
    function(target)
      return self.labels:target(target)
    end,
    function(key)
      return self.defined:layout(self.state.uses[key].program, write)
    end,
    write,
    function(slot, key, action)
      local name = self.state.uses[key].plan.actions[action].name
      local more = count_member("call", self.host[CALL]) .. ',"action":' .. json.string(name)
      self:note_about("forced", self.state.agents[slot], more)
    end,
    self.options.candidates or 0,
    0,
  }
end

---@param kind string
---@param agent any
function Recorder:note_call(kind, agent)
  self.calls = self.calls + 1
  self:note_about(kind, agent, count_member("call", self.calls))
end

---@param agent any
function Recorder:paused(agent)
  self:note_call("paused", agent)
end

---@param agent any
function Recorder:resumed(agent)
  self:note_call("resumed", agent)
end

---@param agent any
function Recorder:removed(agent)
  local label = self.labels:forget(agent)
  self.follow_from[self.labels:identity(agent)] = nil
  if label then
    self.removals[#self.removals + 1] = agent
    self:note("removed", label, "")
  end
end

---@param snapshot table
function Recorder:snapshot_taken(snapshot)
  local mark = self.marks[snapshot] or {}
  mark.ticks, mark.removals, mark.removals_before = self.ticks, self.removals, #self.removals
  self.marks[snapshot], mark.calls = mark, self.calls
end

---An agent whose last line is undone is next followed in the first of its turns after that tick.
---@param ticks integer
function Recorder:rewind_turns(ticks)
  local every = self.options.every
  for identity, from in pairs(self.follow_from) do
    if from > ticks + every then
      self.follow_from[identity] = ticks + 1 + (from - ticks - 1) % every
    end
  end
  self.ticks = ticks
end
runtime.interpret(Recorder.rewind_turns)

---It may have had a line before it was removed, so it counts as having one.
---@param agent any
function Recorder:note_return(agent)
  if self:is_asked_for(agent) then
    local label, identity = self.labels:agent(agent)
    self.follow_from[identity] = self.follow_from[identity] or 0
    self:note("returned", label, "")
  end
end

---@param snapshot table
---@param left any[]
---@param returned any[]
function Recorder:rewound(snapshot, left, returned)
  local mark = self.marks[snapshot] or { ticks = 0, calls = 0, removals = {}, removals_before = 0 }
  local removed_since = tables.slice(mark.removals, mark.removals_before + 1)
  self.removals, self.calls = {}, mark.calls
  if self.options.every then
    self:rewind_turns(mark.ticks)
  end
  local time, calls = json.number(self.state.now), count_member("calls", mark.calls)
  self.sink:write(('{"type":"rewound","t":%s%s}\n'):format(time, calls))
  for _, agent in ipairs(left) do
    self:removed(agent)
  end
  self.removals = mark.removals -- Only now, as those that a rewind takes away are not to return.
  local has_returned = {}
  -- One that was removed and added again is where it was, but its removal must be undone too.
  for _, agents in ipairs { returned, removed_since } do
    for _, agent in ipairs(agents) do
      local identity = self.labels:identity(agent)
      if not has_returned[identity] and states.slot_of(self.state, agent) then
        has_returned[identity] = true
        self:note_return(agent)
      end
    end
  end
end

---@param old utility.Brain
---@param new utility.Brain
function Recorder:swapped(old, new)
  self.defined:swapped(old, new)
end

function Recorder:stop()
  if not self.stopped then
    self.stopped = true
    observe.detach(self.state, self)
    local message = self.sink:close()
    if message then
      errors.report_file(self.handle, self.options.on_error, message .. "; recording has stopped")
    end
  end
end

function Recorder:after_tick()
  if not self.sink:flush() then
    self:stop()
  end
end

Recorder.after_decision = Recorder.after_tick

---@param state utility.world.State
---@param place string
---@param destination string|utility.Writer
---@param options? utility.RecordOptions
---@return utility.Recorder? recorder
---@return string? message
return function(state, place, destination, options)
  Sink.check(place, destination)
  options = check_options(place, options)
  local sink, message = Sink.open(destination, options)
  if not sink then
    return nil, message
  end
  for _, other in ipairs(state.observers) do
    ---@cast other utility.world.Recorder
    if getmetatable(other) == Recorder and rawequal(other.sink.destination, destination) then
      other:stop()
    end
  end
  local self = { state = state, options = options, sink = sink, ticks = 0, calls = 0 }
  self.labels, self.defined = Labels.new(state.identify), Defined.new()
  self.follow_from = {}
  self.removals, self.marks = {}, setmetatable({}, { __mode = "k" })
  self.host = setmetatable(self, Recorder):new_host()
  self.handle = {
    stop = function()
      self:stop()
    end,
  }
  observe.attach(state, self)
  return self.handle
end
