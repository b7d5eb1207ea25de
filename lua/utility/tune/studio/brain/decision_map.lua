-- The page's map: what is decided in each cell of one or two axes. A click on a cell gives its
-- values to changed_situation.lua, the upward axis first, so the scenes here are made in that way.

local changed_situation = require "utility.tune.studio.brain.changed_situation"
local check = require "utility.declare.check"
local json = require "utility.files.json"
local numerics = require "utility.tune.base.numerics"
local scene_scores = require "utility.tune.model.scene_scores"
local settings = require "utility.tune.model.settings"
local tables = require "utility.tables"
local text = require "utility.text"

---@class utility.studio.Axis
---@field input string
---@field values (number|string|boolean)[] Of each cell, as a change gives it.
---@field raws number[] The same as raw numbers, rising.
---@field names? string[] The same in words, if there is nothing between them.

---@class utility.studio.Region
---@field action string|false The winner, or the purpose.
---@field chain? string[] Its plan, if that has steps.
---@field is_refused? true These cells cannot be scored, as when the ends of a range meet.

---@class utility.studio.MapMaker
---@field model utility.tune.Model
---@field scene utility.tune.Scene
---@field pause fun()
---@field cost number Of one cell, roughly in values copied.
---@field regions utility.studio.Region[]
---@field places table<string, integer> Among the regions, from 0.
local Maker = {}
Maker.__index = Maker

local PLACE = "map"
local CELL_COUNTS = { 101, 51, 41, 21, 11 } -- Along an axis; each gives round values.
local MAP_WORK = 1200000
local BATCH_WORK = 1000
local REPORT_COST = 30 -- How many cells take as long as one with every score.
local SWITCH = { { name = "false", raw = 0, given = 0 }, { name = "true", raw = 1, given = 1 } }
local REFUSED = { action = false, is_refused = true }

---@param model utility.tune.Model
---@param scene utility.tune.Scene
---@return number
local function cost_of(model, scene)
  local cost = #model.every + 4
  for _, action in ipairs(model.plan.actions) do
    local targets = scene.targets and scene.targets[action.name] or {}
    cost = cost + (model.plan.facts and 4 or 0.2) + #targets * (3 + #model.every / 8)
  end
  return cost
end

---Even steps, but the one that is nearest to the present value is that value. So the cell under
---the pin is the situation itself, and a move along the other axis leaves this one as it is.
---@param setting utility.tune.Setting
---@param count integer
---@return number[]
function Maker:even_values(setting, count)
  local lo, hi = settings.range(self.model, self.scene, setting)
  if not (lo < hi and hi - lo < math.huge) then
    local format = "%s runs from %s to %s here; give the ends of its range different values"
    check.fail(PLACE, format, text.quote(setting.name), text.number(lo), text.number(hi))
  end
  local even, values = settings.even_values(lo, hi, count), {}
  local now = settings.get(self.scene, setting)
  if now > lo and now < hi then
    local place = numerics.round((now - lo) / (hi - lo) * (count - 1)) + 1
    even[math.min(math.max(place, 2), count - 1)] = now
  end
  for _, raw in ipairs(even) do
    local value = setting.variable.is_whole and numerics.round(raw) or raw
    values[#values + 1] = value ~= values[#values] and value or nil
  end
  return values
end

---@param name string
---@param count integer Of cells, unless it has named steps.
---@param inputs table<string, { is_switch: boolean }> As the page knows them.
---@return utility.studio.Axis
function Maker:axis(name, count, inputs)
  local setting = changed_situation.setting(self.model, self.scene, name)
  local variable = setting.variable
  local is_switch = variable.is_boolean or (inputs[variable.name] or {}).is_switch
  local steps = settings.named_steps(variable) or is_switch and SWITCH
  if not steps then
    local values = self:even_values(setting, count)
    return { input = setting.name, values = values, raws = values }
  end
  local axis = { input = setting.name, values = {}, raws = {}, names = tables.names(steps) }
  for i, step in ipairs(steps) do
    axis.values[i], axis.raws[i] = step.given, step.raw
  end
  return axis
end

---@param scene utility.tune.Scene
---@param axis utility.studio.Axis
---@param place integer
---@return utility.tune.Scene
function Maker:scene_at(scene, axis, place)
  local setting = changed_situation.setting(self.model, scene, axis.input)
  return settings.set(self.model, settings.copy(scene), setting, axis.values[place])
end

---@param region utility.studio.Region
---@return integer
function Maker:place_of(region)
  local key = region.is_refused and ""
    or "\0" .. table.concat(region.chain or { region.action or "" }, "\0")
  if not self.places[key] then
    self.places[key], self.regions[#self.regions + 1] = #self.regions, region
  end
  return self.places[key]
end

---@param cells integer[] It gets the region of each scene.
---@param scenes utility.tune.Scene[]
function Maker:decide(cells, scenes)
  self.pause()
  local decided = check.try(scene_scores.decide_all, self.model, scenes)
  for i, scene in ipairs(scenes) do
    if decided or not scenes[2] then
      local region = decided and { action = decided.purpose[i], chain = decided.chain[i] or nil }
      cells[#cells + 1] = self:place_of(region or REFUSED)
    else
      self:decide(cells, { scene })
    end
  end
end

---Places among the regions, as text, which is written many times faster than a list.
---@param scene utility.tune.Scene
---@param axis utility.studio.Axis
---@return string
function Maker:row(scene, axis)
  local cells, scenes = {}, {}
  for i = 1, #axis.values do
    scenes[#scenes + 1] = self:scene_at(scene, axis, i)
    if i == #axis.values or #scenes * self.cost >= BATCH_WORK then
      self:decide(cells, scenes)
      scenes = {}
    end
  end
  return table.concat(cells, " ")
end

---The best score in each cell of every action but the means, as text like a row.
---@param axis utility.studio.Axis
---@return table<string, string>
function Maker:scores(axis)
  local best, lines = {}, json.object {}
  for i = 1, #axis.values do
    self.pause()
    local report = check.try(scene_scores.report, self.model, self:scene_at(self.scene, axis, i))
    best[i] = {}
    for _, candidate in ipairs(report and report.candidates or {}) do
      best[i][candidate.action] = math.max(best[i][candidate.action] or 0, candidate.score or 0)
    end
  end
  for _, action in ipairs(self.model.plan.actions) do
    local line = {}
    for i, scores in ipairs(best) do
      line[i] = text.format("%.4g", scores[action.name] or 0)
    end
    lines[action.name] = not action.means and table.concat(line, " ") or nil
    self.pause()
  end
  return lines
end

---@param brain utility.studio.OpenBrain
---@param scene utility.tune.Scene
---@param x string
---@param y string?
---@param pause fun()
---@return { x: utility.studio.Axis, y: utility.studio.Axis?, rows: string[], regions: utility.studio.Region[], scores: table<string, string>? }
return function(brain, scene, x, y, pause)
  local model, inputs, count = brain:model(), tables.by_name(brain.outline.inputs), 0
  local maker = setmetatable({ model = model, scene = scene, pause = pause }, Maker)
  maker.cost, maker.regions, maker.places = cost_of(model, scene), {}, {}
  for _, fewer in ipairs(CELL_COUNTS) do
    local is_too_much = count * (y and count or REPORT_COST) * maker.cost > MAP_WORK
    count = (count == 0 or is_too_much) and fewer or count
  end
  local map = { x = maker:axis(x, count, inputs), rows = {}, regions = maker.regions }
  map.y = y and maker:axis(y, count, inputs)
  if map.y and map.y.input == map.x.input then
    check.fail(PLACE, "both axes are %s; choose two different inputs", text.quote(x))
  end
  for j = 1, map.y and #map.y.values or 1 do
    map.rows[j] = maker:row(map.y and maker:scene_at(scene, map.y, j) or scene, map.x)
  end
  map.scores = not y and maker:scores(map.x) or nil
  return map
end
