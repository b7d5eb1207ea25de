-- A sweep: every combination of some values, each run with the same seeds. Runs are numbered from
-- 1, the seed changing fastest, so that any process can make any of them.

local check = require "utility.declare.check"
local display = require "utility.tune.output.display"
local json = require "utility.files.json"
local statistics = require "utility.tune.simulate.statistics"
local tables = require "utility.tables"
local terminal = require "utility.tune.output.terminal"
local text = require "utility.text"

local sweep = {}

---@class utility.tune.Grid
---@field vary { path: string, values: number[] }[]
---@field seeds integer

---@class utility.tune.Metric: utility.tune.Estimate
---@field change? utility.tune.Estimate From the first row, seed by seed.

---@class utility.tune.Row
---@field params table<string, number>
---@field metrics table<string, utility.tune.Metric>

---@class utility.tune.Sweep
---@field paths string[]
---@field seeds integer
---@field rows utility.tune.Row[]

local Sweep = {}

sweep.most_runs = 1000000

---@param grid utility.tune.Grid
---@return number
function sweep.size(grid)
  local size = grid.seeds + 0.0
  for _, axis in ipairs(grid.vary) do
    size = size * #axis.values
  end
  return size
end

---@param grid utility.tune.Grid
---@param number integer
---@return table<string, number> params
---@return integer seed
function sweep.run_at(grid, number)
  local params, rest = json.object {}, math.floor((number - 1) / grid.seeds)
  for i = #grid.vary, 1, -1 do
    local values = grid.vary[i].values
    params[grid.vary[i].path] = values[rest % #values + 1]
    rest = math.floor(rest / #values)
  end
  return params, math.floor((number - 1) % grid.seeds + 1)
end

---Each metric's samples among some runs, which must all have the same metrics.
---@param runs table<string, number>[]
---@param first integer
---@param count integer
---@return table<string, number[]>
local function samples_of(runs, first, count)
  local samples, names = {}, text.sorted_keys(runs[1])
  for i = 1, count do
    local run = runs[first + i - 1]
    for _, list in ipairs { names, text.sorted_keys(run) } do
      for _, name in ipairs(list) do
        if not (run[name] and runs[1][name]) then
          local format = "only some runs give the metric %s; return it from every run"
          check.fail("simulate", format, text.quote(name))
        end
        samples[name] = samples[name] or {}
        samples[name][i] = run[name]
      end
    end
  end
  return samples
end

---@param runs table<string, number>[]
---@param name string
---@return boolean
local function is_always_0_or_1(runs, name)
  for _, run in ipairs(runs) do
    if run[name] ~= 0 and run[name] ~= 1 then
      return false
    end
  end
  return true
end

---A row for each `seeds` runs.
---@param runs table<string, number>[]
---@param booleans table<string, true> The metrics that some run gave as true or false.
---@param seeds integer
---@param params_of fun(first: integer): table<string, number>
---@return utility.tune.Row[]
function sweep.rows(runs, booleans, seeds, params_of)
  local rows, baseline, is_rate = {}, samples_of(runs, 1, seeds), {}
  for name in pairs(booleans) do
    is_rate[name] = is_always_0_or_1(runs, name)
  end
  for first = 1, #runs, seeds do
    local row = { params = params_of(first), metrics = {} }
    for name, samples in pairs(samples_of(runs, first, seeds)) do
      local metric = (is_rate[name] and statistics.rate or statistics.estimate)(samples)
      ---@cast metric utility.tune.Metric
      metric.change = first > 1 and statistics.change(baseline[name], samples, is_rate[name]) or nil
      row.metrics[name] = metric
    end
    rows[#rows + 1] = row
  end
  return rows
end

---@param grid utility.tune.Grid
---@param runs table<string, number>[] All of them, by number.
---@param booleans table<string, true>
---@return utility.tune.Sweep
function sweep.summarise(grid, runs, booleans)
  local result = { paths = tables.column(grid.vary, "path"), seeds = grid.seeds }
  result.rows = sweep.rows(runs, booleans, grid.seeds, function(first)
    return (sweep.run_at(grid, first))
  end)
  return setmetatable(result, Sweep)
end

---A mean and its margin, or a rate and its interval, with as many decimals as the margin warrants.
---@param estimate utility.tune.Estimate
---@return string
function sweep.estimate_text(estimate)
  local margin = estimate.high and (estimate.high - estimate.low) / 2
  if not margin or margin == 0 then
    return display.raw(estimate.mean) .. (margin and " ± 0" or "")
  end
  local _, exponent = display.decade(margin)
  local format = math.abs(exponent) > 8 and "%.4g" or ("%%.%df"):format(math.max(1 - exponent, 0))
  local mean = text.format(format, estimate.mean)
  if estimate.is_rate then
    local low, high = text.format(format, estimate.low), text.format(format, estimate.high)
    return ("%s (%s to %s)"):format(mean, low, high)
  end
  return mean .. " ± " .. text.format(format, margin)
end

---@param result { paths: string[], rows: utility.tune.Row[], seeds: integer }
---@param style? utility.tune.Style
---@return string
function sweep.render(result, style)
  local names, heading, any_clear = text.sorted_keys(result.rows[1].metrics), {}, false
  for i = 1, #result.paths + #names do
    local name = terminal.name(result.paths[i] or names[i - #result.paths])
    heading[i] = terminal.paint(style, "bold", name) .. (result.paths[i] and "" or "  ")
  end
  local rows = { heading }
  for _, row in ipairs(result.rows) do
    local cells = {}
    for i, path in ipairs(result.paths) do
      cells[i] = row.params[path] and display.raw(row.params[path]) or "unset"
    end
    for _, name in ipairs(names) do
      local metric = row.metrics[name]
      local is_clear = metric.change and statistics.is_clear(metric.change)
      cells[#cells + 1] = sweep.estimate_text(metric) .. (is_clear and " *" or "  ")
      any_clear = any_clear or is_clear or false
    end
    rows[#rows + 1] = cells
  end
  local lines = { text.columns(rows, ("r"):rep(#heading)), "" }
  lines[3] = result.seeds == 1 and "One seed, so there are no intervals."
    or ("Means of %d seeds, with 95%% confidence intervals."):format(result.seeds)
  lines[4] = any_clear and "* differs from the first row, comparing seed by seed." or nil
  return table.concat(lines, "\n")
end

Sweep.__tostring = sweep.render

return sweep
