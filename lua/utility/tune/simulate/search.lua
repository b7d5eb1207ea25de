-- Searches parameters for the best mean of a metric. A simulation is noisy, stepped and dear, so
-- this scans each parameter in turn and then closes in by compass search, always on the same
-- seeds. The best of many tries flatters itself, so the result is measured on seeds of its own.

local check = require "utility.declare.check"
local display = require "utility.tune.output.display"
local json = require "utility.files.json"
local projects = require "utility.declare.project"
local statistics = require "utility.tune.simulate.statistics"
local sweep = require "utility.tune.simulate.sweep"
local tables = require "utility.tables"
local terminal = require "utility.tune.output.terminal"
local text = require "utility.text"

local search = {}

---@class utility.tune.Search
---@field metric string
---@field direction "maximise"|"minimise"
---@field paths string[]
---@field params table<string, number> Those that changed.
---@field improved boolean Whether the fresh seeds confirm a gain.
---@field tried integer How many sets of values.
---@field seeds integer
---@field rows utility.tune.Row[] On the fresh seeds: the brain as it was, then the best found.

---@class utility.tune.Searcher
---@field runner utility.tune.Runner
---@field grid utility.tune.Grid
---@field metric string
---@field sign number
---@field budget integer
---@field progress? fun(done: number, total: number)
---@field whole table<string, boolean>
---@field tried integer
---@field seen table<string, boolean>
---@field best table<string, number>
---@field merit? number

local HALVINGS = 4

local Search = {}

---Measures a set of values, and keeps it if it is the best so far.
---@param state utility.tune.Searcher
---@param params table<string, number>
---@return boolean is_better
local function try(state, params)
  local key = json.encode(params)
  if state.seen[key] or state.tried >= state.budget then
    return false
  end
  state.seen[key] = true
  if not check.try(projects.with, state.runner.project, params) then
    return false -- Legal values can be illegal together, as points that pass each other are.
  end
  local total, seeds = 0, state.grid.seeds
  for seed = 1, seeds do
    local metrics = state.runner:run(params, seed)
    if not metrics[state.metric] then
      check.choice("simulate", "the metric", state.metric, text.sorted_keys(metrics))
    end
    total = total + state.sign * metrics[state.metric]
    if state.progress then
      state.progress(state.tried * seeds + seed, state.budget * seeds)
    end
  end
  state.tried = state.tried + 1
  local is_better = not state.merit or total > state.merit
  if is_better then
    state.best, state.merit = params, total
  end
  return is_better
end

---@param state utility.tune.Searcher
---@param path string
---@param number number
---@return boolean is_better
local function try_one(state, path, number)
  local params = tables.copy(state.best)
  params[path] = state.whole[path] and math.floor(number + 0.5) or display.tidy(number)
  return try(state, params)
end

---@param values number[]
---@return number lo
---@return number hi
local function ends_of(values)
  local lo, hi = math.huge, -math.huge
  for _, number in ipairs(values) do
    lo, hi = math.min(lo, number), math.max(hi, number)
  end
  return lo, hi
end

---Steps each parameter both ways, by a share of the gap between its listed values.
---@param state utility.tune.Searcher
---@param share number
---@return boolean has_moved
local function poll(state, share)
  local has_moved = false
  for _, axis in ipairs(state.grid.vary) do
    local lo, hi = ends_of(axis.values)
    local step, from = share * (hi - lo) / math.max(#axis.values - 1, 1), state.best[axis.path]
    has_moved = try_one(state, axis.path, math.min(from + step, hi))
      or try_one(state, axis.path, math.max(from - step, lo))
      or has_moved
  end
  return has_moved
end

---@param state utility.tune.Searcher
---@param before table<string, number>
local function climb(state, before)
  for _, axis in ipairs(state.grid.vary) do
    local lo, hi = ends_of(axis.values)
    state.best[axis.path] = math.min(math.max(before[axis.path] or lo, lo), hi)
  end
  try(state, state.best)
  repeat
    local merit = state.merit
    for _, axis in ipairs(state.grid.vary) do
      for _, number in ipairs(axis.values) do
        try_one(state, axis.path, number)
      end
    end
  until state.merit == merit
  local share, halvings = 0.5, 0
  while halvings < HALVINGS do
    if not poll(state, share) then
      share, halvings = share / 2, halvings + 1
    end
  end
end

---@param state utility.tune.Searcher Its fields as far as `whole`.
---@return utility.tune.Search
function search.run(state)
  local all, seeds = state.runner:params(), state.grid.seeds
  state.tried, state.seen, state.best = 0, {}, {}
  climb(state, all)
  local result = { metric = state.metric, paths = {}, params = json.object {}, seeds = seeds }
  result.direction, result.tried = state.sign > 0 and "maximise" or "minimise", state.tried
  local before, runs = json.object {}, {}
  for i, axis in ipairs(state.grid.vary) do
    local path = axis.path
    result.paths[i], before[path] = path, all[path]
    result.params[path] = state.best[path] ~= all[path] and state.best[path] or nil
  end
  for i = 1, seeds do
    runs[i] = state.runner:run({}, seeds + i)
    runs[seeds + i] = state.runner:run(state.best, seeds + i)
  end
  result.rows = sweep.rows(runs, state.runner.booleans, seeds, function(first)
    return first == 1 and before or state.best
  end)
  local change = assert(result.rows[2].metrics[state.metric].change)
  result.improved = state.sign * change.mean > 0 and (seeds == 1 or statistics.is_clear(change))
  return setmetatable(result, Search)
end

---@param result utility.tune.Search
---@param style? utility.tune.Style
---@return string
function search.render(result, style)
  local name, change = terminal.name(result.metric), result.rows[2].metrics[result.metric].change
  local verdict = result.improved and terminal.paint(style, "good", "a gain")
    or terminal.paint(style, "warning", "no clear gain")
  local tried = display.count(result.tried, "set")
  return table.concat({
    ("Tried %s of values to %s %s."):format(tried, result.direction, name),
    "Before and after, on seeds that the search did not see:",
    "",
    sweep.render(result, style),
    ("%s changes by %s: %s."):format(name, sweep.estimate_text(assert(change)), verdict),
  }, "\n")
end

Search.__tostring = search.render

return search
