-- A world whose actions write what happens to them in a log, for specs about worlds.
local u = require "utility"

local LoggedWorld = {}
LoggedWorld.__index = LoggedWorld

local function name_of(object)
  return type(object) == "table" and object.id or object
end

function LoggedWorld:note(...)
  local words = {}
  for i = 1, select("#", ...) do
    words[#words + 1] = name_of((select(i, ...)))
  end
  self.log[#self.log + 1] = table.concat(words, " ")
end

-- An action that logs "a start eat apple" and "a stop eat apple done" before its own hooks run.
function LoggedWorld:action(name, definition)
  definition = definition or {}
  local start, stop = definition.start, definition.stop
  definition.start = function(agent, target, context)
    self:note(agent, "start", name, target)
    return start and start(agent, target, context)
  end
  definition.stop = function(agent, target, reason, context)
    self:note(agent, "stop", name, target, reason)
    return stop and stop(agent, target, reason, context)
  end
  return u.action(name, definition)
end

-- The same, scored by the agent's field of that name, which defaults to 0.
function LoggedWorld:field_action(name, definition)
  definition = definition or {}
  definition[#definition + 1] = u.consider(u.input(name, { default = 0 }))
  return self:action(name, definition)
end

-- A group that logs "a enter combat" and "a leave combat" likewise.
function LoggedWorld:group(name, definition)
  for key, word in pairs { start = "enter", stop = "leave" } do
    local hook = definition[key]
    definition[key] = function(agent, context)
      self:note(agent, word, name)
      return hook and hook(agent, context)
    end
  end
  return u.group(name, definition)
end

-- Adds an agent with that id and those fields.
function LoggedWorld:add(id, brain, fields, options)
  local agent = fields or {}
  agent.id = id
  self.world:add(agent, brain, options)
  return agent
end

-- Returns the log since it was last taken.
function LoggedWorld:take_log()
  local log = table.concat(self.log, ", ")
  self.log = {}
  return log
end

function LoggedWorld:tick(dt)
  self.world:tick(dt or 1)
  return self:take_log()
end

-- Errors go to `logged.errors`, each { message =, agent = }, unless `on_error` is false.
return function(options)
  local logged = setmetatable({ log = {}, errors = {} }, LoggedWorld)
  options = options or {}
  options.on_error = options.on_error == nil
      and function(message, agent)
        logged.errors[#logged.errors + 1] = { message = message, agent = agent }
      end
    or options.on_error
    or nil
  logged.world = u.world(options)
  return logged
end
