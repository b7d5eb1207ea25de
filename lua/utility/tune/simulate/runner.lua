-- Loads a simulation and makes single runs of it. A run gets a fresh brain, a freshly executed
-- file and a seeded `math.random`, so its result does not depend on which runs came before.

local brains = require "utility.declare.brain"
local check = require "utility.declare.check"
local disk = require "utility.files.disk"
local lua_file = require "utility.files.lua_file"
local projects = require "utility.declare.project"
local text = require "utility.text"
local trace = require "utility.tune.trace.reader"
local tunings = require "utility.files.tuning"
local u = require "utility"
local value = require "utility.declare.value"

---@class utility.Simulation
---@field brain utility.Subject|string Or the path of one, from the simulation's folder.
---@field run fun(brain: any, seed: integer): table<string, number|boolean> Gives metrics.

---@class utility.tune.Runner
---@field project utility.declare.Project With the tuning file applied.
---@field source string The file's text; empty for a table.
---@field booleans table<string, true> The metrics that a run has given as true or false.
---@field private simulation any A path, or the table.
---@field private tuning? string
---@field private holds_grids boolean Each run then needs brains that hold the grids which it fills.
---@field private place string The path, if there is one.
local Runner = {}
Runner.__index = Runner

local FINITE = { min = -1e150, max = 1e150, wanted = "a finite number or a boolean" }

local check_definition = check.options {
  run = check.callback,
  brain = function(place, what, given)
    if type(given) ~= "string" and type(given) ~= "table" and not value.spec(given, "brain") then
      check.refuse(place, what, "a brain, a project, or the path of one", given)
    end
    return given
  end,
}

---@private
---@return utility.Simulation
function Runner:fresh()
  local ok, given = true, self.simulation
  if type(given) == "string" then
    ok, given = lua_file.run(given, self.source)
  end
  if not ok then
    check.fail("simulate", "%s", given)
  end
  local definition = type(given) == "table" and check_definition(self.place, given)
  if not (definition and definition.brain and definition.run) then
    local wanted = "{ brain = ..., run = function(brain, seed) ... end }"
    check.refuse(self.place, "a simulation", wanted, given)
  end
  return definition --[[@as utility.Simulation]]
end

---@private
---@param definition utility.Simulation
---@return utility.declare.Project
function Runner:project_of(definition)
  local brain, message = definition.brain, nil ---@type any, string?
  if type(brain) == "string" then
    local is_absolute = brain:find("^[/\\]") or brain:find("^%a:")
    brain, message = u.load(is_absolute and brain or (self.place:match("^.*[/\\]") or "") .. brain)
  end
  if brain and self.tuning then
    brain, message = tunings.apply(brain, self.tuning) --[[@as any]]
  end
  if not brain then
    check.fail("simulate", "%s", message)
  end
  return projects.of(self.place, brain)
end

---@param project utility.declare.Project
---@return boolean
local function holds_grids(project)
  for _, member in ipairs(projects.members(project)) do
    local plan = projects.plan(member)
    for _, grid in ipairs(plan.space and plan.space.grids or {}) do
      if grid.value then
        return true
      end
    end
  end
  return false
end

---@param simulation string|utility.Simulation
---@param tuning? string
---@return utility.tune.Runner
function Runner.new(simulation, tuning)
  local self = setmetatable({ simulation = simulation, place = "simulate", source = "" }, Runner)
  self.booleans, self.tuning = {}, tuning
  if type(simulation) == "string" and trace.resembles(simulation) then
    local problem =
      "it is a trace, which has no game to play; replay it, or give a simulation's file"
    check.fail(text.printable(simulation), problem)
  elseif type(simulation) == "string" then
    local source, problem = disk.read(simulation)
    if not source then
      check.fail("simulate", "%s", problem)
    end
    self.place, self.source = simulation, assert(source)
  end
  math.randomseed(0)
  self.project = self:project_of(self:fresh())
  self.holds_grids = holds_grids(self.project)
  return self
end

---Every number, by its path.
---@return table<string, number>
function Runner:params()
  return projects.numbers(self.project)
end

---A brain counts its own draws, so each is made anew, changed or not.
---@param project utility.declare.Project
---@param params table<string, number>
---@return utility.Subject
local function fresh_subject(project, params)
  return projects.value(projects.map(projects.with(project, params), function(member)
    return member.is == "brain" and brains.with(member.value, {}) or nil
  end))
end

---@param params table<string, number>
---@param seed integer
---@return string
local function run_name(params, seed)
  local parts = { "seed " .. text.number(seed) }
  for _, path in ipairs(text.sorted_keys(params)) do
    parts[#parts + 1] = path .. "=" .. text.number(params[path])
  end
  return table.concat(parts, ", ")
end

---Makes one run and returns its metrics.
---@param params table<string, number>
---@param seed integer
---@return table<string, number>
function Runner:run(params, seed)
  local place = self.place .. ": " .. run_name(params, seed)
  math.randomseed(seed)
  local definition, metrics = self:fresh(), {}
  local brain =
    fresh_subject(self.holds_grids and self:project_of(definition) or self.project, params)
  local ok, given = lua_file.call_beside(function()
    return definition.run(brain, seed)
  end, self.place)
  if not ok then
    check.fail(place, "%s", type(given) == "string" and given or ("raised " .. text.quote(given)))
  end
  local names = type(given) == "table" and text.sorted_keys(given) or {}
  if #names == 0 then
    check.refuse(place, "what run returns", "metrics by name, such as { kills = 3 }", given)
  end
  for _, name in ipairs(names) do
    local metric = given[name] == true and 1 or given[name] or 0
    metrics[name] = check.number(place, "metric " .. text.quote(name), metric, FINITE) + 0.0
    self.booleans[name] = self.booleans[name] or type(given[name]) == "boolean" or nil
  end
  return metrics
end

return Runner
