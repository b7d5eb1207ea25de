-- One scenario as a constraint on a fit: sample points of its region at which it must hold, in a
-- circuit whose free numbers can be set.

local Decision = require "utility.tune.proof.decision"
local numerics = require "utility.tune.base.numerics"
local prove = require "utility.tune.proof.prove"
local tables = require "utility.tables"

---@class utility.tune.Constraint
---@field region utility.tune.Region
---@field model utility.tune.Model
---@field bindings utility.tune.Binding[]
---@field circuit utility.tune.Circuit
---@field compiled utility.tune.CompiledCircuit
---@field private untouched utility.tune.CompiledCircuit With the brain's own numbers.
---@field margin number By what share of a score it should hold.
---@field private points number[][]
---@field private added integer
local Constraint = {}
Constraint.__index = Constraint

local MOST_POINTS, FIRST_POINTS, MOST_VARIANTS, MOST_PROBES = 128, 4, 4, 64
local FIRST_MARGIN = 1e-3
local CLEAR_BREACH = 1.01

---@param model utility.tune.Model
---@param region utility.tune.Region
---@param bindings utility.tune.Binding[]
---@param random utility.tune.Random
---@return utility.tune.Constraint
function Constraint.new(model, region, bindings, random)
  local circuit = Decision.new(model, region, { free = bindings }).circuit
  local self = { region = region, circuit = circuit, margin = FIRST_MARGIN, points = {}, added = 0 }
  self.compiled, self.untouched = circuit:compile(), circuit:compile()
  self.model, self.bindings = model, bindings
  setmetatable(self, Constraint)
  for _ = 1, FIRST_POINTS do
    self:add(prove.random_point(circuit.variables, random))
  end
  return self
end

---Where the brain already holds by less than the margin, as in a tie, that much is enough.
---@private
---@param row integer
function Constraint:load(row)
  local point, limit = self.points[row], 1 / (1 + self.margin)
  local threat = self.untouched:threat(point)
  local is_enough = threat <= 1 and (threat == 1 or self.margin <= FIRST_MARGIN)
  self.compiled:sample(row, point, is_enough and math.max(limit, threat) or limit)
end

---@param a number[]
---@param b number[]
---@return boolean
local function same(a, b)
  for i, raw in ipairs(a) do
    if b[i] ~= raw then
      return false
    end
  end
  return true
end

---Past the limit, the oldest point is forgotten.
---@param point number[]
function Constraint:add(point)
  for _, known in ipairs(self.points) do
    if same(known, point) then
      return
    end
  end
  local row = self.added % MOST_POINTS + 1
  self.points[row], self.added = point, self.added + 1
  self:load(row)
end

---@param margin number? Nil for the one that it began with.
function Constraint:set_margin(margin)
  self.margin = margin or FIRST_MARGIN
  for row = 1, #self.points do
    self:load(row)
  end
end

---The farthest point towards `goal`, along one variable, at which the breach goes on.
---@param broken utility.tune.CompiledCircuit
---@param point number[]
---@param index integer
---@param goal number
---@return number[]
local function pushed(broken, point, index, goal)
  local moved = tables.copy(point)
  local function is_breached(raw)
    moved[index] = raw
    return broken:threat(moved) > 1
  end
  moved[index] = is_breached(goal) and goal or numerics.bisect(is_breached, point[index], goal, 30)
  return moved
end

---Adds the worst point of each of the most dangerous rivals, which saves a round for each.
---@private
---@param start number[]
---@param broken utility.tune.CompiledCircuit
function Constraint:add_rivals(start, broken)
  local found = {}
  for rival = 1, math.min(#self.circuit.forbidden, MOST_PROBES) do
    local point, threat = broken:probe(rival, start)
    found[#found + 1] = threat > 1 and { point = point, threat = threat } or nil
  end
  tables.sort_by(found, function(probe)
    return -probe.threat
  end)
  for i = 1, math.min(#found, MOST_VARIANTS) do
    self:add(found[i].point)
  end
end

---Adds a counterexample. Behind a veto or a step all points are equally bad, and adding them as
---they come would only creep, so the far edges of such a stretch are added too.
---@param point number[]
---@param broken utility.tune.CompiledCircuit With the numbers that it refutes.
function Constraint:add_counterexample(point, broken)
  local variants, worst = 0, broken:threat(point)
  for index, domain in ipairs(worst > CLEAR_BREACH and self.circuit.variables or {}) do
    for _, goal in ipairs(domain.choices and {} or { domain.lo, domain.hi }) do
      local edge = variants < MOST_VARIANTS and pushed(broken, point, index, goal) or point
      local is_jump = edge[index] ~= goal and edge[index] ~= point[index]
      local is_flat = edge[index] ~= point[index] and broken:threat(edge) > 1000
      if is_flat or (is_jump and broken:threat(edge) > CLEAR_BREACH) then
        self:add(edge)
        variants = variants + 1
      end
    end
  end
  self:add(point)
  self:add_rivals(point, broken)
end

---The known points at which the scenario does not hold.
---@param broken utility.tune.CompiledCircuit
---@return number[][]
function Constraint:breaches(broken)
  local points = {}
  for _, point in ipairs(self.points) do
    points[#points + 1] = broken:threat(point) > 1 and point or nil
  end
  return points
end

function Constraint:close()
  self.compiled:close()
  self.untouched:close()
end

return Constraint
