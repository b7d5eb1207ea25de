-- Utility AI for games: declare inputs, considerations and actions, and let a brain choose.
-- docs/reference.md describes every name here; utility/types.lua and space_types.lua hold their types.

local require, required_as = require, ...
if type(required_as) == "string" and required_as ~= "utility" then
  local name = required_as:gsub("[./]init$", "")
  return require(name .. ".prefix")(required_as)
end

require "utility.core_guard"

local action = require "utility.declare.action"
local aggregators = require "utility.plan.aggregators"
local brain = require "utility.declare.brain"
local check = require "utility.declare.check"
local core = require "utility.core"
local curve = require "utility.declare.curve"
local curves = require "utility.plan.curves"
local field = require "utility.declare.field"
local goal = require "utility.declare.goal"
local grid = require "utility.declare.grid"
local group = require "utility.declare.group"
local input = require "utility.declare.input"
local input_kinds = require "utility.plan.input_kinds"
local routine = require "utility.world.routine"
local selector = require "utility.declare.selector"
local selectors = require "utility.plan.selectors"
local space = require "utility.declare.space"
local term = require "utility.declare.term"
local world = require "utility.world.world"

local fallible, public = check.fallible, check.public

---@class utility
local u = {}
check.module = u

---The instruction set in use: "portable", "sse2", "avx2", "avx512" or "neon".
---@type string
u.simd = core.simd

for _, kind in ipairs(curves.formulas) do
  u[kind.name] = public(curve.formula(kind.name))
end
for _, kind in ipairs(input_kinds.list) do
  local build = space.input(kind.name) or kind.of and input.built_in(kind)
  u[kind.name] = build and public(build) or nil
end
for _, kind in ipairs(aggregators.list) do
  u[kind.name] = public(term.aggregator(kind.name))
end
for _, kind in ipairs(selectors.list) do
  u[kind.name] = selector.public(kind)
end

---The same y for every x.
---@type fun(y: number): utility.Curve
u.constant = public(curve.constant)

---A curve through the points, flat beyond the ends.
---@type fun(points: utility.PointsDefinition): utility.Curve
u.points = public(curve.points)

---Your own function, sampled now at 257 even points.
---@type fun(sample: fun(x: number): number): utility.Curve
u.sampled = public(curve.sampled)

---Fetches a raw value and maps it onto 0..1.
---@type fun(name: string, options?: utility.InputOptions): utility.Input
u.input = public(input.new)

---A field of the agent that holds its list of targets: a key, a path, or a table indexed by it.
---@type fun(field: string|table): utility.DeclaredField
u.field = public(field.new)

---A number for each cell of a map: walls, costs, influence or path distances.
---@type fun(options: utility.GridOptions): utility.Grid
u.grid = public(grid.new)

---For `targets`: the centres of a grid's cells about the agent.
---@type fun(options: utility.AroundOptions): utility.Around
u.around = public(space.around)

---One axis of a decision: a curve over an input, or over another term.
---@type fun(source: utility.Input|utility.Term, curve?: utility.Curve, options?: utility.ConsiderOptions): utility.Term
u.consider = public(term.consider)

---Something an agent can do, scored by its terms.
---@type fun(name: string, definition?: utility.ActionDefinition): utility.Action
u.action = public(action.new)

---Terms, gates and options that the actions in it share.
---@type fun(name: string, definition: utility.GroupDefinition): utility.Group
u.group = public(group.new)

---A need, which the effects of actions satisfy.
---@type fun(name: string, options?: utility.GoalOptions): utility.Goal
u.goal = public(goal.new)

---Compiles actions into a brain, which any number of agents may share.
---@type fun(definition: utility.BrainDefinition): utility.Brain
u.brain = public(brain.new)

---Runs agents over time: it decides for them, calls their hooks, and keeps timers and claims.
---@type fun(options?: utility.WorldOptions): utility.World
u.world = public(world.new)

---In an action's `run` or `steps`: sleeps for that long, or for one tick. Returns the time slept.
---@type fun(time?: number): number
u.wait = routine.wait

---Reads a Lua file that returns a brain or a project, or a spreadsheet.
---It gives nil and a message if a file is missing or wrong.
---@type fun(path: string, options?: utility.LoadOptions): any, string?
u.load = fallible(function(path, options)
  return require "utility.files.load"(path, options)
end)

return u
