-- Headless runs of the designer's own world: a sweep, one shard of a sweep, or a search.

local Runner = require "utility.tune.simulate.runner"
local check = require "utility.declare.check"
local display = require "utility.tune.output.display"
local limits = require "utility.plan.limits"
local projects = require "utility.declare.project"
local search = require "utility.tune.simulate.search"
local shards = require "utility.tune.simulate.shards"
local sweep = require "utility.tune.simulate.sweep"
local text = require "utility.text"

local simulate = {}

---A parameter's values: `count` even steps from `from` to `to`, or those listed.
---@class utility.tune.Vary
---@field path string
---@field from? number
---@field to? number
---@field count? integer Default 5.
---@field values? number[]

---@class utility.tune.SimulateOptions
---@field vary? utility.tune.Vary[]
---@field seeds? integer Each set of values runs with the seeds 1 to this; default 20.
---@field tuning? string A tuning file.
---@field shard? integer[] `{ i, n }`: make only every nth run, for `tune.merge`.
---@field maximise? string A metric to search for, within `vary`; by default the weight of every group and action but a means.
---@field minimise? string
---@field budget? integer The most sets of values that a search tries; default 200.
---@field progress? fun(done: number, total: number)

local PLACE = "simulate"
local DEFAULT_SEEDS, DEFAULT_COUNT, DEFAULT_BUDGET = 20, 5, 200
local RUNS = { min = 1, max = sweep.most_runs, whole = true }
RUNS.wanted = "a whole number from 1 to " .. sweep.most_runs

local check_vary = check.options {
  path = check.name,
  from = limits.signed,
  to = limits.signed,
  count = RUNS,
  values = check.list_of(check.obeying(limits.signed)),
}

---@param place string
---@param what string
---@param given any
---@return { path: string, values: number[] }
local function check_axis(place, what, given)
  local vary = check_vary(place .. ": " .. what, given)
  local has_range = vary.from and vary.to and not vary.values
  local has_list = vary.values and vary.values[1] and not (vary.from or vary.to or vary.count)
  if not (vary.path and (has_range or has_list)) then
    check.fail(place, "%s needs a path, and either from and to, or values", what)
  end
  local values, count = vary.values or { vary.from }, vary.count or DEFAULT_COUNT
  for i = 2, has_range and count or 0 do
    local between = display.tidy(vary.from + (vary.to - vary.from) * (i - 1) / (count - 1))
    values[i] = i == count and vary.to or between
  end
  return { path = vary.path, values = values }
end

local check_options = check.options {
  seeds = RUNS,
  budget = RUNS,
  tuning = check.name,
  maximise = check.name,
  minimise = check.name,
  progress = check.callback,
  vary = check.list_of(check_axis),
  shard = function(place, what, given)
    local part = check.plain_list(place, what, given, check.obeying(RUNS))
    if #part ~= 2 or part[1] > part[2] then
      check.fail(place, "a shard is I of N, with I from 1 to N")
    end
    return { math.floor(part[1]), math.floor(part[2]) }
  end,
}

---Refuses a wrong path or value now, rather than hours into the sweep.
---@param project utility.declare.Project
---@param grid utility.tune.Grid
local function check_grid(project, grid)
  local seen = {}
  for _, axis in ipairs(grid.vary) do
    if seen[axis.path] then
      check.fail(PLACE, "%s is varied twice; list all its values once", text.quote(axis.path))
    end
    seen[axis.path] = true
    for _, number in ipairs(axis.values) do
      local _, message = check.try(projects.with, project, { [axis.path] = number })
      if message then
        check.fail(PLACE, "%s", (message:gsub("^brain:with", "vary")))
      end
    end
  end
end

---@param runner utility.tune.Runner
---@param grid utility.tune.Grid
---@param options utility.tune.SimulateOptions
---@return utility.tune.Search
local function run_search(runner, grid, options)
  if options.maximise and options.minimise then
    check.fail(PLACE, "has both maximise and minimise; keep one")
  elseif options.shard then
    check.fail(PLACE, "a search goes step by step, so it cannot be sharded; shard a sweep instead")
  end
  local whole, varies_weights = {}, #grid.vary == 0
  for _, param in ipairs(projects.list_params(runner.project)) do
    whole[param.path] = param.rule.whole
    local is_weight = (param.action or param.group) and param.key == "weight" and not param.term
    if varies_weights and is_weight and not param.holder.means then
      local to = math.min(param.value > 0 and 2 * param.value or 1, param.rule.max)
      table.insert(grid.vary, check_axis(PLACE, "vary", { path = param.path, from = 0, to = to }))
    end
  end
  if #grid.vary == 0 then
    check.fail(PLACE, "no action has a number for its weight; say what to vary")
  end
  local state = { runner = runner, grid = grid, whole = whole, progress = options.progress }
  state.metric, state.sign = options.maximise or options.minimise, options.maximise and 1 or -1
  state.budget = options.budget or DEFAULT_BUDGET
  return search.run(state)
end

---@param runner utility.tune.Runner
---@param grid utility.tune.Grid
---@param options utility.tune.SimulateOptions
---@return utility.tune.Sweep|utility.tune.Shard
local function run_sweep(runner, grid, options)
  local part, runs = options.shard or { 1, 1 }, {}
  local size = math.floor(sweep.size(grid))
  for number = part[1], size, part[2] do
    if options.progress then
      options.progress(number - 1, size)
    end
    runs[#runs + 1] = runner:run(sweep.run_at(grid, number))
  end
  return options.shard and shards.new(grid, runner, part, runs)
    or sweep.summarise(grid, runs, runner.booleans)
end

---@param simulation string|utility.Simulation
---@param given? utility.tune.SimulateOptions
---@return table? result A sweep, a shard or a search; nil if something cannot be loaded.
---@return any runner Or the message.
function simulate.run(simulation, given)
  if type(simulation) ~= "string" and type(simulation) ~= "table" then
    check.refuse(PLACE, "the simulation", "a file's path, or { brain =, run = }", simulation)
  end
  local options = check_options(PLACE, given)
  local grid = { vary = options.vary or {}, seeds = math.floor(options.seeds or DEFAULT_SEEDS) }
  local is_search = options.maximise or options.minimise
  if not is_search then
    check.at_most(PLACE, "runs", sweep.size(grid), sweep.most_runs, "use fewer values or seeds")
  end
  local runner, message = check.try(Runner.new, simulation, options.tuning)
  if not runner then
    return nil, message
  end
  check_grid(runner.project, grid)
  return (is_search and run_search or run_sweep)(runner, grid, options), runner
end

return simulate
