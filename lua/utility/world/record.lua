-- `world:record`: follows a world, and appends each tick's lines to a trace as the tick ends.

local Labels = require "utility.files.trace.labels"
local check = require "utility.declare.check"
local decision = require "utility.files.trace.decision"
local definitions = require "utility.files.trace.definitions"
local disk = require "utility.files.disk"
local errors = require "utility.world.errors"
local json = require "utility.files.json"
local limits = require "utility.plan.limits"
local observe = require "utility.world.observe"
local slots = require "utility.files.trace.slots"
local value = require "utility.declare.value"

local HEADER = '{"format":"utility trace","version":1,"every":%d}\n'
local WEAK_KEYS = { __mode = "k" }

local check_options = check.options {
  every = limits.count,
  on_error = check.callback,
  agents = function(place, what, given)
    local is_list = type(given) == "table" and (given[1] ~= nil or next(given) == nil)
    if not is_list and type(given) ~= "function" then
      check.refuse(place, what, "a list of agents or a function(agent)", given)
    end
    return given
  end,
}

---@class utility.world.Recorder: utility.world.Observer, utility.files.LineRecorder
---@field state utility.world.State
---@field path string
---@field options utility.RecordOptions
---@field handle utility.Recorder
---@field file? file* Nil once it has stopped.
---@field lines string[] Not yet written.
---@field ticks integer
---@field follow_from table<any, integer> By identity: the first tick in which it is followed again.
---@field forces { agent: any, action: string }[] Asked for since the last tick began.
---@field due { agent: any, action: string }[] Those that this tick carries out.
---@field decided_now table<any, true> By identity, if there are any such.
---@field defined table<any, utility.files.Defined> By brain, or by an advert's plan.
---@field families table<utility.Brain, { last: integer? }> Shared by brains that replace each other.
---@field advert_numbers table<string, integer> By definition.
---@field counts { brain: integer, advert: integer }
local Recorder = {}
Recorder.__index = Recorder

---@param plan utility.Plan
---@return utility.files.Defined
local function describe(plan)
  local places = {}
  for place, action in ipairs(plan.actions) do
    places[action.name] = place
  end
  return { number = 0, layout = slots.of(plan), places = places, plan = plan }
end

---@param line table
---@return integer number
function Recorder:define(line)
  self.counts[line.type] = self.counts[line.type] + 1
  line[line.type] = self.counts[line.type]
  self.lines[#self.lines + 1] = json.encode(line, { first_key = "type" }) .. "\n"
  return line[line.type]
end

---@param brain utility.Brain
---@return utility.files.Defined
function Recorder:brain(brain)
  if not self.defined[brain] then
    local plan, family = value.spec(brain).plan, self.families[brain] or {}
    local defined = describe(plan)
    local line = definitions.brain(plan, defined.layout)
    line.replaces, defined.selector = family.last, plan.select.kind
    defined.number = self:define(line)
    self.defined[brain], self.families[brain], family.last = defined, family, defined.number
  end
  return self.defined[brain]
end

---Objects often declare the same advert each for itself; those share one definition.
---@param plan utility.Plan
---@return utility.files.Defined
function Recorder:advert(plan)
  if not self.defined[plan] then
    local defined = describe(plan)
    local line = definitions.advert(plan, defined.layout)
    local key = json.encode(line)
    self.advert_numbers[key] = self.advert_numbers[key] or self:define(line)
    self.defined[plan], defined.number = defined, self.advert_numbers[key]
  end
  return self.defined[plan]
end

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

function Recorder:before_tick()
  self.ticks, self.due, self.forces, self.decided_now = self.ticks + 1, self.forces, {}, {}
  self.follows = nil
  self.follows = self:wanted()
end

---@param kind string
---@param label string
---@param more string
function Recorder:note(kind, label, more)
  local format = '{"type":"%s","t":%s,"agent":%s%s}\n'
  self.lines[#self.lines + 1] = format:format(kind, json.number(self.state.now), label, more)
end

---@param made utility.world.Decision
function Recorder:decided(made)
  local identity, every = self.labels:identity(made.agent), self.options.every
  local label = self.labels:agent(made.agent)
  local members = decision.members(self, self:brain(made.brain), made, self.state.context)
  self.follow_from[identity], self.decided_now[identity] = self.ticks + (every or 0), true
  self.lines[#self.lines + 1] = '{"t":'
    .. json.number(self.state.now)
    .. ',"agent":'
    .. label
    .. members
    .. "}\n"
end

---@param agent any
---@param action string
function Recorder:forced(agent, action)
  self.forces[#self.forces + 1] = { agent = agent, action = action }
end

---@param agent any
function Recorder:removed(agent)
  local label = self.labels:forget(agent)
  self.follow_from[self.labels:identity(agent)] = nil
  if label then
    self:note("removed", label, "")
  end
end

---@param old utility.Brain
---@param new utility.Brain
function Recorder:swapped(old, new)
  self.families[old] = self.families[old] or self.families[new] or {}
  self.families[new] = self.families[new] or self.families[old]
end

---@return string? reason
function Recorder:flush()
  local content = table.concat(self.lines)
  self.lines = {}
  local _, reason = self.file:write(content)
  return reason or select(2, self.file:flush())
end

-- Compiled code tries a failed flush again, which then succeeds with nothing to write.
if package.loaded.jit then
  package.loaded.jit.off(Recorder.flush)
end

---@param reason? string Why it cannot go on.
function Recorder:stop(reason)
  if self.file then
    reason = reason or self:flush()
    self.file:close()
    self.file = nil
    observe.detach(self.state, self)
    if reason then
      local message = disk.failure("write", self.path, reason) .. "; recording has stopped"
      errors.complain(self.handle, self.options.on_error, message)
    end
  end
end

function Recorder:after_tick()
  -- A force that was taken back gives way to a decision.
  for _, force in ipairs(self.due) do
    local identity = self.labels:identity(force.agent)
    if self.follow_from[identity] and not self.decided_now[identity] then
      self:note("forced", self.labels:agent(force.agent), ',"action":' .. json.string(force.action))
    end
  end
  local reason = self.file and self.lines[1] and self:flush()
  if reason then
    self:stop(reason)
  end
end

---Whether a file can be replaced without loss: it is missing, empty or a trace.
---@param path string
---@return boolean
local function is_replaceable(path)
  local file = not disk.is_device(path) and disk.open(path, "r+b")
  if not file then
    return true
  end
  local start = file:seek("cur") and file:read(#HEADER) or ""
  file:close()
  return start:find('"utility trace"', 1, true) ~= nil or start == HEADER:sub(1, #start)
end

---A new file takes the old one's name, so a reader that has the old one open is not disturbed.
---@param path string
---@param every integer
---@return file*? file
---@return string? message
local function begin(path, every)
  if not is_replaceable(path) then
    return nil, disk.failure("write", path, "it is not a trace; remove it, or choose another name")
  end
  local ok, message = disk.write(path, HEADER:format(every))
  if not ok then
    return nil, message
  end
  return disk.open(path, "ab")
end

---@param state utility.world.State
---@param place string
---@param path string
---@param options? utility.RecordOptions
---@return utility.Recorder? recorder
---@return string? message
return function(state, place, path, options)
  check.name(place, "the path", path)
  options = check_options(place, options)
  local file, message = begin(path, options.every or 1)
  if not file then
    return nil, message
  end
  for _, other in ipairs(state.observers) do
    ---@cast other utility.world.Recorder
    if getmetatable(other) == Recorder and other.path == path then
      other:stop()
    end
  end
  local self = { state = state, path = path, options = options, file = file, lines = {}, ticks = 0 }
  self.labels, self.counts = Labels.new(state.identify), { brain = 0, advert = 0 }
  self.follow_from, self.forces, self.due, self.advert_numbers = {}, {}, {}, {}
  self.defined, self.families = setmetatable({}, WEAK_KEYS), setmetatable({}, WEAK_KEYS)
  self.handle = {
    stop = function()
      self:stop()
    end,
  }
  observe.attach(state, setmetatable(self, Recorder))
  return self.handle
end
